#include "catalogue/publish.hpp"

#include <filesystem>
#include <regex>
#include <set>

#include <gmock/gmock.h>

#include "catalogue/making.hpp"
#include "formats/image/image.hpp"
#include "glb.hpp"
#include "support/process.hpp"
#include "support/sample_client.hpp"

namespace granary::catalogue {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using test::must;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

constexpr std::string_view kFork = sample::kKeeperWeapon;

// With no renderer, and without the map unless a test asks for it.
class Site : public test::SampleClient {
 protected:
  Site() { fs::rename(at("farm"), outside("farm")); }

  PublishRequest request(const Path& folder) const {
    return {.client = {.roots = {root()}},
            .site = {.has_pictures = false},
            .output = folder,
            .records = outside("records")};
  }

  cook::PlatformReport make(const std::vector<std::string>& only = {}) {
    PublishRequest wanted = request(site());
    wanted.site.only = std::vector<cook::Glob>(only.begin(), only.end());
    problems.clear();
    return must(publish(wanted, problems)).files;
  }

  Path site() const { return outside("site"); }
  std::string text(const std::string& name) const { return test::read_text(site() / name); }
  json read(const std::string& name) const { return json::parse(text(name)); }

  json entry(const std::string& list, int vnum) const {
    const json catalogue = read("catalogue.json");
    for (const json& found : catalogue[list]) {
      if (found["vnum"] == vnum) return found;
    }
    return nullptr;
  }

  static std::map<std::string, std::string> contents(const Path& folder) {
    std::map<std::string, std::string> files;
    for (const Path& file : test::files_below(folder))
      files[to_text(file.lexically_relative(folder))] = test::read_text(file);
    return files;
  }

  // All that `value` leads to. A file that is absent fails the test.
  void follow(const json& value, std::set<std::string>& reached) const {
    if (value.is_structured()) {
      for (const json& member : value) follow(member, reached);
    }
    static const std::regex kAddress("(figures|models|clips|textures|icons|pictures|movies)/.*");
    if (!value.is_string()) return;
    const std::string name = value;
    if (!std::regex_match(name, kAddress) || !reached.insert(name).second) return;
    const std::string bytes = text(name);
    if (name.ends_with(".json")) follow(json::parse(bytes), reached);
    if (name.ends_with(".glb")) follow(test::textures_of_glb(bytes), reached);
  }

  void expect_as_if_clean() {
    Diagnostics ignored;
    must(publish(request(outside("clean")), ignored));
    EXPECT_TRUE(contents(site()) == contents(outside("clean")));
  }

