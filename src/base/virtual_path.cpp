#include "base/virtual_path.hpp"

#include <algorithm>
#include <vector>

#include "base/encoding.hpp"
#include "base/text.hpp"

namespace granary {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

bool is_device_name(std::string_view part) {
  const std::string stem = to_lower(trim(part.substr(0, part.find('.'))));
  if (stem == "con" || stem == "prn" || stem == "aux" || stem == "nul") return true;
  return stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) && stem[3] >= '1' && stem[3] <= '9';
}

bool is_safe_part(std::string_view part) {
  // Windows drops dots and spaces at the end of a name, which would turn ".. " into "..".
  if (part.find_first_not_of(". ") == kNowhere || is_device_name(part)) return false;
  return std::ranges::none_of(part, [](char c) { return c == '\\' || c == ':' || (c >= 0 && c < ' '); });
}

std::string_view first_glob_token(std::string_view pattern) {
  if (pattern.starts_with("**/")) return "**/";
  return pattern.substr(0, pattern.starts_with("**") ? 2 : 1);
}

}  // namespace

std::string package_name(std::string_view path) {
  if (path.size() >= 2 && path[1] == ':' && to_lower(path[0]) >= 'a' && to_lower(path[0]) <= 'z') path.remove_prefix(2);
  std::string name;
  name.reserve(path.size());
  while (!path.empty()) {
    const size_t length = std::ranges::find_if(path, [](char c) { return c == '/' || c == '\\'; }) - path.begin();
    const std::string_view part = path.substr(0, length);
    path.remove_prefix(std::min(length + 1, path.size()));
    if (part.empty() || part == ".") continue;
    if (part == ".." && !name.empty() && file_name_of(name) != "..") {
      name.resize(folder_of(name).size());
      continue;
    }
    if (!name.empty()) name += '/';
    // Decoding comes first: the second byte of a CP949 character can be an ASCII capital.
    name += to_lower(repair_file_name(part));
  }
  return name;
}

bool is_safe_name(std::string_view name) { return std::ranges::all_of(split(name, '/'), is_safe_part); }

std::string_view folder_of(std::string_view name) {
  const size_t slash = name.rfind('/');
  return name.substr(0, slash == kNowhere ? 0 : slash);
}

std::string_view file_name_of(std::string_view name) { return name.substr(name.rfind('/') + 1); }

std::string_view stem_of(std::string_view name) { return without_extension(file_name_of(name)); }

std::string_view extension_of(std::string_view name) {
  const std::string_view file = file_name_of(name);
  return file.substr(std::min(file.rfind('.'), file.size()));
}

std::string_view without_extension(std::string_view name) {
  return name.substr(0, name.size() - extension_of(name).size());
}

std::string join_name(std::string_view folder, std::string_view name) {
  std::string joined(folder);
  if (!joined.empty()) joined += '/';
  return joined.append(name);
}

bool matches_glob(std::string_view pattern, std::string_view name) {
  if (!pattern.contains('/')) name = file_name_of(name);
  // reached[n] says whether the pattern so far can match the first n bytes: no backtracking, whatever the pattern.
  std::vector<char> reached(name.size() + 1), next(name.size() + 1);
  reached[0] = 1;
  while (!pattern.empty()) {
    const std::string_view token = first_glob_token(pattern);
    pattern.remove_prefix(token.size());
    std::ranges::fill(next, 0);
    bool open = false;  // Whether a star that began earlier can still take this position.
    for (size_t n = 0; n <= name.size(); ++n) {
      const bool after_slash = n > 0 && name[n - 1] == '/';
      if (token[0] == '*') {
        open = reached[n] || (open && !(token == "*" && after_slash));
        next[n] = static_cast<char>(token == "**/" ? reached[n] || (open && after_slash) : open);
      } else if (reached[n] && n < name.size()) {
        if (token == "?" && name[n] != '/') next[n + std::max<size_t>(first_character(name.substr(n)).length, 1)] = 1;
        if (token[0] == name[n]) next[n + 1] = 1;
      }
    }
    reached.swap(next);
  }
  return reached.back() != 0;
}

}  // namespace granary
