#pragma once

// What an archive starts with. formats/archive/archive.hpp describes the whole of it.

#include <cstdint>
#include <string_view>

namespace granary::layout {

inline constexpr uint32_t kSkippableFrame = 0x184D2A57;
inline constexpr std::string_view kArchiveMagic("granary\0", 8);
inline constexpr uint32_t kArchiveVersion = 1;

}  // namespace granary::layout
