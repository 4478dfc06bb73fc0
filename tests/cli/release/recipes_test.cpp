// Ties what each recipe makes to its version. A cache knows a recipe only by that version and its libraries, so a
// result that changes without them stays stale for every user.
//
// A platform's pin is {"recipes": as in recipe_table(), "clients": {client: {"sources": hash, "results": {recipe:
// {package: text}}}}}.

#include <cstdlib>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "base/hash.hpp"
#include "cli/release/recipe_table.hpp"
#include "cli/release/release.hpp"
#include "support/process.hpp"

namespace granary::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kRefresh = "GRANARY_REFRESH_PINS=1 ./dev test cli_release --gtest_filter='Recipes.*'";

std::string hash_of_sources(const Path& client) {
  std::string listing;
  for (const Path& file : files_below(client)) {
    listing += to_string(hash_bytes(read_bytes(file))) + file.lexically_relative(client).generic_string() + "\n";
  }
  return to_string(hash_text(listing));
}

// Source and generated packages alike.
std::vector<std::string> packages_in(const Json& diff) {
  std::vector<std::string> packages;
  for (const auto& [name, state] : diff.at("packages").items()) packages.push_back(name);
  for (const Json& parts : diff.at("generated")) packages.insert(packages.end(), parts.begin(), parts.end());
  return packages;
}

// An output's name is its package's and a suffix, so the longest package that begins it is its own.
std::string package_of(std::string output, const std::vector<std::string>& packages) {
  while (!output.empty() && !std::ranges::contains(packages, output)) output.pop_back();
  return output;
}

// `explained` keeps what `why` said of each package, since one answer covers every platform.
Json results_of(const std::string& client, const std::string& platform, Json& explained) {
  const std::string out = client + "-cooked";
  const Json diff = ask_granary({"diff", client, "-o", out, "--platform", platform});
  const std::vector<std::string> packages = packages_in(diff.at("platforms").at(platform));

  std::map<std::string, std::string> outputs;
  for (const auto& [name, hash_and_size] : manifest_of(Path(out) / platform)) {
    const std::string package = package_of(name, packages);
    EXPECT_NE(package, "") << name << " belongs to no package";
    outputs[package] += fmt::format("{} {}, ", name.substr(package.size()), hash_and_size);
  }

  Json results = Json::object();
  for (const std::string& package : packages) {
    if (!explained.contains(package)) explained[package] = ask_granary({"why", package, "-o", out}).at("platforms");
    const Json& why = explained.at(package).at(platform);
    const std::string recipe = why.at("recipe");
    if (recipe.empty()) continue;
    // Only what a recipe decides: a key that is added to the JSON needs no version.
    std::string said;
    for (const Json& diagnostic : why.at("diagnostics")) {
      for (const char* key : {"code", "severity", "file", "line", "message"})
        said += diagnostic.value(key, Json()).dump();
    }
    results[recipe][package] = fmt::format("{}edges {:08x}, diagnostics {:08x}", outputs[package],
                                           crc32(as_bytes(why.at("needs").dump())), crc32(as_bytes(said)));
  }
  return results;
}

// The packages that the recipe cooked both times, from equal sources, with another result.
std::vector<std::string> changed_results(const Json& pinned, const Json& current, const std::string& recipe) {
  std::vector<std::string> changes;
  for (const auto& [client, before] : pinned.at("clients").items()) {
    const Json& after = current.at("clients").at(client);
    if (before.at("sources") != after.at("sources")) continue;
    const Json old_results = before.at("results").value(recipe, Json::object());
    const Json results = after.at("results").value(recipe, Json::object());
    for (const auto& [package, result] : results.items()) {
      if (!old_results.contains(package) || old_results.at(package) == result) continue;
      changes.push_back(fmt::format("  {}: {}\n    was {}\n    is  {}", client, package, old_results.at(package).dump(),
                                    result.dump()));
    }
  }
  return changes;
}

