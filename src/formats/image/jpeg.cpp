// JPEG, through libjpeg-turbo. Its default, integer, transform gives the same bytes on every processor.

#include <array>
#include <cassert>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>

// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "asset/block_codec.hpp"
#include "formats/image/pixels.hpp"
#include "formats/image/readers.hpp"

namespace granary::image {
namespace {

// Each scan of a progressive file passes over the whole image. Real files have about ten.
constexpr int kMaxScans = 200;

// libjpeg leaves by longjmp, so the functions that call it hold nothing with a destructor.
class JpegReader {
 public:
  explicit JpegReader(ByteView bytes) : bytes_(bytes) {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = on_error;
    errors_.emit_message = on_message;
    progress_.progress_monitor = on_progress;
  }
  ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;

  Result<Description> describe() {
    if (!read_header()) return failure();
    GRANARY_CHECK(check_size("JPEG", jpeg_.image_width, jpeg_.image_height));
    if (jpeg_.data_precision != 8) return fail(kUnsupported, "{}-bit JPEG is not read", jpeg_.data_precision);
    std::string encoding = jpeg_.progressive_mode ? "progressive" : "baseline";
    if (jpeg_.num_components == 1) encoding += " grey";
    if (jpeg_.num_components == 4) encoding += " CMYK";
    return Description{"JPEG", encoding, jpeg_.image_width, jpeg_.image_height};
  }

  // After describe.
  Result<Image> read() {
    Image image = blank_image(jpeg_.image_width, jpeg_.image_height);
    if (!read_rows(image)) return failure();
    if (jpeg_.out_color_space != JCS_CMYK) return image;
    // Photoshop, the source of such files, stores its inks inverted.
    for (size_t i = 0; i < image.data.size(); i += 4) {
      for (size_t c = 0; c < 3; ++c) image.data[i + c] = (image.data[i + c] * image.data[i + 3] + 127) / 255;
      image.data[i + 3] = 255;
    }
    return image;
  }

 private:
  bool read_header() {
    if (setjmp(escape_) != 0) return false;
    jpeg_create_decompress(&jpeg_);
    jpeg_.progress = &progress_;
    jpeg_mem_src(&jpeg_, bytes_.data(), bytes_.size());
    jpeg_read_header(&jpeg_, TRUE);
    return true;
  }

  bool read_rows(Image& image) {
    if (setjmp(escape_) != 0) return false;
    jpeg_.out_color_space = jpeg_.num_components == 4 ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(&jpeg_);
    while (jpeg_.output_scanline < image.height) {
      JSAMPROW row = &image.data[size_t{jpeg_.output_scanline} * image.width * 4];
      jpeg_read_scanlines(&jpeg_, &row, 1);
    }
    return true;
  }

  Failure failure() {
    if (jpeg_.input_scan_number > kMaxScans) return fail(kCorrupt, "the JPEG file has over {} scans", kMaxScans);
    if (ran_out_) {
      return fail(kTruncated, "the file ends at byte {}, within its JPEG data", bytes_.size());
    }
    std::array<char, JMSG_LENGTH_MAX> message{};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), message.data());
    return fail(kCorrupt, "the JPEG data is damaged: {}", message.data());
  }

  [[noreturn]] static void on_error(j_common_ptr jpeg) {
    std::longjmp(static_cast<JpegReader*>(jpeg->client_data)->escape_, 1);
  }

  // libjpeg only warns of lost data, and paints the rest grey. A baseline file that lacks just its end marker is
  // whole, but a progressive one may lack scans.
  static void on_message(j_common_ptr jpeg, int /*level*/) {
    JpegReader& reader = *static_cast<JpegReader*>(jpeg->client_data);
    const int code = jpeg->err->msg_code;
    reader.ran_out_ = reader.ran_out_ || code == JWRN_JPEG_EOF;
    if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE) on_error(jpeg);
    if (reader.ran_out_ && reader.jpeg_.progressive_mode) on_error(jpeg);
  }

  static void on_progress(j_common_ptr jpeg) {
    if (static_cast<JpegReader*>(jpeg->client_data)->jpeg_.input_scan_number > kMaxScans) on_error(jpeg);
  }

  ByteView bytes_;
  bool ran_out_ = false;
  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
  std::jmp_buf escape_{};
};

}  // namespace

Result<Description> describe_jpeg(ByteView bytes) { return JpegReader(bytes).describe(); }

Result<Image> read_jpeg(ByteView bytes) {
  constexpr uint64_t kMostPixelsPerByte = 8 * 64;  // A block of 64 pixels takes a bit at least.
  JpegReader reader(bytes);
  GRANARY_TRY(const Description description, reader.describe());
  GRANARY_CHECK(check_plausible(description, bytes.size(), kMostPixelsPerByte));
  return reader.read();
}

Bytes write_jpeg(const Image& image, int quality) {
  assert(image.width > 0 && image.height > 0);
  Image pixels = decode_image(image);
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  uint8_t* buffer = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &buffer, &size);
  jpeg.image_width = image.width;
  jpeg.image_height = image.height;
  jpeg.input_components = 4;
  jpeg.in_color_space = JCS_EXT_RGBX;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, quality, TRUE);
  jpeg_start_compress(&jpeg, TRUE);
  for (size_t y = 0; y < image.height; ++y) {
    JSAMPROW row = &pixels.data[y * image.width * 4];
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  Bytes bytes(buffer, buffer + size);
  jpeg_destroy_compress(&jpeg);
  std::free(buffer);
  return bytes;
}

}  // namespace granary::image
