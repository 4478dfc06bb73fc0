// The runtime's heights and collisions in the corpus's town, against a search that tries every floor and every shape.
// Both read the terrain from its grid. Two thirds of the points are close to a shape or a floor.

#include <fmt/format.h>

#include "base/folder_source.hpp"
#include "brute_force.hpp"
#include "cook/cook.hpp"
#include "cooked_world.hpp"
#include "kinds/map/load.hpp"
#include "platforms/platforms.hpp"
#include "support/bench.hpp"

namespace granary::bench {
namespace {

using test::BruteForce;
using test::Question;
using Answer = std::function<double(const Question&)>;

// `theirs` is given its way to search.
void compare(const std::string& name, std::span<const Question> questions, const Answer& ours,
             const std::function<double(const Question&, BruteForce::Search)>& theirs) {
  const std::array<Answer, 3> answers{
      ours, [&](const Question& question) { return theirs(question, BruteForce::Search::Plain); },
      [&](const Question& question) { return theirs(question, BruteForce::Search::WithGuard); }};
  std::array<std::vector<double>, 3> results;
  const auto runner = [&](size_t who) {
    results.at(who).resize(questions.size());
    return [&, who] { std::ranges::transform(questions, results.at(who).begin(), answers.at(who)); };
  };
  const std::vector<double> seconds = race({runner(0), runner(1), runner(2)}, 4);
  for (size_t i = 0; i < questions.size(); ++i) {
    if (std::abs(results[0][i] - results[1][i]) > 0.05) abandon(name + ": the answers differ");
  }
  const auto rate = [&](size_t who) { return static_cast<double>(questions.size()) / seconds[who] / 1000; };
  report({name, rate(0), "brute force", rate(1), "a ms", at_least(50)});
  report({name, rate(0), "the same, skipping distant parts", rate(2), "a ms", {}});
}

void run(const Path& client, const Path& output) {
  const std::string town = "metin2_map_a1";
  const FolderSource source(to_text(client));
  cook::Project project{&source, {platforms::all().front()}, {}, to_text(output)};
  project.config.roots.emplace_back(town + "/setting.txt");
  if (must(cook::cook(project, {})).failed()) abandon("the town does not cook");
  test::CookedWorld cooked(output / "desktop", town);

  Diagnostics problems;
  const World world = must(
      kinds::load_world(kinds::source_library(source), town + "/setting.txt", {.decode_textures = false}, problems));
  const BruteForce brute(source, world);
  const std::vector<Question> questions = brute.questions(100'000, 1);
  note(fmt::format("{} shapes and {} floor triangles; the world takes {} KB, and {:.1f} ms to make",
                   brute.shape_count(), brute.floor_count(), cooked.size() / 1000,
                   race({[&] { cooked.build(); }})[0] * 1e3));

  const auto height = [&](const Question& question) -> double {
    granary_ground ground{};
    granary_world_ground(cooked.get(), question.point.x, question.point.y, question.point.z, &ground);
    return ground.height;
  };
  compare("Heights", questions, height, [&](const Question& question, BruteForce::Search search) {
    return brute.ground(question.point, search).value_or(BruteForce::Ground()).height;
  });
  const auto depth = [&](const Question& question) -> double {
    granary_contact contact{};
    granary_world_hit(cooked.get(), &question.point.x, question.radius, GRANARY_SOLIDS, &contact);
    return contact.depth;
  };
  compare("Spheres", questions, depth,
          [&](const Question& question, BruteForce::Search search) { return brute.depth_in_shapes(question, search); });
}

}  // namespace
}  // namespace granary::bench

int main(int /*argc*/, char** argv) {
  const granary::Path output = granary::Path(argv[0]).parent_path() / "cooked-collision";
  if (const auto corpus = granary::bench::corpus()) granary::bench::run(*corpus / "metin2", output);
}
