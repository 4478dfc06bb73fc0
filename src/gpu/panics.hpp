#pragma once

// wgpu-native has no way to report a device that is lost while it submits or waits, or a window that the driver
// refuses. It panics, which prints Rust's message and aborts, and it cannot be used again.

#include <functional>

#include "base/diagnostic.hpp"

namespace granary::gpu {

// Tells the user, and removes what must not be left behind. No destructor runs after it.
using LastWords = std::function<void(const Diagnostic&)>;

// Runs `calls`. If wgpu panics in them, its message becomes a kGpuFailed for `last_words`, and the program ends with
// status 1. Meanwhile, what any thread prints on standard error is held back. Only Linux has this; elsewhere, and
// with no `last_words`, a panic takes its course.
void watch_for_panic(const LastWords& last_words, const std::function<void()>& calls);

// kGpuFailed, from a message of wgpu's, which may run over several indented lines.
Diagnostic device_failure(std::string_view message);

}  // namespace granary::gpu
