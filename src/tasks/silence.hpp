#pragma once

// `[check] silence` of granary.toml.

#include <optional>

#include "cook/config.hpp"

namespace granary::tasks {

// Each rule is a code, a pattern of paths, or `code:pattern`. A pattern has a slash, a dot or a wildcard.
class Silence {
 public:
  Silence() = default;
  explicit Silence(std::span<const std::string> rules);

  // A pattern may match the file that it is in, or the one that it finds `missing`.
  bool covers(const Diagnostic& diagnostic, std::string_view missing = {}) const;
  // All that the rules name.
  std::vector<std::string> codes() const;

 private:
  struct Rule {
    std::string code;  // Empty for any.
    std::optional<cook::Glob> paths;
  };
  std::vector<Rule> rules_;
};

}  // namespace granary::tasks
