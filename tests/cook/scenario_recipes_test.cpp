// Recipes that throw, and recipes that ask for very much.

#include <latch>
#include <stdexcept>

#include "base/parallel.hpp"
#include "cook/kitchen.hpp"
#include "cook/why.hpp"

namespace granary::test {
namespace {

using testing::ElementsAre;

TEST_F(Scenario, ARecipeThatThrowsFailsWithWhatWaitsForItAndIsTriedAgain) {
  const std::function<void()> throwers[] = {[] { throw std::out_of_range("odd"); }, [] { throw std::bad_alloc(); },
                                            [] { throw 7; }};
  for (const auto& thrower : throwers) {
    Kitchen kitchen;
    kitchen.put({{"a.tex", "the largest starts first"}, {"b.toy", "use a.tex"}, {"c.tex", "c"}});
    std::latch both_running(2);
    kitchen.toys.before_recipe = [&](const std::string& package) {
      if (package != "c.tex") both_running.arrive_and_wait();
      if (package == "a.tex") thrower();
    };
    with_jobs(2, [&] { EXPECT_EQ(kitchen.cook_partly(), "cooked c.tex; failed a.tex b.toy"); });
    kitchen.toys.before_recipe = {};
    EXPECT_EQ(kitchen.cook(), "cooked a.tex b.toy");
  }
}

// Fails outside any recipe, while a package is being evaluated.
class ThrowingStore final : public cook::CacheStore {
 public:
  std::string address() const override { return "nowhere"; }
  Result<> put(const std::string& /*item*/, ByteView /*bytes*/) override { return {}; }
  Result<std::optional<Bytes>> get(const std::string& /*item*/, uint64_t /*max_size*/) override {
    if (thrown_.exchange(true)) return std::nullopt;
    throw std::runtime_error("odd");
  }

 private:
  std::atomic<bool> thrown_ = false;
};

TEST_F(Scenario, AnExceptionBesideTheRecipeEndsTheEvaluationToo) {
  put({{"a.tex", "the largest starts first"}, {"b.toy", "use a.tex"}});
  ThrowingStore store;
  options.shared_cache = &store;
  with_jobs(1, [&] { EXPECT_EQ(cook_partly(), "failed a.tex b.toy"); });
  EXPECT_THAT(problems(), ElementsAre("cook-unfinished a.tex", "cook-unfinished b.toy"));
  EXPECT_EQ(cook(), "cooked a.tex b.toy");
}

TEST_F(Scenario, WithNoCacheARecipeRunsOnceHoweverManyAskForItsParts) {
  std::atomic<int> generator_runs = 0;
  const auto cook_list = [&](cook::Context& context) -> Result<> {
    ++generator_runs;
    for (int i = 0; i < 100; ++i) {
      context.publish(fmt::format("list/{}", i), to_bytes("entry"));
      context.generate(fmt::format("list/{}", i), "entry");
    }
    return {};
  };
  const auto cook_entry = [](cook::Context& context) -> Result<> {
    GRANARY_CHECK(context.result("list", context.name()));
    GRANARY_CHECK(context.result("a.toy", ".out"));
    GRANARY_TRY(Bytes skeleton, context.result("a.toy", "skeleton"));
    context.write(".out", std::move(skeleton));
    return {};
  };
  const auto claims = [](std::string_view name) { return name == "list"; };
  toys.more_recipes = {{.name = "list", .claims = claims, .generates = true, .cook = cook_list},
                       {.name = "entry", .cook = cook_entry}};
  settings = "[cache]\nmax_size_mb = 0";
  put("list", "");
  for (const int runs_so_far : {1, 2}) {
    put("a.toy", fmt::format("skeleton {}", runs_so_far));
    with_jobs(1, [&] { cook_partly(); });
    EXPECT_EQ(disk.get("out/pc/list/99.out"), std::to_string(runs_so_far));
    EXPECT_EQ(generator_runs, runs_so_far);
    EXPECT_EQ(toys.runs, 2) << "once more for its output, which is kept only when asked for";
  }
}

TEST_F(Scenario, ThousandsOfResultsAreRecordedOnceEachInTheOrderAskedFor) {
  constexpr int kParts = 5000;
  const auto cook_many = [](cook::Context& context) -> Result<> {
    for (int i = 0; i < 2 * kParts; ++i) {
      const std::string part = std::to_string(kParts - i % kParts);
      if (context.name() == "giver") {
        context.publish(part, to_bytes(part));
      } else {
        GRANARY_CHECK(context.result("giver", part));
      }
    }
    return {};
  };
  const auto claims_all = [](std::string_view /*name*/) { return true; };
  toys.more_recipes.push_back({.name = "many", .claims = claims_all, .cook = cook_many});
  start({{"giver", ""}, {"taker", ""}});
  const std::vector<cook::Read> reads = must(cook::explain(disk, output, "pc", "taker")).record.work.reads;
  ASSERT_EQ(reads.size(), kParts);
  for (int i = 0; i < kParts; ++i) ASSERT_EQ(reads[i].part, std::to_string(kParts - i));
}

}  // namespace
}  // namespace granary::test
