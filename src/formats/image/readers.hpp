#pragma once

// The readers behind image.hpp, one set for each container.

#include "formats/image/codes.hpp"
#include "formats/image/image.hpp"

namespace granary::image {

inline constexpr std::string_view kDdsSignature = "DDS ";
Result<Description> describe_dds(ByteView bytes);
Result<Texture> read_dds(ByteView bytes, Diagnostics& warnings);

// Whether the header's fields, which have no signature, agree with each other.
bool looks_like_tga(ByteView bytes);
Result<Description> describe_tga(ByteView bytes);
Result<Image> read_tga(ByteView bytes);

Result<Description> describe_bmp(ByteView bytes);
Result<Image> read_bmp(ByteView bytes);

Result<Description> describe_png(ByteView bytes);
Result<Image> read_png(ByteView bytes);

Result<Description> describe_jpeg(ByteView bytes);
Result<Image> read_jpeg(ByteView bytes);

// Refuses a side of 0, or one above kMaxTextureSize.
Result<> check_size(std::string_view container, uint64_t width, uint64_t height);

// For compressed formats, before any allocation: refuses a size that so few bytes could not hold.
Result<> check_plausible(const Description& description, uint64_t bytes, uint64_t most_pixels_per_byte);

}  // namespace granary::image