  Diagnostics problems;
};

TEST_F(Site, HoldsExactlyTheFilesThatItsEntriesLeadTo) {
  fs::rename(outside("farm"), at("farm"));
  make();
  EXPECT_THAT(problems, IsEmpty());
  std::set<std::string> reached;
  follow(read("catalogue.json"), reached);
  std::set<std::string> present;
  for (const auto& [name, bytes] : contents(site())) {
    if (name.contains('/') && !name.starts_with("data/") && !name.starts_with("page/")) present.insert(name);
    EXPECT_FALSE(bytes.contains(to_text(root().parent_path()))) << name;
  }
  EXPECT_EQ(reached, present);
  EXPECT_THAT(reached, Contains(StartsWith("textures/farm-")));
  EXPECT_EQ(read("catalogue.json")["maps"][0]["sectors"], json({2, 2}));
  EXPECT_THAT(text("index.html"), HasSubstr("<html"));
}

TEST_F(Site, EntriesSayHowTheyAreWornAndShareTheirFiles) {
  make();
  const json fork = entry("items", 19);
  EXPECT_EQ(fork["model"], entry("items", 10)["model"]);
  EXPECT_EQ(fork["series"], 10);
  EXPECT_EQ(fork["level"], 9);
  EXPECT_EQ(fork["hands"], "right");
  EXPECT_EQ(fork["picture"], nullptr);
  EXPECT_EQ(test::json_of_glb(text(fork["model"]))["nodes"][1]["name"], "grip");

  const json figure = read(read("catalogue.json")["races"][0]["figure"]);
  EXPECT_EQ(figure["hands"]["right"], "equip_right_hand");
  EXPECT_EQ(figure["idle"], "general/wait");
  EXPECT_EQ(figure["body"], figure["shapes"]["0"]);
  EXPECT_THAT(text(figure["shapes"][entry("items", 11200)["shape"].dump()]), HasSubstr(R"("shine":1)"));
  EXPECT_TRUE(figure["hair"].contains(entry("items", 45001)["hair"].dump()));
  EXPECT_TRUE(entry("items", 85001)["sashes"].contains("warrior_m"));
  EXPECT_EQ(entry("items", 52001)["figure"], entry("mobs", 20101)["figure"]);
  const json clip = test::json_of_glb(text(figure["clips"][0]["file"]));
  EXPECT_EQ(clip["animations"].size(), 1u);
  EXPECT_FALSE(clip.contains("meshes"));

  const json index = read("data/index.json");
  const json row = index["items"][9];
  EXPECT_EQ(row[0], 19);
  EXPECT_EQ(row[1], fork["name"]);
  EXPECT_EQ(index["images"][row[3].get<size_t>()], fork["icon"]);
  EXPECT_EQ(index["kinds"][row[7].get<size_t>()], "weapon");
  EXPECT_EQ(read("data/items-0.json")["items"][9], fork);
  EXPECT_EQ(read("data/mobs-20.json")["mobs"][0], entry("mobs", 20101));
}

TEST_F(Site, ASecondRunRedoesOnlyWhatChangedAndRemovesWhatIsGone) {
  make();
  EXPECT_THAT(make().cooked, IsEmpty());

  test::write_bytes(at("icon/item/00010.tga"), image::write_tga({.width = 1, .height = 1, .data = {9, 8, 7, 255}}));
  EXPECT_THAT(make().cooked, ElementsAre(entry("items", 10)["icon"]));

  const std::string model = entry("items", 10)["model"];
  const std::vector<std::string> textures = test::textures_of_glb(text(model));
  ASSERT_THAT(textures, Not(IsEmpty()));
  fs::remove(at(kFork));
  EXPECT_THAT(make().cooked, Each(testing::EndsWith(".json")));
  EXPECT_THAT(test::codes_of(problems), Contains("missing-model"));
  EXPECT_FALSE(fs::exists(site() / model));
  EXPECT_FALSE(fs::exists(site() / textures[0]));
  expect_as_if_clean();
}

TEST_F(Site, WithItsRecordsLostItStillRemovesWhatIsGoneAndNothingElse) {
  make();
  fs::remove_all(outside("records"));
  fs::remove(at(kFork));
  test::write_text(site() / "models/mine.glb", "mine");
  make();
  EXPECT_FALSE(has_errors(problems));
  EXPECT_TRUE(fs::remove(site() / "models/mine.glb"));
  expect_as_if_clean();
}

TEST_F(Site, ABrokenFileGivesAPlaceholderAndAWarningThatIsNotPublished) {
  for (const std::string_view file : {kFork, std::string_view("icon/item/00010.tga")})
    test::write_text(at(file), "junk");
  test::write_text(at("warrior_m.msm"), "Group {{{");
  for (int run = 0; run < 2; ++run) {
    EXPECT_THAT(make().failed, IsEmpty());
    EXPECT_FALSE(has_errors(problems));
    EXPECT_THAT(problems, Contains(testing::Field(&Diagnostic::file, kFork)));
  }
  EXPECT_FALSE(test::json_of_glb(text(entry("items", 10)["model"])).contains("nodes"));
  EXPECT_EQ(text(entry("items", 10)["icon"]), as_text(placeholder_for("x.png")));
  EXPECT_EQ(read(read("catalogue.json")["races"][0]["figure"])["body"], nullptr);
  for (const auto& [name, bytes] : contents(site())) {
    for (const Diagnostic& problem : problems) EXPECT_FALSE(bytes.contains(problem.message)) << name;
  }
}

TEST_F(Site, TheUsersOwnFilesAreNeitherReplacedNorRemoved) {
  test::write_text(site() / "index.html", "mine");
  test::write_text(site() / "models/mine.glb", "mine too");
  EXPECT_THAT(make().failed, ElementsAre("index.html"));
  EXPECT_THAT(test::codes_of(problems), ElementsAre("cook-in-the-way"));
  make({"ymir work/effect/**"});
  EXPECT_EQ(text("index.html"), "mine");
  EXPECT_THAT(test::files_below(site() / "models"), ElementsAre(site() / "models/mine.glb"));
}

TEST_F(Site, ItIsNotWrittenAmongSourcesOrCookedFilesOrAroundTheClient) {
  test::write_text(outside("cooked/granary.manifest"), "granary manifest 1\nplatform desktop\nwriter loose\n");
  for (const Path& folder : {root(), at("ymir work"), outside("cooked"), root().parent_path()}) {
    EXPECT_EQ(test::code_of(publish(request(folder), problems)), "usage") << folder;
  }
}

TEST_F(Site, OneThatLiesInTheClientIsNoPartOfIt) {
  const auto client = must(client::open_client({.roots = {root()}}, problems));
  const size_t count = must(client->list("", problems)).size();
  must(publish(request(at("site")), problems));
  EXPECT_THAT(must(publish(request(at("site")), problems)).files.cooked, IsEmpty());
  EXPECT_EQ(must(client->list("", problems)).size(), count);
  EXPECT_FALSE(client->contains("site/index.html"));
}

TEST_F(Site, OnlySelectsByFileOrByNumber) {
  make({"item:1?", "ymir work/effect/farm/smoke.mse"});
  const json catalogue = read("catalogue.json");
  EXPECT_EQ(catalogue["items"].size(), 10u);
  EXPECT_EQ(catalogue["effects"].size(), 1u);
  EXPECT_EQ(catalogue["races"].size(), 1u);
  EXPECT_THAT(catalogue["mobs"], IsEmpty());

  PublishRequest mistyped = request(site());
  mistyped.site.only = {cook::Glob("nothing/**")};
  EXPECT_EQ(test::code_of(publish(mistyped, problems)), "catalogue-no-entries");
  EXPECT_EQ(read("catalogue.json"), catalogue);
}

TEST_F(Site, WithNoTablesItListsFilesUnderSafeNames) {
  fs::remove_all(at("locale"));
  const std::string odd = "ymir work/item/weapon/_검 <b>#%?.gr2";
  fs::copy(at(kFork), at(odd));
  make();
  std::map<std::string, json> files;
  const json catalogue = read("catalogue.json");
  for (const json& file : catalogue["files"]) files[file["id"]] = file;
  EXPECT_EQ(files.at(odd)["kind"], "model");
  EXPECT_EQ(read(files.at(std::string(sample::kKeeperActor))["figure"])["hair"].size(), 3u);
  EXPECT_FALSE(files.contains(std::string(sample::kKeeperWalk)));
  std::set<std::string> reached;
  follow(catalogue, reached);
  EXPECT_THAT(reached, Each(testing::MatchesRegex("[a-z]+/[a-z0-9][a-z0-9_]*-[0-9a-f]{12}\\.[a-z]+")));
}

TEST_F(Site, TheCommandDrawsPicturesWhereItCanAndKeepsItsRecordsInTheCacheFolder) {
  const test::Outcome outcome = test::run_granary(
      {"catalogue", to_text(root()), "-o", to_text(site()), "--only", "mob:101", "--only", "smoke.mse"},
      {"XDG_CACHE_HOME=" + to_text(outside("cache"))});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("0 items, 1 monster, 0 maps, 1 effect"));
  EXPECT_THAT(test::files_below(outside("cache/granary")), Not(IsEmpty()));
  if (!GRANARY_GRAPHICS) {
    EXPECT_THAT(outcome.err, HasSubstr("catalogue-no-renderer"));
    return;
  }
  const Image picture = must(image::read_image(as_bytes(text(entry("mobs", 101)["picture"])), problems)).levels[0];
  EXPECT_EQ(picture.width, 256u);
  EXPECT_EQ(picture.data[3], 0);
  EXPECT_EQ(picture.data[(128 * 256 + 128) * 4 + 3], 255);
  EXPECT_THAT(text(read("catalogue.json")["effects"][0]["movie"]), HasSubstr("acTL"));
}

