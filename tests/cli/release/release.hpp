#pragma once

#include <map>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "support/paths.hpp"

namespace granary::test {

using Json = nlohmann::json;

// A file that is never regenerated, and one that follows the program. README.md lists both.
Path frozen_file(std::string_view name);
Path pin_file(std::string_view name);

Json read_json(const Path& path);
std::vector<std::string> lines_of(const std::string& text);
std::vector<std::string> words_of(const std::string& text);

// What `granary ARGUMENTS --json` prints. Any exit status but 0 ends the test.
Json ask_granary(std::vector<std::string> arguments);

// Each output's "hash size" by its name, from the manifest in a platform's folder.
std::map<std::string, std::string> manifest_of(const Path& folder);

// Works in a private copy of what the release stored, so commands name its folders as "client" or "loose".
class InStoredCopy : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

 private:
  TempFolder folder_;
  Path previous_ = std::filesystem::current_path();
};

}  // namespace granary::test
