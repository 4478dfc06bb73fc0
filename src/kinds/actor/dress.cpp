#include "kinds/actor/dress.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "kinds/actor/shine.hpp"
#include "kinds/clip/lists.hpp"
#include "kinds/game_folders.hpp"
#include "kinds/kind.hpp"
#include "kinds/model/codes.hpp"
#include "kinds/model/load.hpp"
#include "kinds/model/lods.hpp"
#include "kinds/table/weapons.hpp"

namespace granary::kinds {
namespace {

// The one that is wanted, by default number 0. Null if there is none and none needs to be.
Result<const Choice*> choose(std::span<const Choice> choices, std::optional<int> wanted, const VariantList& list) {
  const auto chosen = std::ranges::find(choices, wanted.value_or(0), &Choice::id);
  if (chosen != choices.end()) return &*chosen;
  // Shape 0 is the base model where the script gives no other.
  if (!wanted || (&list == &kShapes && wanted == 0)) return nullptr;
  if (choices.empty()) return fail(list.unknown, "it has no {} {}, nor any other to choose", list.noun, *wanted);
  std::vector<int> ids(choices.size());
  std::ranges::transform(choices, ids.begin(), &Choice::id);
  return fail(list.unknown, "it has no {} {}; it has {}", list.noun, *wanted, fmt::join(ids, ", "));
}

// A script with no base model wears its first shape.
Result<const Choice*> choose_shape(const ActorPlan& plan, std::optional<int> wanted) {
  GRANARY_TRY(const Choice* shape, choose(plan.shapes, wanted, kShapes));
  if (shape == nullptr && plan.model.empty() && !plan.shapes.empty()) return &plan.shapes.front();
  return shape;
}

// Hair and weapons follow an actor's first part, so that must be the model with most bones and not a prop beside it.
void put_figure_first(std::span<Model> models) {
  const auto figure = std::ranges::max_element(models, {}, [](const Model& m) { return m.skeleton.bones.size(); });
  if (figure != models.end()) std::rotate(models.begin(), figure, figure + 1);
}

// A guild's buildings have scripts too.
std::optional<ModelRole> role_of(const Figure& figure) {
  if (!figure.has_script) return std::nullopt;
  return figure.package.starts_with(kGuildFolder) ? ModelRole::Building : ModelRole::Character;
}

class Dresser {
 public:
  Dresser(const Library& library, const Figure& figure, const Outfit& outfit, const OpenOptions& options,
          Diagnostics& warnings)
      : library_(library), figure_(figure), outfit_(outfit), options_(options), warnings_(warnings) {}

  Result<Dressed> run() && {
    const ActorPlan& plan = figure_.plan;
    GRANARY_TRY(const Choice* shape, choose_shape(plan, outfit_.shape));
    GRANARY_TRY(const Choice* hair, choose(plan.hair, outfit_.hair, kHair));

    dressed_.actor.name = stem_of(figure_.package);
    dressed_.actor.effects = plan.effects;
    dressed_.actor.spheres = plan.spheres;
    dressed_.wardrobe = {.shapes = figure_.shapes, .hairs = figure_.hairs};
    if (shape != nullptr) GRANARY_CHECK(put_on_shape(*shape));
    if (!dressed_.wardrobe.shape) GRANARY_CHECK(put_on_base_model());
    if (hair != nullptr) {
      if (Result<> worn = put_on_hair(*hair); !worn) warn(std::move(worn.error()));
    }
    return std::move(dressed_);
  }

 private:
  // Leaves the actor bare if the base model may stand in.
  Result<> put_on_shape(const Choice& shape) {
    Diagnostics planning;
    GRANARY_TRY(const VariantPlan variant, figure_.variant(kShapes, shape, planning));
    const std::string& base = figure_.plan.model;
    if (variant.model.empty() && base.empty() && !planning.empty()) {
      return Failure(std::move(planning.front()).as(Severity::Error));
    }
    append(warnings_, std::move(planning), {});
    if (variant.model.empty()) return {};

    Result<> worn = put_on_body(variant);
    if (worn) {
      dressed_.wardrobe.shape = shape.id;
      return {};
    }
    const bool can_fall_back = !base.empty() && base != variant.model && !worn.error().is(kUnknownModel);
    if (!can_fall_back) return worn;
    warn(std::move(worn.error()));
    return {};
  }

  Result<> put_on_base_model() {
    if (figure_.missing_model) return Failure(*figure_.missing_model);
    if (figure_.plan.model.empty()) return fail(kNothingToShow, "it names no model");
    return put_on_body({.model = figure_.plan.model});
  }

  Result<> put_on_body(const VariantPlan& variant) {
    const std::string package = nearest_lod(*library_.files, variant.model, outfit_.lod);
    if (const std::string wanted = lod_name(variant.model, outfit_.lod); package != wanted) {
      warn(warning(kMissingLod, "there is no {}, so {} is used", file_name_of(wanted), file_name_of(package))
               .in(library_.file_of(variant.model)));
    }
    ModelOptions loading = options_for(variant);
    loading.model = outfit_.model;
    if (package == figure_.plan.model) loading.decoded = figure_.decoded;
    GRANARY_TRY(std::vector<Model> models, load_models(library_, package, loading, warnings_));
    if (models.empty() && figure_.has_script) {
      return Failure(error(kNothingToShow, "it holds no model").in(library_.file_of(package)));
    }

    if (figure_.has_script || !outfit_.weapon.empty() || !outfit_.items.empty()) put_figure_first(models);
    const std::string_view sphere_map = package.starts_with(kItemFolder) ? kWeaponSphereMap : kArmourSphereMap;
    add_shine(library_, models, sphere_map, outfit_.shine, warnings_);
    add_parts(dressed_.actor, std::move(models), package);
    dressed_.wardrobe.lod_count = lod_count(*library_.files, variant.model);
    return {};
  }

