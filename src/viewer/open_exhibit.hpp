#pragma once

// From an INPUT to something that can be drawn, for pictures and for the window alike.

#include "content/subject.hpp"
#include "render/exhibit.hpp"

namespace granary::viewer {

struct ExhibitOptions {
  content::ActorOptions actor;
  std::string motion;  // A clip's name or file; empty for the input's default.
};

struct OpenedExhibit {
  std::unique_ptr<render::Exhibit> exhibit;
  bool is_clip = false;       // The input is a clip, on the model that was found for it.
  std::vector<Path> sources;  // Files that it was made from, which no output may replace.
  render::Shot shot;          // The angles that suit it, where the user gives none.
};

// Any thread may call it.
Result<OpenedExhibit> open_exhibit(content::Workspace& workspace, const Path& input, const ExhibitOptions& options,
                                   Diagnostics& warnings);

// `wanted`, with the angles that it leaves open taken from `suited`.
render::Shot merge_shots(render::Shot wanted, const render::Shot& suited);

render::Shot shot_for(const content::Subject& subject);

// The packages of its script, models and textures.
std::vector<std::string> packages_of(const content::Subject& subject);

}  // namespace granary::viewer
