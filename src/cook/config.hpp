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
  uint64_t local_cache_bytes = uint64_t{4} << 30;
  std::vector<std::string> silence;  // Codes that `check` does not report.

  // Null if no rule sets it.
  const SettingValue* setting(std::string_view platform, std::string_view package, std::string_view key) const;
};

// The words that a file may use beyond the fixed keys.
struct ConfigVocabulary {
  std::span<const SettingSpec> settings;
  std::vector<std::string_view> platforms;
};

Result<Config> read_config(std::string_view text, const ConfigVocabulary& vocabulary);

// "; did you mean 'x'?", or if nothing is close a list of the choices.
std::string suggestion(std::string_view word, std::span<const std::string_view> choices);

}  // namespace granary::cook
