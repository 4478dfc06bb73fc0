#include "sample/farm.hpp"

#include <fmt/format.h>

#include "base/virtual_path.hpp"
#include "sample/shapes.hpp"

namespace granary::sample::farm {
namespace {

constexpr std::string_view kEnvironment = R"(ScriptType		EnvrionmentData
ScriptVersion	1.0000

Group DirectionalLight
{{
	Direction	{:f} {:f} {:f}

	Group Background
	{{
		Enable		1
		Diffuse		0.78 0.72 0.60 1
		Ambient		0.50 0.53 0.60 1
	}}
	Group Character
	{{
		Enable		1
		Diffuse		0.78 0.72 0.60 1
		Ambient		0.58 0.60 0.66 1
	}}
}}

Group Material
{{
	Diffuse		1 1 1 1
	Ambient		1 1 1 1
	Emissive	0 0 0 1
}}

Group Fog
{{
	Enable			1
	NearDistance	6000
	FarDistance		70000
	Color			{:.2f} {:.2f} {:.2f} 1
}}

Group SkyBox
{{
	bTextureRenderMode	1
	Scale				3500 3500 3500
	FrontFaceFileName	"d:/ymir work/environment/skybox/farm_front.tga"
	BackFaceFileName	"d:/ymir work/environment/skybox/farm_back.tga"
	LeftFaceFileName	"d:/ymir work/environment/skybox/farm_left.tga"
	RightFaceFileName	"d:/ymir work/environment/skybox/farm_right.tga"
	TopFaceFileName		"d:/ymir work/environment/skybox/farm_top.tga"
	BottomFaceFileName	""

	CloudScale				400000 400000
	CloudHeight				30000
	CloudTextureScale		4 4
	CloudSpeed				0.004 0.002
	CloudTextureFileName	"d:/ymir work/environment/farm_clouds.tga"
}}
)";

// Two colours mixed by noise at three sizes.
vec3 mottled(vec2 uv, uint32_t dark, uint32_t light, int cells) {
  const float mix = 0.22f * noise(uv, cells, cells) + 0.2f * noise(uv, 16, 16) + 0.22f * noise(uv, 48, 48);
  return glm::mix(rgb(dark), rgb(light), 0.5f + mix);
}

vec3 paint_of(Cover paint, vec2 uv) {
  switch (paint) {
    case kSand: return mottled(uv, 0xb9a678, 0xd8c99c, 5);
    case kGrass: return mottled(uv, 0x55792f, 0x7a9d42, 6);
    case kMeadow: return glm::mix(mottled(uv, 0x69883a, 0x93a84e, 7), rgb(0xeee6b0), ramp(0.9f, 1, noise(uv, 64, 64)));
    case kFurrows: return shade(mottled(uv, 0x775638, 0x99734c, 5), 0.4f * ridges(uv.x * 8));
    case kWheat: return shade(mottled(uv, 0xc99f3e, 0xeccb6a, 5), 0.2f * ridges(uv.y * 8 + 0.1f * noise(uv, 24, 8)));
    case kTrack: return mottled(uv, 0xa1845c, 0xc4a97e, 6);
    case kRock: return shade(mottled(uv, 0x77766f, 0xa7a59a, 4), 0.25f * ramp(0.15f, 0, std::abs(noise(uv, 5, 9))));
  }
  return vec3(1);
}

}  // namespace

std::vector<metin2::SetTexture> add_paints(std::vector<File>& all) {
  constexpr std::array<std::string_view, kRock> kNames{"sand", "grass", "meadow", "furrows", "wheat", "track", "rock"};
  std::vector<metin2::SetTexture> set;
  for (uint8_t number = 1; const std::string_view name : kNames) {
    const auto paint = static_cast<Cover>(number++);
    const std::string package = fmt::format("ymir work/terrainmaps/farm/{}.dds", name);
    const Image image = paint_image(128, 128, [&](vec2 uv) { return vec4(paint_of(paint, uv), 1); });
    all.push_back({package, dds_file(image, PixelFormat::Bc1)});
    set.push_back({paint, {artist_path(package)}, vec2(paint == kRock ? 2 : 4)});
  }
  return set;
}

void add_farm(std::vector<File>& all) {
  const auto add = [&](std::string path, std::string_view text) { all.push_back({std::move(path), to_bytes(text)}); };
  add(join_name(kFarmMap, "setting.txt"), metin2::write_map_setting({.columns = 2,
                                                                     .rows = 2,
                                                                     .height_scale = kHeightScale,
                                                                     .texture_set = {"textureset\\farm.txt"},
                                                                     .environment = {"farm.msenv"}}));
  add(join_name(kFarmMap, "mapproperty.txt"), "ScriptType MapProperty\r\n\r\nMapType \"Outdoor\"\r\n");
  add("ymir work/environment/farm.msenv",
      fmt::format(kEnvironment, kSunlight.x, kSunlight.y, kSunlight.z, kHaze.r, kHaze.g, kHaze.b));
  add("textureset/farm.txt", metin2::write_texture_set(add_paints(all)));
  for (uint8_t kind = 0; kind < kOak; ++kind) {
    const std::string_view name = kThings[kind].name;
    add(fmt::format("property/farm/{}.prb", name),
        fmt::format("YPRT\r\n{0}\r\nbuildingfile\t\t\"d:/ymir work/zone/farm/{1}.gr2\"\r\npropertyname\t\t\"{1}\"\r\n"
                    "propertytype\t\t\"Building\"\r\nshadowflag\t\t\"1\"\r\n",
                    property_id(static_cast<Kind>(kind)), name));
  }
  add_buildings(all);
  add_trees(all);
  add_sectors(all);
  add_sky(all);
  add_water(all);
}

}  // namespace granary::sample::farm