#ifdef __linux__
TEST_F(Site, WithNoDriverTheCommandDoesWithoutPictures) {
  const test::Outcome outcome = test::run_granary(
      {"catalogue", to_text(root()), "-o", to_text(site()), "--only", "mob:101", "--json"},
      {"XDG_CACHE_HOME=" + to_text(outside("cache")), "VK_DRIVER_FILES=" + to_text(outside("none.json"))});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("catalogue-no-renderer"));
  EXPECT_EQ(json::parse(outcome.out), read("catalogue.json"));
  EXPECT_EQ(entry("mobs", 101)["picture"], nullptr);
  EXPECT_NE(read(entry("mobs", 101)["figure"])["body"], nullptr);
}
#endif

TEST_F(Site, AnEntryWhoseIconOrScriptIsMissingStaysWithAWarning) {
  const std::string script = "ymir work/npc/donkey/donkey.msm";
  ASSERT_TRUE(fs::remove(at(script)) && fs::remove(at("icon/item/00010.tga")));
  make({"item:10", "mob:101"});
  EXPECT_THAT(test::codes_of(problems), ElementsAre("missing-icon", "missing-race"));
  EXPECT_EQ(entry("items", 10).at("icon"), nullptr);
  EXPECT_EQ(entry("mobs", 101).at("figure"), nullptr);
}

TEST(CatalogueCommand, TakesEitherAFolderOrServe) {
  EXPECT_EQ(test::run_granary({"catalogue", "."}).status, 2);
  EXPECT_EQ(test::run_granary({"catalogue", ".", "-o", "site", "--serve"}).status, 2);
  EXPECT_EQ(test::run_granary({"catalogue", ".", "-o", "site", "--port", "1"}).status, 2);
}

}  // namespace
}  // namespace granary::catalogue
