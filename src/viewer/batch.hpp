#pragma once

// Pictures of any number of inputs, on one device.

#include "render/photographer.hpp"
#include "viewer/open_exhibit.hpp"

namespace granary::viewer {

struct Batch {
  std::vector<Path> inputs;  // Files, and folders of them.
  Path output;
  ExhibitOptions options;
  render::Series series;
  bool sheet = false;  // Contact sheets in place of single pictures.
};

// Each is called by one thread at a time.
struct BatchListener {
  std::function<void(const Diagnostics&)> on_problems;
  std::function<void(const Path&)> on_source;
  std::function<void(const Path&)> on_written;
  std::function<void(size_t done, size_t total)> on_progress;
};

struct BatchSummary {
  size_t drawn = 0;                 // Inputs.
  size_t skipped = 0;               // Files of a folder that hold nothing to draw, or are known to be unsupported.
  std::vector<std::string> failed;  // Sorted. One that is only partly broken is drawn as well.
};

// An input that fails does so alone. The error is for what stops them all.
Result<BatchSummary> draw_batch(gpu::Device& device, content::Workspace& workspace, const Batch& batch,
                                const BatchListener& listener);

// For each of `names`, which are relative paths, what its pictures are called, short of ".png". An extension is
// dropped unless another name needs it to differ, or `keep_extensions` is set. No two results are alike, in any case
// of letters, and each stays inside the folder that it is joined to.
std::vector<std::string> picture_names(std::span<const std::string> names, bool keep_extensions);

}  // namespace granary::viewer
