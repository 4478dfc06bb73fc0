#include "asset/blocks/etc2_encoder/paths.hpp"

#include "asset/blocks/etc2_encoder/batches.hpp"

namespace granary::blocks {

std::span<const etc2::EncoderPath> etc2::encoder_paths() {
  static constexpr EncoderPath kBaselinePath{"baseline", baseline::encode_rgb, baseline::encode_rgba};
#ifdef __x86_64__
  static const std::array kPaths{kBaselinePath, kAvx2Path};
  if (__builtin_cpu_supports("avx2")) return kPaths;
#endif
  return {&kBaselinePath, 1};
}

void encode_etc2_rgb(std::span<const Texels> run, uint8_t* blocks) {
  etc2::encoder_paths().back().encode_rgb(run, blocks);
}

void encode_etc2_rgba(std::span<const Texels> run, uint8_t* blocks) {
  etc2::encoder_paths().back().encode_rgba(run, blocks);
}

}  // namespace granary::blocks
