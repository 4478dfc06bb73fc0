// Random histories and kills, on the real disk and with the real recipes. GRANARY_MODEL_STEPS and GRANARY_MODEL_SEED
// choose a longer or another run.

#include <random>
#include <thread>

#include "base/codes.hpp"
#include "base/parallel.hpp"
#include "platforms/game/server.hpp"
#include "support/environment.hpp"

namespace granary::test {
namespace {

namespace fs = std::filesystem;
using metin2::Storage;

// The real disk, on which the program seems to die after some changes: one write is cut short, and no more happen.
class DyingDisk final : public Disk {
 public:
  explicit DyingDisk(int changes) : changes_left_(changes) {}
  bool died() const { return changes_left_ < 0; }

  int64_t now_ns() const override { return real_.now_ns(); }
  uint64_t boot_id() const override { return real_.boot_id(); }
  FileStatus status(const std::string& path) const override { return real_.status(path); }
  FileStatus own_status(const std::string& path) const override { return real_.own_status(path); }
  bool can_rename_between(const std::string& one, const std::string& other) const override {
    return real_.can_rename_between(one, other);
  }
  Result<std::vector<FolderEntry>> list(const std::string& folder, bool with_status) const override {
    return real_.list(folder, with_status);
  }

  Result<std::unique_ptr<OpenFile>> open(const std::string& path, OpenMode mode) override {
    if (mode != OpenMode::Read) GRANARY_CHECK(spend());
    GRANARY_TRY(std::unique_ptr<OpenFile> file, real_.open(path, mode));
    return std::make_unique<File>(*this, std::move(file));
  }

  Result<> make_folders(const std::string& path) override {
    return spend().and_then([&] { return real_.make_folders(path); });
  }
  Result<> rename(const std::string& from, const std::string& to) override {
    return spend().and_then([&] { return real_.rename(from, to); });
  }
  Result<> remove_file(const std::string& path) override {
    return spend().and_then([&] { return real_.remove_file(path); });
  }
  bool remove_empty_folder(const std::string& path) override { return spend() && real_.remove_empty_folder(path); }

 private:
  class File final : public OpenFile {
   public:
    File(DyingDisk& disk, std::unique_ptr<OpenFile> file) : disk_(disk), file_(std::move(file)) {}

    uint64_t size() const override { return file_->size(); }
    Result<size_t> read(uint64_t offset, std::span<uint8_t> to) const override { return file_->read(offset, to); }
    bool try_lock(bool exclusive) override { return file_->try_lock(exclusive); }
    Result<> truncate(uint64_t size) override {
      return disk_.spend().and_then([&] { return file_->truncate(size); });
    }
    Result<> write(uint64_t offset, ByteView bytes) override {
      if (disk_.changes_left_ == 0) std::ignore = file_->write(offset, bytes.first(bytes.size() / 2));
      return disk_.spend().and_then([&] { return file_->write(offset, bytes); });
    }

   private:
    DyingDisk& disk_;
    std::unique_ptr<OpenFile> file_;
  };

  Result<> spend() {
    if (--changes_left_ < 0) return fail(kFileUnwritable, "the program has died");
    return {};
  }

  Disk& real_ = real_disk();
  std::atomic<int> changes_left_;
};

// Whether it died.
bool cook_and_die(Server& server, int changes) {
  DyingDisk dying(changes);
  server.disk = &dying;
  with_jobs(1, [&] { std::ignore = server.try_cook(); });
  server.disk = &real_disk();
  return dying.died();
}

// Long enough for the dates of files to be trusted.
void let_files_settle() { std::this_thread::sleep_for(std::chrono::milliseconds(25)); }

class History : public Server {
 public:
  explicit History(size_t seed) : random_(seed) {
    put("keep.txt", "so that the root is never empty");
    put("ymir work/keep.txt", "and stays a merged tree");
    put("pack/folder/ymir work/keep.dds", "and has a pack folder");
    use_keys();
    repack();
  }

  void step() {
    for (size_t count = 1 + below(2); count != 0; --count) disturb();
    if (chance(3)) let_files_settle();
    cook();
    expect_clean();
    expect_the_same_files_as_the_source();
    if (!chance(6)) return;
    EXPECT_THAT(cook(), testing::IsEmpty());
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }
  bool chance(size_t one_in) { return below(one_in) == 0; }
  std::string pick(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }

