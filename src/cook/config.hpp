#pragma once

// granary.toml. docs/cooking.md describes it.

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "base/result.hpp"
#include "cook/recipe.hpp"

namespace granary::cook {

// A pattern for package names (see matches_glob), spelled in any case and with either slash. One that names a
// folder, with no wildcard or with a slash at the end, matches all below it.
class Glob {
 public:
  explicit Glob(std::string_view pattern);

  const std::string& text() const { return text_; }
  bool matches(std::string_view name) const;

 private:
  std::string text_;
  // How much plain text it has at each end. That rejects most names at once.
  size_t head_ = 0;
  size_t tail_ = 0;
};

bool matches_any(std::span<const Glob> globs, std::string_view name);

using SettingValue = std::variant<double, std::string>;

struct SettingRule {
  std::vector<Glob> match;             // Empty for every package.
  std::vector<std::string> platforms;  // Empty for every platform.
  std::string key;
  SettingValue value;
};

struct Config {
  std::vector<std::string> platforms;  // Cooked when the command names none.
  std::vector<Glob> roots;             // Empty if everything ships.
  std::vector<Glob> never_cook;
  std::vector<SettingRule> settings;  // The last that matches wins.
  std::string keys;                   // The file of the client's keys, as it is spelled; may be empty.
  uint64_t local_cache_bytes = uint64_t{4} << 30;

  // Null if no rule sets it.
  const SettingValue* setting(std::string_view platform, std::string_view package, std::string_view key) const;
};

// A table that is not the cook's, with one key that takes a list of strings.
struct OtherTable {
  std::string_view name;
  std::string_view key;
  std::vector<std::string>* strings = nullptr;  // Where they go.
};

// The words that a file may use beyond the fixed keys.
struct ConfigVocabulary {
  std::span<const SettingSpec> settings;
  std::vector<std::string_view> platforms;
  std::vector<OtherTable> other_tables;
};

Result<Config> read_config(std::string_view text, const ConfigVocabulary& vocabulary);

// The end of a message about a word that is none of `choices`: the nearest, or if none is close all of them.
std::string hint_among(std::string_view word, std::span<const std::string_view> choices);

}  // namespace granary::cook
