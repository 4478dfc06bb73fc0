#pragma once

// From a finding to those who meet it.

#include "kinds/checking.hpp"
#include "tasks/check/report.hpp"

namespace granary::tasks {

// Completes the graph that the kinds have built with all that is only possible, and asks it.
class Tracer {
 public:
  // The kinds must be done.
  Tracer(kinds::CrossChecking& checking, std::span<const kinds::CheckedFile> checked, const kinds::KindTable& kinds);

  // Whether no file names it in any way, and the game's code is not thought to load it.
  bool is_unnamed(size_t file);
  Trace trace(const kinds::Finding& finding);

 private:
  // It costs a second reading of every text file, so it waits until something is about to be called unused.
  void read_mentions();
  Reach reach_without_users(std::span<const kinds::UseGraph::Node> subjects);

  kinds::CrossChecking& checking_;
  std::span<const kinds::CheckedFile> checked_;
  std::vector<bool> needs_a_name_;  // Of each file: whether the game finds it only if another names it.
  bool has_mentions_ = false;
};

}  // namespace granary::tasks
