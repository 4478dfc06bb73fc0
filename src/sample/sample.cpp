#include "sample/sample.hpp"

#include <algorithm>

#include "base/virtual_path.hpp"
#include "formats/image/image.hpp"
#include "sample/clips.hpp"
#include "sample/effects.hpp"
#include "sample/farm.hpp"
#include "sample/keeper.hpp"
#include "sample/numbered.hpp"

namespace granary::sample {
namespace {

constexpr std::string_view kRaceScript = R"(ScriptType			RaceDataScript

BaseModelFileName	"d:/ymir work/pc/keeper/keeper.gr2"

Group ShapeData
{
	PathName		"d:/ymir work/pc/keeper/"

	ShapeDataCount	2
	Group ShapeData00
	{
		ShapeIndex	0
		Model		"keeper.gr2"
		SourceSkin	"keeper.dds"
		TargetSkin	"keeper.dds"
	}
	Group ShapeData01
	{
		ShapeIndex	1
		Model		"keeper.gr2"
		SourceSkin	"keeper.dds"
		TargetSkin	"keeper_feast.dds"
	}
}

Group HairData
{
	PathName		"d:/ymir work/pc/keeper/"

	HairDataCount	3
	Group HairData00
	{
		HairIndex	0
		Model		"hair/ponytail.gr2"
	}
	Group HairData01
	{
		HairIndex	1
		Model		"hair/ponytail.gr2"
		SourceSkin	"hair/hair.dds"
		TargetSkin	"hair/hair_feast.dds"
	}
	Group HairData02
	{
		HairIndex	2
		Model		"hair/beard.gr2"
	}
}
)";

constexpr std::string_view kMotionList = "GENERAL WAIT wait.msa 100\nGENERAL WALK walk.msa 100\n";

std::string beside_keeper(std::string_view name) { return join_name(folder_of(kKeeperModel), name); }

void add_keeper(std::vector<File>& all) {
  using namespace keeper;
  const auto add = [&](std::string_view path, Bytes bytes) { all.push_back({std::string(path), std::move(bytes)}); };
  add(kKeeperActor, to_bytes(kRaceScript));
  add(kKeeperModel, model_file(body_model(1)));
  add(beside_keeper("keeper_lod_01.gr2"), model_file(body_model(0.5f)));
  add(kKeeperTexture, dds_file(body_texture(kWorkClothes, 512), PixelFormat::Bc3));
  add(beside_keeper("keeper_feast.dds"), dds_file(body_texture(kFeastClothes, 256), PixelFormat::Bc3));
  add(kKeeperFaceTexture, dds_file(face_texture(512), PixelFormat::Bc1));
  add(kWheatTexture, dds_file(wheat_texture(), PixelFormat::Bc2));

  add(beside_keeper("hair/ponytail.gr2"), model_file(ponytail_model()));
  add(beside_keeper("hair/beard.gr2"), model_file(beard_model()));
  add(kHairTexture, dds_file(hair_texture(kWorkClothes.scarf), PixelFormat::Bc1));
  add(beside_keeper("hair/hair_feast.dds"), dds_file(hair_texture(kFeastClothes.scarf), PixelFormat::Bc1));

  add(beside_keeper("motlist.txt"), to_bytes(kMotionList));
  add_clip(all, kKeeperIdle, idle_clip());
  add_clip(all, kKeeperWalk, walk_clip());

  add(kKeeperWeapon, model_file(pitchfork_model()));
  add(kPitchforkTexture, image::write_tga(pitchfork_texture()));
  add("ymir work/special/spheremap.jpg", image::write_jpeg(sphere_map(rgb(0xffe2a0))));
  add("ymir work/special/spheremap01.jpg", image::write_jpeg(sphere_map(rgb(0xc8e0ff))));
}

std::vector<File> generate() {
  std::vector<File> all;
  add_keeper(all);
  add_player(all);
  add_donkey(all);
  add_tables(all);
  add_icons(all);
  farm::add_farm(all);
  add_effects(all);
  std::ranges::sort(all, {}, &File::path);
  return all;
}

}  // namespace

const std::vector<File>& files() {
  static const std::vector<File> kFiles = generate();
  return kFiles;
}

MemorySource source() {
  MemorySource tree;
  for (const File& file : files()) tree.put(file.path, file.bytes);
  return tree;
}

}  // namespace granary::sample
