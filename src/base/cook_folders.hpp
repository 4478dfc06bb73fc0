#pragma once

// How any command knows the folders that a cook has written, which never hold sources.

#include <array>
#include <span>

#include "base/disk.hpp"

namespace granary {

// In a cook's output folder, beside the folder of each platform.
inline constexpr std::string_view kCookStateName = ".granary";

// Whether a folder of that name holds the records of a cook or of version control.
bool is_bookkeeping(std::string_view name);

// Whether `name`, in the folder `output`, is a platform's folder. Whatever else lies there is the user's.
bool is_cook_output(const Disk& disk, const std::string& output, std::string_view name);

// The two folders of a cache, in which each file is named by its digest.
inline constexpr std::array<std::string_view, 2> kCacheAreas{"ac", "cas"};
// Whether a cache makes files of such a name: a digest, or one that is being staged.
bool is_cache_item(std::string_view name);
// Whether a folder with those entries is one of the two.
bool is_cache_area(std::string_view folder, std::span<const FolderEntry> entries);

// Whether a folder with those entries is a web site that `catalogue` has written.
bool is_web_catalogue(std::span<const FolderEntry> entries);

}  // namespace granary
