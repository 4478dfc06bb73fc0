// The game draws layers in rising order, each through a mask. A layer covers its own tiles, and those of higher layers
// that touch one; its mask is half of a tile's cover and half the mean of its eight neighbours'. So a tile's weights
// depend on the 5x5 tiles around it, and any set of those fits in 25 bits.

#include <algorithm>
#include <cstring>
#include <iterator>

#include "include/granary_runtime_map.h"

namespace {

constexpr int kTiles = GRANARY_SECTOR_TILES;
constexpr size_t kImageSize = size_t{4} * kTiles * kTiles;
constexpr int kWindow = 5;
constexpr uint32_t kCentre = 1U << 12;
constexpr uint32_t kRing = 0b00000'01110'01010'01110'00000;

// Right within the inner 3x3, which is all that is looked at; the rim takes in bits from the other side.
constexpr uint32_t dilate(uint32_t tiles) {
  const uint32_t wide = tiles | tiles << 1 | tiles >> 1;
  return wide | wide << kWindow | wide >> kWindow;
}

// From 0 to 16.
uint32_t mask_of(uint32_t cover) {
  uint32_t mask = (cover & kCentre) != 0 ? 8 : 0;
  for (cover &= kRing; cover != 0; cover &= cover - 1) ++mask;
  return mask;
}

uint8_t& weight_of(uint8_t* pixel, uint32_t slot) { return pixel[slot / 4 * kImageSize + slot % 4]; }

// Goes down from the highest layer, each taking its share of what the ones above let through. The lowest that shows
// is opaque.
void blend_tile(const uint8_t (&window)[kWindow * kWindow], uint8_t* pixel) {
  uint32_t higher = 0;
  uint32_t left = 255;
  uint32_t lowest_shown = 0;
  for (int slot = *std::max_element(std::begin(window), std::end(window)); slot >= 0 && left > 0;) {
    uint32_t own = 0;
    int next = -1;
    for (int i = 0; i < kWindow * kWindow; ++i) {
      own |= uint32_t{window[i] == slot} << i;
      next = std::max(next, window[i] < slot ? int{window[i]} : -1);
    }
    if (const uint32_t mask = mask_of(own | (dilate(own) & higher)); mask > 0) {
      const uint32_t weight = (left * mask + 8) / 16;
      lowest_shown = slot;
      weight_of(pixel, slot) = static_cast<uint8_t>(weight);
      left -= weight;
    }
    higher |= own;
    slot = next;
  }
  weight_of(pixel, lowest_shown) += static_cast<uint8_t>(left);
}

}  // namespace

void granary_blend_layers(const uint8_t* tiles, const uint8_t* layers, uint32_t layer_count, uint8_t* weights) {
  if (layer_count == 0) return;
  std::memset(weights, 0, (layer_count + 3) / 4 * kImageSize);
  uint8_t slots[256] = {};
  for (uint32_t i = 0; i < layer_count; ++i) slots[layers[i]] = static_cast<uint8_t>(i);

  // The stored border is one tile wide, and is repeated for the second.
  const auto stored = [](int tile) { return std::clamp(tile + 1, 0, GRANARY_TILE_SIDE - 1); };
  uint8_t rows[kWindow][kTiles + kWindow - 1] = {};
  for (int y = -2; y < kTiles + 2; ++y) {
    std::memmove(rows[0], rows[1], sizeof rows - sizeof rows[0]);
    const uint8_t* line = tiles + stored(y) * GRANARY_TILE_SIDE;
    for (int x = -2; x < kTiles + 2; ++x) rows[kWindow - 1][x + 2] = slots[line[stored(x)]];
    if (y < 2) continue;

    for (int x = 0; x < kTiles; ++x) {
      uint8_t window[kWindow * kWindow];
      for (int row = 0; row < kWindow; ++row) std::memcpy(window + row * kWindow, rows[row] + x, kWindow);
      uint8_t* pixel = weights + 4 * ((y - 2) * kTiles + x);
      if (std::memcmp(window, window + 1, sizeof window - 1) == 0) {
        weight_of(pixel, window[0]) = 255;
      } else {
        blend_tile(window, pixel);
      }
    }
  }
}
