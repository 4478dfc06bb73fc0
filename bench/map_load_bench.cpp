// Loading the corpus's town with all its models and textures, from cooked files and from source. The files are in
// the system's cache, and neither side touches a GPU.

#include "base/folder_source.hpp"
#include "content/worlds.hpp"
#include "cook/cook.hpp"
#include "recipes/platforms.hpp"
#include "support/bench.hpp"

namespace granary::bench {
namespace {

constexpr const char* kTown = "metin2_map_a1";

void cook_town(const Path& client, const Path& output) {
  const FolderSource source(to_text(client));
  cook::Project project{&source, {recipes::platforms().front()}, {}, to_text(output)};
  project.config.roots.emplace_back(std::string(kTown) + "/setting.txt");
  if (must(cook::cook(project, {})).failed()) abandon("the town does not cook");
}

size_t load(const Path& root, bool is_cooked) {
  Diagnostics problems;
  const World world =
      must(content::load_world({std::make_shared<FolderSource>(to_text(root)), kTown, is_cooked}, {}, problems));
  return world.sectors.size() * 1000 + world.models.size();
}

void run(const Path& client, const Path& output) {
  cook_town(client, output);
  const auto cooked = [&] { return load(output / "desktop", true); };
  const auto source = [&] { return load(client, false); };
  if (cooked() != source()) abandon("the two towns differ");
  for (const Clock clock : {Clock::Wall, Clock::Cpu}) {
    const std::vector<double> seconds = race({source, cooked}, 9, clock);
    report({clock == Clock::Wall ? "From source, wall" : "From source, CPU", seconds[0] * 1e3, "cooked",
            seconds[1] * 1e3, "ms", at_least(10)});
  }
}

}  // namespace
}  // namespace granary::bench

int main(int /*argc*/, char** argv) {
  const granary::Path output = granary::Path(argv[0]).parent_path() / "cooked-town";
  if (const auto corpus = granary::bench::corpus()) granary::bench::run(*corpus / "metin2", output);
}
