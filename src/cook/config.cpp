#include "cook/config.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/ranges.h>

#include "base/text.hpp"
#include "base/virtual_path.hpp"

namespace granary::cook {

Glob::Glob(std::string_view pattern) : text_(package_name(pattern)) {
  if (pattern.ends_with('/') || pattern.ends_with('\\')) text_ = join_name(text_, "**");
  if (text_.contains('/')) head_ = std::min(text_.find_first_of("*?"), text_.size());
  tail_ = text_.size() - (text_.find_last_of("*?/") + 1);
}

bool Glob::matches(std::string_view name) const {
  const std::string_view text = text_;
  if (name.starts_with(text) && name.substr(text.size()).starts_with('/')) return true;
  if (!name.starts_with(text.substr(0, head_)) || !name.ends_with(text.substr(text.size() - tail_))) return false;
  const std::string_view middle = text.substr(head_, text.size() - std::min(head_ + tail_, text.size()));
  if (middle == "**" && text.contains('/')) return name.size() >= head_ + tail_;
  return (middle == "*" && !text.contains('/')) || matches_glob(text, name);
}

bool matches_any(std::span<const Glob> globs, std::string_view name) {
  return std::ranges::any_of(globs, [&](const Glob& glob) { return glob.matches(name); });
}

const SettingValue* Config::setting(std::string_view platform, std::string_view package, std::string_view key) const {
  for (const SettingRule& rule : std::views::reverse(settings)) {
    if (rule.key != key || !(rule.platforms.empty() || std::ranges::contains(rule.platforms, platform))) continue;
    if (rule.match.empty() || matches_any(rule.match, package)) return &rule.value;
  }
  return nullptr;
}

std::string hint_among(std::string_view word, std::span<const std::string_view> choices) {
  const std::string_view nearest = nearest_match(word, choices);
  if (nearest.empty()) return fmt::format("; the choices are {}", fmt::join(choices, ", "));
  return did_you_mean(fmt::format("'{}'", nearest));
}

}  // namespace granary::cook
