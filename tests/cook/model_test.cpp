// Random histories, compared with a clean cook after every step. GRANARY_MODEL_STEPS and GRANARY_MODEL_SEED choose
// a longer or another run.

#include "base/parallel.hpp"
#include "base/virtual_path.hpp"
#include "cook/kitchen.hpp"
#include "cook/toy_writer.hpp"
#include "platforms/archive_writer.hpp"
#include "support/environment.hpp"

namespace granary::test {
namespace {

constexpr size_t kStepsInAHistory = 250;

class History : public Kitchen {
 public:
  explicit History(size_t seed) : random_(seed) {
    disk.tick_ns = chance(3) ? 2 * FakeDisk::kSecond : 1;
    disk.put("src/keep.txt", "so that the root is never empty");
    for (int i = 0; i < 8; ++i) edit();
  }

  void step() {
    if (chance(8)) cook_among_the_users_things();
    for (size_t count = 1 + below(2); count != 0; --count) disturb();
    platforms = chance(8) ? std::vector<std::string>{"pc", "export"} : std::vector{pick({"pc", "pc", "export"})};
    with_jobs(chance(8) ? 3 : 1, [&] {
      cook();
      if (!chance(8)) return;
      cook_partly();
      for (const cook::PlatformReport& again : report.platforms) {
        EXPECT_EQ(again.cooked.size() + again.restored.size() + again.removed.size(), 0) << work_of(again);
      }
    });
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }
  bool chance(size_t one_in) { return below(one_in) == 0; }
  std::string pick(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }

  // Few names, so that references often hit and contents often recur.
  std::string any_name() {
    if (chance(6)) return pick({"m.map", "d/m.map", "m/0.area", "m/1.area"});
    if (chance(20)) return "a.tex.out/c.toy";  // Its output needs a folder where that of a.tex is a file.
    std::string name = pick({"", "d/"});
    name += pick({"a", "b", "c"});
    return name + pick({".tex", ".toy", ".toy", ".txt"});
  }

  std::string any_line() {
    switch (below(12)) {
      case 0:
      case 1: return "include " + any_name();
      case 2:
      case 3: return "name " + any_name().append(" ") + pick({"a.tex", "d/b.toy"});
      case 4: return "use " + any_name();
      case 5: return "use " + any_name().append(" skeleton");
      case 6: return "skeleton " + pick({"x", "y"});
      case 7: return "list " + pick({"d", "m"});
      case 8: return "also " + pick({".x", ".y"});
      case 9: return pick({"warn", "error", "unsupported", "# comment"});
      default: return pick({"1", "2", "3"});
    }
  }

  void edit() {
    const std::string name = any_name();
    std::string text = any_line();
    if (chance(2)) text += "\n" + any_line();
    disk.put("src/" + name, name.ends_with(".map") ? pick({"0", "0 1", "1 2", "error"}) : text);
  }

  std::optional<std::string> any_file(const std::string& folder) {
    const Tree tree = read_tree(disk, folder);
    if (tree.empty()) return std::nullopt;
    const std::string& name = std::next(tree.begin(), static_cast<int>(below(tree.size())))->first;
    if (name.ends_with('/') || name == "keep.txt") return std::nullopt;
    return folder + "/" + name;
  }

  void change_settings() {
    settings = pick({"", "", "roots = ['a.*', '*.map']\n", "roots = ['d/']\n"});
    settings += pick({"", "", "never_cook = ['b.*', 'm/1']\n"});
    settings += pick({"", "[[settings]]\nsize = 2\n", "[[settings]]\nmatch = 'd/*'\nplatforms = 'pc'\nsize = 3\n"});
    settings += pick({"", "", "[cache]\nmax_size_mb = 0\n"});
  }

  void change_writer() {
    const std::array writers{cook::loose_writer(), cook::loose_writer(), platforms::archive_writer(), box_writer()};
    options.writer = writers[below(writers.size())];
  }

  void change_a_version() {
    uint32_t& version = chance(2) ? toys.texture_version : toys.toy_version;
    version = 1 + below(2);
  }

  void damage(const std::string& folder) {
    const std::optional<std::string> file = any_file(folder);
    // Those three are the proof of what the cook owns when the registry is lost.
    if (!file || file->ends_with(".journal") || file->ends_with(".files") || file->ends_with(".manifest")) return;
    if (users_things_.contains(*file)) return;
    std::string bytes = disk.get(*file);
    if (bytes.empty() || chance(3)) {
      disk.erase(*file);
      return;
    }
    const size_t place = below(bytes.size());
    bytes[place] ^= 1;
    disk.put(*file, chance(2) ? bytes : bytes.substr(0, place));
  }

