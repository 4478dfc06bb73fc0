#include "cli/release/release.hpp"

#include <iterator>
#include <sstream>
#include <stdexcept>

#include "support/process.hpp"

namespace granary::test {

Path frozen_file(std::string_view name) { return project_folder() / "tests/cli/release/fixtures/0.1.0" / name; }

Path pin_file(std::string_view name) { return project_folder() / "tests/cli/release/pins" / name; }

Json read_json(const Path& path) { return Json::parse(read_text(path)); }

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), std::istream_iterator<std::string>()};
}

Json ask_granary(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const Outcome outcome = run_granary(arguments);
  if (outcome.status != 0) throw std::runtime_error(Json(arguments).dump() + " failed: " + outcome.err);
  return Json::parse(outcome.out);
}

std::map<std::string, std::string> manifest_of(const Path& folder) {
  constexpr size_t kHeaderLines = 3;
  const std::vector<std::string> lines = lines_of(read_text(folder / "granary.manifest"));
  std::map<std::string, std::string> outputs;
  for (size_t i = kHeaderLines; i < lines.size(); ++i) {
    if (lines[i].starts_with("container ")) continue;
    const size_t size_end = lines[i].find(' ', lines[i].find(' ') + 1);
    outputs[lines[i].substr(size_end + 1)] = lines[i].substr(0, size_end);
  }
  return outputs;
}

void InStoredCopy::SetUp() {
  std::filesystem::current_path(folder_.path());
  const Outcome unpacked = run({"cmake", "-E", "tar", "xf", frozen_file("stored.tar.xz").string()});
  ASSERT_EQ(unpacked.status, 0) << unpacked.err;
}

void InStoredCopy::TearDown() { std::filesystem::current_path(previous_); }

}  // namespace granary::test