  Result<> put_on_hair(const Choice& hair) {
    GRANARY_TRY(const VariantPlan variant, figure_.variant(kHair, hair, warnings_));
    if (variant.model.empty()) return {};
    const std::string package = nearest_lod(*library_.files, variant.model, outfit_.lod);
    GRANARY_TRY(std::vector<Model> models, load_models(library_, package, options_for(variant), warnings_));
    add_parts(dressed_.actor, std::move(models), package, Attachment::ByName);
    dressed_.wardrobe.hair = hair.id;
    return {};
  }

  ModelOptions options_for(const VariantPlan& variant) const {
    return {.role = role_of(figure_),
            .alpha = options_.alpha,
            .decode_textures = options_.decode_textures,
            .remaps = variant.remaps,
            .script = figure_.package};
  }

  void warn(Diagnostic problem) { warnings_.push_back(std::move(problem).as(Severity::Warning)); }

  const Library& library_;
  const Figure& figure_;
  const Outfit& outfit_;
  const OpenOptions& options_;
  Diagnostics& warnings_;
  Dressed dressed_;
};

}  // namespace

Result<Dressed> dress(const Library& library, const Figure& figure, const Outfit& outfit, const OpenOptions& options,
                      Diagnostics& warnings) {
  return in_file(library.file_of(figure.package), Dresser(library, figure, outfit, options, warnings).run());
}

std::string body_model(const Library& library, std::string_view script, std::optional<int> shape) {
  Diagnostics ignored;
  const Result<Figure> figure = load_figure(library, script, ignored);
  if (!figure) return {};
  const Result<const Choice*> chosen = choose_shape(figure->plan, shape);
  if (!chosen) return {};
  if (*chosen == nullptr) return figure->plan.model;
  const std::string model = figure->variant(kShapes, **chosen, ignored).value_or(VariantPlan()).model;
  return model.empty() ? figure->plan.model : model;
}

Result<> open_figure(Opened& opened, const Figure& figure, const Outfit& outfit, const OpenOptions& options,
                     Diagnostics& warnings) {
  GRANARY_TRY(Dressed dressed, dress(opened.library, figure, outfit, options, warnings));
  opened.content = std::move(dressed.actor);
  opened.wardrobe = std::move(dressed.wardrobe);
  add_clips(opened.clips, figure.plan.clips);
  return {};
}

Result<Carried> load_carried(const LibraryFile& file, const Outfit& outfit, const OpenOptions& options,
                             Diagnostics& warnings) {
  const Library& library = file.library;
  const std::string package = nearest_lod(*library.files, file.package, outfit.lod);
  // A file that the user names may end in anything.
  const Kind* kind = library.kinds->claiming(package);
  const auto load = kind != nullptr && kind->models != nullptr ? kind->models : load_models;
  const ModelOptions loading{
      .role = ModelRole::Character, .alpha = options.alpha, .decode_textures = options.decode_textures};
  GRANARY_TRY(std::vector<Model> models, load(library, package, loading, warnings));
  std::erase_if(models, [](const Model& model) { return model.meshes.empty(); });
  if (models.empty()) return Failure(error(kNothingToShow, "it holds no model").in(library.file_of(package)));
  add_shine(library, models, kWeaponSphereMap, outfit.shine, warnings);
  return Carried{.models = std::move(models), .package = package};
}

Result<> hold(Actor& actor, const LibraryFile& weapon, const Outfit& outfit, const OpenOptions& options,
              Diagnostics& warnings, Hands usual) {
  GRANARY_TRY(Carried carried, load_carried(weapon, outfit, options, warnings));
  const Skeleton& body = actor.parts[0].model->skeleton;
  const bool has_choice = outfit.hands == Hands::ByWeapon && !hand_bones(bone_names(body)).left.empty();
  Diagnostics found;
  const std::vector<std::string> bones = weapon_bones(body, weapon.package, has_choice ? usual : outfit.hands, found);
  append(warnings, std::move(found), actor.parts[0].package);
  for (Model& model : carried.models) {
    const auto shared = std::make_shared<const Model>(std::move(model));
    for (const std::string& bone : bones) {
      actor.parts.push_back(
          {.model = shared, .package = carried.package, .attachment = Attachment::ToBone, .bone = bone});
    }
  }
  return {};
}

std::vector<std::string> bone_names(const Skeleton& skeleton) {
  std::vector<std::string> names(skeleton.bones.size());
  std::ranges::transform(skeleton.bones, names.begin(), &Bone::name);
  return names;
}

HandBones hand_bones(std::span<const std::string> names) {
  // The classes spell it equip_right, equip_right_hand or equip_right_weapon.
  const auto starting_with = [&](std::string_view start) {
    const auto bone = std::ranges::find_if(names, [&](const auto& name) { return to_lower(name).starts_with(start); });
    return bone == names.end() ? std::string() : *bone;
  };
  return {.right = starting_with("equip_right"), .left = starting_with("equip_left")};
}

std::vector<std::string> weapon_bones(const Skeleton& body, std::string_view weapon, Hands hands,
                                      Diagnostics& warnings) {
  const Hands wanted = hands == Hands::ByWeapon ? hands_for(weapon) : hands;
  const auto [right, left] = hand_bones(bone_names(body));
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

void add_parts(Actor& actor, std::vector<Model> models, std::string_view package, Attachment attachment) {
  for (Model& model : models) {
    actor.parts.push_back({.model = std::make_shared<const Model>(std::move(model)),
                           .package = std::string(package),
                           .attachment = attachment});
  }
}

}  // namespace granary::kinds
