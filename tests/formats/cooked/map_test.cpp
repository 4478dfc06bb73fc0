#include "formats/cooked/map.hpp"

#include <random>

#include <gmock/gmock.h>

#include "asset/terrain.hpp"
#include "formats/cooked/builder.hpp"
#include "formats/cooked/codes.hpp"
#include "runtime/map_layout.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace granary::cooked {
namespace {

using test::must;

constexpr size_t kTileCount = size_t{kSectorTiles} * kSectorTiles;

// The fixtures were cooked from these three, which therefore never change.
Map toy_map() {
  return {.columns = 2,
          .rows = 3,
          .base_position = {409600, -100},
          .layers = {{1, {"D:\\Grass.dds", "grass.dds"}, {0.5f, 0.25f}, {1, -1}}, {9, {"lost.dds"}}},
          .environment = {.sun = {0, 0, -1},
                          .scenery = {vec3(0.5f), vec3(0.25f)},
                          .characters = {vec3(1), vec3(0.125f)},
                          .fog = Environment::Fog{{1, 0.5f, 0}, 100, 900},
                          .sky = {{1, {0, 0, 1}}, {-1, {0, 1, 0}}}},
          .sectors = {{0, 0}, {1, 2}}};
}

// What version 2 adds.
Map toy_map_with_sky() {
  Map map = toy_map();
  Environment& environment = map.environment;
  environment.sky_faces[0] = {.path = "D:\\Front.dds", .package = "front.dds"};
  environment.sky_faces[4] = {.path = "lost.dds"};
  environment.sky_proportions = {1, 0.5f, 0.25f};
  environment.clouds = {.texture = {.path = "Clouds.tga", .package = "clouds.tga"},
                        .half_size = {10, 20},
                        .height = 30,
                        .repeats = {4, 5},
                        .speed = {0.5f, -0.25f},
                        .colour = {0, 0.5f, 1}};
  environment.water_frames = {{.path = "d:/01.dds", .package = "01.dds"}, {.path = "d:/02.dds", .package = "02.dds"}};
  return map;
}

Sector toy_sector() {
  Sector sector{.place = {1, 2},
                .heights = std::vector<uint16_t>(size_t{kHeightSide} * kHeightSide, 1000),
                .height_scale = 0.25f,
                .tiles = Bytes(size_t{kTileSide} * kTileSide, 1),
                .layers = {1, 9},
                .attributes = Bytes(kTileCount),
                .water = Bytes(size_t{kSectorCells} * kSectorCells, kDry),
                .water_levels = {300, -5},
                .shadow = {.image = std::make_shared<Texture>(Texture{{{PixelFormat::Rgba8, 1, 1, {1, 2, 3, 4}}}})},
                .minimap = "toy/001002/minimap.dds",
                .props = {{4'000'000'000, PropKind::DungeonBlock, "cave", "property/cave.prd", "zone/cave.gr2"},
                          {7, PropKind::Tree, "oak", "property/oak.prt", "../oak.spt"}},
                .placements = {{0, to_matrix({{1, -2, 3}}), {4, 5}}, {1}, {1, to_matrix({{6, -7, 8}})}}};
  sector.heights[300] = 65535;
  sector.tiles[700] = 9;
  sector.attributes[11] = kBlocked;
  sector.water[12] = 1;
  return sector;
}

Bytes cooked_map() { return write_map(toy_map_with_sky(), std::vector<std::string>{"toy/000000", "toy/001002"}); }

void expect_toy_map(Bytes bytes, const Map& expected = toy_map()) {
  const File file = must(open_file(std::move(bytes), GRANARY_KIND_MAP));
  const granary_map view = granary_file_map(&file.view);
  EXPECT_STREQ(granary_map_sector(&view, 1).package, "toy/001002");
  const auto parts = [](const Map& map) {
    std::vector<std::tuple<int, std::string, std::string, vec2, vec2>> layers;
    layers.reserve(map.layers.size());
    for (const auto& [number, texture, scale, offset] : map.layers) {
      layers.emplace_back(number, texture.path, texture.package, scale, offset);
    }
    return std::tuple(map.columns, map.rows, map.base_position, layers, map.environment, map.sectors);
  };
  EXPECT_TRUE(parts(read_map(view)) == parts(expected));
}

void expect_toy_sector(Bytes bytes) {
  const File file = must(open_file(std::move(bytes), GRANARY_KIND_SECTOR));
  const granary_sector view = granary_file_sector(&file.view);
  for (const void* grid : std::initializer_list<const void*>{view.heights, view.tiles, view.attributes, view.water}) {
    const auto offset = static_cast<size_t>(static_cast<const uint8_t*>(grid) - file.bytes->data());
    EXPECT_TRUE(offset < file.bytes->size() && offset % 16 == 0);
  }
  EXPECT_EQ(granary_sector_prop(&view, 1).placement_count, 2);
  const auto parts = [](const Sector& s) {
    return std::tuple(s.place, s.heights, s.height_scale, s.tiles, s.layers, s.attributes, s.water, s.water_levels,
                      *s.shadow.image, s.minimap, s.props, s.placements);
  };
  EXPECT_TRUE(parts(read_sector(view)) == parts(toy_sector()));
}

TEST(CookedMap, ComesBackAsWritten) {
  expect_toy_map(cooked_map(), toy_map_with_sky());
  expect_toy_map(write_map(toy_map(), std::vector<std::string>{"toy/000000", "toy/001002"}));
  expect_toy_sector(write_sector(toy_sector()));
}

TEST(CookedMap, OfVersionOneStillOpens) {
  const Path folder = test::project_folder() / "tests/formats/cooked/fixtures/maps/v1";
  expect_toy_map(test::read_bytes(folder / "setting.txt.cooked"));
  expect_toy_sector(test::read_bytes(folder / "000000.cooked"));
}

TEST(CookedMap, OfVersionTwoStillOpens) {
  const Bytes bytes =
      test::read_bytes(test::project_folder() / "tests/formats/cooked/fixtures/maps/v2/setting.txt.cooked");
  EXPECT_EQ(bytes.at(0), 2);
  expect_toy_map(bytes, toy_map_with_sky());
}

template <class Root, class Edit>
granary_status status_after(Bytes bytes, granary_kind kind, Edit edit) {
  auto root = load<Root>(&bytes[sizeof(layout::Header)]);
  edit(root, bytes.data());
  store(&bytes[sizeof(layout::Header)], root);
  seal(bytes, kind);
  granary_file file;
  return granary_open(bytes.data(), bytes.size(), &file);
}

TEST(CookedMap, ThatBreaksARuleIsRefused) {
  using Edit = void (*)(layout::Map&, uint8_t*);
  const std::vector<Edit> edits{
      [](layout::Map& map, uint8_t*) { map.columns = 257; },
      [](layout::Map& map, uint8_t*) { map.rows = 2; },
      [](layout::Map& map, uint8_t*) { map.environment.fog_end = 0; },
      [](layout::Map& map, uint8_t*) { map.environment.sun[1] = INFINITY; },
      [](layout::Map& map, uint8_t*) { map.sky.count = 1000; },
      [](layout::Map& map, uint8_t* file) { file[map.layers.offset] = 9; },
      [](layout::Map& map, uint8_t* file) { file[map.sectors.at(file, 0).package.offset] = '/'; }};
  EXPECT_EQ(status_after<layout::Map>(cooked_map(), GRANARY_KIND_MAP, [](auto&, auto*) {}), GRANARY_OK);
  for (size_t i = 0; i < edits.size(); ++i) {
    EXPECT_EQ(status_after<layout::Map>(cooked_map(), GRANARY_KIND_MAP, edits[i]), GRANARY_MALFORMED) << i;
  }
}

TEST(CookedMap, WhoseSkyOrWaterBreaksARuleIsRefused) {
  using Root = layout::MapVersion2;
  const std::vector<void (*)(Root&, uint8_t*)> edits{
      [](Root& map, uint8_t*) { map.sky_proportions[2] = 0; },
      [](Root& map, uint8_t*) { map.sky_faces[5].source_path.count = 0; },
      [](Root& map, uint8_t*) { map.clouds.half_size[1] = 0; },
      [](Root& map, uint8_t*) { map.clouds.speed[0] = NAN; },
      [](Root& map, uint8_t*) { map.water_frames.count = 1000; },
      [](Root& map, uint8_t* file) { file[map.cloud_texture.texture.offset] = '/'; },
      [](Root& map, uint8_t* file) { file[map.water_frames.at(file, 1).texture.offset] = '/'; }};
  for (size_t i = 0; i < edits.size(); ++i) {
    EXPECT_EQ(status_after<Root>(cooked_map(), GRANARY_KIND_MAP, edits[i]), GRANARY_MALFORMED) << i;
  }
}

TEST(CookedSector, ThatBreaksARuleIsRefused) {
  using Edit = void (*)(layout::Sector&, uint8_t*);
  const std::vector<Edit> edits{
      [](layout::Sector& sector, uint8_t*) { sector.row = 256; },
      [](layout::Sector& sector, uint8_t*) { sector.height_scale = 0; },
      [](layout::Sector& sector, uint8_t*) { --sector.heights.count; },
      [](layout::Sector& sector, uint8_t*) { sector.tiles.offset += 1 << 20; },
      [](layout::Sector& sector, uint8_t*) { sector.water_levels.count = 1; },
      [](layout::Sector& sector, uint8_t*) { sector.water_levels.count = 0; },
      [](layout::Sector& sector, uint8_t*) { sector.embedded_shadow.count -= 32; },
      [](layout::Sector& sector, uint8_t* file) { file[sector.layers.offset] = 0; },
      [](layout::Sector& sector, uint8_t* file) { file[sector.props.offset + 4] = 5; },
      [](layout::Sector& sector, uint8_t* file) { file[sector.props.offset + sizeof(layout::Prop) + 4] = 0; },
      [](layout::Sector& sector, uint8_t* file) { store(file + sector.props.at(file, 0).placements.offset, NAN); }};
  const Bytes whole = write_sector(toy_sector());
  for (size_t i = 0; i < edits.size(); ++i) {
    EXPECT_EQ(status_after<layout::Sector>(whole, GRANARY_KIND_SECTOR, edits[i]), GRANARY_MALFORMED) << i;
  }
  EXPECT_EQ(test::code_of(open_file(to_bytes(ByteView(whole).first(whole.size() - 1)))), kCookedDamaged.id);
}

// The game's rule, as slowly as it is said: each layer through its own mask, over those below.
std::vector<float> plain_weights(const Bytes& tiles, const Bytes& layers, int x, int y) {
  const auto tile = [&](int column, int row) {
    return tiles[std::clamp(row + 1, 0, 257) * kTileSide + std::clamp(column + 1, 0, 257)];
  };
  const auto covers = [&](int layer, int column, int row) {
    bool touches = false;
    for (int i = 0; i < 9; ++i) touches = touches || tile(column + i % 3 - 1, row + i / 3 - 1) == layer;
    return tile(column, row) >= layer && touches;
  };
  std::vector<float> weights(layers.size());
  bool is_lowest = true;
  for (size_t slot = 0; slot < layers.size(); ++slot) {
    float mask = 0;
    for (int i = 0; i < 9; ++i) mask += covers(layers[slot], x + i % 3 - 1, y + i / 3 - 1) * (i == 4 ? 0.5f : 0.0625f);
    if (mask > 0 && std::exchange(is_lowest, false)) mask = 1;
    for (float& weight : weights) weight *= 1 - mask;
    weights[slot] = mask;
  }
  return weights;
}

TEST(BlendLayers, FollowsTheGamesRule) {
  std::mt19937 random(3);
  Bytes tiles(size_t{kTileSide} * kTileSide);
  for (size_t i = 0; i < tiles.size(); ++i) {
    tiles[i] = random() % 12 == 0 ? 2 + random() % 6 * 50 : 1 + (i % kTileSide / 9 + i / kTileSide / 14) % 3;
  }
  const Bytes layers = layers_in(tiles);
  ASSERT_EQ(layers.size(), 8);
  Bytes weights(8 * kTileCount, 77);
  granary_blend_layers(tiles.data(), layers.data(), layers.size(), weights.data());
  for (size_t tile = 0; tile < kTileCount; tile += tile < 600 || tile > kTileCount - 600 ? 1 : 37) {
    const std::vector<float> wanted = plain_weights(tiles, layers, tile % kSectorTiles, tile / kSectorTiles);
    int sum = 0;
    for (size_t slot = 0; slot < layers.size(); ++slot) {
      const uint8_t weight = weights[4 * (slot / 4 * kTileCount + tile) + slot % 4];
      ASSERT_NEAR(weight, wanted[slot] * 255, 1.5) << "tile " << tile << ", layer " << slot;
      sum += weight;
    }
    ASSERT_EQ(sum, 255);
  }
}

TEST(BlendLayers, GivesATileWithNoLayerToTheFirst) {
  const Bytes tiles(size_t{kTileSide} * kTileSide, 0), layers { 3, 4 };
  Bytes weights(4 * kTileCount);
  granary_blend_layers(tiles.data(), layers.data(), layers.size(), weights.data());
  EXPECT_THAT(ByteView(weights).last(4), testing::ElementsAre(255, 0, 0, 0));
}

}  // namespace
}  // namespace granary::cooked
