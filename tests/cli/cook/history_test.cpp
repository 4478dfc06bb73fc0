// Random histories of the sample, with the real recipes on the real disk, compared with a clean cook after every step.
// GRANARY_MODEL_STEPS and GRANARY_MODEL_SEED choose a longer or another run.

#include <random>

#include "platforms/archive_writer.hpp"
#include "support/environment.hpp"
#include "support/sample_client.hpp"
#include "tasks/cooking.hpp"

namespace granary::test {
namespace {

namespace fs = std::filesystem;
using Tree = std::map<Path, std::string>;

Tree tree_of(const Path& folder) {
  Tree tree;
  for (const Path& file : files_below(folder)) tree[file.lexically_relative(folder)] = read_text(file);
  return tree;
}

class Model : public SampleClient {
 protected:
  // The largest files would take most of the time.
  Model() {
    for (const char* name : {"keeper.dds", "keeper_face.dds", "keeper_feast.dds", "keeper_wheat.dds"}) {
      write_bytes(at(keeper(name)), read_bytes(at(keeper("hair/hair.dds"))));
    }
    originals_ = tree_of(root());
  }

  void step() {
    for (size_t count = 1 + below(3); count != 0; --count) disturb();
    if (below(2) == 0) cook_among_the_users_things();
    const Diagnostics found = cook("out").diagnostics;
    fs::remove_all(outside("clean"));
    EXPECT_EQ(found, cook("clean").diagnostics);
    EXPECT_TRUE(tree_of(outside("out") / platform_) == tree_of(outside("clean") / platform_));
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }
  const Tree::value_type& any_of(const Tree& tree) {
    return *std::next(tree.begin(), static_cast<int>(below(tree.size())));
  }

  tasks::CookResult cook(std::string_view output) const {
    tasks::CookRequest request{
        .project = {.root = to_text(root()), .output = to_text(outside(output)), .platforms = {platform_}}};
    if (archives_) request.options.writer = platforms::archive_writer();
    return tasks::cook_project(request);
  }

  std::string any_of_the_kind(const Path& name) {
    Tree alike = originals_;
    std::erase_if(alike, [&](const auto& other) { return other.first.extension() != name.extension(); });
    return any_of(alike).second;
  }

  void disturb() {
    const auto& [name, original] = any_of(originals_);
    const Path source = root() / name;
    constexpr std::array kSettings{"", "roots = ['*.msm']", "never_cook = ['*.tga', 'hair.dds']",
                                   "[cache]\nmax_size_mb = 0", "[[settings]]\nmax_texture_size = 16"};
    switch (below(9)) {
      case 0: fs::remove(source); break;
      case 1: write_text(source, original.substr(0, below(original.size()))); break;
      case 2:
      case 3: write_text(source, any_of_the_kind(name)); break;
      case 4:
        for (const auto& [each, text] : originals_) write_text(root() / each, text);
        break;
      case 5: write_text(at("granary.toml"), kSettings[below(kSettings.size())]); break;
      case 6: platform_ = below(2) == 0 ? "desktop" : "gltf"; break;
      case 7: archives_ = below(3) == 0; break;
      default: fs::remove_all(outside("out/.granary"));
    }
  }

  // An output, or a folder above it, gives way to a link into the sources; and the user keeps a file beside it.
  void cook_among_the_users_things() {
    must(cook("out").report);
    const Path folder = outside("out") / platform_;
    Path name = any_of(tree_of(folder)).first;
    if (name == "granary.manifest") return;
    while (name.has_parent_path() && below(2) == 0) name = name.parent_path();
    fs::remove_all(folder / name);
    const Path target = fs::is_directory(root() / name) ? root() / name : at(keeper("keeper.dds"));
    fs::create_symlink(target, folder / name);
    write_text(folder / "notes.cooked", "mine");
    const std::string platform = platform_;
    for (int round = 0; round < 2; ++round) {
      disturb();
      platform_ = platform;
      const Tree sources = tree_of(root());
      cook("out");
      EXPECT_TRUE(tree_of(root()) == sources);
    }
    EXPECT_TRUE(fs::is_symlink(folder / name)) << name;
    EXPECT_EQ(read_text(folder / "notes.cooked"), "mine");
    fs::remove(folder / name);
    fs::remove(folder / "notes.cooked");
  }

  std::mt19937_64 random_{from_environment("GRANARY_MODEL_SEED", 1)};
  Tree originals_;
  std::string platform_ = "desktop";
  bool archives_ = false;
};

TEST_F(Model, RandomHistoriesOfTheSampleEqualACleanCookAtEveryStep) {
  for (size_t done = 0; done < from_environment("GRANARY_MODEL_STEPS", 15); ++done) {
    step();
    ASSERT_FALSE(HasFailure()) << "step " << done;
  }
}

}  // namespace
}  // namespace granary::test
