// The encoder again, for AVX2. Every header that it shares with other files is included before the pragma. The linker
// keeps one copy of an inline function or a template, and those that are defined there stay fit for any processor.

#ifdef __x86_64__

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <immintrin.h>

#include "asset/blocks/etc2.hpp"
#include "asset/blocks/etc2_encoder/paths.hpp"
#include "base/bytes.hpp"

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2")
#endif

#define GRANARY_ETC2_AVX2
#include "asset/blocks/etc2_encoder/batches.hpp"

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

namespace granary::blocks::etc2 {

const EncoderPath kAvx2Path{"AVX2", avx2::encode_rgb, avx2::encode_rgba};

}  // namespace granary::blocks::etc2

#endif
