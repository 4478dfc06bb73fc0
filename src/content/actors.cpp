#include "content/actors.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "content/codes.hpp"
#include "content/read.hpp"
#include "content/resolver.hpp"
#include "content/shine.hpp"
#include "formats/granny/reader.hpp"

namespace granary::content {
namespace {

using metin2::Reference;
using metin2::Variant;

std::string body_at_lod(const FileSource& files, std::string_view package, int lod, Diagnostics& warnings) {
  std::string nearest = nearest_lod(files, package, lod);
  if (const std::string wanted = lod_name(package, lod); nearest != wanted) {
    warnings.push_back(
        warning(kMissingLod, "there is no {}, so {} is used", file_name_of(wanted), file_name_of(nearest)).in(package));
  }
  return nearest;
}

ModelOptions model_options(const ActorOptions& options, ModelRole role, TextureCache* cache) {
  return {.role = role, .alpha = options.alpha, .decode_textures = options.decode_textures, .cache = cache};
}

// Armour shines only on the skins that its shape swaps in, which leaves the face matt.
void shine(const FileSource& files, std::vector<Model>& models, std::string_view map, const ModelOptions& loaded_with,
           int strength, Diagnostics& warnings) {
  if (strength <= 0) return;
  std::vector<std::string> skins;
  for (const Model& model : models) {
    for (const TextureSlot& slot : model.textures) {
      const auto names_it = [&](const metin2::SkinRemap& skin) {
        const std::string& worn = (skin.target.path.empty() ? skin.source : skin.target).path;
        return file_name_of(package_name(worn)) == file_name_of(package_name(slot.path));
      };
      if (std::ranges::any_of(loaded_with.skins, names_it)) skins.push_back(slot.path);
    }
  }
  const TextureSlot sphere = sphere_map(files, map, loaded_with.cache, warnings);
  for (Model& model : models) add_shine(model, sphere, static_cast<float>(strength) / 100, skins);
}

void add_parts(Actor& actor, std::vector<Model> models, std::string_view package, Attachment attachment) {
  for (Model& model : models) {
    actor.parts.push_back({std::make_shared<const Model>(std::move(model)), std::string(package), attachment});
  }
}

Result<const Variant*> choose(std::span<const Variant> variants, std::optional<int> wanted, const Code& code) {
  std::vector<int> indices(variants.size());
  std::ranges::transform(variants, indices.begin(), &Variant::index);
  GRANARY_TRY(const std::optional<int> index, choose_variant(indices, wanted, code));
  return index ? &*std::ranges::find(variants, *index, &Variant::index) : nullptr;
}

// Dresses one race, part by part.
class Wardrobe {
 public:
  Wardrobe(const FileSource& files, const Race& race, const ActorOptions& options, TextureCache* cache,
           Diagnostics& warnings)
      : files_(files), race_(race), options_(options), cache_(cache), warnings_(warnings) {}

  // `shape` is null for the base model.
  Result<> add_body(DressedActor& dressed, const Variant* shape) {
    const Reference& model = shape ? model_of(race_, *shape) : race_.script.base_model;
    if (model.path.empty()) return Failure(error(kNothingToShow, "it names no model").in(race_.package));
    const bool is_costume = model.path != race_.script.base_model.path && shape->index != 0;
    GRANARY_TRY(const std::string full, find(model, is_costume ? kMissingCostume : kMissingModel));
    const std::string package = body_at_lod(files_, full, options_.lod, warnings_);

    ModelOptions loading = options_for(shape);
    loading.model = options_.model;
    GRANARY_TRY(std::vector<Model> models, load_models(files_, package, loading, warnings_));
    if (models.empty()) return Failure(error(kNothingToShow, "it holds no model").in(package));
    put_figure_first(models);
    shine(files_, models, kArmourSphereMap, loading, options_.shine, warnings_);
    add_parts(dressed.actor, std::move(models), package, Attachment::Body);
    dressed.lod_count = lod_count(files_, full);
    if (shape) dressed.shape = shape->index;
    return {};
  }

  Result<> add_hair(DressedActor& dressed, const Variant& hair) {
    if (hair.model.path.empty()) return {};
    GRANARY_TRY(const std::string full, find(hair.model, kMissingHair));
    const std::string package = nearest_lod(files_, full, options_.lod);
    GRANARY_TRY(std::vector<Model> models, load_models(files_, package, options_for(&hair), warnings_));
    add_parts(dressed.actor, std::move(models), package, Attachment::ByName);
    dressed.hair = hair.index;
    return {};
  }

 private:
  Result<std::string> find(const Reference& model, const Code& code) const {
    Resolved found = resolve_file(files_, model.path, race_.package);
    if (found) return std::move(found.package);
    return Failure(
        error(code, "the model {} is missing; {}", model.path, found.places()).in(race_.package).at_line(model.line));
  }

  ModelOptions options_for(const Variant* variant) const {
    // A guild's buildings have scripts too.
    const bool is_building = race_.package.starts_with("ymir work/guild/");
    ModelOptions loading = model_options(options_, is_building ? ModelRole::Building : ModelRole::Character, cache_);
    if (variant) loading.skins = variant->skins;
    loading.script = race_.package;
    return loading;
  }

