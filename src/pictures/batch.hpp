#pragma once

// Pictures of any number of inputs, on one device.

#include "pictures/drawables.hpp"
#include "pictures/icon.hpp"
#include "pictures/photographer.hpp"
#include "pictures/wardrobe_sheet.hpp"
#include "tasks/batch.hpp"

namespace granary::pictures {

struct DrawRequest {
  std::vector<Path> inputs;  // Files, maps, and folders of inputs. Not empty.
  Path output;               // A file or a folder.
  Appearance appearance;
  Series series;
  bool sheet = false;         // Contact sheets in place of single pictures.
  Every every = Every::None;  // Implies `sheet`.
  Crop crop = Crop::None;
  // Of a moving picture, which has no use for Series::frames. By default its length decides.
  std::optional<uint32_t> moving_frames;
};

// An input that fails does so alone. The error is for what stops them all.
Result<tasks::BatchSummary> draw_batch(gpu::Device& device, tasks::Opener& opener, const DrawRequest& request,
                                       const tasks::BatchListener& listener);

}  // namespace granary::pictures
