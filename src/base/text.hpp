#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace granary {

// These change and compare ASCII letters only, whatever the locale.
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }
std::string to_lower(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

// Without spaces, tabs and line ends at either end.
std::string_view trim(std::string_view text);
// Empty pieces are kept.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> pieces, std::string_view separator);
// "1 file", "2 files". `plural` is for nouns that take more than an s.
std::string count_of(size_t count, std::string_view noun, std::string_view plural = {});

// Valid UTF-8 that cannot steer a terminal: control and text-direction characters become \xNN or \uNNNN.
std::string printable(std::string_view text);

// The candidate that `word` is most likely a misspelling of, ignoring case; empty if none is close.
std::string_view nearest_match(std::string_view word, std::span<const std::string_view> candidates);

// The end of a message: "; did you mean MATCH?", or nothing if there is no match.
std::string did_you_mean(std::string_view match);

}  // namespace granary
