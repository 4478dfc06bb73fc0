#include "formats/gltf/read/json.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "formats/gltf/read/codes.hpp"

namespace granary::gltf::read {
namespace {

// A parsed value takes many times the memory of its text, so the text is measured first.
Result<> check_limits(std::string_view text) {
  size_t depth = 0;
  size_t values = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') in_string = !in_string;
    if (c == '\\') ++i;
    if (in_string) continue;
    if (c == '[' || c == '{') ++depth;
    if ((c == ']' || c == '}') && depth > 0) --depth;
    if (c == ',' || c == '[' || c == '{') ++values;
    if (depth > kMaxJsonDepth) return fail(kOverLimit, "its JSON is nested over {} deep", kMaxJsonDepth);
    if (values > kMaxJsonValues) return fail(kOverLimit, "its JSON has over {} values", kMaxJsonValues);
  }
  return {};
}

}  // namespace

struct Json::Text {
  nlohmann::json root;
  std::optional<Diagnostic> failure;
};

Result<Json> Json::parse(std::string_view text) {
  const std::string utf8 = to_utf8(text);
  GRANARY_CHECK(check_limits(utf8));
  Json json;
  json.text_ = std::make_shared<Text>();
  try {
    json.text_->root = nlohmann::json::parse(utf8);
  } catch (const nlohmann::json::parse_error& problem) {
    const auto line = static_cast<uint32_t>(std::ranges::count(std::string_view(utf8).substr(0, problem.byte), '\n'));
    return Failure(error(kCorrupt, "its JSON is broken at byte {}", problem.byte).at_line(line + 1));
  } catch (const nlohmann::json::out_of_range&) {
    return fail(kCorrupt, "its JSON has a number that is too large");
  }
  json.value_ = &json.text_->root;
  return json;
}

Json Json::child(const nlohmann::json* value, std::string place) const {
  Json json;
  json.text_ = text_;
  json.value_ = value != nullptr && !value->is_null() ? value : nullptr;
  json.place_ = std::move(place);
  json.is_lenient_ = is_lenient_;
  return json;
}

bool Json::expect(bool holds, std::string_view what) const {
  if (!holds) reject(fmt::format("is not {}", what));
  return holds;
}

Json Json::operator[](std::string_view key) const {
  const nlohmann::json* member = nullptr;
  if (value_ && expect(value_->is_object(), "an object")) {
    if (const auto found = value_->find(key); found != value_->end()) member = &*found;
  }
  return child(member, place_.empty() ? std::string(key) : fmt::format("{}.{}", place_, key));
}

size_t Json::size() const { return value_ && expect(value_->is_array(), "a list") ? value_->size() : 0; }

Json Json::at(size_t index) const {
  return child(index < size() ? &(*value_)[index] : nullptr, fmt::format("{}[{}]", place_, index));
}

std::vector<Json> Json::items() const {
  constexpr size_t kMaxItems = 1 << 18;
  if (size() > kMaxItems) reject(error(kOverLimit, "{} has over {} entries", place_, kMaxItems));
  std::vector<Json> all;
  for (size_t i = 0; i < size() && ok(); ++i) all.push_back(at(i));
  return all;
}

Json Json::required() const {
  if (!value_) reject("is missing");
  return *this;
}

Json Json::lenient() const {
  Json json = *this;
  json.is_lenient_ = true;
  return json;
}

bool Json::flag(bool otherwise) const {
  return value_ && expect(value_->is_boolean(), "true or false") ? value_->get<bool>() : otherwise;
}

float Json::number(float otherwise) const {
  if (!value_) return otherwise;
  const bool fits = value_->is_number() && std::abs(value_->get<double>()) <= std::numeric_limits<float>::max();
  return expect(fits, "a number") ? static_cast<float>(value_->get<double>()) : otherwise;
}

uint64_t Json::whole(uint64_t otherwise) const {
  if (!value_) return otherwise;
  // JSON may spell a whole number as 1.0 or 1e3.
  const double number = value_->is_number() ? value_->get<double>() : -1;
  const bool fits = number >= 0 && number <= UINT32_MAX && number == std::floor(number);
  return expect(fits, "a whole number below 2^32") ? static_cast<uint64_t>(number) : otherwise;
}

std::string_view Json::text() const {
  if (!value_ || !expect(value_->is_string(), "text")) return {};
  return value_->get_ref<const std::string&>();
}

std::optional<uint32_t> Json::index(size_t count) const {
  if (!value_) return std::nullopt;
  const uint64_t number = whole(UINT64_MAX);
  if (number < count) return static_cast<uint32_t>(number);
  reject(fmt::format("is {}, but there are only {} to choose from", number, count));
  return std::nullopt;
}

bool Json::numbers(std::span<float> values) const {
  if (!value_ || !expect(size() == values.size(), fmt::format("a list of {} numbers", values.size()))) return false;
  for (size_t i = 0; i < values.size(); ++i) values[i] = at(i).required().number(0);
  return true;
}

void Json::reject(std::string_view fault) const {
  if (!is_lenient_ && ok()) reject(error(kCorrupt, "{} {}", place_.empty() ? "its JSON" : place_, fault));
}

void Json::reject(Diagnostic problem) const {
  if (ok()) text_->failure = std::move(problem);
}

bool Json::ok() const { return !text_->failure; }

Result<> Json::status() const {
  if (text_->failure) return Failure(*text_->failure);
  return {};
}

}  // namespace granary::gltf::read
