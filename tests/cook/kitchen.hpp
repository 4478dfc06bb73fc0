#pragma once

#include <gmock/gmock.h>

#include "base/folder_source.hpp"
#include "cook/codes.hpp"
#include "cook/cook.hpp"
#include "cook/fake_disk.hpp"
#include "cook/toy_recipes.hpp"
#include "support/checks.hpp"

namespace granary::test {

// All that a cook did, as "cooked a b; spared c; removed d". Empty if it did nothing.
std::string work_of(const cook::PlatformReport& report);

// A project of toy files on a fake disk.
class Kitchen {
 public:
  FakeDisk disk;
  Toys toys;
  std::string root = "src";
  std::string output = "out";
  std::vector<std::string> platforms{"pc"};
  std::string settings;  // The text of granary.toml.
  cook::CookOptions options;
  cook::CookReport report;  // Of the last cook.

  // Each takes a second, before and after.
  void put(const std::string& file, std::string_view text);
  void put(const Tree& files);
  void erase(const std::string& file);
  void move(const std::string& from, const std::string& to);

  // Valid until the next call.
  cook::Project project();
  Result<cook::CookReport> try_cook();
  // work_of each platform, with " | " between. `cook` also fails the test unless the output is that of a clean cook.
  std::string cook_partly();
  std::string cook();
  // Puts the files and cooks them.
  void start(const Tree& files);

  Tree shipped(const std::string& platform = "pc") { return read_tree(disk, output + "/" + platform); }
  // What a first cook of these sources and settings gives on another disk, by platform.
  std::map<std::string, Tree> clean_cook(cook::CookReport* clean_report = nullptr);
  void expect_clean();
  // The last cook's diagnostics, as "code file".
  std::vector<std::string> problems() const;

 private:
  std::optional<FolderSource> source_;
};

class Scenario : public Kitchen, public testing::Test {};

}  // namespace granary::test