  // Few of each, so that files often hide one another and contents often recur.
  std::string any_name() {
    const std::string folder_name = pick({"ymir work/a/", "base/", ""});
    return folder_name + pick({"1.dds", "2.txt", "3.wav"});
  }
  std::string any_text() { return pick({"one", "two", std::string(256, 'x'), "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}); }

  // For names that only one pack has: Index alone orders the packs, whereas the source puts folders first.
  void expect_the_same_files_as_the_source() {
    const cook::Project source = project();
    Diagnostics ignored;
    const auto packs = must(client::open_client({.roots = {output / "game"}, .keys = keys}, ignored));
    const auto shadowed = must(packs->shadowed());
    for (const FileEntry& file : must(source.source->list("", ignored))) {
      if (file.name == "granary.toml" || cook::matches_any(source.config.never_cook, file.name)) continue;
      const Bytes bytes = must(source.source->read(file.name));
      if (std::ranges::contains(shadowed, file.name, &client::ShadowedFile::name)) continue;
      EXPECT_EQ(packs->read(file.name), bytes) << file.name;
    }
  }

  void repack() {
    PackWriter pack;
    for (size_t count = 1 + below(4); count != 0; --count) {
      const std::string name = any_name();
      const auto storage = static_cast<Storage>(below(4));
      pack.add(name.starts_with("ymir") ? "d:/" + name : name, any_text(), storage);
    }
    const Path stem = root / "pack" / pick({"Base", "patch"});
    pack.save(stem, chance(4));
  }

  std::optional<Path> any_file(const Path& in) {
    const std::vector<Path> files = fs::exists(in) ? files_below(in) : std::vector<Path>();
    if (files.empty()) return std::nullopt;
    return files[below(files.size())];
  }

  void remove_a_source() {
    const std::optional<Path> file = any_file(root);
    if (!file || file->stem() == "keep") return;
    fs::remove(*file);
    for (const char* half : {".eix", ".epk"}) fs::remove(Path(*file).replace_extension(half));
  }

  void damage(const Path& in) {
    const std::optional<Path> file = any_file(in);
    // Those three are the proof of what the cook owns when the registry is lost.
    if (!file || std::ranges::contains(std::array{".journal", ".files", ".manifest"}, file->extension())) return;
    Bytes bytes = read_bytes(*file);
    if (bytes.empty() || chance(3)) {
      fs::remove(*file);
      return;
    }
    bytes[below(bytes.size())] ^= 1;
    write_bytes(*file, bytes);
  }

  void change_settings() {
    std::string text = pick({"", "", "never_cook = '2.txt'\n"});
    text += pick({"", "[[settings]]\nmatch = '*.dds'\npack = 'patch'\n", "[[settings]]\npack = 'all'\n"});
    put("granary.toml", text + pick({"", "[cache]\nmax_size_mb = 0\n"}));
  }

  void cook_abnormally() {
    if (chance(3)) options.only = {cook::Glob(pick({"*.dds", "base/"}))};
    options.full = chance(6);
    cook_and_die(*this, static_cast<int>(below(chance(2) ? 40 : 150)));
    options = {};
  }

  void disturb() {
    const std::string name = any_name();
    switch (below(16)) {
      case 0:
      case 1: remove_a_source(); break;
      case 2:
      case 3: repack(); break;
      case 4: put("pack/Index", pick({"PACK\npatch\nbase\n", "PACK\r\n*\r\nfolder\r\n*\r\nBase\r\n"})); break;
      case 5: change_settings(); break;
      case 6: damage(output / "game"); break;
      case 7: damage(output / ".granary"); break;
      case 8: write_text(keys, pick({std::string(kKeysToml), "data = [11, 22, 33, 0xFFFFFFFF]"})); break;
      case 9: put("pack/" + pick({"folder/", "second/"}) + name, any_text()); break;
      case 10:
      case 11:
      case 12:
        disturb();
        cook_abnormally();
        break;
      default: put(name, any_text());
    }
  }

  std::mt19937_64 random_;
};

TEST(GameModel, RandomHistoriesEqualACleanCookAtEveryStep) {
  constexpr size_t kStepsInAHistory = 40;
  const size_t steps = from_environment("GRANARY_MODEL_STEPS", 120);
  size_t seed = from_environment("GRANARY_MODEL_SEED", 1);
  for (size_t done = 0; done < steps; ++seed) {
    History history(seed);
    for (size_t step = 0; step < kStepsInAHistory && done < steps; ++step, ++done) {
      history.step();
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", step " << step;
    }
  }
}

TEST(GameModel, AKillAtAnyWriteIsMendedWhetherTheEditStaysOrIsUndone) {
  Server server;
  PackWriter()
      .add("base/1.dds", "packed")
      .add("base/2.txt", "locked", Storage::Encrypted)
      .save(server.root / "pack/base");
  const auto set_sources = [&](bool edited) {
    server.put("base/1.dds", edited ? std::string(300, 'e') + "dited" : "first");
    server.put(edited ? "added/1.wav" : "removed/1.wav", "sound");
    fs::remove_all(server.root / (edited ? "removed" : "added"));
  };
  std::array<Files, 2> clean;
  for (const bool edited : {true, false}) {
    set_sources(edited);
    fs::remove_all(server.output);
    server.cook();
    clean[edited] = files_in(server.output / "game");
  }

  bool died = true;
  bool died_between_halves = false;
  for (int changes = 0; died; ++changes) {
    for (const bool stays : {true, false}) {
      set_sources(true);
      died = cook_and_die(server, changes);
      const Files left = files_in(server.output / "game");
      const auto is_new = [&](const char* name) { return left.at(name) == clean[1].at(name); };
      EXPECT_TRUE(is_new("pack/base.epk") || !is_new("pack/base.eix")) << "a new index beside old data";
      died_between_halves = died_between_halves || is_new("pack/base.epk") != is_new("pack/base.eix");
      set_sources(stays);
      server.cook();
      ASSERT_EQ(files_in(server.output / "game"), clean[stays]) << "killed after " << changes;
      set_sources(false);
      server.cook();
    }
  }
  EXPECT_TRUE(died_between_halves);
}

}  // namespace
}  // namespace granary::test
