#include "tasks/silence.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/virtual_path.hpp"

namespace granary::tasks {

Silence::Silence(std::span<const std::string> rules) {
  for (const std::string_view rule : rules) {
    // A drive has one letter.
    if (const size_t colon = rule.find(':'); colon != std::string_view::npos && colon > 1) {
      rules_.push_back(
          {.code = std::string(trim(rule.substr(0, colon))), .paths = cook::Glob(trim(rule.substr(colon + 1)))});
    } else if (rule.find_first_of("/\\.*?") != std::string_view::npos) {
      rules_.push_back({.paths = cook::Glob(rule)});
    } else if (!rule.empty()) {
      rules_.push_back({.code = std::string(rule)});
    }
  }
}

bool Silence::covers(const Diagnostic& diagnostic, std::string_view missing) const {
  return std::ranges::any_of(rules_, [&](const Rule& rule) {
    if (!rule.code.empty() && rule.code != diagnostic.code) return false;
    if (!rule.paths) return true;
    return rule.paths->matches(package_name(diagnostic.file)) || (!missing.empty() && rule.paths->matches(missing));
  });
}

std::vector<std::string> Silence::codes() const {
  std::vector<std::string> codes;
  for (const Rule& rule : rules_) {
    if (!rule.code.empty() && !std::ranges::contains(codes, rule.code)) codes.push_back(rule.code);
  }
  return codes;
}

}  // namespace granary::tasks
