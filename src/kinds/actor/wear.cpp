#include "kinds/actor/wear.hpp"

#include <set>

#include "asset/pose.hpp"
#include "formats/gltf/trs.hpp"
#include "kinds/actor/dress.hpp"
#include "kinds/table/weapons.hpp"

namespace granary::kinds {
namespace {

constexpr std::string_view kSashBone = "Bip01 Spine2";
constexpr std::string_view kRootBone = "Bip01";
// In centimetres: no sash that is made around its own bone lies farther from it.
constexpr float kSashReach = 50;

// Most sashes are made around their bone, as weapons are. An older mod's are made in place on a standing figure.
bool is_made_in_place(const Model& sash) {
  const Bounds bounds = posed_bounds(sash, rest_pose(sash.skeleton, mat4(1)));
  return !bounds.empty() && glm::length(glm::clamp(vec3(0), bounds.min, bounds.max)) > kSashReach;
}

// `holder` is the bone's matrix at rest. The scale is along that bone's axes.
void fit_sash(Model& sash, const mat4& holder, vec3 scale) {
  Transform fit{.scale_shear = mat3(scale.x, 0, 0, 0, scale.y, 0, 0, 0, scale.z)};
  if (is_made_in_place(sash)) {
    fit = gltf::compose(fit, gltf::to_transform(glm::inverse(holder) * to_matrix(sash.placement)));
  }
  for (Bone& bone : sash.skeleton.bones) {
    if (bone.parent == kNoBone) bone.rest = gltf::compose(fit, bone.rest);
  }
}

class Wearer {
 public:
  Wearer(Actor& actor, const Library& library, const Cast& cast, const Outfit& outfit, const OpenOptions& options,
         Diagnostics& warnings)
      : actor_(actor), library_(library), cast_(cast), outfit_(outfit), options_(options), warnings_(warnings) {}

  void run() {
    if (cast_.numbered.is_weapon) show_alone(*cast_.alone);
    if (const Item* body = cast_.worn.body) add_glows(*body, has_bone(kRootBone) ? kRootBone : "");
    if (cast_.worn.weapon != nullptr) carry(*cast_.worn.weapon, &Wearer::hold_weapon);
    if (cast_.worn.sash != nullptr) carry(*cast_.worn.sash, &Wearer::put_on_sash);
  }

 private:
  using PutOn = Result<> (Wearer::*)(const Item&, const LibraryFile&, const Outfit&);

  bool has_bone(std::string_view name) const { return find_bone(actor_.parts[0].model->skeleton, name) != kNoBone; }

  // A weapon's placement is wherever its artist left it. Without that it stands on its grip, as its glow expects.
  void show_alone(const Item& item) {
    for (Part& part : actor_.parts) {
      Model model = *part.model;
      model.placement = {};
      part.model = std::make_shared<const Model>(std::move(model));
    }
    add_glows(item, "");
  }

  void carry(const Item& item, PutOn put_on) {
    const size_t first = actor_.parts.size();
    const std::string model =
        follow_or_warn(*library_.files, item.model, kNeedModel, cast_.tables->files.item_list, warnings_);
    if (model.empty()) return;
    Outfit outfit = outfit_;
    outfit.shine = shine_of(item, outfit_);
    if (Result<> worn = (this->*put_on)(item, {library_, model}, outfit); !worn) {
      warnings_.push_back(std::move(worn.error()).as(Severity::Warning));
    }
    std::set<std::string> bones;
    for (const Part& part : std::span(actor_.parts).subspan(first)) bones.insert(part.bone);
    for (const std::string& bone : bones) add_glows(item, bone);
  }

  Result<> hold_weapon(const Item& item, const LibraryFile& file, const Outfit& outfit) {
    return hold(actor_, file, outfit, options_, warnings_, hands_for(item.weapon));
  }

  Result<> put_on_sash(const Item& item, const LibraryFile& file, const Outfit& outfit) {
    const vec3 scale = sash_scale(*cast_.tables, item.vnum, cast_.numbered.race);
    Result<> hung = hang_sash(actor_, file, scale, outfit, options_, warnings_);
    if (!hung && hung.error().is(kNoSpine)) hung.error().message = "it has no bone to hold " + label_of(item);
    return hung;
  }

  void add_glows(const Item& item, std::string_view bone) {
    for (std::string& file : glows_of(item)) {
      actor_.effects.push_back({.file = std::move(file), .bone = std::string(bone)});
    }
  }

  Actor& actor_;
  const Library& library_;
  const Cast& cast_;
  const Outfit& outfit_;
  const OpenOptions& options_;
  Diagnostics& warnings_;
};

}  // namespace

Result<> hang_sash(Actor& actor, const LibraryFile& file, vec3 scale, const Outfit& outfit, const OpenOptions& options,
                   Diagnostics& warnings) {
  const Model& body = *actor.parts[0].model;
  const int32_t bone = find_bone(body.skeleton, kSashBone);
  if (bone == kNoBone) {
    return Failure(error(kNoSpine, "it has no bone to hold {}", file.package).in(actor.parts[0].package));
  }
  const mat4 holder = rest_pose(body)[bone];
  GRANARY_TRY(Carried sash, load_carried(file, outfit, options, warnings));
  for (Model& model : sash.models) {
    fit_sash(model, holder, scale);
    actor.parts.push_back({.model = std::make_shared<const Model>(std::move(model)),
                           .package = sash.package,
                           .attachment = Attachment::ToBone,
                           .bone = std::string(kSashBone)});
  }
  return {};
}

void wear_items(Actor& actor, const Library& library, const Cast& cast, const Outfit& outfit,
                const OpenOptions& options, Diagnostics& warnings) {
  Wearer(actor, library, cast, outfit, options, warnings).run();
}

}  // namespace granary::kinds
