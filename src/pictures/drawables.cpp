#include "pictures/drawables.hpp"

#include "base/virtual_path.hpp"
#include "kinds/actor/riding.hpp"
#include "kinds/kind.hpp"
#include "kinds/model/materials.hpp"
#include "pictures/codes.hpp"
#include "pictures/idle.hpp"
#include "render/actor_drawable.hpp"
#include "render/effect_drawable.hpp"
#include "render/flight.hpp"
#include "render/lone_shot.hpp"
#include "render/map_drawable.hpp"
#include "tasks/cues.hpp"

namespace granary::pictures {
namespace {

struct DrawableMaker {
  tasks::Opener& opener;
  const kinds::Opened& opened;
  const Appearance& appearance;
  Diagnostics& warnings;

  Result<Posed> operator()(Actor& actor) const {
    GRANARY_TRY(tasks::Performance performance,
                tasks::load_performance(opener, opened, appearance.motion, appearance.options, warnings));
    auto& [motion, cues] = performance;
    if (appearance.one_stride) motion = kinds::one_stride(std::move(motion));
    if (!motion) motion = idle_pose(opener, opened, appearance, warnings);
    auto drawable = std::make_unique<render::ActorDrawable>(std::move(actor), std::move(motion));
    drawable->play_effects(std::move(cues), appearance.seed);
    const bool shows_bones = appearance.options.allow_bare_skeleton && drawable->has_bones();
    if (!drawable->has_triangles() && !shows_bones) {
      return Failure(error(kNoTriangles, "it has no triangles to draw").in(opened.package));
    }
    return Posed{.drawable = std::move(drawable), .shot = appearance.shot};
  }

  Result<Posed> operator()(World& world) const {
    auto drawable = std::make_unique<render::MapDrawable>(std::move(world), appearance.seed);
    return Posed{.drawable = std::move(drawable), .shot = appearance.shot};
  }

  Result<Posed> operator()(SharedEffect& effect) const {
    auto drawable = std::make_unique<render::EffectDrawable>(std::move(effect), appearance.seed);
    if (!drawable->shows_anything()) {
      Diagnostic problem = error(kNoTriangles, "nothing of it shows").in(opened.package);
      problem.remedy =
          "Add its missing textures and meshes, or give its particles a rate, a life, a size and an alpha.";
      return Failure(std::move(problem));
    }
    if (const uint32_t thinning = drawable->thinning(appearance.shot); thinning > 1) {
      warnings.push_back(warning(kEffectThinned, "its particles overlap so much that only one in {} is drawn", thinning)
                             .in(opened.package));
    }
    return Posed{.drawable = std::move(drawable), .shot = appearance.shot};
  }

  Result<Posed> operator()(SharedProjectile& projectile) const {
    if (!render::has_anything_to_show(*projectile)) {
      return Failure(error(kNoTriangles, "it has no effect or tail to draw").in(opened.package));
    }
    return Posed{.drawable = std::make_unique<render::ActorDrawable>(render::lone_shot(projectile, appearance.seed)),
                 .shot = render::beside_flight(appearance.shot)};
  }

  Result<Posed> operator()(kinds::SharedTexture& texture) const {
    Actor actor = picture_actor(opened, std::move(texture), appearance.options.alpha);
    return Posed{.drawable = std::make_unique<render::ActorDrawable>(std::move(actor)),
                 .shot = facing_picture(appearance.shot)};
  }
};

// In centimetres, standing on the origin and facing -Y, as Metin2's figures do.
Mesh upright_rectangle(vec2 size) {
  const float half = size.x / 2;
  return {.name = "picture",
          .positions = {{-half, 0, 0}, {half, 0, 0}, {half, 0, size.y}, {-half, 0, size.y}},
          .normals = std::vector<vec3>(4, {0, -1, 0}),
          .uv0 = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
          .indices = {0, 1, 2, 0, 2, 3},
          .groups = {{.triangle_count = 2}}};
}

}  // namespace

Result<Posed> make_drawable(tasks::Opener& opener, kinds::Opened& opened, const Appearance& appearance,
                            Diagnostics& warnings) {
  const DrawableMaker maker{.opener = opener, .opened = opened, .appearance = appearance, .warnings = warnings};
  return std::visit(maker, opened.content);
}

Actor picture_actor(const std::string& package, kinds::SharedTexture texture, kinds::AlphaRule alpha) {
  constexpr float kLongerSide = 100;
  constexpr StageFunction kUnlit{StageOp::SelectArg1, StageArg::Texture, StageArg::Current};
  const vec2 texels(texture->levels[0].width, texture->levels[0].height);
  const std::string name(stem_of(package));

  const Material material{
      .name = "picture", .stages = {{.texture = 0, .colour = kUnlit, .alpha = kUnlit}}, .two_sided = true};
  Model model{.name = name,
              .meshes = {upright_rectangle(kLongerSide * texels / std::max(texels.x, texels.y))},
              .materials = {material},
              .textures = {{.path = package, .package = package, .image = std::move(texture)}}};
  kinds::apply_material_rules(model, kinds::ModelRole::Character, alpha);
  return {.name = name, .parts = {{.model = std::make_shared<const Model>(std::move(model)), .package = package}}};
}

Actor picture_actor(const kinds::Opened& opened, kinds::SharedTexture texture, kinds::AlphaRule alpha) {
  Actor actor = picture_actor(opened.package, std::move(texture), alpha);
  if (!opened.numbered.is_icon) return actor;
  Model icon = *actor.parts[0].model;
  icon.materials[0].alpha = AlphaMode::Blend;
  actor.parts[0].model = std::make_shared<const Model>(std::move(icon));
  return actor;
}

render::Shot facing_picture(render::Shot shot) {
  shot.yaw = shot.yaw.value_or(0);
  shot.pitch = shot.pitch.value_or(0);
  return shot;
}

}  // namespace granary::pictures