  const FileSource& files_;
  const Race& race_;
  const ActorOptions& options_;
  TextureCache* cache_;
  Diagnostics& warnings_;
};

// Items are numbered by kind: 1000 and 4000 on are daggers, and 2000 on are bows.
Hands hands_for(std::string_view weapon) {
  const std::string_view stem = file_name_of(weapon).substr(0, file_name_of(weapon).find('.'));
  if (stem.size() == 5 && stem.find_first_not_of("0123456789") == std::string_view::npos) {
    if (stem.starts_with("01") || stem.starts_with("04")) return Hands::Both;
    return stem.starts_with("02") ? Hands::Left : Hands::Right;
  }
  if (stem.contains("dagger")) return Hands::Both;
  return stem.contains("bow") && !stem.contains("rainbow") ? Hands::Left : Hands::Right;
}

// The classes spell it equip_right, equip_right_hand or equip_right_weapon.
std::string hand_bone(const Skeleton& body, std::string_view prefix) {
  const auto bone =
      std::ranges::find_if(body.bones, [&](const Bone& b) { return to_lower(b.name).starts_with(prefix); });
  return bone == body.bones.end() ? "" : bone->name;
}

}  // namespace

Result<Race> load_race(const FileSource& files, std::string_view package, Diagnostics& warnings) {
  GRANARY_TRY(metin2::RaceScript script, read_with(metin2::read_race_script, files, package, warnings));
  return Race{std::string(package), std::move(script)};
}

const Reference& model_of(const Race& race, const Variant& variant) {
  const bool is_shape = std::ranges::contains(race.script.shapes, variant.line, &Variant::line);
  return variant.model.path.empty() && is_shape ? race.script.base_model : variant.model;
}

std::string find_motion_list(const FileSource& files, const Race& race) {
  const Reference& named = race.script.motion_list;
  if (!named.path.empty()) return resolve_file(files, named.path, race.package).package;
  const std::string beside = join_name(folder_of(race.package), "motlist.txt");
  return files.contains(beside) ? beside : "";
}

std::vector<ClipEntry> race_clips(const FileSource& files, const Race& race, Diagnostics& warnings) {
  const Reference& named = race.script.motion_list;
  std::string list = find_motion_list(files, race);
  if (list.empty() && !named.path.empty()) {
    warnings.push_back(
        warning(kMissingClip, "the motion list {} is missing", named.path).in(race.package).at_line(named.line));
  }
  std::string model;
  if (list.empty()) {
    const std::vector<Variant>& shapes = race.script.shapes;
    const Reference& base = race.script.base_model;
    model =
        resolve_file(files, (base.path.empty() && !shapes.empty() ? shapes[0].model : base).path, race.package).package;
    if (model.empty()) return {};
    if (std::string beside = join_name(folder_of(model), "motlist.txt"); files.contains(beside))
      list = std::move(beside);
  }
  auto clips = list.empty() ? clips_in_folder(files, folder_of(model)) : clips_in_list(files, list, warnings);
  if (clips) return std::move(*clips);
  warnings.push_back(std::move(clips.error()).as(Severity::Warning));
  return {};
}

std::vector<VariantEntry> list_variants(const FileSource& files, const Race& race, std::span<const Variant> variants) {
  std::vector<VariantEntry> entries;
  for (const Variant& variant : variants) {
    const std::string& path = model_of(race, variant).path;
    const Resolved found = resolve_file(files, path, race.package);
    entries.push_back({variant.index, found ? found.package : package_name(path), found || path.empty()});
  }
  return entries;
}

Result<std::optional<int>> choose_variant(std::span<const int> indices, std::optional<int> wanted, const Code& code) {
  const bool is_shape = code.id == kUnknownShape.id;
  if (std::ranges::contains(indices, wanted.value_or(0))) return wanted.value_or(0);
  // Shape 0 is the base model where the script gives no other.
  if (!wanted || (is_shape && wanted == 0)) return std::nullopt;
  const std::string_view noun = is_shape ? "shape" : "hair";
  if (indices.empty()) return fail(code, "it has no {} {}, nor any other to choose", noun, *wanted);
  return fail(code, "it has no {} {}; it has {}", noun, *wanted, fmt::join(indices, ", "));
}

Result<DressedActor> dress_race(const FileSource& files, const Race& race, const ActorOptions& options,
                                TextureCache* cache, Diagnostics& warnings) {
  const metin2::RaceScript& script = race.script;
  GRANARY_TRY(const Variant* shape, in_file(race.package, choose(script.shapes, options.shape, kUnknownShape)));
  GRANARY_TRY(const Variant* hair, in_file(race.package, choose(script.hair, options.hair, kUnknownHair)));
  if (!shape && script.base_model.path.empty() && !script.shapes.empty()) shape = script.shapes.data();

  DressedActor dressed{.actor = {.name = std::string(stem_of(race.package))}};
  Wardrobe wardrobe(files, race, options, cache, warnings);
  if (Result<> body = wardrobe.add_body(dressed, shape); !body) {
    const bool can_fall_back = shape && !script.base_model.path.empty() && !body.error().is(kUnknownModel) &&
                               package_name(model_of(race, *shape).path) != package_name(script.base_model.path);
    if (!can_fall_back) return Failure(std::move(body.error()));
    warnings.push_back(std::move(body.error()).as(Severity::Warning));
    GRANARY_CHECK(wardrobe.add_body(dressed, nullptr));
  }
  if (Result<> worn = hair ? wardrobe.add_hair(dressed, *hair) : Result<>(); !worn) {
    warnings.push_back(std::move(worn.error()).as(Severity::Warning));
  }
  return dressed;
}

Result<DressedActor> dress_model(const FileSource& files, std::string_view package, const granny::Document& document,
                                 const ActorOptions& options, TextureCache* cache, Diagnostics& warnings) {
  GRANARY_CHECK(in_file(package, choose_variant({}, options.shape, kUnknownShape)));
  GRANARY_CHECK(in_file(package, choose_variant({}, options.hair, kUnknownHair)));
  ModelOptions loading = model_options(options, ModelRole::ByPlace, cache);
  loading.model = options.model;
  const std::string worn = body_at_lod(files, package, options.lod, warnings);
  GRANARY_TRY(std::vector<Model> models, worn == package ? load_models(files, package, document, loading, warnings)
                                                         : load_models(files, worn, loading, warnings));
  if (!options.weapon.empty()) put_figure_first(models);
  const bool is_item = package.starts_with("ymir work/item/");
  shine(files, models, is_item ? kWeaponSphereMap : kArmourSphereMap, loading, options.shine, warnings);
  DressedActor dressed{.actor = {.name = std::string(stem_of(package))}, .lod_count = lod_count(files, package)};
  add_parts(dressed.actor, std::move(models), worn, Attachment::Body);
  return dressed;
}

void put_figure_first(std::span<Model> models) {
  const auto figure = std::ranges::max_element(models, {}, [](const Model& m) { return m.skeleton.bones.size(); });
  if (figure != models.end()) std::rotate(models.begin(), figure, figure + 1);
}

HandBones hand_bones(const Skeleton& body) { return {hand_bone(body, "equip_right"), hand_bone(body, "equip_left")}; }

std::vector<std::string> weapon_bones(const Skeleton& body, std::string_view weapon, Hands hands,
                                      Diagnostics& warnings) {
  const Hands wanted = hands == Hands::ByWeapon ? hands_for(weapon) : hands;
  const auto [right, left] = hand_bones(body);
  std::vector<std::string> bones;
  if (!right.empty() && (wanted != Hands::Left || left.empty())) bones.push_back(right);
  if (!left.empty() && (wanted != Hands::Right || right.empty())) bones.push_back(left);
  if (bones.empty()) {
    warnings.push_back(warning(kNoHand, "it has no bone to hold {}", weapon));
  } else if (hands != Hands::ByWeapon && hands != Hands::Right && left.empty()) {
    warnings.push_back(warning(kNoHand, "it has no equip_left bone, so the right hand holds {}", weapon));
  }
  return bones;
}

Result<> add_weapon(Actor& actor, const FileSource& files, std::string_view package, const ActorOptions& options,
                    TextureCache* cache, Diagnostics& warnings) {
  const ModelOptions loading = model_options(options, ModelRole::Character, cache);
  const std::string held = nearest_lod(files, package, options.lod);
  GRANARY_TRY(std::vector<Model> models, load_models(files, held, loading, warnings));
  std::erase_if(models, [](const Model& model) { return model.meshes.empty(); });
  if (models.empty()) return Failure(error(kNothingToShow, "it holds no model").in(held));
  shine(files, models, kWeaponSphereMap, loading, options.shine, warnings);

  Diagnostics found;
  const std::vector<std::string> bones = weapon_bones(actor.parts[0].model->skeleton, package, options.hands, found);
  append(warnings, std::move(found), actor.parts[0].package);
  for (Model& model : models) {
    const auto shared = std::make_shared<const Model>(std::move(model));
    for (const std::string& bone : bones) actor.parts.push_back({shared, held, Attachment::ToBone, bone});
  }
  return {};
}

std::string lod_name(std::string_view package, int lod) {
  if (lod <= 0) return std::string(package);
  return fmt::format("{}_lod_{:02}{}", without_extension(package), lod, extension_of(package));
}

std::string nearest_lod(const FileSource& files, std::string_view package, int lod) {
  lod = std::min(lod, kMaxLod);
  while (lod > 0 && !files.contains(lod_name(package, lod))) --lod;
  return lod_name(package, lod);
}

int lod_count(const FileSource& files, std::string_view package) {
  int last = kMaxLod;
  while (last > 0 && !files.contains(lod_name(package, last))) --last;
  return last + 1;
}

bool is_lod_name(std::string_view package) { return matches_glob("*_lod_0?.gr2", package); }

}  // namespace granary::content
