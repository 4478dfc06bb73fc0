// The Keeper as a player class, under a name that the tables know: his script, his clips and a sash.

#include "asset/pose.hpp"
#include "base/virtual_path.hpp"
#include "sample/clips.hpp"
#include "sample/fighting.hpp"
#include "sample/numbered.hpp"

namespace granary::sample {
namespace {

constexpr std::string_view kFolder = "ymir work/pc/warrior";
constexpr std::string_view kSashTexture = "ymir work/item/wing/goose_wings.dds";
constexpr std::string_view kBack = "Bip01 Spine2";
constexpr vec3 kAboveChest{8, 0, 0};  // Along the chest's bone.

constexpr std::string_view kScript = R"(ScriptType			RaceDataScript

BaseModelFileName	"d:/ymir work/pc/warrior/warrior.gr2"

Group ShapeData
{
	PathName		"d:/ymir work/pc/warrior/"

	ShapeDataCount	3
	Group ShapeData00
	{
		ShapeIndex	0
		Model		"warrior.gr2"
	}
	Group ShapeData01
	{
		ShapeIndex	3
		Model		"warrior.gr2"
		SourceSkin	"linen.dds"
		TargetSkin	"miller.dds"
	}
	Group ShapeData02
	{
		ShapeIndex	4
		Model		"warrior.gr2"
		SourceSkin	"linen.dds"
		TargetSkin	"hunter.dds"
	}
}

Group HairData
{
	PathName		"d:/ymir work/pc/keeper/"

	HairDataCount	2
	Group HairData00
	{
		HairIndex	0
		Model		"hair/ponytail.gr2"
	}
	Group HairData01
	{
		HairIndex	2
		Model		"hair/beard.gr2"
	}
}
)";

std::string in_folder(std::string_view name) { return join_name(kFolder, name); }

mat4 back_frame() { return to_matrix(keeper::joint(keeper::kChest)) * frame(kAboveChest); }

Model player_model() {
  Model model = keeper::plain_model(in_folder("linen.dds"), in_folder("face.dds"));
  model.skeleton.bones.push_back({.name = std::string(kBack),
                                  .parent = find_bone(model.skeleton, keeper::kChest),
                                  .rest = {.position = kAboveChest},
                                  .inverse_bind = glm::inverse(back_frame())});
  return model;
}

// It is made around the bone that it hangs on, as a weapon is around the hand.
Model sash_model() {
  constexpr std::string_view kBone = "wings";
  constexpr int kFeathers = 7;
  const mat4 to_bone = glm::inverse(back_frame());
  MeshBuilder mesh("wings");
  mesh.use_skin(rigid(kBone));
  for (const float side : {-1.0f, 1.0f}) {
    for (int i = 0; i < kFeathers; ++i) {
      const float length = 62 - 4.5f * i;
      const Shape feather = lathe({{length, 0}, {length * 0.8f, 5.5f, 1}, {length * 0.4f, 4.5f, 1.3f}, {0, 1.5f}});
      const mat4 place =
          frame({side * 6, 21 + 0.5f * i, 102}) * turn(side * 18, {0, 0, 1}) * turn(side * (48 + 14.0f * i), {0, 1, 0});
      mesh.add(placed(to_bone * place, feather), {6, 8});
    }
  }
  Model model{.name = std::string(kBone), .skeleton{std::string(kBone), {{.name = std::string(kBone)}}}};
  model.placement = {.position = back_frame()[3], .orientation = keeper::joint(keeper::kChest).orientation};
  add_material(model, "feathers", kSashTexture);
  model.meshes.push_back(mesh.finish());
  return model;
}

Image feather_texture() {
  return paint_image(32, 64, [](vec2 uv) {
    const vec3 vane = mix(rgb(0xf8f4ea), rgb(0x8a8478), ramp(0.3f, 0.05f, uv.y));
    return vec4(shade(vane, 0.15f * ridges(2 * uv.x) + 0.06f * noise(uv, 4, 24)), 1);
  });
}

}  // namespace

void add_player(std::vector<File>& all) {
  const auto add_clothes = [&](std::string_view name, const keeper::Outfit& outfit) {
    all.push_back({in_folder(name), dds_file(keeper::body_texture(outfit, 256), PixelFormat::Bc3)});
  };
  const std::array spheres{BodySphere{.type = kBlockingSphere, .position = {0, 0, 90}, .radius = 40},
                           BodySphere{.type = kHurtSphere, .position = {0, 0, 90}, .radius = 65}};
  all.push_back({"warrior_m.msm", to_bytes(std::string(kScript) + spheres_group(spheres))});
  all.push_back({in_folder("warrior.gr2"), model_file(player_model())});
  all.push_back({in_folder("face.dds"), dds_file(keeper::face_texture(256), PixelFormat::Bc1)});
  add_clothes("linen.dds", kLinenClothes);
  add_clothes("miller.dds", kMillersClothes);
  add_clothes("hunter.dds", kHuntersClothes);
  add_clip(all, in_folder("general/wait.gr2"), keeper::idle_clip());
  add_clip(all, in_folder("general/walk.gr2"), keeper::walk_clip());
  add_attacks(all, kFolder);
  add_clip(all, in_folder("horse/wait.gr2"), keeper::riding_idle_clip());
  add_clip(all, in_folder("horse/run.gr2"), keeper::riding_run_clip());
  all.push_back({std::string(kSashModel), model_file(sash_model())});
  all.push_back({std::string(kSashTexture), dds_file(feather_texture(), PixelFormat::Bc1)});
}

}  // namespace granary::sample
