#include "readers.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "support/images.hpp"

namespace granary::test {
namespace {

Outcome succeeded(Outcome outcome) {
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
  return outcome;
}

nlohmann::json read_gltf(std::vector<std::string> arguments) {
  static const std::string modules(trim(succeeded(run({to_text(project_folder() / "scripts/node_tools.sh")})).out));
  arguments.insert(arguments.begin(), {"node", to_text(project_folder() / "tests/cli/export/read_gltf.mjs"), modules});
  return nlohmann::json::parse(succeeded(run(arguments)).out);
}

}  // namespace

void expect_valid(const std::vector<Path>& files) {
  ASSERT_FALSE(files.empty());
  std::vector<std::string> arguments{"validate"};
  for (const Path& file : files) arguments.push_back(to_text(file));
  const nlohmann::json report = read_gltf(arguments);
  EXPECT_EQ(report["files"], files.size());
  EXPECT_TRUE(report["findings"].empty()) << report["findings"].dump(1).substr(0, 4000);
}

nlohmann::json play(const Path& glb, const std::string& clip, const std::vector<float>& times) {
  std::vector<std::string> arguments{"play", to_text(glb), clip};
  for (const float time : times) arguments.push_back(fmt::format("{}", time));
  return read_gltf(arguments);
}

nlohmann::json json_of_glb(const Path& glb) {
  const Bytes file = read_bytes(glb);
  return nlohmann::json::parse(as_text(file).substr(20, load<uint32_t>(&file.at(12))));
}

Image picture_in_glb(const Path& glb, const nlohmann::json& texture) {
  const nlohmann::json lists = json_of_glb(glb);
  const size_t image = lists["textures"].at(texture.at("index").get<size_t>())["source"];
  const nlohmann::json& view = lists["bufferViews"].at(lists["images"].at(image)["bufferView"].get<size_t>());
  const Bytes file = read_bytes(glb);
  const size_t start = 28 + load<uint32_t>(&file.at(12)) + view["byteOffset"].get<size_t>();
  Diagnostics warnings;
  return must(image::read_image(ByteView(file).subspan(start, view["byteLength"].get<size_t>()), warnings)).levels[0];
}

Outcome must_export(const Path& input, const Path& output, std::vector<std::string> flags) {
  flags.insert(flags.begin(), {"export", to_text(input), "-o", to_text(output)});
  return succeeded(run_granary(flags));
}

}  // namespace granary::test
