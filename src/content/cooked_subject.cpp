#include "content/cooked_subject.hpp"

#include <algorithm>

#include "base/codes.hpp"
#include "base/virtual_path.hpp"
#include "content/codes.hpp"
#include "content/cooked_files.hpp"
#include "content/model_search.hpp"
#include "content/resolver.hpp"
#include "content/shine.hpp"
#include "content/subject_parts.hpp"
#include "formats/cooked/actor.hpp"
#include "formats/cooked/scene.hpp"
#include "formats/cooked/texture.hpp"

namespace granary::content {
namespace {

// Cooked output under the names of its sources, so that searches by name work on it as they do on a client.
class BySourceName final : public FileSource {
 public:
  explicit BySourceName(std::shared_ptr<const FileSource> output) : output_(std::move(output)) {}

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override {
    GRANARY_TRY(std::vector<FileEntry> entries, output_->list(folder, problems));
    std::erase_if(entries, [](const FileEntry& entry) { return !entry.name.ends_with(cooked::kSuffix); });
    for (FileEntry& entry : entries) entry.name.resize(entry.name.size() - cooked::kSuffix.size());
    std::ranges::sort(entries, {}, &FileEntry::name);
    return entries;
  }
  std::optional<FileVersion> version(std::string_view name) const override {
    return output_->version(cooked_name(name));
  }
  Result<Bytes> read(std::string_view name) const override { return output_->read(cooked_name(name)); }

 private:
  std::shared_ptr<const FileSource> output_;
};

// For a file that a flag names.
Result<std::string_view> source_name(const Input& file) {
  if (file.package.ends_with(cooked::kSuffix)) return without_extension(file.package);
  return Failure(error(kUnknownInput, "only a cooked file can go with a cooked figure").in(file.package));
}

void load_image(const FileSource& files, std::string_view model, TextureSlot& slot, Diagnostics& warnings) {
  if (slot.image) return;
  if (slot.package.empty()) {
    warnings.push_back(
        warning(kMissingTexture, "the texture {} was missing when this was cooked", slot.path).in(cooked_name(model)));
    return;
  }
  Result<cooked::File> file = open_cooked_file(files, slot.package, GRANARY_KIND_TEXTURE);
  if (file) {
    slot.image = std::make_shared<const Texture>(cooked::read_texture(granary_file_texture(&file->view)));
  } else if (file.error().is(kFileNotFound)) {
    warnings.push_back(
        warning(kMissingTexture, "the texture {} is missing; looked for {}", slot.path, cooked_name(slot.package))
            .in(cooked_name(model)));
  } else {
    warnings.push_back(std::move(file.error()).as(Severity::Warning));
  }
}

Result<std::vector<Model>> load_remapped(const FileSource& files, std::string_view package,
                                         std::span<const Remap> remaps, Diagnostics& warnings) {
  GRANARY_TRY(const cooked::File scene, open_cooked_file(files, package, GRANARY_KIND_SCENE));
  std::vector<Model> models = cooked::read_models(scene);
  for (Model& model : models) {
    for (TextureSlot& slot : model.textures) {
      if (const auto remap = std::ranges::find(remaps, slot.path, &Remap::from); remap != remaps.end()) {
        slot = {slot.path, remap->to};
      }
      load_image(files, package, slot, warnings);
    }
  }
  return models;
}

Result<std::shared_ptr<const Motion>> load_motion(const FileSource& files, std::string_view package) {
  GRANARY_TRY(const cooked::File scene, open_cooked_file(files, package, GRANARY_KIND_SCENE));
  if (scene.view.clip_count == 0) return Failure(error(kNoAnimation, "it holds no clip").in(cooked_name(package)));
  return cooked::read_motion(scene, 0);
}

// The Granny files below a folder that hold clips, named as a client's are.
std::vector<ClipEntry> clips_below(const std::shared_ptr<const FileSource>& files, std::string_view folder) {
  std::vector<ClipEntry> clips;
  Diagnostics ignored;
  for (const FileEntry& entry : BySourceName(files).list(folder, ignored).value_or(std::vector<FileEntry>())) {
    if (!is_granny_name(entry.name) || !load_motion(*files, entry.name)) continue;
    clips.push_back({std::string(without_extension(entry.name).substr(join_name(folder, "").size())), entry.name});
  }
  return clips;
}

class CookedOpener {
 public:
  CookedOpener(Workspace& workspace, Input input, const ActorOptions& options, Diagnostics& warnings)
      : workspace_(workspace),
        input_(std::move(input)),
        package_(without_extension(input_.package)),
        options_(options),
        warnings_(warnings),
        subject_{.package = input_.package, .files = input_.files, .actor = {.name = std::string(stem_of(package_))}} {}

