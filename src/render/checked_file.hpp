#pragma once

#include <cassert>

#include <granary_runtime.h>

#include "base/bytes.hpp"

namespace granary::render {

// Opens cooked bytes that were checked when they were loaded, as those of an Effect and of a Projectile are.
inline granary_file open_checked(ByteView cooked) {
  granary_file file;
  [[maybe_unused]] const granary_status status = granary_open(cooked.data(), cooked.size(), &file);
  assert(status == GRANARY_OK);
  return file;
}

}  // namespace granary::render
