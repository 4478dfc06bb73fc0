// Gloss, names and baked light, in an export and on the glTF platform.

#include <gmock/gmock.h>

#include "formats/gltf/bake_light.hpp"
#include "formats/gltf/mesh.hpp"
#include "readers.hpp"
#include "support/images.hpp"
#include "support/sample_client.hpp"

namespace granary::test {
namespace {

using nlohmann::json;

json material_named(const json& file, std::string_view name) {
  for (const json& material : file["materials"]) {
    if (material["name"] == name) return material;
  }
  throw std::runtime_error("no material " + std::string(name));
}

json colour_of(const json& material) { return material.at("pbrMetallicRoughness").at("baseColorTexture"); }
json coat_of(const json& material) { return material.at("extensions").at("KHR_materials_clearcoat"); }

void expect_parts_of(const Image& source, const Image& colour, const Image& gloss) {
  Image wanted_colour = source;
  Image wanted_gloss = source;
  for (size_t i = 0; i < source.data.size(); i += 4) {
    std::fill_n(&wanted_gloss.data[i], 3, source.data[i + 3]);
    wanted_colour.data[i + 3] = wanted_gloss.data[i + 3] = 255;
  }
  ASSERT_GT(max_difference(source, wanted_colour), 100) << "the texture must have gloss";
  EXPECT_EQ(max_difference(colour, wanted_colour), 0);
  EXPECT_EQ(max_difference(gloss, wanted_gloss), 0);
}

using ExportMaterial = SampleClient;

TEST_F(ExportMaterial, GlossLeavesAnOpaquePictureForOneOfItsOwn) {
  const Path glb = outside("keeper.glb");
  must_export(at(sample::kKeeperActor), glb, {"--no-motions", "--shine", "50"});
  const json skin = material_named(json_of_glb(glb), "keeper");
  EXPECT_EQ(skin["extras"]["texture"], "d:/ymir work/pc/keeper/keeper.dds");
  EXPECT_EQ(coat_of(skin)["clearcoatFactor"], 0.5);
  expect_parts_of(load_image(at(sample::kKeeperTexture)), picture_in_glb(glb, colour_of(skin)),
                  picture_in_glb(glb, coat_of(skin)["clearcoatTexture"]));
}

TEST_F(ExportMaterial, ThePlatformLinksToBothPartsAndFollowsATextureThatLosesItsAlpha) {
  write_text(root() / "granary.toml", "[[settings]]\ngodot = 1\n");
  const Path folder = outside("out/gltf") / folder_of(sample::kKeeperActor);
  const auto cook = [&] {
    const Outcome outcome = run_granary({"cook", to_text(root()), "-o", to_text(outside("out")), "--platform", "gltf"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return json_of_glb(folder / "keeper.msm.glb");
  };
  json file = cook();
  const auto uri_of = [&](const json& texture) -> std::string {
    return file["images"].at(texture["index"].get<size_t>())["uri"];
  };
  const json skin = material_named(file, "keeper");
  expect_parts_of(load_image(at(sample::kKeeperTexture)), load_image(folder / uri_of(colour_of(skin))),
                  load_image(folder / uri_of(coat_of(skin)["clearcoatTexture"])));
  EXPECT_THAT(file["animations"][0]["name"], testing::EndsWith("-loop"));

  write_bytes(at(sample::kKeeperTexture), image::write_png({.width = 1, .height = 1, .data = {9, 9, 9, 255}}));
  file = cook();
  EXPECT_EQ(uri_of(colour_of(material_named(file, "keeper"))), "keeper.dds.png");
  EXPECT_FALSE(material_named(file, "keeper").contains("extensions"));
}

TextureSlot slot_of(std::string path, Image image) {
  return {.path = std::move(path), .image = std::make_shared<Texture>(Texture{.levels = {std::move(image)}})};
}

// A square whose lightmap is dark, but for a spot that is far from every corner and edge.
Model spotlit_floor() {
  Image light{.width = 32, .height = 32, .data = Bytes(size_t{32} * 32 * 4, 20)};
  for (size_t y = 6; y < 12; ++y) std::fill_n(&light.data[4 * (32 * y + 20)], 4 * 6, 240);
  return {.name = "floor",
          .meshes = {{.positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}},
                      .normals = std::vector(4, vec3(0, 0, 1)),
                      .uv1 = {{0, 0}, {1, 0}, {1, 1}, {0, 1}},
                      .indices = {0, 1, 2, 0, 2, 3},
                      .groups = {{0, 0, 2}}}},
          .materials = {{.stages = {{.texture = 0, .colour = {StageOp::SelectArg1}}, {1, UvSource::Uv1}}}},
          .textures = {slot_of("stone.dds", {.width = 1, .height = 1, .data = {90, 80, 70, 128}}),
                       slot_of("light.dds", std::move(light))}};
}

TEST_F(ExportMaterial, BakedLightFindsASpotInsideATriangleAndLeavesNoCrack) {
  const Model floor = spotlit_floor();
  const std::array lightmaps{floor.textures[1].image->levels.data()};
  Mesh mesh = gltf::divide_for_light(floor.meshes[0], lightmaps);
  gltf::paint_light(mesh, lightmaps);
  EXPECT_LT(mesh.positions.size(), 32U * 32 / 3) << "the dark part needs few";

  float area = 0;
  float bright_area = 0;
  float outline = 0;  // The length of the edges that have a triangle on one side only.
  std::set<std::pair<uint32_t, uint32_t>> edges;
  for (size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto corner = [&](size_t k) { return mesh.indices[i + k % 3]; };
    const vec3 first = mesh.positions[corner(0)];
    const float own = glm::cross(mesh.positions[corner(1)] - first, mesh.positions[corner(2)] - first).z / 2;
    area += own;
    for (size_t k = 0; k < 3; ++k) {
      bright_area += own / 3 * (mesh.colours[corner(k)].r * 255 - 20) / 220;
      edges.emplace(corner(k), corner(k + 1));
    }
  }
  for (const auto& [from, to] : edges) {
    if (!edges.contains({to, from})) outline += glm::distance(mesh.positions[from], mesh.positions[to]);
  }
  EXPECT_NEAR(area, 1, 1e-5);
  EXPECT_NEAR(outline, 4, 1e-5);
  EXPECT_NEAR(bright_area * 32 * 32, 36, 3);
}

TEST_F(ExportMaterial, ALightmappedSurfaceIsUnlitWithColoursUnlessItsLightIsNotBaked) {
  for (const bool bakes : {true, false}) {
    gltf::Builder builder({.bakes_light = bakes});
    builder.add_node({.name = "floor", .mesh = gltf::add_still_model(builder, spotlit_floor(), {}, mat4(1))});
    write_bytes(outside("floor.glb"), must(builder.glb()));
    expect_valid({outside("floor.glb")});
    const json file = json_of_glb(outside("floor.glb"));
    const json& primitive = file["meshes"][0]["primitives"][0];
    EXPECT_EQ(primitive["attributes"].contains("COLOR_0"), bakes);
    if (bakes) {
      EXPECT_EQ(file["accessors"][primitive["attributes"]["COLOR_0"].get<size_t>()]["componentType"], 5123);
    }
    EXPECT_EQ(file["accessors"][primitive["indices"].get<size_t>()]["count"] > 6, bakes);
    EXPECT_EQ(material_named(file, "stone")["extensions"].contains("KHR_materials_unlit"), bakes);
    EXPECT_EQ(material_named(file, "stone")["occlusionTexture"]["texCoord"], 1);
  }
}

TEST_F(ExportMaterial, ACutOutKeepsItsAlphaBesideAnOpaqueUseOfTheSameTexture) {
  Model floor = spotlit_floor();
  floor.materials = {{.stages = {{.texture = 0}}}, {.stages = {{.texture = 0}}, .alpha = AlphaMode::Mask}};
  floor.meshes[0].groups = {{0, 0, 1}, {1, 1, 1}};
  gltf::Builder builder;
  builder.add_node({.name = "floor", .mesh = gltf::add_still_model(builder, floor, {}, mat4(1))});
  const Path glb = outside("floor.glb");
  write_bytes(glb, must(builder.glb()));
  EXPECT_EQ(picture_in_glb(glb, colour_of(material_named(json_of_glb(glb), "stone"))).data[3], 255);
  EXPECT_EQ(picture_in_glb(glb, colour_of(material_named(json_of_glb(glb), "stone_2"))).data[3], 128);
}

}  // namespace
}  // namespace granary::test
