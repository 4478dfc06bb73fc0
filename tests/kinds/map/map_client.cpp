#include "map_client.hpp"

#include "sample/farm.hpp"

namespace granary::test {
namespace {

std::map<Path, Bytes> contents_of(const Path& folder) {
  std::map<Path, Bytes> contents;
  for (const Path& path : files_below(folder)) contents[path.lexically_relative(folder)] = read_bytes(path);
  return contents;
}

}  // namespace

void MapClient::add_farm() const {
  for (const sample::File& file : sample::files()) {
    if (file.path.contains(sample::kFarmMap)) write_bytes(at(file.path), file.bytes);
  }
}

void MapClient::add_from_corpus(const Names& folders) const {
  for (const std::string& folder : folders) copy_tree(corpus("metin2/" + folder), at(folder));
}

void MapClient::replace(std::string_view package, std::string_view old, std::string_view with) const {
  std::string text = read_text(at(package));
  write_text(at(package), text.replace(text.find(old), old.size(), with));
}

void MapClient::edit_objects(const std::string& sector,
                             const std::function<void(std::vector<metin2::AreaObject>&)>& edit) const {
  Diagnostics warnings;
  const Path path = at(sector + "/areadata.txt");
  std::vector<metin2::AreaObject> objects = must(metin2::read_area_objects(read_bytes(path), warnings));
  edit(objects);
  write_text(path, metin2::write_area_objects(objects));
}

nlohmann::json MapClient::cook(const std::string& platform, int status) const {
  const Outcome outcome = run_granary({"cook", at(""), "-o", outside("out"), "--platform", platform, "--json"});
  EXPECT_EQ(outcome.status, status) << outcome.err;
  nlohmann::json report = nlohmann::json::parse(outcome.out).at("platforms").at(platform);
  report["err"] = outcome.err;
  return report;
}

void MapClient::expect_same_as_clean_cook(const std::string& platform) const {
  const TempFolder clean;
  run_granary({"cook", at(""), "-o", clean.path(), "--platform", platform});
  EXPECT_TRUE(contents_of(outside("out") / platform) == contents_of(clean / platform));
}

std::string MapClient::why(const std::string& package) const {
  return run_granary({"why", package, "-o", outside("out")}).out;
}

Image MapClient::picture(const Path& input, Names flags) const {
  flags.insert(flags.begin(), {"render", input, "-o", outside("picture.png"), "--size", "200x160"});
  const Outcome outcome = run_granary(flags);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return load_image(outside("picture.png"));
}

}  // namespace granary::test
