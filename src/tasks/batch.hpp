#pragma once

// Commands that work on many inputs: which those are, and the one loop that runs, skips and counts them.

#include <functional>
#include <mutex>
#include <span>

#include "tasks/open.hpp"

namespace granary::tasks {

// The files at any depth below a folder that their kinds put in a batch, packed and cooked ones too: its scripts and
// Granny files, or if it has none, its textures. Each Input::name is safe to join to an output folder.
Result<std::vector<client::Input>> list_inputs(Opener& opener, const client::Input& folder, Diagnostics& problems);

// Each may be empty, and is called by one thread at a time.
struct BatchListener {
  std::function<void(const Diagnostics&)> on_problems;
  std::function<void(const Path&)> on_source;
  std::function<void(const Path&)> on_written;
  std::function<void(size_t done, size_t total)> on_progress;
};

struct BatchSummary {
  size_t done = 0;                  // Inputs.
  size_t skipped = 0;               // Files of a folder that hold nothing to show, or are known to be unsupported.
  std::vector<std::string> failed;  // Sorted. One that is only partly broken is done as well.
  bool has_errors = false;          // Also those of no one input, such as a folder that cannot be listed.
};

enum class Outcome : uint8_t { Done, Skipped };

// An input that fails does so alone, even for want of memory. Any thread may call it.
class Batch {
 public:
  using Job = std::function<Result<Outcome>(const client::Input& input, Diagnostics& problems)>;

  // `listener` must outlive it.
  Batch(Opener& opener, const BatchListener& listener) : opener_(opener), listener_(listener) {}

  // Adds what the user named: a file, a map, or all the inputs in a folder. One that cannot be found has failed.
  // Call it before `run`. Gives whether it was a folder of inputs, or the error that it reported.
  Result<bool> add(const Path& path);
  std::span<const client::Input> inputs() const { return inputs_; }

  // Runs the job on one of `inputs()`, and reports and counts how it went. A listed input that fails with
  // kNothingToShow or an unsupported code is skipped, with a warning. Gives what it counted.
  Result<Outcome> run(const client::Input& input, const Job& job);
  // The same for every input, on all cores.
  void run_all(const Job& job);

  // These tell the listener.
  void used(std::span<const Path> sources);
  void wrote(const Path& path);

  BatchSummary summary() const;

 private:
  void report(const Diagnostics& problems);

  Opener& opener_;
  const BatchListener& listener_;
  std::vector<client::Input> inputs_;

  mutable std::mutex mutex_;  // Guards the listener and all below.
  size_t finished_ = 0;
  BatchSummary summary_;
};

}  // namespace granary::tasks
