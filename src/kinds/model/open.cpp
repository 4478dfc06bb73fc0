#include "kinds/model/open.hpp"

#include <algorithm>

#include "formats/granny/reader.hpp"
#include "kinds/actor/dress.hpp"
#include "kinds/clip/lists.hpp"
#include "kinds/clip/model_search.hpp"
#include "kinds/clip/open.hpp"
#include "kinds/cooked_file.hpp"

namespace granary::kinds {
namespace {

struct GrannyFile {
  std::vector<LoadedClip> clips;
  bool has_meshes = false;
  std::optional<granny::Document> document;  // Of a source file, less its clips.
};

Result<GrannyFile> read_granny_file(const Library& library, std::string_view package, Diagnostics& warnings) {
  GrannyFile file;
  if (library.is_cooked) {
    GRANARY_TRY(const cooked::File scene, open_cooked(library, package, GRANARY_KIND_SCENE));
    file.clips = clips_of(package, scene);
    for (uint32_t i = 0; i < scene.view.model_count; ++i) {
      if (granary_file_model(&scene.view, i).mesh_count > 0) file.has_meshes = true;
    }
  } else {
    GRANARY_TRY(file.document, read_with(granny::read_document, *library.files, package, warnings));
    file.clips = clips_of(package, std::move(file.document->clips));
    file.has_meshes = !file.document->meshes.empty();
  }
  return file;
}

bool has_meshes(const Actor& actor) {
  return std::ranges::any_of(actor.parts, [](const Part& part) { return !part.model->meshes.empty(); });
}

}  // namespace

Result<> open_granny(Opened& opened, const Outfit& outfit, const OpenOptions& options, Diagnostics& warnings) {
  GRANARY_TRY(GrannyFile file, read_granny_file(opened.library, opened.package, warnings));
  for (LoadedClip& clip : file.clips) {
    opened.clips.push_back({.name = clip.name, .package = opened.package});
    opened.own_clips.push_back(std::make_shared<const LoadedClip>(std::move(clip)));
  }
  if (!file.has_meshes && !opened.own_clips.empty()) {
    opened.default_clip = opened.clips[0].name;
    const Clip& clip = opened.own_clips[0]->clip;
    const FoundModel model = find_model_for(opened.library, opened.package, clip);
    if (!model.package.empty()) return open_on_model(opened, clip, model.package, outfit, options, warnings);
  }

  Figure figure = lone_figure(opened.package);
  if (file.document) figure.decoded = &*file.document;
  GRANARY_CHECK(open_figure(opened, figure, outfit, options, warnings));
  const Actor& actor = std::get<Actor>(opened.content);
  if (actor.parts.empty() || (!has_meshes(actor) && !options.allow_bare_skeleton)) {
    if (!opened.own_clips.empty()) return Failure(no_model_found());
    return fail(kNothingToShow, "it holds no mesh");
  }
  if (options.nearby_clips) {
    add_clips(opened.clips, clips_around(opened.library, opened.package, warnings));
  } else {
    opened.clips_around = opened.package;
  }
  return {};
}

}  // namespace granary::kinds
