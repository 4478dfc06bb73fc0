// PNG. libpng reads it. Writing needs only one filter and libdeflate, which is several times as fast as zlib.

#include <algorithm>
#include <cassert>
#include <csetjmp>
#include <memory>
#include <new>

#include <libdeflate.h>
#include <png.h>

#include "asset/block_codec.hpp"
#include "base/byte_reader.hpp"
#include "base/byte_writer.hpp"
#include "formats/image/animated_png.hpp"
#include "formats/image/pixels.hpp"
#include "formats/image/readers.hpp"
#include "formats/image/texture_png.hpp"

namespace granary::image {
namespace {

constexpr std::string_view kSignature = "\x89PNG\r\n\x1a\n";

class PngReader {
 public:
  explicit PngReader(ByteView bytes)
      : bytes_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
  }
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;

  // `image` has the header's size. libpng leaves by longjmp, so nothing here may have a destructor.
  bool read(Image& image) {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    png_set_read_fn(png_, this, on_read);
    // Values are taken as stored: gamma, colour profiles and text are not even unpacked.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png_, info_);
    png_set_expand(png_);
    png_set_scale_16(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 255, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    const size_t stride = size_t{image.width} * 4;
    if (png_get_rowbytes(png_, info_) != stride) png_error(png_, "the header is inconsistent");
    for (int pass = 0; pass < passes; ++pass) {
      for (size_t y = 0; y < image.height; ++y) png_read_row(png_, &image.data[y * stride], nullptr);
    }
    return true;
  }

  Failure failure() const {
    if (!bytes_.ok()) {
      return fail(kTruncated, "the file ends within the PNG data that starts at byte {}", bytes_.offset());
    }
    return fail(kCorrupt, "the PNG data is damaged before byte {}: {}", bytes_.offset(), message_);
  }

 private:
  [[noreturn]] static void on_error(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->message_ = message;
    png_longjmp(png, 1);
  }

  static void on_read(png_structp png, png_bytep destination, size_t count) {
    const ByteView source = static_cast<PngReader*>(png_get_io_ptr(png))->bytes_.bytes(count);
    if (source.size() != count) png_error(png, "cut short");
    std::ranges::copy(source, destination);
  }

  ByteReader bytes_;
  std::string message_;
  png_structp png_;
  png_infop info_;
};

// Each row is its difference from the one above, after a byte that says so.
template <size_t Channels>
Bytes filter_rows(const Image& pixels) {
  constexpr uint8_t kFilterUp = 2;
  constexpr uint32_t kTopBits = 0x80808080;
  const size_t stride = size_t{pixels.width} * 4;
  Bytes rows((pixels.width * Channels + 1) * pixels.height + 1);  // One spare, for the last pixel's whole word.
  const Bytes zeros(stride);
  uint8_t* out = rows.data();
  for (size_t y = 0; y < pixels.height; ++y) {
    const uint8_t* row = &pixels.data[y * stride];
    const uint8_t* above = y > 0 ? row - stride : zeros.data();
    *out++ = kFilterUp;
    for (size_t at = 0; at < stride; at += 4, out += Channels) {
      // Four subtractions in one, with no borrow from byte to byte.
      const auto a = load<uint32_t>(row + at), b = load<uint32_t>(above + at);
      store(out, ((a | kTopBits) - (b & ~kTopBits)) ^ ((a ^ ~b) & kTopBits));
    }
  }
  rows.pop_back();
  return rows;
}

// Each row as it is, after a byte that says so. It has `Count` bytes of each pixel, from `First` on.
template <size_t First, size_t Count>
Bytes plain_rows(const Image& pixels) {
  Bytes rows((pixels.width * Count + 1) * pixels.height + 3);  // Three spare, for the last pixel's whole word.
  const uint8_t* pixel = pixels.data.data();
  uint8_t* out = rows.data();
  for (size_t y = 0, width = pixels.width; y < pixels.height; ++y) {
    *out++ = PNG_FILTER_VALUE_NONE;
    for (size_t x = 0; x < width; ++x, pixel += 4, out += Count) store(out, load<uint32_t>(pixel) >> 8 * First);
  }
  rows.resize(rows.size() - 3);
  return rows;
}

Bytes deflate(ByteView bytes, int level) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  Bytes packed(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()));
  packed.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
  return packed;
}

void write_chunk(ByteWriter& writer, std::string_view type, ByteView content) {
  writer.write(std::byteswap(static_cast<uint32_t>(content.size())));
  const size_t start = writer.size();
  writer.text(type);
  writer.bytes(content);
  writer.write(std::byteswap(libdeflate_crc32(0, &writer.view()[start], writer.size() - start)));
}

void write_start(ByteWriter& writer, uint32_t width, uint32_t height, uint8_t colour_type) {
  ByteWriter header;
  header.write(std::array{std::byteswap(width), std::byteswap(height)});
  header.write(std::array<uint8_t, 5>{8, colour_type});
  writer.text(kSignature);
  write_chunk(writer, "IHDR", header.view());
}

uint8_t colour_type_of(bool with_alpha) { return with_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB; }

Bytes write_still(const Image& image, uint8_t colour_type, ByteView packed_rows) {
  assert(image.width > 0 && image.height > 0);
  ByteWriter writer;
  write_start(writer, image.width, image.height, colour_type);
  write_chunk(writer, "IDAT", packed_rows);
  write_chunk(writer, "IEND", {});
  return writer.take();
}