// Why `current` may not take the place of `pinned`; empty if it may.
std::vector<std::string> objections(const Json& pinned, const Json& current) {
  std::vector<std::string> found;
  for (const auto& [recipe, after] : current.at("recipes").items()) {
    if (!pinned.at("recipes").contains(recipe)) continue;
    const Json& before = pinned.at("recipes").at(recipe);
    const int version = before.at("version");
    if (after.at("version") < version) {
      found.push_back(fmt::format("The version of the recipe '{}' fell. Put it back to {}.", recipe, version));
    }
    const std::vector<std::string> changes = changed_results(pinned, current, recipe);
    if (before != after || changes.empty()) continue;
    found.push_back(fmt::format("The recipe '{}' gives other results. Undo that, or raise its version to {}.\n{}",
                                recipe, version + 1, fmt::join(changes, "\n")));
  }
  return found;
}

void compare_with_pin(const std::string& platform, const Json& current) {
  const Path file = pin_file(platform + ".json");
  const Json pinned = std::filesystem::exists(file) ? read_json(file) : Json();
  if (pinned == current) return;
  if (!pinned.is_null()) {
    const std::vector<std::string> found = objections(pinned, current);
    ASSERT_TRUE(found.empty()) << fmt::format("On {}:\n{}\nOnly then can the pin be refreshed:\n  {}", platform,
                                              fmt::join(found, "\n"), kRefresh);
  }
  ASSERT_TRUE(std::getenv("GRANARY_REFRESH_PINS") != nullptr)
      << "The pin of " << platform << " is out of date: the sample, a version, a library or the set of packages "
      << "changed. No version needs raising. Refresh the pin, and commit it:\n  " << kRefresh;
  write_text(file, current.dump(1) + "\n");
}

using Recipes = InStoredCopy;

TEST_F(Recipes, ChangeTheirResultsOnlyWithTheirVersions) {
  ASSERT_EQ(run_granary({"sample", "sample"}).status, 0);
  std::filesystem::rename("client", "frozen");
  const Json table = recipe_table();
  Json pins;
  for (const std::string client : {"frozen", "sample"}) {
    for (const auto& [platform, recipes] : table.items()) {
      ask_granary({"cook", client, "-o", client + "-cooked", "--platform", platform});
      pins[platform]["recipes"] = recipes;
    }
    Json explained;
    for (const auto& [platform, pin] : pins.items()) {
      pin["clients"][client]["sources"] = hash_of_sources(client);
      pin["clients"][client]["results"] = results_of(client, platform, explained);
    }
  }
  for (const auto& [platform, pin] : pins.items()) compare_with_pin(platform, pin);
}

class Refresh : public testing::Test {
 protected:
  void change_result(const char* client) { after["clients"][client]["results"]["model"]["a.gr2"] = "other"; }

  const Json before = Json::parse(R"({
    "recipes": {"model": {"version": 2, "libraries": ""}, "map": {"version": 1, "libraries": ""}},
    "clients": {"frozen": {"sources": "f", "results": {"model": {"a.gr2": "first"}}},
                "sample": {"sources": "s", "results": {"model": {"a.gr2": "first"}}}}})");
  Json after = before;
};

TEST_F(Refresh, TakesAChangedResultOnlyWithThatRecipesNextVersion) {
  change_result("sample");
  after["recipes"]["map"]["version"] = 2;
  EXPECT_THAT(objections(before, after), ElementsAre(HasSubstr("raise its version to 3")));
  after["recipes"]["model"]["version"] = 1;
  EXPECT_THAT(objections(before, after), ElementsAre(HasSubstr("fell")));
  after["recipes"]["model"]["version"] = 3;
  EXPECT_THAT(objections(before, after), IsEmpty());
}

TEST_F(Refresh, TakesAChangedResultWithAnotherLibrary) {
  change_result("frozen");
  after["recipes"]["model"]["libraries"] = "meshoptimizer 2";
  EXPECT_THAT(objections(before, after), IsEmpty());
}

TEST_F(Refresh, TakesAChangedSampleButNoChangedRecipeBehindIt) {
  after["clients"]["sample"]["sources"] = "other";
  change_result("sample");
  EXPECT_THAT(objections(before, after), IsEmpty());
  change_result("frozen");
  EXPECT_THAT(objections(before, after), ElementsAre(HasSubstr("frozen: a.gr2")));
}

TEST_F(Refresh, TakesAnAddedRecipe) {
  after["recipes"]["effect"] = {{"version", 1}, {"libraries", ""}};
  after["clients"]["sample"]["results"]["effect"]["a.mse"] = "first";
  EXPECT_THAT(objections(before, after), IsEmpty());
}

}  // namespace
}  // namespace granary::test
