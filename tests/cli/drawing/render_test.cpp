#include "client.hpp"
#include "formats/granny/writer.hpp"

namespace granary::test {
namespace {

using namespace sample;
using Render = SampleClient;

const Words kSmall{"--size", "64x96"};

Model card() {
  return {.name = "card",
          .skeleton = {.bones = {{.name = "root"}, {.name = "tip", .parent = 0, .rest = {.position = {0, 0, 90}}}}},
          .meshes = {{.positions = {{-50, 0, 0}, {50, 0, 0}, {0, 0, 100}},
                      .normals = std::vector(3, vec3(0, -1, 0)),
                      .indices = {0, 1, 2},
                      .groups = {{.triangle_count = 1}},
                      .bindings = {"root"}}},
          .materials = {{}}};
}

void write_model(const Path& path, const Model& model) {
  write_bytes(path, granny::write_granny({&model, 1}, {}, "").value());
}

TEST_F(Render, NeedsNoDisplayOrVariablesAndPrintsOnlyThePath) {
  const Outcome outcome = run_granary({"render", source(kKeeperModel), "-o", out("keeper.png")},
                                      {"DISPLAY", "XDG_RUNTIME_DIR", "CONDA_PREFIX", "PATH=", shader_cache_setting()});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, out("keeper.png") + "\n");
  EXPECT_EQ(outcome.err, "");
  const Image picture = load_image(out("keeper.png"));
  EXPECT_EQ(picture.width, 800u);
  for (size_t i = 3; i < picture.data.size(); i += 4) ASSERT_EQ(picture.data[i], 255);
}

TEST_F(Render, SaysWhenThereIsNoDriver) {
  const Outcome outcome =
      run_granary({"render", source(kKeeperModel), "-o", out("a.png")}, {"VK_DRIVER_FILES=" + out("none.json")});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(outcome.err.contains("gpu-no-adapter")) << outcome.err;
}

TEST_F(Render, TakesABackgroundOfAnyColourOrNone) {
  const Words keeper = Words{source(kKeeperModel)} + kSmall;
  EXPECT_GT(count_pixels(rendered(keeper + Words{"--background", "#1a80E6"}), 0x1a80e6, 1), 2000u);
  const Image cut_out = rendered(keeper + Words{"--background", "transparent"});
  EXPECT_EQ(cut_out.data[3], 0);
  EXPECT_EQ(cut_out.data[(48 * 64 + 32) * 4 + 3], 255);
}

TEST_F(Render, RefusesBadValuesAsWrongUsage) {
  for (const Words& bad : {Words{"--size", "0x9"},
                           {"--size", "9000x9"},
                           {"--size", "8x8x8"},
                           {"--size", "wide"},
                           {"--background", "#12"},
                           {"--mode", "x"},
                           {"--frames", "0"},
                           {"--distance", "0"},
                           {"--eye", "1"},
                           {"--eye", "1,nan"}}) {
    EXPECT_EQ(render(Words{source(kKeeperModel), "-o", out("a.png")} + bad).status, 2) << bad[0] << " " << bad[1];
  }
  EXPECT_EQ(render({source(kKeeperModel), source(kKeeperWeapon), "-o", out("a.png")}).status, 2);
  EXPECT_EQ(written(), Words{});
}

TEST_F(Render, ListsTheValidShapesAndClips) {
  const Outcome shape = render({source(kKeeperActor), "--shape", "77", "-o", out("a.png")});
  EXPECT_EQ(shape.status, 1);
  EXPECT_TRUE(shape.err.contains("unknown-shape") && shape.err.contains("0, 1")) << shape.err;
  const Outcome clip = render({source(kKeeperActor), "--motion", "fly", "-o", out("a.png")});
  EXPECT_EQ(clip.status, 1);
  EXPECT_TRUE(clip.err.contains("unknown-motion") && clip.err.contains("walk")) << clip.err;
}

TEST_F(Render, NeverWritesABlankPicture) {
  Model speck = card();
  speck.meshes[0].positions[2] = {0, 0, 0};
  write_model(source("speck.gr2"), speck);
  const Outcome outcome = render(Words{source("speck.gr2"), "-o", out("a.png")} + kSmall);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(outcome.err.contains("blank-picture")) << outcome.err;
  EXPECT_EQ(written(), Words{});
}

TEST_F(Render, DrawsBareBonesOnlyIfAsked) {
  Model bones = card();
  bones.meshes.clear();
  write_model(source("bones/bones.gr2"), bones);
  EXPECT_EQ(render({source("bones/bones.gr2"), "-o", out("a.png")}).status, 1);
  EXPECT_GT(count_pixels(rendered(Words{source("bones/bones.gr2"), "--skeleton"} + kSmall), 0xffb833, 60), 40u);
}

TEST_F(Render, ShowsATextureInItsOwnColours) {
  write_bytes(source("plain.dds"), plain_dds(0x3080c0));
  EXPECT_GT(count_pixels(rendered({source("plain.dds"), "--size", "50x50"}), 0x3080c0, 1), 1900u);
}

TEST_F(Render, NeverReplacesASource) {
  const std::string texture = source("ymir work/pc/keeper/keeper_face.png");
  write_bytes(texture, image::write_png(load_image(source(kKeeperFaceTexture))));
  std::filesystem::remove(source(kKeeperFaceTexture));
  for (const std::string& target : {source(kKeeperModel), texture, source(kKeeperTexture), source(kKeeperWeapon)}) {
    const Bytes before = read_bytes(target);
    const Outcome outcome = render(Words{source(kKeeperModel), "-o", target} + kSmall);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(outcome.err.contains("output-is-source")) << outcome.err;
    EXPECT_TRUE(read_bytes(target) == before) << target;
  }
}

TEST_F(Render, WritesTheFormatThatTheNameAsksFor) {
  const Words icon = Words{source(kKeeperWeapon), "--background", "transparent"} + kSmall;
  for (const Words& more :
       {Words{"-o", out("icon.tga")}, {"-o", out("turn.tga"), "--frames", "2"}, {"-o", out("sheet.tga"), "--sheet"}}) {
    EXPECT_EQ(render(icon + more).status, 0);
  }
  EXPECT_EQ(render(icon + Words{"-o", out("icon.bmp")}).status, 2);
  EXPECT_EQ(written(), (Words{"icon.tga", "sheet.tga", "turn_000.tga", "turn_001.tga"}));
  for (const std::string& name : written()) {
    EXPECT_EQ(must(image::describe_image(read_bytes(out(name)))).container, "TGA") << name;
  }
  EXPECT_EQ(max_difference(load_image(out("icon.tga")), rendered(icon)), 0);

  const Outcome other = render(icon + Words{"-o", out("icon.part")});
  EXPECT_EQ(other.status, 0);
  EXPECT_TRUE(other.err.contains("misnamed-picture")) << other.err;
}

TEST_F(Render, TheFramesOfAMapFollowItsWater) {
  const Words river{source("farm/001001"), "--top", "--distance", "0.5", "--size", "128x128"};
  ASSERT_EQ(render(river + Words{"--time", "1", "--frames", "4", "-o", out("river.png")}).status, 0);
  EXPECT_EQ(max_difference(load_image(out("river_003.png")), rendered(river + Words{"--time", "1.21"})), 0);
  EXPECT_GT(max_difference(load_image(out("river_003.png")), load_image(out("river_000.png"))), 2);
}

TEST_F(Render, StandsAFigureOnAMapWhereAnEyeOnThatMapSeesIt) {
  const Words street{"--eye", "256,266", "--size", "120x90"};
  const Image empty = rendered(Words{source("farm")} + street);
  const Words figure = Words{source(kKeeperActor), "--on", source("farm")} + street;
  EXPECT_GT(max_difference(empty, rendered(figure + Words{"--at", "256,262"})), 50);
  EXPECT_GT(psnr(empty, rendered(figure + Words{"--at", "256,280"})), 40) << "behind the camera";
}

TEST_F(Render, FiguresThatShareAMapEachLookAsTheyDoAlone) {
  const Words yard{"--on", source("farm"), "--at", "256,262", "--size", "96x64"};
  ASSERT_EQ(render(Words{source(kKeeperWeapon), source(kKeeperModel), "-o", out("both")} + yard).status, 0);
  EXPECT_EQ(max_difference(load_image(out("both/keeper.png")), rendered(Words{source(kKeeperModel)} + yard)), 0);
}

TEST_F(Render, SaysWhyAFigureCannotStandThere) {
  const auto complaint = [&](const Words& flags) {
    const Outcome outcome = render(Words{source(kKeeperActor), "-o", out("x.png")} + flags);
    EXPECT_EQ(outcome.status, 2);
    return outcome.err;
  };
  EXPECT_TRUE(complaint({"--at", "1,1"}).contains("need --on"));
  EXPECT_TRUE(complaint({"--on", source("farm"), "--at", "1"}).contains("--at: '1'"));
  EXPECT_TRUE(complaint({"--on", source("farm"), "--at", "600,1"}).contains("512 m wide"));
  EXPECT_TRUE(complaint({"--on", source(kKeeperModel)}).contains("is not a map"));
  EXPECT_TRUE(written().empty());
}

TEST_F(Render, FromTheTopKeepsAMapsShapeInAPictureOfAnotherShape) {
  std::string setting = read_text(source("farm/setting.txt"));
  setting[setting.find('2', setting.find("MapSize"))] = '1';
  write_text(source("farm/setting.txt"), setting);
  const Words top{source("farm"), "--top", "--background", "magenta", "--size"};
  const Image exact = rendered(top + Words{"32x64"});
  EXPECT_EQ(count_pixels(exact, 0xff00ff), 0u);
  EXPECT_EQ(count_pixels(rendered(top + Words{"32x100"}), 0xff00ff), 32u * 36);

  const Image square = rendered(top + Words{"64x64"});
  EXPECT_EQ(count_pixels(square, 0xff00ff), 32u * 64);
  Image middle{PixelFormat::Rgba8, 32, 64, {}};
  for (size_t row = 0; row < 64; ++row)
    middle.data.append_range(ByteView(square.data).subspan((row * 64 + 16) * 4, 128));
  EXPECT_GT(ssim(middle, exact), 0.99);
}

TEST_F(Render, KeepsExtensionsWhenPicturesGoAmongTheirSources) {
  write_model(out("card.gr2"), card());
  write_text(out("card.png"), "a texture");
  EXPECT_EQ(render(Words{out(), "-o", out()} + kSmall).status, 0);
  EXPECT_EQ(written(), (Words{"card.gr2", "card.gr2.png", "card.png"}));
  EXPECT_EQ(read_text(out("card.png")), "a texture");
}

TEST_F(Render, DrawsAFolderAsSingleRunsDoAndListsWhatFails) {
  write_bytes(source("ymir work/pc/Cut.gr2"), ByteView(read_bytes(source(kKeeperModel))).first(600));
  const Outcome outcome = render(Words{source("ymir work/pc"), "-o", out()} + kSmall);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(outcome.err.contains("gr2-truncated") && outcome.err.contains("failed: cut.gr2")) << outcome.err;
  EXPECT_FALSE(std::filesystem::exists(out("cut.png")));
  EXPECT_FALSE(std::filesystem::exists(out("keeper/walk.png")));
  EXPECT_TRUE(load_image(out("keeper/keeper.gr2.png")) == rendered(Words{source(kKeeperModel)} + kSmall));
  EXPECT_TRUE(load_image(out("keeper/keeper.msm.png")) == rendered(Words{source(kKeeperActor)} + kSmall));
}

TEST_F(Render, WarnsOnceOfAFaultThatInputsShare) {
  std::filesystem::remove(source(kKeeperFaceTexture));
  const std::string err = render({source(kKeeperActor), source(kKeeperModel), "-o", out(), "--size", "32x32"}).err;
  ASSERT_TRUE(err.contains("[missing-texture]")) << err;
  EXPECT_EQ(err.find("[missing-texture]"), err.rfind("[missing-texture]")) << err;
}

TEST_F(Render, FailsOnAFolderWithNothingToDraw) {
  write_text(source("notes/a.txt"), "text");
  EXPECT_EQ(render({source("notes"), "-o", out()}).status, 1);
}

TEST_F(Render, GivesInputsOfOneNamePicturesOfTheirOwn) {
  write_model(source("a/card.gr2"), card());
  write_model(source("b/CARD.gr2"), card());
  EXPECT_EQ(
      render(Words{source("a/card.gr2"), source("b/CARD.gr2"), source(kKeeperWeapon), "-o", out()} + kSmall).status, 0);
  EXPECT_EQ(written(), (Words{"CARD.gr2~2.png", "card.gr2.png", "pitchfork.png"}));
}

// The first and last rows that hold anything but background.
std::pair<size_t, size_t> rows_covered(const Image& image) {
  std::vector<size_t> rows;
  for (size_t i = 3; i < image.data.size(); i += 4) {
    if (image.data[i] != 0) rows.push_back(i / 4 / image.width);
  }
  return {rows.at(0), rows.back()};
}

TEST_F(Render, KeepsATurntableSteady) {
  write_model(source("ymir work/npc/card.gr2"), card());
  const Words flags{"--frames", "3", "--pitch", "0", "--background", "transparent", "-o", out("turn.png")};
  ASSERT_EQ(render(Words{source("ymir work/npc/card.gr2")} + flags + kSmall).status, 0);
  ASSERT_EQ(written(), (Words{"turn_000.png", "turn_001.png", "turn_002.png"}));
  const Image first = load_image(out("turn_000.png"));
  const Image second = load_image(out("turn_001.png"));
  EXPECT_GT(max_difference(first, second), 100);
  EXPECT_NEAR(rows_covered(first).first, rows_covered(second).first, 1);
}

TEST_F(Render, SpreadsFramesOverTheClip) {
  ASSERT_EQ(render(Words{source(kKeeperActor), "--motion", "walk", "--frames", "4", "--yaw", "90", "-o", out("walk")} +
                   kSmall)
                .status,
            0);
  ASSERT_EQ(written().size(), 4u);
  for (size_t i = 1; i < 4; ++i) {
    EXPECT_LT(ssim(load_image(out(written()[i - 1])), load_image(out(written()[i]))), 0.97);
  }
}

TEST_F(Render, PutsLabelledCellsOnSheets) {
  write_text(source("bad.gr2"), "not a model");
  const Words inputs{source(kKeeperModel), source("bad.gr2"), source(kKeeperWeapon)};
  EXPECT_EQ(render(inputs + Words{"--sheet", "--size", "100x60", "-o", out("all.png")}).status, 1);
  const Image sheet = load_image(out("all.png"));
  ASSERT_EQ(std::pair(sheet.width, sheet.height), std::pair(200u, 156u));
  const Image keeper = rendered({source(kKeeperModel), "--size", "100x60"});
  for (size_t y = 0; y < 60; ++y) ASSERT_EQ(std::memcmp(&sheet.data[y * 800], &keeper.data[y * 400], 400), 0);
  EXPECT_GT(count_pixels(sheet, 0xe0e6ed, 1), 200u) << "the labels' letters";
  EXPECT_GT(count_pixels(sheet, 0x731f1f, 1), 1200u) << "the red label of the file that failed";
}

TEST_F(Render, StartsAnotherSheetAfterAHundredCells) {
  write_model(source("card.gr2"), card());
  EXPECT_EQ(render({source("card.gr2"), "--frames", "101", "--sheet", "--size", "8x8", "-o", out()}).status, 0);
  ASSERT_EQ(written(), (Words{"sheet.png", "sheet_2.png"}));
  EXPECT_EQ(load_image(out("sheet.png")).width, 80u);
  EXPECT_EQ(load_image(out("sheet_2.png")).width, 8u);
}

TEST_F(Render, DrawsACookedActorAsItsSourceOnEveryPlatformThatIsCooked) {
  const Words flags{"--shape", "1", "--hair", "1", "--motion", "walk", "--time", "0.3", "--size", "128x192"};
  const Image expected = rendered(Words{source(kKeeperActor)} + flags);
  ASSERT_EQ(run_granary({"cook", source(), "-o", out(), "--platform", "desktop,mobile"}).status, 0);
  std::filesystem::remove_all(source());
  EXPECT_GE(ssim(rendered(Words{out(fmt::format("desktop/{}.cooked", kKeeperActor))} + flags), expected), 0.99);
  EXPECT_GE(ssim(rendered(Words{out(fmt::format("mobile/{}.cooked", kKeeperActor))} + flags), expected), 0.97);
}

// The files at the top of a character's folder: its models and their textures.
void copy_character(const Path& client, std::string_view model) {
  const Path folder = Path("ymir work") / to_path(model).parent_path();
  for (const auto& entry : std::filesystem::directory_iterator(corpus("metin2") / folder)) {
    const bool wanted = entry.path().extension() == ".dds" || entry.path().filename() == to_path(model).filename();
    if (wanted) write_bytes(client / folder / entry.path().filename(), read_bytes(entry.path()));
  }
}

TEST(RenderCorpus, SixCharactersLookTheSameFromCookedFilesWithTheSourcesDeleted) {
  REQUIRE_CORPUS();
  const TempFolder folder;
  const Words flags{"--frames", "2", "--size", "192x256"};
  Words sources;
  Words cooked;
  for (const char* model :
       {"pc/warrior/warrior_cheongrin.gr2", "pc/warrior/warrior_novice.gr2", "pc/sura/sura_lord.gr2",
        "pc/shaman/shaman_lord.gr2", "pc/assassin/assassin_novice.gr2", "monster2/naga_warrior/naga_warrior.gr2"}) {
    copy_character(folder / "client", model);
    sources.push_back(to_text(folder / "client/ymir work" / model));
    cooked.push_back(to_text(folder / "out/desktop/ymir work" / model) + ".cooked");
  }
  const Outcome from_source = render(sources + flags + Words{"-o", to_text(folder / "source")});
  ASSERT_EQ(from_source.status, 0);
  EXPECT_FALSE(from_source.err.contains("warning")) << from_source.err;
  ASSERT_EQ(run_granary({"cook", to_text(folder / "client"), "-o", to_text(folder / "out")}).status, 0);
  std::filesystem::remove_all(folder / "client");
  ASSERT_EQ(render(cooked + flags + Words{"-o", to_text(folder / "cooked")}).status, 0);

  const std::vector<Path> pictures = files_below(folder / "source");
  ASSERT_EQ(pictures.size(), 12u);
  for (const Path& picture : pictures) {
    const double score = ssim(load_image(picture), load_image(folder / "cooked" / picture.filename()));
    fmt::println("{}: SSIM {:.4f}", to_text(picture.filename()), score);
    EXPECT_GE(score, 0.99);
  }
}

TEST(RenderCorpus, AMissingFaceIsWhiteAndTheWarningSaysWhereItWasSought) {
  REQUIRE_CORPUS();
  const TempFolder folder;
  copy_character(folder.path(), "pc/warrior/warrior_cheongrin.gr2");
  const Words warrior{to_text(folder / "ymir work/pc/warrior/warrior_cheongrin.gr2"), "--size", "256x256", "--unlit"};
  const Image whole = rendered(warrior);
  std::filesystem::remove(folder / "ymir work/pc/warrior/warrior_face.dds");
  const Outcome outcome = render(warrior + Words{"-o", to_text(folder / "faceless.png")});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(outcome.err.contains("missing-texture") && outcome.err.contains("ymir work/pc/warrior/warrior_face.dds"))
      << outcome.err;

  // The face is at the top of the picture, and nothing below the chest changes.
  const Image faceless = load_image(folder / "faceless.png");
  EXPECT_GT(count_pixels(faceless, 0xffffff), count_pixels(whole, 0xffffff) + 200);
  const auto chest = static_cast<ptrdiff_t>(whole.data.size() / 3);
  EXPECT_TRUE(std::equal(whole.data.begin() + chest, whole.data.end(), faceless.data.begin() + chest));
}

}  // namespace
}  // namespace granary::test
