#pragma once

#include "kinds/checking.hpp"

namespace granary::tasks {

// If most references fail, and most of those in one way: that way and its remedy, in sentences. Otherwise empty.
std::string likely_cause(const kinds::NameIndex& files, std::span<const kinds::CheckedFile> checked,
                         bool has_unread_packs);

}  // namespace granary::tasks