// Each frame ends at the thousandth of a second nearest to its true end, so that the errors do not add up.
uint16_t milliseconds_of(const AnimatedPng& animation, size_t frame) {
  const auto start_of = [&](size_t i) {
    return std::round(1000.0 * animation.seconds * static_cast<double>(i) /
                      static_cast<double>(animation.frames.size()));
  };
  return static_cast<uint16_t>(std::clamp(start_of(frame + 1) - start_of(frame), 1.0, 65535.0));
}

void write_frame_control(ByteWriter& writer, const AnimatedPng& animation, size_t frame, uint32_t sequence) {
  ByteWriter control;
  control.write(std::array{std::byteswap(sequence), std::byteswap(animation.width), std::byteswap(animation.height)});
  control.zeros(8);  // It starts at the top left.
  control.write(std::array{std::byteswap(milliseconds_of(animation, frame)), std::byteswap(uint16_t{1000})});
  control.zeros(2);  // It replaces the frame before, alpha and all.
  write_chunk(writer, "fcTL", control.view());
}

}  // namespace

Result<Description> describe_png(ByteView bytes) {
  ByteReader reader(bytes);
  const std::string_view signature = reader.text(kSignature.size());
  reader.skip(4);
  const std::string_view first_chunk = reader.text(4);
  const uint32_t width = std::byteswap(reader.read<uint32_t>());
  const uint32_t height = std::byteswap(reader.read<uint32_t>());
  const auto [bits, type] = reader.read<std::array<uint8_t, 2>>();
  if (!reader.ok()) return fail(kTruncated, "the file ends at byte {}, within its PNG header", bytes.size());
  if (signature != kSignature) return fail(kCorrupt, "the PNG signature is damaged, as by copying the file as text");
  if (first_chunk != "IHDR") return fail(kCorrupt, "the PNG file does not start with its header");
  GRANARY_CHECK(check_size("PNG", width, height));
  static constexpr std::array kTypes{"grey", "", "RGB", "palette", "grey and alpha", "", "RGBA", ""};
  return Description{"PNG", std::to_string(bits) + "-bit " + kTypes[type % 8], width, height};
}

Result<Image> read_png(ByteView bytes) {
  constexpr uint64_t kMostPixelsPerByte = 1032 * 8;  // Deflate's best ratio, on pixels of one bit.
  GRANARY_TRY(const Description description, describe_png(bytes));
  GRANARY_CHECK(check_plausible(description, bytes.size(), kMostPixelsPerByte));
  Image image = blank_image(description.width, description.height);
  PngReader reader(bytes);
  if (!reader.read(image)) return reader.failure();
  return image;
}

Bytes write_png(const Image& image) {
  if (is_block_format(image.format)) return write_png(decode_image(image));
  const bool with_alpha = has_alpha(image);
  return write_still(image, colour_type_of(with_alpha), pack_png_frame(image, with_alpha));
}

Bytes write_texture_png(const Image& image, PngChannels channels) {
  constexpr int kQuickestLevel = 1;
  const bool has_blocks = is_block_format(image.format);
  const Image decoded = has_blocks ? decode_image(image) : Image();
  const Image& pixels = has_blocks ? decoded : image;
  if (channels == PngChannels::AlphaAsGrey) {
    return write_still(image, PNG_COLOR_TYPE_GRAY, deflate(plain_rows<3, 1>(pixels), kQuickestLevel));
  }
  const bool with_alpha = channels == PngChannels::All && has_alpha(pixels);
  // Each block repeats a few colours, which a filter would hide.
  Bytes rows;
  if (has_blocks) {
    rows = with_alpha ? plain_rows<0, 4>(pixels) : plain_rows<0, 3>(pixels);
  } else {
    rows = with_alpha ? filter_rows<4>(pixels) : filter_rows<3>(pixels);
  }
  return write_still(image, colour_type_of(with_alpha), deflate(rows, kQuickestLevel));
}

Bytes pack_png_frame(const Image& frame, bool with_alpha) {
  constexpr int kLevel = 2;
  Bytes packed = deflate(with_alpha ? filter_rows<4>(frame) : filter_rows<3>(frame), kLevel);
  packed.shrink_to_fit();
  return packed;
}

Bytes write_animated_png(const AnimatedPng& animation) {
  constexpr uint32_t kForEver = 0;
  assert(!animation.frames.empty());
  ByteWriter writer;
  write_start(writer, animation.width, animation.height, colour_type_of(animation.with_alpha));
  const std::array plays{std::byteswap(static_cast<uint32_t>(animation.frames.size())), kForEver};
  write_chunk(writer, "acTL", memory_of(plays));

  // The first frame is an ordinary PNG's picture, which is what programs that know no animation show.
  uint32_t sequence = 0;
  write_frame_control(writer, animation, 0, sequence++);
  write_chunk(writer, "IDAT", animation.frames[0]);
  for (size_t frame = 1; frame < animation.frames.size(); ++frame) {
    write_frame_control(writer, animation, frame, sequence++);
    ByteWriter data;
    data.write(std::byteswap(sequence++));
    data.bytes(animation.frames[frame]);
    write_chunk(writer, "fdAT", data.view());
  }
  write_chunk(writer, "IEND", {});
  return writer.take();
}

}  // namespace granary::image