  Result<Subject> open() && {
    GRANARY_CHECK(in_file(input_.package, open_by_kind()));
    if (!options_.weapon.empty()) GRANARY_CHECK(add_weapon());
    subject_.load_motion = [&workspace = workspace_, input = input_, listed = subject_.clips, folder = clip_folder_](
                               std::string_view name, Diagnostics& warnings) -> Result<std::shared_ptr<const Motion>> {
      if (!std::ranges::contains(listed, name, &ClipEntry::name)) {
        const Result<Input> file = locate_beside(workspace, input, name, warnings, cooked::kSuffix);
        if (file && !file->is_folder) {
          GRANARY_TRY(const std::string_view package, source_name(*file));
          return load_motion(*file->files, package);
        }
      }
      const bool look_around = listed.empty() && folder;
      GRANARY_TRY(const ClipEntry entry,
                  in_file(input.package, find_clip(look_around ? clips_below(input.files, *folder) : listed, name)));
      return load_motion(*input.files, entry.package);
    };
    return std::move(subject_);
  }

 private:
  Result<> open_by_kind() {
    GRANARY_TRY(Bytes bytes, input_.files->read(input_.package));
    GRANARY_TRY(const cooked::File file, cooked::open_file(std::move(bytes)));
    if (file.view.kind == GRANARY_KIND_ACTOR) return open_actor(file);
    GRANARY_CHECK(choose_variant({}, options_.shape, kUnknownShape));
    GRANARY_CHECK(choose_variant({}, options_.hair, kUnknownHair));
    switch (file.view.kind) {
      case GRANARY_KIND_SCENE: return open_scene(file);
      case GRANARY_KIND_VARIANT: return wear(cooked::read_variant(granary_file_variant(&file.view)), Attachment::Body);
      case GRANARY_KIND_TEXTURE: return open_texture(file);
      default: return fail(kUnknownInput, "it is a cooked {}, not a figure", cooked::to_string(file.view.kind));
    }
  }

  Result<> open_texture(const cooked::File& file) {
    auto texture = std::make_shared<const Texture>(cooked::read_texture(granary_file_texture(&file.view)));
    subject_.actor = picture_actor(package_, std::move(texture), options_.alpha);
    subject_.kind = SubjectKind::Texture;
    return {};
  }

  Result<> open_scene(const cooked::File& file) {
    const BySourceName sources(input_.files);
    VariantPlan body{package_};
    bool has_meshes = false;
    for (uint32_t i = 0; i < file.view.model_count; ++i) has_meshes |= granary_file_model(&file.view, i).mesh_count > 0;
    if (file.view.clip_count > 0) subject_.clips.push_back({std::string(stem_of(package_)), package_});
    if (!has_meshes && file.view.clip_count > 0) {
      subject_.kind = SubjectKind::Motion;
      subject_.default_clip = subject_.clips[0].name;
      if (const std::vector<std::string> near = models_near(sources, package_); !near.empty()) body.model = near[0];
    }
    if (!has_meshes && body.model == package_ && (!options_.allow_bare_skeleton || file.view.model_count == 0)) {
      return fail(kNothingToShow, "it holds no mesh; to play a clip, open its model and give this file to --motion");
    }
    while (sources.contains(lod_name(body.model, body.lods.size() + 1)))
      body.lods.push_back(lod_name(body.model, body.lods.size() + 1));
    clip_folder_ = folder_of(body.model);
    if (options_.nearby_clips && subject_.clips.empty()) subject_.clips = clips_below(input_.files, *clip_folder_);
    return wear(body, Attachment::Body);
  }

  Result<> open_actor(const cooked::File& file) {
    const ActorPlan actor = cooked::read_actor(granary_file_actor(&file.view));
    subject_.kind = SubjectKind::Actor;
    for (const ClipEntry& motion : actor.clips) {
      subject_.clips.push_back(motion);
    }
    GRANARY_TRY(const auto shape, choose(actor.shapes, options_.shape, kUnknownShape, subject_.shapes, subject_.shape));
    GRANARY_TRY(const auto hair, choose(actor.hair, options_.hair, kUnknownHair, subject_.hairs, subject_.hair));
    if (subject_.shape && shape.model.empty()) {
      warnings_.push_back(
          warning(kMissingCostume, "shape {} was missing when this was cooked", *subject_.shape).in(input_.package));
      subject_.shape.reset();
    }
    if (shape.model.empty() && actor.model.empty()) return fail(kNothingToShow, "it names no model");
    GRANARY_CHECK(wear(shape.model.empty() ? VariantPlan{actor.model} : shape, Attachment::Body));
    if (hair.model.empty()) {
      subject_.hair.reset();
    } else if (Result<> worn = wear(hair, Attachment::ByName); !worn) {
      warnings_.push_back(std::move(worn.error()).as(Severity::Warning));
    }
    return {};
  }