  void cook_abnormally() {
    const cook::CookOptions usual = options;
    if (chance(2)) {
      const size_t writes = below(chance(2) ? 20 : 80);
      disk.fail_writes(writes, chance(4) ? 3 : SIZE_MAX);
    }
    if (chance(3)) options.only = {cook::Glob(pick({"a.*", "d/", "*.map", "m/0"}))};
    options.full = chance(6);
    with_jobs(1, [&] { std::ignore = try_cook(); });
    disk.recover();
    options = usual;
  }

  void disturb() {
    disk.advance(chance(3) ? 0 : 3 * FakeDisk::kSecond);
    switch (below(16)) {
      case 0:
      case 1:
        if (const auto file = any_file("src")) disk.erase(*file);
        break;
      case 2:
        if (const auto file = any_file("src")) disk.move(*file, "src/" + any_name());
        break;
      case 3: change_settings(); break;
      case 4: change_a_version(); break;
      case 5: damage("out/pc"); break;
      case 6: damage("out/.granary"); break;
      case 7: change_writer(); break;
      case 8:
      case 9:
      case 10:
        edit();
        if (chance(3)) change_settings();
        cook_abnormally();
        if (chance(2)) disturb();
        break;
      default: edit();
    }
    disk.advance(chance(3) ? 0 : 3 * FakeDisk::kSecond);
  }

  // Under a name that the cook may want next. Where the cook has something, that is moved aside and linked to.
  void plant() {
    const std::string name = pick({any_name() + ".out", "d", "m", "boxes", "boxes/deep.box", "granary.archive"});
    const std::string path = "out/pc/" + name;
    const auto overlaps = [&](const auto& thing) {
      return thing.first.starts_with(path) || path.starts_with(thing.first);
    };
    const bool is_below_a_file = disk.status(std::string(folder_of(path))).kind == FileKind::File;
    if (is_below_a_file || std::ranges::any_of(users_things_, overlaps)) return;
    users_things_[path] = "<link>";
    if (disk.status(path).kind != FileKind::Absent) {
      const std::string aside = "aside/" + std::to_string(users_things_.size());
      disk.move(path, aside);
      disk.make_link(path, aside);
    } else if (chance(2)) {
      disk.make_link(path, pick({"aside", "aside/a.tex.out", "nowhere"}));
    } else {
      disk.put(path, users_things_[path] = "mine");
    }
  }

  // No cook, however it ends, may harm them.
  void cook_among_the_users_things() {
    platforms = {"pc"};
    with_jobs(1, [&] { cook_partly(); });
    disk.put("aside/a.tex.out", "mine");
    for (size_t count = 1 + below(3); count != 0; --count) plant();
    const Tree aside = read_tree(disk, "aside");
    for (size_t count = 1 + below(3); count != 0; --count) {
      disturb();
      with_jobs(chance(8) ? 3 : 1, [&] { std::ignore = try_cook(); });
    }
    EXPECT_EQ(read_tree(disk, "aside"), aside);
    for (const auto& [path, text] : std::exchange(users_things_, {})) {
      EXPECT_EQ(disk.own_status(path).kind == FileKind::Link ? "<link>" : disk.get(path), text) << path;
      disk.erase(path);
      std::string folder(folder_of(path));
      while (folder != "out" && disk.remove_empty_folder(folder)) folder = std::string(folder_of(folder));
    }
    disk.erase("aside");
  }

  std::mt19937_64 random_;
  Tree users_things_;  // By path.
};

TEST(Model, RandomHistoriesEqualACleanCookAtEveryStep) {
  const size_t steps = from_environment("GRANARY_MODEL_STEPS", 2000);
  size_t seed = from_environment("GRANARY_MODEL_SEED", 1);
  for (size_t done = 0; done < steps; ++seed) {
    History history(seed);
    for (size_t step = 0; step < kStepsInAHistory && done < steps; ++step, ++done) {
      history.step();
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", step " << step << "\n"
                                 << history.settings << testing::PrintToString(read_tree(history.disk, "src"));
    }
  }
}

}  // namespace
}  // namespace granary::test
