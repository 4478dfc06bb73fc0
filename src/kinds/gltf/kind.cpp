// glTF files, shown as `granary import` would write them. No batch takes one, and only the game's platform cooks it.

#include "kinds/kind.hpp"

#include <fmt/format.h>

#include "base/virtual_path.hpp"
#include "kinds/clip/load.hpp"
#include "kinds/gltf/codes.hpp"
#include "kinds/gltf/import.hpp"
#include "kinds/model/describe.hpp"
#include "kinds/model/materials.hpp"

namespace granary::kinds {
namespace {

// Opening imports every clip. This is their seconds times the nodes.
constexpr double kMaxShownWork = 250'000;

// A picture is shown from the file itself, so any folder will do.
ImportOptions options_for(std::string_view package) {
  return {.name = std::string(stem_of(package)), .home_folder = "d:/" + std::string(folder_of(package))};
}

Result<Model> shown_model(const gltf::read::Document& document, std::string_view package, AlphaRule alpha,
                          Diagnostics& warnings) {
  Diagnostics found;
  Result<Model> model = in_file(package, import_model(document, options_for(package), found));
  append(warnings, std::move(found), package);
  if (model) apply_material_rules(*model, role_of(package, *model), alpha);
  return model;
}

Result<> open_gltf(Opened& opened, const Outfit& /*outfit*/, const OpenOptions& options, Diagnostics& warnings) {
  GRANARY_TRY(const gltf::read::Document document, read_gltf(*opened.library.files, opened.package));
  GRANARY_TRY(Model model, shown_model(document, opened.package, options.alpha, warnings));
  ImportOptions import = options_for(opened.package);
  opened.content =
      Actor{.name = import.name,
            .parts = {{.model = std::make_shared<const Model>(std::move(model)), .package = opened.package}}};
  double work = 0;
  for (const std::string& name : clip_names(document)) {
    if (work > kMaxShownWork) {
      warnings.push_back(
          warning(kImportTooLarge, "its clips are too long in all, so those from '{}' on are not shown", name)
              .in(opened.package));
      break;
    }
    import.clip = name;
    Diagnostics found;
    std::optional<Clip> clip = or_warn(import_clip(document, import, found), found);
    append(warnings, std::move(found), opened.package);
    if (!clip) continue;
    work += double{clip->duration} * static_cast<double>(document.nodes.size());
    opened.clips.push_back({.name = name, .package = opened.package});
    opened.own_clips.push_back(std::make_shared<const LoadedClip>(
        LoadedClip{.name = name, .package = opened.package, .clip = std::move(*clip)}));
  }
  return {};
}

Result<> describe_gltf(Description& out, const Describing& input) {
  GRANARY_TRY(const Opened opened, input.open());
  out.json.field("kind", "gltf");
  out.lines.push_back(fmt::format("glTF, as it would be imported; {} bytes", input.bytes.size()));
  describe_models(out, {std::get<Actor>(opened.content).parts[0].model.get()});
  out.list("animations", "Animations", opened.own_clips, [&](const std::shared_ptr<const LoadedClip>& loaded) {
    return describe_animation(out, loaded->name, loaded->clip.duration, loaded->clip.groups[0].tracks.size());
  });
  return {};
}

}  // namespace

void add_gltf_kinds(KindTable& table) {
  table.rows.push_back({.name = "gltf", .claims = is_gltf_name, .open = open_gltf, .describe = describe_gltf});
}

}  // namespace granary::kinds
