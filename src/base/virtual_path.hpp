#pragma once

// Names inside a client. A package name is UTF-8 with ASCII letters in lower case, `/` between its parts and no
// drive, such as "ymir work/pc/warrior/warrior_novice.gr2".

#include <string>
#include <string_view>

namespace granary {

// The package name of a path as an artist, a script, a pack or a disk spells it: any case, either slash, with or
// without a drive, in any encoding of repair_file_name. `.` and `..` are resolved; a `..` that climbs out of the
// root stays at the front, where is_safe_name refuses it.
std::string package_name(std::string_view path);

// Whether a relative path with `/` stays inside any folder that it is joined to, on every system: no empty, `.` or
// `..` part, backslash, colon, control character or Windows device name.
bool is_safe_name(std::string_view name);

// For "a/b/c.gr2" these give "a/b", "c.gr2", "c", ".gr2" and "a/b/c". Only `/` separates.
std::string_view folder_of(std::string_view name);
std::string_view file_name_of(std::string_view name);
std::string_view stem_of(std::string_view name);
std::string_view extension_of(std::string_view name);
std::string_view without_extension(std::string_view name);

// `folder` may be empty.
std::string join_name(std::string_view folder, std::string_view name);

// Matches a whole name. `*` and `?` stay within one part, `**` crosses parts, and a pattern with no `/` is tried
// on the file name alone.
bool matches_glob(std::string_view pattern, std::string_view name);

}  // namespace granary
