#include "cook/graph/differences.hpp"

#include <gtest/gtest.h>

#include "base/text.hpp"

namespace granary::cook {
namespace {

constexpr Hash kOld{1, 1};
constexpr Hash kNew{2, 2};

// "name" and then words: a kind, `hard:X`, `read:X`, `miss:X`, `result:X`, `seek:X`, `list:X`, `owns:X`, `from:X`
// for its generator and `by:X` for its recipe.
Record parse_record(std::string_view text) {
  const std::vector<std::string_view> words = split(trim(text), ' ');
  Record record{std::string(words[0]), words[0].starts_with(kScriptPrefix) ? Kind::Script : Kind::Cooked, kOld};
  for (const std::string_view word : std::span(words).subspan(1)) {
    const std::string_view verb = word.substr(0, word.find(':'));
    const std::string target(word.substr(word.find(':') + 1));
    if (verb == "uncooked") record.kind = Kind::Uncooked;
    if (verb == "never") record.kind = Kind::NeverCookPlaceholder;
    if (verb == "hard") record.work.hard_edges.push_back(target);
    if (verb == "read") record.work.reads.push_back({ReadKind::File, target, "", kOld});
    if (verb == "stale") record.work.reads.push_back({ReadKind::File, target, "", kNew});
    if (verb == "miss") record.work.reads.push_back({ReadKind::File, target});
    if (verb == "result") record.work.reads.push_back({ReadKind::Result, target});
    if (verb == "seek") record.work.reads.push_back({ReadKind::Lookup, target});
    if (verb == "list") record.work.reads.push_back({ReadKind::Listing, target});
    if (verb == "owns") record.work.external_actors.push_back(target);
    if (verb == "from") record.generator = target;
    if (verb == "by") record.recipe = target;
  }
  return record;
}

struct Case {
  std::string_view what;
  std::string_view previous;  // Records, with commas between.
  std::string_view current;   // Names; a * marks new content.
  std::string_view expected;  // States in the order of the names, and then each generator's parts.
  bool recurse = true;
};

constexpr Case kCases[] = {
    {"each kind can be identical", "a, b uncooked, c never, script:s", "a b c script:s",
     "IdenticalCooked IdenticalUncooked IdenticalNeverCookPlaceholder IdenticalScript"},
    {"each kind can be modified", "a, b uncooked, c never, script:s", "a* b* c* script:s*",
     "ModifiedCooked ModifiedUncooked ModifiedNeverCookPlaceholder ModifiedScript"},
    {"each kind can be removed", "a, b uncooked, c never, script:s", "",
     "RemovedCooked RemovedUncooked RemovedNeverCookPlaceholder RemovedScript"},
    {"the rest is new", "b", "a b c", "New IdenticalCooked New"},
    {"parts are set aside under their generator", "m, m/0 from:m, m/1 from:m", "m*", "ModifiedCooked m[m/0 m/1]"},
    {"a removed generator takes its parts", "m, m/0 from:m, m/1 uncooked from:m", "",
     "RemovedCooked RemovedCooked RemovedCooked"},
    {"a part of an unknown generator is removed", "m/0 from:m", "", "RemovedCooked"},
    {"hard edges are walked", "a hard:b, b", "a b*", "ModifiedCooked ModifiedCooked"},
    {"build edges are walked", "a read:c, b result:c, c", "a b c*", "ModifiedCooked ModifiedCooked ModifiedCooked"},
    {"edges are walked against their direction only", "a hard:b, b", "a* b", "ModifiedCooked IdenticalCooked"},
    {"the walk goes on, and keeps each kind", "a never hard:b, b uncooked read:c, c never", "a b c*",
     "ModifiedNeverCookPlaceholder ModifiedUncooked ModifiedNeverCookPlaceholder"},
    {"without recursion nothing is walked", "a hard:b seek:c, b", "a b* c", "IdenticalCooked ModifiedCooked New",
     false},
    {"a visited referencer is skipped", "a hard:b, b hard:a hard:c, c hard:c", "a b c*",
     "ModifiedCooked ModifiedCooked ModifiedCooked"},
    {"a referencer with no state is skipped", "a hard:m/0, m, m/0 from:m read:x, x", "a m x*",
     "IdenticalCooked IdenticalCooked ModifiedCooked m[m/0]"},
    {"a removed referencer stays removed", "a hard:b, b", "b*", "RemovedCooked ModifiedCooked"},
    {"an actor dirties its map and not the other actors", "m owns:x owns:y, x hard:m, y hard:m", "m x* y",
     "ModifiedCooked ModifiedCooked IdenticalCooked"},
    {"the actor of another map is not skipped", "m, n owns:x, x hard:m", "m* n x",
     "ModifiedCooked ModifiedCooked ModifiedCooked"},
    {"a modified script reaches its users", "a by:s, b by:t, script:s, script:t", "a b script:s* script:t",
     "ModifiedCooked IdenticalCooked ModifiedScript IdenticalScript"},
    {"a removed script does too", "a by:s, script:s", "a", "ModifiedCooked RemovedScript"},
    {"a new package reaches those that sought it", "a seek:x, b miss:x, c hard:a, d seek:y", "a b c d x",
     "ModifiedCooked ModifiedCooked ModifiedCooked IdenticalCooked New"},
    {"a removed package reaches those that found it", "a seek:x, b read:x, x never", "a b",
     "ModifiedCooked ModifiedCooked RemovedNeverCookPlaceholder"},
    {"a new package reaches each listing above it", "a list:x, b list:x/y, c list:, d list:x/z", "a b c d x/y/f",
     "ModifiedCooked ModifiedCooked ModifiedCooked IdenticalCooked New"},
    {"an edit changes no look-up or listing", "a seek:x/f, b list:x, x/f", "a b x/f*",
     "IdenticalCooked IdenticalCooked ModifiedCooked"},
    {"a reader that a partial cook left behind is found", "a stale:x, b read:x, x", "a b x",
     "ModifiedCooked IdenticalCooked IdenticalCooked"},
};

TEST(Differences, EveryBranchOfTheWalk) {
  for (const Case& row : kCases) {
    std::vector<Record> previous;
    for (const std::string_view text : split(row.previous, ',')) previous.push_back(parse_record(text));
    std::vector<CurrentPackage> current;
    for (const std::string_view word : split(row.current, ' ')) {
      if (!word.empty()) current.push_back({word.substr(0, word.find('*')), word.ends_with('*') ? kNew : kOld});
    }
    const Differences differences = compute_differences(previous, current, row.recurse);
    std::vector<std::string> words;
    words.reserve(differences.packages.size());
    for (const PackageState& package : differences.packages) words.push_back(to_string(package.state));
    for (const auto& [generator, parts] : differences.generated) {
      words.push_back(std::string(generator) + "[" + join(std::vector<std::string>(parts.begin(), parts.end()), " ") +
                      "]");
    }
    EXPECT_EQ(join(words, " "), row.expected) << row.what;
  }
}

}  // namespace
}  // namespace granary::cook
