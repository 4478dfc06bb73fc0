#pragma once

// Maps that borrow from the map that their mapproperty.txt names, and folders that have lost their setting.txt.

#include <functional>
#include <optional>
#include <string>

#include "base/file_source.hpp"

namespace granary::kinds {

inline constexpr std::string_view kMapPropertyFile = "mapproperty.txt";

// The folder of the nearest parent, or parent's parent, that `has_it`. Empty if the map names no parent, and an error
// if none of them has it. A parent is sought from the client's root, and then beside its child.
Result<std::string> find_parent(const FileSource& files, std::string_view folder,
                                const std::function<bool(const std::string& parent)>& has_it, Diagnostics& warnings);

// For a folder with no setting.txt: the setting.txt of the parent that it stands for, or why it has none.
Result<std::string> inherited_setting(const FileSource& files, std::string_view folder);

// Kind::find for such a folder: its parent's setting.txt; else the one that it lacks, if it seems a map's; else empty.
std::string find_map_without_setting(const FileSource& files, std::string_view folder);

}  // namespace granary::kinds
