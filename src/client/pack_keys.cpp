#include "client/pack_keys.hpp"

#include <charconv>

#include "base/toml.hpp"
#include "client/codes.hpp"

namespace granary::client {
namespace {

std::optional<metin2::XteaKey> key_from_digits(std::string digits) {
  std::erase_if(digits, [](char c) { return c == ' ' || c == ':' || c == '-'; });
  std::array<uint8_t, sizeof(metin2::XteaKey)> bytes{};
  if (digits.size() != 2 * bytes.size()) return std::nullopt;
  for (size_t i = 0; i < bytes.size(); ++i) {
    const char* pair = digits.data() + 2 * i;
    if (std::from_chars(pair, pair + 2, bytes[i], 16).ptr != pair + 2) return std::nullopt;
  }
  return load<metin2::XteaKey>(bytes.data());
}

std::optional<metin2::XteaKey> key_from_words(const toml::array& words) {
  metin2::XteaKey key{};
  if (words.size() != key.size()) return std::nullopt;
  for (size_t i = 0; i < key.size(); ++i) {
    const std::optional<int64_t> word = words[i].value_exact<int64_t>();
    if (!word || *word < 0 || *word > UINT32_MAX) return std::nullopt;
    key[i] = static_cast<uint32_t>(*word);
  }
  return key;
}

Result<toml::table> parse_toml(std::string_view text) {
  // The parser recurses once for each dotted part of a key.
  constexpr size_t kMaxSize = 4096;
  if (text.size() > kMaxSize) return fail(kBadKeys, "it has {} bytes; the limit is {}", text.size(), kMaxSize);
  toml::parse_result parsed = toml::parse(text);
  if (parsed) return std::move(parsed).table();
  // The library's own description is left out, since it may quote a key.
  const toml::source_position place = parsed.error().source().begin;
  return Failure(error(kBadKeys, "it is not valid TOML at column {}", place.column).at_line(place.line));
}

}  // namespace

Result<metin2::PackKeys> parse_pack_keys(std::string_view text) {
  GRANARY_TRY(const toml::table table, parse_toml(text));
  metin2::PackKeys keys;
  for (const auto& [name, value] : table) {
    const uint32_t line = value.source().begin.line;
    if (name.str() != "index" && name.str() != "data") {
      return Failure(error(kBadKeys, "the only settings here are `index` and `data`").at_line(line));
    }
    std::optional<metin2::XteaKey>& key = name.str() == "index" ? keys.index : keys.data;
    if (value.is_string()) key = key_from_digits(value.as_string()->get());
    if (value.is_array()) key = key_from_words(*value.as_array());
    if (!key) {
      return Failure(
          error(kBadKeys, "`{}` is neither 32 hexadecimal digits nor four 32-bit numbers", name.str()).at_line(line));
    }
  }
  if (!keys.index && !keys.data) return fail(kBadKeys, "it gives no key");
  return keys;
}

Result<metin2::PackKeys> load_pack_keys(const Path& path) {
  if (path.empty()) return metin2::PackKeys{};
  GRANARY_TRY(const Bytes bytes, read_file(path));
  return in_file(to_text(path), parse_pack_keys(as_text(bytes)));
}

}  // namespace granary::client
