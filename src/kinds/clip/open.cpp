#include "kinds/clip/open.hpp"

#include <algorithm>

#include "kinds/actor/dress.hpp"
#include "kinds/clip/lists.hpp"
#include "kinds/clip/model_search.hpp"

namespace granary::kinds {

Result<> open_motion_script(Opened& opened, const Outfit& outfit, const OpenOptions& options, Diagnostics& warnings) {
  Diagnostics repeated_when_played;
  GRANARY_TRY(const LoadedClip loaded, load_clip(opened.library, opened.package, repeated_when_played));
  FoundModel model = find_model_for(opened.library, opened.package, loaded.clip);
  if (model.package.empty()) model = find_model_for(opened.library, loaded.package, loaded.clip);
  if (model.package.empty()) return Failure(no_model_found());
  GRANARY_CHECK(open_on_model(opened, loaded.clip, model.package, outfit, options, warnings));

  if (!std::ranges::contains(opened.clips, opened.package, &ClipEntry::package)) {
    add_clips(opened.clips, {{.name = loaded.name, .package = opened.package}});
  }
  opened.default_clip = std::ranges::find(opened.clips, opened.package, &ClipEntry::package)->name;
  return {};
}

Result<> open_on_model(Opened& opened, const Clip& clip, std::string_view model, const Outfit& outfit,
                       const OpenOptions& options, Diagnostics& warnings) {
  std::string script = find_script_for(opened.library, opened.package, model);
  if (script.empty()) script = find_script_that_fits(opened.library, opened.package, clip);
  if (script.empty()) script = find_script_for(opened.library, model, model);
  if (script.empty()) return open_figure(opened, lone_figure(model), outfit, options, warnings);
  GRANARY_TRY(const Figure figure, load_figure(opened.library, script, warnings));
  return open_figure(opened, figure, outfit, options, warnings);
}

}  // namespace granary::kinds
