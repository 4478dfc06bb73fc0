// Loading and reloading, with no window. The clock is moved by hand, and nothing is polled for.

#include "viewer/loader.hpp"

#include <semaphore>

#include "kinds/game_folders.hpp"
#include "support/sample_client.hpp"

namespace granary::test {
namespace {

using namespace sample;
using viewer::Loader;

// Only a broken loader is ever waited for so long.
constexpr std::chrono::seconds kPatience{60};

TEST(Background, HasItsResultReadyWhenItWakes) {
  std::promise<bool> was_ready;
  viewer::Background<int> background;
  background.start([] { return 7; }, [&] { was_ready.set_value(background.is_ready()); });
  EXPECT_TRUE(was_ready.get_future().get());
  EXPECT_EQ(background.take(), 7);
  EXPECT_FALSE(background.is_busy());
}

class Loading : public SampleClient {
 protected:
  void wait() {
    if (!wakes_.try_acquire_for(kPatience)) throw std::runtime_error("the loader never woke its caller");
  }

  // Returns once it is loaded and its client is listed.
  void open(const Path& input) {
    loader.open({.input = input});
    finish_load();
    wait();
    listing = loader.update(now).listing.value();
  }

  void finish_load() {
    loader.update(now);
    wait();
    if (!loader.update(now).loaded) throw std::runtime_error("the loader woke its caller with nothing loaded");
  }

  // Runs one check for changes, and the load that it may lead to.
  bool reloads() {
    now += Loader::kCheckInterval;
    loader.update(now);
    EXPECT_FALSE(loader.is_loading()) << "the files were looked at on the caller's thread";
    wait();
    loader.update(now);
    if (!loader.is_loading()) return false;
    wait();
    return loader.update(now).loaded;
  }

  void lengthen(std::string_view package) const { write_text(at(package), read_text(at(package)) + "\n"); }

 private:
  std::counting_semaphore<> wakes_{0};

 protected:
  Loader loader{{}, [this] { wakes_.release(); }};
  Loader::Clock::time_point now;
  std::vector<std::string> listing;
};

TEST_F(Loading, ListsWhatCanBeOpenedAndNothingElse) {
  open(root());
  EXPECT_EQ(loader.view(), nullptr);
  EXPECT_EQ(loader.error(), nullptr);
  EXPECT_THAT(listing, testing::IsSupersetOf<std::string_view>(
                           {kKeeperActor, kKeeperModel, kKeeperTexture, "farm/setting.txt"}));
  EXPECT_THAT(listing, testing::Not(testing::Contains(keeper("motlist.txt"))));
}

TEST_F(Loading, ReloadsForAFileInUseAndForNoOther) {
  open(at(kKeeperActor));
  ASSERT_NE(loader.view(), nullptr);
  EXPECT_FALSE(reloads());
  lengthen(kKeeperWeapon);
  EXPECT_FALSE(reloads());
  for (const std::string& package : {std::string(kKeeperActor), std::string(kKeeperTexture), keeper("motlist.txt")}) {
    lengthen(package);
    EXPECT_TRUE(reloads()) << package;
    EXPECT_FALSE(reloads()) << package;
  }
}

TEST_F(Loading, ReloadsWhenAMissingTextureComes) {
  const Bytes texture = read_bytes(at(kKeeperFaceTexture));
  std::filesystem::remove(at(kKeeperFaceTexture));
  open(at(kKeeperModel));
  EXPECT_FALSE(loader.problems().empty());
  write_bytes(at(kKeeperFaceTexture), texture);
  EXPECT_TRUE(reloads());
  EXPECT_TRUE(loader.problems().empty());
}

TEST_F(Loading, KeepsTheViewWhileItsInputIsGone) {
  open(at(kKeeperModel));
  const viewer::View* first = loader.view();
  const Bytes model = read_bytes(at(kKeeperModel));
  std::filesystem::remove(at(kKeeperModel));
  EXPECT_TRUE(reloads());
  EXPECT_NE(loader.error(), nullptr);
  EXPECT_EQ(loader.view(), first);
  EXPECT_FALSE(reloads());
  write_bytes(at(kKeeperModel), model);
  EXPECT_TRUE(reloads());
  EXPECT_EQ(loader.error(), nullptr);
}

TEST_F(Loading, WatchesOnlyThePropertiesThatAMapPlaces) {
  const auto is_property = [](const File& file) { return file.path.starts_with(kinds::kPropertyFolder); };
  const std::string placed = std::ranges::find_if(files(), is_property)->path;
  // Of two files with one id, the first by name counts.
  const std::string unplaced = join_name("property", "zz" + std::string(extension_of(placed)));
  write_bytes(at(unplaced), read_bytes(at(placed)));
  open(at("farm"));
  lengthen(unplaced);
  EXPECT_FALSE(reloads());
  lengthen(placed);
  EXPECT_TRUE(reloads());
}

}  // namespace
}  // namespace granary::test
