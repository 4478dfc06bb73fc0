#pragma once

#include "cook/config.hpp"
#include "cook/recipe.hpp"

namespace granary::cook {

// For each file, the shard that cooks it, or `count` if none does. It depends only on names and sizes, so workers
// agree without talking. The heaviest package goes first to the lightest shard. A package weighs its file's size;
// a generator, whose parts go with it, also weighs the unclaimed files in and below its folder.
std::vector<size_t> assign_shards(std::span<const FileEntry> files, const Platform& platform, const Config& config,
                                  size_t count);

}  // namespace granary::cook
