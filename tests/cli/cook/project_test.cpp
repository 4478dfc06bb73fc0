// Opening and cooking a project whose platforms are the caller's own.

#include <gmock/gmock.h>

#include "support/checks.hpp"
#include "support/paths.hpp"
#include "tasks/cooking.hpp"

namespace granary::test {
namespace {

using testing::HasSubstr;

Result<> cook_label(cook::Context& context) {
  context.write("", to_bytes(context.text_setting("label").value_or("none")));
  return {};
}

class OwnPlatforms : public testing::Test {
 protected:
  OwnPlatforms() { write_text(folder / "client/a.txt", "a"); }

  std::string problem_with(std::string_view config) const {
    write_text(folder / "client/granary.toml", config);
    const Result<tasks::OpenProject> opened = tasks::open_project(options, known);
    return opened ? "" : opened.error().message;
  }

  TempFolder folder;
  tasks::ProjectOptions options{.root = to_text(folder / "client"), .output = to_text(folder / "out")};
  cook::Recipe label{.name = "label",
                     .claims = [](std::string_view name) { return name.ends_with(".txt"); },
                     .cook = cook_label,
                     .settings = {{.key = "label", .text = true}}};
  std::vector<cook::Platform> known{{.name = "first", .recipes = {label}}, {.name = "second", .recipes = {label}}};
};

TEST_F(OwnPlatforms, TheFirstIsCookedWithTheSettingsThatItsRecipesDeclare) {
  write_text(folder / "client/granary.toml", "[[settings]]\nlabel = 'fragile'\n[check]\nsilence = ['link-loop']");
  const cook::CookReport report = must(tasks::cook_project({.project = options}, known).report);
  ASSERT_EQ(report.platforms.size(), 1);
  EXPECT_EQ(read_text(folder / "out/first/a.txt"), "fragile");
  EXPECT_EQ(must(tasks::explain_package(options.output, "a.txt", {}, known)).at(0).platform, "first");
  EXPECT_THAT(must(tasks::silenced_codes(options.root, "", known)), testing::ElementsAre("link-loop"));
}

TEST_F(OwnPlatforms, GranaryTomlMayNameNoOtherPlatformOrSetting) {
  EXPECT_EQ(problem_with("platforms = 'second'"), "");
  EXPECT_THAT(problem_with("platforms = 'desktop'"), HasSubstr("the choices are first, second"));
  EXPECT_THAT(problem_with("[[settings]]\nmax_texture_size = 4"), HasSubstr("unknown key 'max_texture_size'"));
  EXPECT_THAT(problem_with("[[settings]]\nlabel = 4"), HasSubstr("'label' must be a string"));
}

}  // namespace
}  // namespace granary::test
