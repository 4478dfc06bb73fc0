#include <algorithm>
#include <cmath>

#include "base/encoding.hpp"
#include "base/toml.hpp"
#include "cook/codes.hpp"
#include "cook/config.hpp"

namespace granary::cook {
namespace {

constexpr int64_t kVersion = 1;
constexpr size_t kMaxSize = 4 << 20;
constexpr size_t kMaxKeyParts = 256;
constexpr SettingSpec kCacheSize{.key = "max_size_mb", .least = 0, .most = 1e9, .whole = true};

using Words = std::vector<std::string_view>;

template <class... Args>
Failure invalid(const toml::node& node, fmt::format_string<Args...> format, Args&&... arguments) {
  return Failure(error(kConfigInvalid, format, std::forward<Args>(arguments)...).at_line(node.source().begin.line));
}

Result<const toml::table*> table_of(const toml::node& node, std::string_view name, const Words& known) {
  const toml::table* table = node.as_table();
  if (table == nullptr) return invalid(node, "'{}' must be a table", name);
  for (const auto& [key, value] : *table) {
    if (!std::ranges::contains(known, key.str())) {
      return invalid(value, "unknown key '{}'{}", key.str(), hint_among(key.str(), known));
    }
  }
  return table;
}

// One string stands for a list of one.
Result<std::vector<std::string>> strings_of(const toml::table& table, std::string_view key) {
  std::vector<std::string> strings;
  const toml::node* node = table.get(key);
  if (node == nullptr) return strings;
  std::vector<const toml::node*> items;
  if (node->is_array()) {
    for (const toml::node& item : *node->as_array()) items.push_back(&item);
  } else {
    items.push_back(node);
  }
  for (const toml::node* item : items) {
    if (!item->is_string()) return invalid(*item, "'{}' must be a string or a list of strings", key);
    strings.push_back(item->as_string()->get());
  }
  return strings;
}

Result<std::vector<Glob>> globs_of(const toml::table& table, std::string_view key) {
  GRANARY_TRY(const auto patterns, strings_of(table, key));
  return std::vector<Glob>(patterns.begin(), patterns.end());
}

Result<std::vector<std::string>> platforms_of(const toml::table& table, const Words& known) {
  GRANARY_TRY(auto names, strings_of(table, "platforms"));
  for (const std::string& name : names) {
    if (!std::ranges::contains(known, name)) {
      return invalid(*table.get("platforms"), "unknown platform '{}'{}", name, hint_among(name, known));
    }
  }
  return names;
}

Result<double> number_of(const toml::node& node, const SettingSpec& spec) {
  const double value = node.is_number() ? node.value_or(double{NAN}) : NAN;
  if (value >= spec.least && value <= spec.most && (!spec.whole || value == std::floor(value))) return value;
  return invalid(node, "'{}' must be a {}number from {} to {}", spec.key, spec.whole ? "whole " : "", spec.least,
                 spec.most);
}

Result<SettingValue> value_of(const toml::node& node, const SettingSpec& spec) {
  if (spec.flag) {
    if (!node.is_boolean()) return invalid(node, "'{}' must be true or false", spec.key);
    return node.as_boolean()->get() ? 1.0 : 0.0;
  }
  if (!spec.text) return number_of(node, spec);
  if (!node.is_string()) return invalid(node, "'{}' must be a string", spec.key);
  return node.as_string()->get();
}

Result<> read_rule(const toml::node& node, const ConfigVocabulary& vocabulary, Config& config) {
  Words known{"match", "platforms"};
  for (const SettingSpec& spec : vocabulary.settings) known.push_back(spec.key);
  GRANARY_TRY(const toml::table* table, table_of(node, "settings", known));
  SettingRule rule;
  GRANARY_TRY(rule.match, globs_of(*table, "match"));
  GRANARY_TRY(rule.platforms, platforms_of(*table, vocabulary.platforms));
  const bool applies_to_nothing = (table->contains("match") && rule.match.empty()) ||  //
                                  (table->contains("platforms") && rule.platforms.empty());
  for (const SettingSpec& spec : vocabulary.settings) {
    if (!table->contains(spec.key)) continue;
    rule.key = spec.key;
    GRANARY_TRY(rule.value, value_of(*table->get(spec.key), spec));
    if (!applies_to_nothing) config.settings.push_back(rule);
  }
  return {};
}

Result<> check_version(const toml::table& top) {
  const toml::node* version = top.get("version");
  if (version == nullptr) return {};
  const int64_t number = version->value_exact<int64_t>().value_or(0);
  if (number < 1) return invalid(*version, "'version' must be a whole number, such as {}", kVersion);
  if (number > kVersion) return fail(kConfigTooNew, "it has version {}; this release reads {}", number, kVersion);
  return {};
}

Result<Config> read_top(const toml::table& top, const ConfigVocabulary& vocabulary) {
  GRANARY_CHECK(check_version(top));
  for (const SettingSpec& spec : vocabulary.settings) {
    if (top.contains(spec.key)) return invalid(*top.get(spec.key), "'{}' belongs under [[settings]]", spec.key);
  }
  Words known{"version", "platforms", "roots", "never_cook", "keys", "settings", "cache"};
  for (const OtherTable& other : vocabulary.other_tables) known.push_back(other.name);
  GRANARY_CHECK(table_of(top, "", known));
  Config config;
  GRANARY_TRY(config.platforms, platforms_of(top, vocabulary.platforms));
  GRANARY_TRY(config.roots, globs_of(top, "roots"));
  GRANARY_TRY(config.never_cook, globs_of(top, "never_cook"));
  if (const toml::node* keys = top.get("keys")) {
    if (!keys->is_string()) return invalid(*keys, "'keys' must be the name of a file; the keys themselves go in there");
    config.keys = keys->as_string()->get();
  }
  if (const toml::array* rules = top.get_as<toml::array>("settings")) {
    for (const toml::node& rule : *rules) GRANARY_CHECK(read_rule(rule, vocabulary, config));
  } else if (const toml::node* rule = top.get("settings")) {
    GRANARY_CHECK(read_rule(*rule, vocabulary, config));
  }
  if (const toml::node* node = top.get("cache")) {
    GRANARY_TRY(const toml::table* cache, table_of(*node, "cache", {kCacheSize.key}));
    if (const toml::node* size = cache->get(kCacheSize.key)) {
      GRANARY_TRY(const double megabytes, number_of(*size, kCacheSize));
      config.local_cache_bytes = static_cast<uint64_t>(megabytes) << 20;
    }
  }
  for (const OtherTable& other : vocabulary.other_tables) {
    const toml::node* node = top.get(other.name);
    if (node == nullptr) continue;
    GRANARY_TRY(const toml::table* table, table_of(*node, other.name, {other.key}));
    GRANARY_TRY(*other.strings, strings_of(*table, other.key));
  }
  return config;
}

// toml++ limits the nesting of values but not that of dotted keys, and walks both by recursion. Each line's run of
// dots with no comma or equals sign among them is an upper bound on the parts of its keys.
bool has_endless_key(std::string_view text) {
  size_t dots = 0;
  char closer = 0;  // What ends the string or comment that the text is in; 0 outside them.
  for (const char c : text) {
    if (c == '\n') {
      closer = 0;
      dots = 0;
    } else if (closer != 0) {
      if (c == closer) closer = 0;
    } else if (c == '"' || c == '\'') {
      closer = c;
    } else if (c == '#') {
      closer = '\n';
    } else if (c == ',' || c == '=') {
      dots = 0;
    } else if (c == '.' && ++dots > kMaxKeyParts) {
      return true;
    }
  }
  return false;
}

}  // namespace

Result<Config> read_config(std::string_view text, const ConfigVocabulary& vocabulary) {
  if (text.size() > kMaxSize) return fail(kConfigInvalid, "it has {} bytes; the limit is {}", text.size(), kMaxSize);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return fail(kConfigInvalid, "it is saved as UTF-16, and TOML is UTF-8");
  }
  if (has_endless_key(text)) return fail(kConfigInvalid, "a key has over {} parts", kMaxKeyParts);
  const toml::parse_result parsed = toml::parse(to_utf8(text));
  if (!parsed) {
    return Failure(
        error(kConfigInvalid, "{}", parsed.error().description()).at_line(parsed.error().source().begin.line));
  }
  return read_top(parsed.table(), vocabulary);
}

}  // namespace granary::cook
