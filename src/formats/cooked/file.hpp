#pragma once

// Cooked files are read through the runtime's C API and nothing else, so our own tools see what an engine sees.

#include <memory>
#include <string_view>

#include <granary_runtime.h>

#include "base/bytes.hpp"
#include "base/result.hpp"

namespace granary::cooked {

// What a package's name gains on the desktop and mobile platforms.
inline constexpr std::string_view kSuffix = ".cooked";

// A checked file. Copies share the bytes, which stay where they are for as long as any copy lives.
struct File {
  std::shared_ptr<const Bytes> bytes;
  granary_file view{};
};

// By its first bytes; it may still be damaged.
bool is_cooked(ByteView bytes);

Result<File> open_file(Bytes bytes);
// Also fails if it is of another kind.
Result<File> open_file(Bytes bytes, granary_kind kind);

// "texture", "scene"
std::string_view to_string(granary_kind kind);

}  // namespace granary::cooked
