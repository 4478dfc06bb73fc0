// Runs docs/how-to.md as a reader would: each task on a fresh sample, through a shell.

#include "base/text.hpp"
#include "support/checks.hpp"
#include "support/process.hpp"

namespace granary::test {
namespace {

struct GuideStep {
  std::string command;
  std::vector<std::string> shown;  // Parts of its output, in order.
};

struct GuideTask {
  std::string title;
  std::vector<GuideStep> steps;
};

std::vector<GuideTask> read_guide() {
  const std::string page = read_text(project_folder() / "docs/how-to.md");
  std::vector<GuideTask> tasks;
  bool in_console = false;
  for (const std::string_view line : split(page, '\n')) {
    if (line.starts_with("```")) {
      in_console = line == "```console";
    } else if (line.starts_with("## ")) {
      tasks.push_back({.title = std::string(line.substr(3))});
    } else if (in_console && line.starts_with("$ ")) {
      tasks.back().steps.push_back({.command = std::string(line.substr(2))});
    } else if (in_console) {
      tasks.back().steps.back().shown.emplace_back(line);
    }
  }
  return tasks;
}

Outcome type_in_shell(const Path& folder, const std::string& command) {
  const std::string script = R"(cd "$1" && PATH="$2:$PATH" && exec 2>&1 && )" + command;
  return run({"sh", "-c", script, "sh", to_text(folder), to_text(granary_program().parent_path())});
}

void follow_step(const Path& folder, const GuideStep& step) {
  SCOPED_TRACE(step.command);
  const Outcome outcome = type_in_shell(folder, step.command);
  const bool shows_error = std::ranges::any_of(step.shown, [](const auto& line) { return line.contains("error:"); });
  EXPECT_EQ(outcome.status, shows_error ? 1 : 0) << outcome.out;
  size_t place = 0;
  for (const std::string& line : step.shown) {
    place = outcome.out.find(line, place);
    ASSERT_NE(place, std::string::npos) << "'" << line << "' is not in:\n" << outcome.out;
  }
}

TEST(Guide, EveryTaskGoesAsItsPageShows) {
  const std::vector<GuideTask> tasks = read_guide();
  ASSERT_GE(tasks.size(), 7U);
  for (const GuideTask& task : tasks) {
    SCOPED_TRACE(task.title);
    ASSERT_FALSE(task.steps.empty());
    EXPECT_FALSE(task.steps.back().shown.empty()) << "it ends with nothing to compare";
    const TempFolder folder;
    follow_step(folder.path(), {.command = "granary sample client"});
    for (const GuideStep& step : task.steps) follow_step(folder.path(), step);
  }
}

}  // namespace
}  // namespace granary::test
