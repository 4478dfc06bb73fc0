#include "client/keys.hpp"

#include <cassert>
#include <charconv>

#include <fmt/ranges.h>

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

std::optional<metin2::XteaKey>& Keys::named(std::string_view name) {
  assert(std::ranges::contains(kKeyNames, name));
  if (name == "index") return packs.index;
  if (name == "data") return packs.data;
  return name == "item" ? tables.item : tables.mob;
}

Result<Keys> parse_keys(std::string_view text) {
  GRANARY_TRY(const toml::table table, parse_toml(text));
  if (table.empty()) return fail(kBadKeys, "it gives no key");
  Keys keys;
  for (const auto& [name, value] : table) {
    const uint32_t line = value.source().begin.line;
    if (!std::ranges::contains(kKeyNames, name.str())) {
      return Failure(error(kBadKeys, "the only settings here are `index`, `data`, `item` and `mob`").at_line(line));
    }
    std::optional<metin2::XteaKey>& key = keys.named(name.str());
    if (value.is_string()) key = key_from_digits(value.as_string()->get());
    if (value.is_array()) key = key_from_words(*value.as_array());
    if (!key) {
      return Failure(
          error(kBadKeys, "`{}` is neither 32 hexadecimal digits nor four 32-bit numbers", name.str()).at_line(line));
    }
  }
  return keys;
}

std::string key_as_line(std::string_view name, const metin2::XteaKey& key) {
  return fmt::format("{} = \"{:02x}\"\n", name, fmt::join(memory_of(key), ""));
}

Result<Keys> load_keys(const Path& path) {
  if (path.empty()) return Keys();
  GRANARY_TRY(const Bytes bytes, read_file(path));
  return in_file(to_text(path), parse_keys(as_text(bytes)));
}

Result<Keys> keys_for(const ClientOptions& options, const Path& root) {
  if (!options.keys.empty() || !options.keys_named_in) return load_keys(options.keys);
  for (const Path& given : options.roots) {
    if (const Path file = options.keys_named_in(given); !file.empty()) return load_keys(file);
  }
  return load_keys(root.empty() ? root : options.keys_named_in(root));
}

}  // namespace granary::client
