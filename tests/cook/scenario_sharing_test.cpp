// Checkouts that share a cache on a real nginx.

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cook/graph/recorder.hpp"
#include "cook/graph/shards.hpp"
#include "cook/kitchen.hpp"
#include "cook/nginx.hpp"
#include "cook/store/cache.hpp"

namespace granary::test {
namespace {

using Problems = std::vector<std::string>;

Tree files() { return {{"a.tex", "a"}, {"b.toy", "use a.tex\ninclude c.txt\nwarn"}, {"c.txt", "c"}, {"m.map", "0"}}; }
constexpr const char* kAllCooked = "cooked a.tex b.toy m.map m/0";
constexpr const char* kAllFetched = "from_cache a.tex b.toy m.map m/0";

// A fresh checkout on a machine of its own.
class Checkout : public Kitchen {
 public:
  explicit Checkout(const Nginx& server, const Tree& sources = files(), const std::string& token = {},
                    const std::string& certificates = {})
      : store(cook::open_http_store(server.url(), {.token = token, .certificates = certificates})) {
    options.shared_cache = store.get();
    put(sources);
  }

  std::vector<std::string> faults() const { return codes_of(report.diagnostics); }

  std::unique_ptr<cook::CacheStore> store;
};

TEST(Sharing, AFreshCheckoutCooksNothing) {
  Nginx server;
  with_jobs(1, [&] {
    EXPECT_EQ(Checkout(server).cook(), kAllCooked);
    Checkout fresh(server);
    EXPECT_EQ(fresh.cook(), kAllFetched);
    EXPECT_EQ(fresh.toys.runs, 0);
    EXPECT_EQ(fresh.problems(), Problems{"toy-warning b.toy"});
    EXPECT_EQ(fresh.cook(), "");
  });

  const std::string log = server.stop();
  std::string uploads;
  std::set<std::string_view> connections;
  for (const std::string_view line : split(trim(log), '\n')) {
    if (line.starts_with("PUT")) uploads += line[5];
    connections.insert(split(line, ' ').back());
  }
  EXPECT_EQ(uploads, "cacacaca") << "each blob goes up before its entry";
  EXPECT_EQ(connections.size(), 2) << "one for each checkout";
  for (const Path& blob : files_below(server.store() / "cas")) EXPECT_EQ(blob.filename(), sha256(read_bytes(blob)));
}

TEST(Sharing, AFolderServesAsWell) {
  const TempFolder folder;
  cook::FolderStore store(real_disk(), to_text(folder / "made/on/demand"));
  for (const char* expected : {kAllCooked, kAllFetched}) {
    Kitchen kitchen;
    kitchen.options.shared_cache = &store;
    kitchen.put(files());
    EXPECT_EQ(kitchen.cook(), expected);
  }
}

TEST(Sharing, WhatWasCookedBeforeTheCacheWasNamedIsUploaded) {
  const Nginx server;
  Checkout first(server);
  first.options.shared_cache = nullptr;
  EXPECT_EQ(first.cook(), kAllCooked);
  first.options.shared_cache = first.store.get();
  EXPECT_EQ(first.cook(), "");
  EXPECT_EQ(Checkout(server).cook(), kAllFetched);
}

TEST(Sharing, CheckoutsThatDifferInOneReadGetTheirOwnResults) {
  const Nginx server;
  Tree edited = files();
  edited["c.txt"] = "other";
  Tree lacking = files();
  lacking.erase("c.txt");
  EXPECT_EQ(Checkout(server).cook(), kAllCooked);
  for (const Tree& tree : {edited, lacking}) {
    EXPECT_EQ(Checkout(server, tree).cook(), "cooked b.toy; from_cache a.tex m.map m/0");
  }
  for (const Tree& tree : {files(), edited, lacking}) EXPECT_EQ(Checkout(server, tree).cook(), kAllFetched);
}

TEST(Sharing, ACorruptOrEvictedItemIsCookedAndReplaced) {
  const Nginx server;
  const Tree one{{"a.tex", "a"}};
  EXPECT_EQ(Checkout(server, one).cook(), "cooked a.tex");
  for (const Path& item : files_below(server.store())) {
    const std::string good = read_text(item);
    std::string flipped = good;
    flipped[good.size() / 2] ^= 1;
    for (const std::string& bad : {flipped, good.substr(1), good + "more", std::string("evicted")}) {
      bad == "evicted" ? void(std::filesystem::remove(item)) : write_text(item, bad);
      Checkout fresh(server, one);
      EXPECT_EQ(fresh.cook(), "cooked a.tex");
      EXPECT_EQ(fresh.faults(), bad == "evicted" ? Problems{} : Problems{"cache-fault"});
      EXPECT_EQ(read_text(item), good);
    }
  }
}

TEST(Sharing, AServerOfWrongBytesCostsOneWarning) {
  for (const char* rules : {"return 200 'wrong bytes';", "return 500;", "return 444;"}) {
    const Nginx server(rules);
    Checkout checkout(server);
    EXPECT_EQ(checkout.cook(), kAllCooked);
    EXPECT_EQ(checkout.faults(), Problems{"cache-fault"}) << rules;
  }
}

TEST(Sharing, ARecordThatNamesAPathOutsideIsRejected) {
  const Nginx server;
  const auto plant_and_cook = [&](const std::string& suffix, const std::string& generated) {
    Checkout checkout(server, {{"a.tex", "a"}});
    const cook::Record record{.name = "a.tex",
                              .content = hash_text("a"),
                              .recipe = "texture",
                              .recipe_hash = hash_of(checkout.toys.platform("pc").recipes[0])};
    cook::Product planted{.work = {.outputs = {{suffix, hash_text("x"), 1}}}, .outputs = {to_bytes("x")}};
    if (!generated.empty()) planted.work.generated.push_back({generated, "tile"});
    EXPECT_TRUE(cook::Cache(*checkout.store, true).store(cook::cache_key("pc", record), planted));
    checkout.options.cache_read_only = true;
    const std::string work = checkout.cook_partly();
    if (work.starts_with("cooked")) checkout.expect_clean();
    return work + " " + join(checkout.faults(), " ");
  };
  ASSERT_EQ(plant_and_cook(".harmless", ""), "from_cache a.tex ");
  EXPECT_EQ(plant_and_cook("/../../escaped", ""), "cooked a.tex cache-fault");
  EXPECT_EQ(plant_and_cook("\\..\\..\\escaped", ""), "cooked a.tex cache-fault");
  EXPECT_EQ(plant_and_cook(".out", "../escaped"), "cooked a.tex cache-fault");
  EXPECT_EQ(plant_and_cook(".out", "/escaped"), "cooked a.tex cache-fault");
}

// The slow servers would hold each of these packages for a second or for ever. Gives the warning.
std::string cook_many_with_one_warning(const Nginx& server) {
  Tree many;
  for (int i = 0; i < 200; ++i) many[fmt::format("{}.tex", i)] = "pixels";
  Checkout checkout(server, many);
  with_jobs(2, [&] { checkout.cook(); });
  EXPECT_EQ(checkout.report.platforms[0].cooked.size(), 200);
  EXPECT_EQ(checkout.faults(), Problems{"cache-fault"});
  return checkout.report.diagnostics.at(0).message;
}

TEST(Sharing, ADeadServerCostsOneWarning) {
  Nginx server;
  server.stop();
  EXPECT_THAT(cook_many_with_one_warning(server), testing::HasSubstr("connect"));
}

TEST(Sharing, AHangingServerIsGivenUp) {
  Nginx server;
  server.freeze();
  EXPECT_THAT(cook_many_with_one_warning(server), testing::HasSubstr("too slow"));
}

TEST(Sharing, ASlowServerIsGivenUpAfterAFewRequests) {
  Nginx server("limit_req zone=one_a_second burst=1000;");
  EXPECT_THAT(cook_many_with_one_warning(server), testing::HasSubstr("too slow"));
  EXPECT_LT(std::ranges::count(server.stop(), '\n'), 30) << "a patient cook makes four for each package";
}

TEST(Sharing, AReadOnlyCacheGetsNoUploads) {
  Nginx server;
  Checkout checkout(server);
  checkout.options.cache_read_only = true;
  EXPECT_EQ(checkout.cook(), kAllCooked);
  EXPECT_EQ(checkout.cook(), "");
  const std::string log = server.stop();
  EXPECT_TRUE(log.contains("GET") && !log.contains("PUT")) << log;
}

TEST(Sharing, TwoCooksUploadAtOnceWhileTheCacheIsTrimmed) {
  const Nginx server;
  Tree many;
  for (int i = 0; i < 30; ++i) many[fmt::format("{}.tex", i)] = std::string(20000, 'x');
  const auto cook_fresh = [&] {
    Checkout checkout(server, many);
    checkout.cook();
    EXPECT_EQ(checkout.report.platforms[0].cooked.size() + checkout.report.platforms[0].from_cache.size(), 30);
    EXPECT_FALSE(checkout.report.failed());
  };
  const auto cook_twice_at_once = [&] {
    const std::jthread other(cook_fresh);
    cook_fresh();
  };
  cook_twice_at_once();
  Checkout late(server, many);
  late.cook();
  EXPECT_EQ(late.toys.runs, 0);

  const std::jthread trimmer([&](const std::stop_token& stop) {
    for (size_t turn = 0; !stop.stop_requested(); ++turn) {
      const std::string area = to_text(server.store() / (turn % 2 == 0 ? "cas" : "ac"));
      const std::vector<FolderEntry> items = must(real_disk().list(area, false));
      if (!items.empty()) must(real_disk().remove_file(area + "/" + items[turn % items.size()].name));
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  });
  cook_twice_at_once();
}

TEST(Sharing, ShardsWithOneLostAndOneRepeatedGiveTheBytesOfOneCook) {
  const Nginx server;
  const Tree tree{{"a.tex", "sixsix"}, {"b.tex", "five5"}, {"c.tex", "four"},
                  {"d.tex", "333"},    {"e.tex", "22"},    {"m.map", "0"}};
  const auto cook_shard = [&](size_t index) {
    Checkout worker(server, tree);
    worker.options.shard = {index, 3};
    const std::string work = worker.cook_partly();
    EXPECT_TRUE(worker.disk.written.empty());
    return work;
  };
  EXPECT_EQ(cook_shard(0), "cooked a.tex m.map m/0");
  EXPECT_EQ(cook_shard(2), "cooked c.tex d.tex");
  EXPECT_EQ(cook_shard(2), "from_cache c.tex d.tex");
  EXPECT_EQ(Checkout(server, tree).cook(), "cooked b.tex e.tex; from_cache a.tex c.tex d.tex m.map m/0");
}

TEST(Sharing, ShardsAreBalancedBySizeAndAMapWeighsItsFolder) {
  constexpr uint64_t kMega = 1 << 20;
  const std::vector<FileEntry> entries{{"a.tex", {.size = 3 * kMega}}, {"b.tex", {.size = 2 * kMega}},
                                       {"c.tex", {.size = kMega}},     {"m/0/height.raw", {.size = 6 * kMega}},
                                       {"m/world.map", {.size = 9}},   {"never.tex", {.size = 9 * kMega}}};
  Toys toys;
  const cook::Config config{.never_cook = {cook::Glob("never.*")}};
  EXPECT_EQ(cook::assign_shards(entries, toys.platform("pc"), config, 2), (std::vector<size_t>{1, 1, 1, 2, 0, 2}));
}

TEST(Sharing, HttpsAndTheTokenAreBothChecked) {
  const Nginx server("if ($http_authorization != 'Bearer s3cret') { return 401; }", true);
  const std::string certificate = to_text(server.certificate());
  EXPECT_EQ(Checkout(server, files(), "s3cret", certificate).cook(), kAllCooked);
  EXPECT_EQ(Checkout(server, files(), "s3cret", certificate).cook(), kAllFetched);
  for (const auto& [token, trusted] :
       {std::pair<std::string, std::string>("s3cret", ""), {"s3cret-not", certificate}}) {
    Checkout refused(server, files(), token, trusted);
    EXPECT_EQ(refused.cook(), kAllCooked);
    ASSERT_EQ(refused.faults(), Problems{"cache-fault"});
    EXPECT_FALSE(to_string(refused.report.diagnostics[0]).contains("s3cret"));
  }
  EXPECT_EQ(cook::open_http_store("http://me:s3cret@127.0.0.1/x/")->address(), "http://127.0.0.1/x");
}

}  // namespace
}  // namespace granary::test