  // Lists the choices in `entries`, and gives the one that is wanted; it has no model if there is none.
  Result<VariantPlan> choose(std::span<const Choice> choices, std::optional<int> wanted, const Code& unknown,
                             std::vector<VariantEntry>& entries, std::optional<int>& chosen) const {
    std::vector<int> ids(choices.size());
    std::ranges::transform(choices, ids.begin(), &Choice::id);
    GRANARY_TRY(chosen, choose_variant(ids, wanted, unknown));
    VariantPlan worn;
    for (const Choice& choice : choices) {
      const Result<cooked::File> file = open_cooked_file(*input_.files, choice.package, GRANARY_KIND_VARIANT);
      if (!file && chosen == choice.id) return Failure(file.error());
      VariantPlan variant = file ? cooked::read_variant(granary_file_variant(&file->view)) : VariantPlan();
      entries.push_back({choice.id, variant.model, !variant.model.empty()});
      if (chosen == choice.id) worn = std::move(variant);
    }
    return worn;
  }

  Result<> wear(const VariantPlan& variant, Attachment attachment) {
    if (variant.model.empty()) return fail(kNothingToShow, "it names no model");
    const size_t lod = std::min<size_t>(options_.lod, variant.lods.size());
    const std::string& package = lod == 0 ? variant.model : variant.lods[lod - 1];
    GRANARY_TRY(std::vector<Model> models, load_remapped(*input_.files, package, variant.remaps, warnings_));
    if (attachment == Attachment::Body) {
      if (!options_.model.empty()) GRANARY_CHECK(keep_only(models, options_.model));
      if (models.empty()) return Failure(error(kNothingToShow, "it holds no model").in(cooked_name(package)));
      if (subject_.kind == SubjectKind::Actor) put_figure_first(models);
      if (std::cmp_less(lod, options_.lod)) {
        warnings_.push_back(
            warning(kMissingLod, "it has no level {}, so level {} is used", options_.lod, lod).in(input_.package));
      }
      subject_.lod_count = static_cast<int>(variant.lods.size()) + 1;
      shine(models, package.starts_with("ymir work/item/") ? kWeaponSphereMap : kArmourSphereMap, variant.remaps);
    }
    for (Model& model : models) add_part(std::move(model), package, attachment, {""});
    return {};
  }

  Result<> add_weapon() {
    GRANARY_TRY(const Input weapon, locate_weapon(workspace_, input_, options_.weapon, warnings_, cooked::kSuffix));
    GRANARY_TRY(const std::string_view package, source_name(weapon));
    GRANARY_TRY(std::vector<Model> models, load_cooked_models(*weapon.files, package, warnings_));
    shine(models, kWeaponSphereMap, {});
    const std::vector<std::string> bones =
        weapon_bones(subject_.actor.parts[0].model->skeleton, package, options_.hands, warnings_);
    for (Model& model : models) add_part(std::move(model), package, Attachment::ToBone, bones);
    return {};
  }

  void shine(std::span<Model> models, std::string_view map, std::span<const Remap> remaps) {
    if (options_.shine <= 0) return;
    TextureSlot sphere{std::string(map), std::string(map)};
    Diagnostics ignored;
    load_image(*input_.files, package_, sphere, ignored);
    if (!sphere.image) sphere = {sphere.path, "", stand_in_sphere_map()};
    std::vector<std::string> skins(remaps.size());
    std::ranges::transform(remaps, skins.begin(), &Remap::from);
    for (Model& model : models) add_shine(model, sphere, static_cast<float>(options_.shine) / 100, skins);
  }

  void add_part(Model model, std::string_view package, Attachment attachment, const std::vector<std::string>& bones) {
    if (options_.alpha != AlphaRule::Default) apply_material_rules(model, role_of(package, model), options_.alpha);
    const auto shared = std::make_shared<const Model>(std::move(model));
    for (const std::string& bone : bones)
      subject_.actor.parts.push_back({shared, cooked_name(package), attachment, bone});
  }

  Workspace& workspace_;
  Input input_;
  std::string package_;  // Without ".cooked".
  const ActorOptions& options_;
  Diagnostics& warnings_;
  Subject subject_;
  std::optional<std::string> clip_folder_;  // Where a lone model's clips are sought.
};

}  // namespace

Result<Subject> open_cooked(Workspace& workspace, Input input, const ActorOptions& options, Diagnostics& warnings) {
  return CookedOpener(workspace, std::move(input), options, warnings).open();
}

Result<std::vector<Model>> load_cooked_models(const FileSource& files, std::string_view package,
                                              Diagnostics& warnings) {
  return load_remapped(files, package, {}, warnings);
}

}  // namespace granary::content
