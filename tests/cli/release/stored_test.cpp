// What the release stored still opens whole. commands_test.cpp compares what is printed about it.

#include <gmock/gmock.h>

#include "base/hash.hpp"
#include "cli/release/recipe_table.hpp"
#include "cli/release/release.hpp"

namespace granary::test {
namespace {

namespace fs = std::filesystem;

using Words = std::vector<std::string>;

constexpr size_t kStoredOutputs = 34;  // On each of desktop and mobile.

std::map<std::string, std::string> hashes_below(const Path& folder) {
  std::map<std::string, std::string> hashes;
  for (const Path& file : files_below(folder)) {
    hashes[file.lexically_relative(folder).generic_string()] = to_string(hash_bytes(read_bytes(file)));
  }
  return hashes;
}

Json why(const std::string& package, const std::string& out, const std::string& platform) {
  return ask_granary({"why", package, "-o", out, "--platform", platform}).at("platforms").at(platform);
}

bool is_as_released(const std::string& platform, const std::string& recipe) {
  return recipe_table()[platform][recipe] == read_json(frozen_file("recipes.json")).at(platform).at(recipe);
}

// The packages that the release cooked and that nothing gives cause to cook again: their recipe is as released, and so
// are those of the packages whose results they read.
Words reusable_packages(const std::string& platform) {
  static std::map<std::string, Words> known;
  Words& packages = known[platform];
  if (!packages.empty()) return packages;
  for (const auto& [output, hash] : manifest_of(Path("loose") / platform)) {
    const Json record = why(output, "loose", platform);
    bool reusable = is_as_released(platform, record.at("recipe"));
    for (const Json& read : record.at("reads")) {
      if (!reusable || read.at("kind") != "result" || read.at("found") == false) continue;
      reusable = is_as_released(platform, why(read.at("name"), "loose", platform).at("recipe"));
    }
    if (reusable) packages.push_back(record.at("package"));
  }
  return packages;
}

Json cook_into(const std::string& out, const std::string& platform, const Words& flags = {}) {
  Words command{"cook", "client", "-o", out, "--platform", platform};
  command.append_range(flags);
  return ask_granary(command).at("platforms").at(platform);
}

void expect_equal_to_a_clean_cook(const std::string& out, const std::string& platform, const Words& flags = {}) {
  cook_into("clean", platform, flags);
  EXPECT_EQ(hashes_below(Path(out) / platform), hashes_below(Path("clean") / platform));
}

void expect_kept(const Words& packages, const Json& report) {
  EXPECT_EQ(report.at("mode"), "iterative") << report.value("reason", "");
  for (const char* group : {"cooked", "from_cache", "restored", "removed"}) {
    for (const std::string& package : packages) {
      EXPECT_FALSE(std::ranges::contains(report.at(group).get<Words>(), package)) << package << " is " << group;
    }
  }
}

using StoredFiles = InStoredCopy;

TEST_F(StoredFiles, AllOpenAndTheArchiveGivesTheSameAsLooseFiles) {
  const auto outputs = manifest_of("packed/mobile");
  ASSERT_EQ(outputs.size(), kStoredOutputs);
  for (const auto& [name, hash] : outputs) {
    const Json loose = ask_granary({"info", "loose/mobile/" + name});
    // Inside an archive, `info` describes the whole map that a file is part of.
    Json::json_pointer compared;
    if (loose.at("kind") == "map") compared /= "layers";
    if (loose.at("kind") == "sector") compared /= "properties";
    EXPECT_EQ(ask_granary({"info", "packed/mobile/granary.archive/" + name}).at(compared), loose.at(compared)) << name;
    EXPECT_EQ(ask_granary({"info", name, "--root", "packed/mobile"}).at(compared), loose.at(compared)) << name;
    EXPECT_EQ(ask_granary({"info", "loose/desktop/" + name}).at("kind"), loose.at("kind")) << name;
  }
}

TEST_F(StoredFiles, AnArchiveIsKeptByTheNextCook) {
  const Words reusable = reusable_packages("mobile");
  expect_kept(reusable, cook_into("packed", "mobile", {"--archive"}));
  expect_equal_to_a_clean_cook("packed", "mobile", {"--archive"});
}

class StoredCook : public InStoredCopy, public testing::WithParamInterface<std::string> {};

TEST_P(StoredCook, DiffFindsOnlyTheEditAndTheRecipesThatChanged) {
  const std::string edited = "ymir work/item/weapon/pitchfork.tga";
  write_text(Path("client") / edited, "other bytes");
  const Json diff = ask_granary({"diff", "client", "-o", "loose", "--platform", GetParam(), "--no-recurse"});
  const Json& states = diff.at("platforms").at(GetParam()).at("packages");
  EXPECT_EQ(states.at(edited), "ModifiedCooked");
  const Json released = read_json(frozen_file("recipes.json")).at(GetParam());
  for (const auto& [recipe, version] : released.items()) {
    EXPECT_EQ(states.at("script:" + recipe) == "IdenticalScript", is_as_released(GetParam(), recipe)) << recipe;
  }
  for (const std::string& package : reusable_packages(GetParam())) {
    const bool generated = !states.contains(package);
    if (generated || package == edited) continue;
    EXPECT_EQ(states.at(package), "IdenticalCooked") << package;
  }
}

TEST_P(StoredCook, IsKeptByTheNextCook) {
  const Words reusable = reusable_packages(GetParam());
  expect_kept(reusable, cook_into("loose", GetParam()));
  expect_equal_to_a_clean_cook("loose", GetParam());
}

TEST_P(StoredCook, ComesBackFromTheLocalCache) {
  const Words reusable = reusable_packages(GetParam());
  fs::create_directories("bare/.granary");
  fs::rename("loose/.granary/cache", "bare/.granary/cache");
  EXPECT_THAT(cook_into("bare", GetParam()).at("from_cache").get<Words>(), testing::IsSupersetOf(reusable));
  expect_equal_to_a_clean_cook("bare", GetParam());
}

TEST_P(StoredCook, ComesBackFromTheSharedCache) {
  const Words reusable = reusable_packages(GetParam());
  const Json report = cook_into("bare", GetParam(), {"--cache", "shared-cache"});
  EXPECT_THAT(report.at("from_cache").get<Words>(), testing::IsSupersetOf(reusable));
  expect_equal_to_a_clean_cook("bare", GetParam());
}

// To keep the fixture small, the release cooked only the weapon for gltf.
INSTANTIATE_TEST_SUITE_P(, StoredCook, testing::Values("desktop", "gltf", "mobile"),
                         [](const auto& platform) { return platform.param; });

}  // namespace
}  // namespace granary::test
