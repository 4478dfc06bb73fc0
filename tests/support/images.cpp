#include "support/images.hpp"

#include <cmath>

#include "asset/block_codec.hpp"

namespace granary::test {
namespace {

std::pair<Image, Image> decode_pair(const Image& a, const Image& b) {
  if (a.width != b.width || a.height != b.height) {
    throw std::runtime_error(fmt::format("comparing {}x{} with {}x{}", a.width, a.height, b.width, b.height));
  }
  return {decode_image(a), decode_image(b)};
}

double luma(const uint8_t* pixel) { return 0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2]; }

// Wang, Bovik, Sheikh and Simoncelli, "Image quality assessment", 2004, with a square window.
double window_ssim(const uint8_t* a, const uint8_t* b, size_t stride, size_t width, size_t height) {
  double sum_a = 0, sum_b = 0, squares = 0, products = 0;
  for (size_t y = 0; y < height; ++y) {
    for (size_t x = 0; x < width; ++x) {
      const double p = luma(a + y * stride + x * 4), q = luma(b + y * stride + x * 4);
      sum_a += p;
      sum_b += q;
      squares += p * p + q * q;
      products += p * q;
    }
  }
  constexpr double kMeanGuard = 6.5025, kVarianceGuard = 58.5225;
  const auto count = static_cast<double>(width * height);
  const double mean_product = sum_a * sum_b / (count * count);
  const double mean_squares = (sum_a * sum_a + sum_b * sum_b) / (count * count);
  return (2 * mean_product + kMeanGuard) * (2 * (products / count - mean_product) + kVarianceGuard) /
         ((mean_squares + kMeanGuard) * (squares / count - mean_squares + kVarianceGuard));
}

}  // namespace

double ssim(const Image& a, const Image& b) {
  const auto [first, second] = decode_pair(a, b);
  const size_t width = std::min(a.width, 8u), height = std::min(a.height, 8u), stride = size_t{a.width} * 4;
  double sum = 0, windows = 0;
  for (size_t y = 0; y + height <= a.height; y += 4) {
    for (size_t x = 0; x + width <= a.width; x += 4) {
      sum += window_ssim(&first.data[y * stride + x * 4], &second.data[y * stride + x * 4], stride, width, height);
      ++windows;
    }
  }
  return sum / windows;
}

double psnr(const Image& a, const Image& b) {
  const auto [first, second] = decode_pair(a, b);
  const uint8_t *p = first.data.data(), *q = second.data.data();
  double squares = 0;
  for (size_t i = 0, size = first.data.size(); i < size; ++i) {
    if (i % 4 != 3) squares += (p[i] - q[i]) * (p[i] - q[i]);
  }
  return squares == 0 ? 99 : 10 * std::log10(255.0 * 255 * 3 * a.width * a.height / squares);
}

int max_difference(const Image& a, const Image& b) {
  const auto [first, second] = decode_pair(a, b);
  const uint8_t *p = first.data.data(), *q = second.data.data();
  int largest = 0;
  for (size_t i = 0, size = first.data.size(); i < size; ++i) largest = std::max(largest, std::abs(p[i] - q[i]));
  return largest;
}

}  // namespace granary::test
