// The released commands, flags, JSON and codes are still there. Any may be added.

#include <cmath>
#include <regex>
#include <set>

#include <gmock/gmock.h>

#include "cli/release/release.hpp"
#include "support/process.hpp"

namespace granary::test {
namespace {

// What a command's --help says, as short sentences.
struct Usage {
  std::set<std::string> offers;   // "--mode takes a value", "--mode accepts white", "-o is --output"
  std::set<std::string> demands;  // "--output", "argument 1"
};

// `form` is what stands between the name and the explanation: "DIR ... REQUIRED", "RULE:{a,b}".
void add_option(Usage& usage, const std::string& name, const std::string& form) {
  usage.offers.insert(name + (form.empty() ? " stands alone" : " takes a value"));
  if (form.contains("...")) usage.offers.insert(name + " repeats");
  if (form.contains("REQUIRED")) usage.demands.insert(name);
  if (!form.contains('{')) return;
  const size_t start = form.find('{') + 1;
  std::string choices = form.substr(start, form.find('}') - start);
  std::ranges::replace(choices, ',', ' ');
  for (const std::string& choice : words_of(choices)) usage.offers.insert(name + " accepts " + choice);
}

// An explanation starts in a fixed column, or on the next line if the option reaches that far.
std::string without_explanation(std::string line) {
  constexpr size_t kColumn = 30;
  if (line.size() > kColumn && line[kColumn - 1] == ' ' && !line.ends_with(' ')) line.resize(kColumn);
  return line;
}

Usage read_usage(const std::vector<std::string>& help) {
  static const std::regex kFlag(R"(^  (?:(-\w),)? {1,8}(--[\w-]+) *(.*))");
  static const std::regex kPositional("^  ([A-Z].*)");
  Usage usage;
  int positionals = 0;
  for (const std::string& whole : help) {
    const std::string line = without_explanation(whole);
    std::smatch match;
    if (std::regex_search(line, match, kFlag)) {
      add_option(usage, match[2], match[3]);
      if (match[1].matched) usage.offers.insert(match.str(1) + " is " + match.str(2));
    } else if (std::regex_search(line, match, kPositional)) {
      add_option(usage, "argument " + std::to_string(++positionals), match[1]);
    }
  }
  return usage;
}

TEST(Commands, KeepTheirFlagsShortFormsAndChoices) {
  const Json released = read_json(frozen_file("help.json"));
  for (const auto& [command, help] : released.items()) {
    if (HAS_GRAPHICS == 0 && (command == "render" || command == "view")) continue;
    const Outcome outcome = run_granary(words_of(command + " --help"));
    EXPECT_EQ(outcome.status, 0) << "granary " << command << ": " << outcome.err;
    const Usage before = read_usage(help);
    const Usage after = read_usage(lines_of(outcome.out));
    ASSERT_TRUE(before.offers.contains("-h is --help"));
    for (const std::string& offer : before.offers) {
      EXPECT_TRUE(after.offers.contains(offer)) << "granary " << command << " has lost this: " << offer;
    }
    for (const std::string& demand : after.demands) {
      EXPECT_TRUE(before.demands.contains(demand)) << "granary " << command << " must not require " << demand;
    }
  }
}

// Another test holds the page to the codes that the source declares.
TEST(Codes, AreAllStillDeclared) {
  const std::string page = read_text(project_folder() / "docs/diagnostics.md");
  const std::vector<std::string> codes = lines_of(read_text(frozen_file("codes.txt")));
  ASSERT_FALSE(codes.empty());
  for (const std::string& code : codes) {
    EXPECT_TRUE(page.contains("\n| `" + code + "`")) << "The released code " << code << " is gone";
  }
}

// Sentences for people and timings, of which only the type is promised.
bool may_vary(const std::string& key) {
  return key == "message" || key == "remedy" || key == "explanation" || key == "reason" || key == "seconds";
}

// The first thing in `released` that `current` lacks, or "". Objects may gain keys, and arrays elements.
std::string first_loss(const Json& released, const Json& current, const std::string& place, bool with_values) {
  const auto differs = [&] { return place + " was " + released.dump() + ", and is " + current.dump(); };
  if (released.is_number() && current.is_number()) {
    // The last digits of a pose depend on the processor's instructions.
    const bool whole = released.is_number_integer() && current.is_number_integer();
    const double error = std::abs(released.get<double>() - current.get<double>());
    return with_values && error > (whole ? 0 : 1e-4) ? differs() : "";
  }
  if (released.type() != current.type()) return differs();
  if (released.is_object()) {
    for (const auto& [key, value] : released.items()) {
      if (!current.contains(key)) return place + "/" + key + " is gone";
      std::string loss = first_loss(value, current.at(key), place + "/" + key, with_values && !may_vary(key));
      if (!loss.empty()) return loss;
    }
    return "";
  }
  if (!released.is_array()) return with_values && released != current ? differs() : "";

  // Findings may be joined by others; any other list is compared place by place.
  const bool in_any_place = !with_values || place.ends_with("/findings") || place.ends_with("/diagnostics");
  if (!in_any_place && released.size() != current.size()) return differs();
  for (size_t i = 0; i < released.size(); ++i) {
    const std::string element = place + "/" + std::to_string(i);
    const auto loss_in = [&](const Json& candidate) {
      return first_loss(released[i], candidate, element, with_values);
    };
    if (in_any_place && std::ranges::any_of(current, &std::string::empty, loss_in)) continue;
    std::string loss = i < current.size() ? loss_in(current[i]) : element + " is gone";
    if (!loss.empty()) return loss;
  }
  return "";
}

using Answers = InStoredCopy;

// In the file's order, since some commands read what an earlier one wrote.
TEST_F(Answers, KeepTheirKeysValuesAndExitStatus) {
  const Json answers = read_json(pin_file("answers.json"));
  ASSERT_FALSE(answers.empty());
  for (const Json& answer : answers) {
    SCOPED_TRACE("granary " + answer.at("command").dump());
    const Outcome outcome = run_granary(answer.at("command"));
    EXPECT_EQ(outcome.status, answer.at("status").get<int>()) << outcome.err;
    const Json printed = Json::parse(outcome.out, nullptr, /*allow_exceptions=*/false);
    EXPECT_EQ(first_loss(answer.at("json"), printed, "", answer.at("with_values")), "")
        << "Only if the released value was wrong, correct it in tests/cli/release/pins/answers.json.";
  }
}

}  // namespace
}  // namespace granary::test
