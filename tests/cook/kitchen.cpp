#include "cook/kitchen.hpp"

#include "base/text.hpp"

namespace granary::test {

std::string work_of(const cook::PlatformReport& report) {
  std::vector<std::string> groups;
  const auto add = [&](const std::string& word, const std::vector<std::string>& names) {
    if (!names.empty()) groups.push_back(word + " " + join(names, " "));
  };
  add("cooked", report.cooked);
  add("from_cache", report.from_cache);
  add("restored", report.restored);
  add("spared", report.spared);
  add("removed", report.removed);
  add("failed", report.failed);
  return join(groups, "; ");
}

void Kitchen::put(const std::string& file, std::string_view text) { put(Tree{{file, std::string(text)}}); }

void Kitchen::put(const Tree& files) {
  disk.advance(FakeDisk::kSecond);
  for (const auto& [file, text] : files) disk.put(root + "/" + file, text);
  disk.advance(FakeDisk::kSecond);
}

void Kitchen::erase(const std::string& file) {
  disk.advance(FakeDisk::kSecond);
  disk.erase(root + "/" + file);
  disk.advance(FakeDisk::kSecond);
}

void Kitchen::move(const std::string& from, const std::string& to) {
  disk.advance(FakeDisk::kSecond);
  disk.move(root + "/" + from, root + "/" + to);
  disk.advance(FakeDisk::kSecond);
}

cook::Project Kitchen::project() {
  std::vector<cook::SettingSpec> declared;
  for (const cook::Recipe& recipe : toys.platform("pc").recipes) declared.append_range(recipe.settings);
  source_.emplace(root, std::vector{output}, disk);
  cook::Project project{
      .source = &*source_,
      .config = must(cook::read_config(settings, {.settings = declared, .platforms = {"pc", "export"}})),
      .output = output,
      .disk = &disk};
  for (const std::string& name : platforms) project.platforms.push_back(toys.platform(name));
  return project;
}

Result<cook::CookReport> Kitchen::try_cook() {
  disk.opened.clear();
  disk.listed.clear();
  disk.written.clear();
  toys.runs = 0;
  return cook::cook(project(), options);
}

std::string Kitchen::cook_partly() {
  report = must(try_cook());
  std::vector<std::string> work(report.platforms.size());
  std::ranges::transform(report.platforms, work.begin(), work_of);
  return join(work, " | ");
}

std::string Kitchen::cook() {
  std::string work = cook_partly();
  expect_clean();
  return work;
}

void Kitchen::start(const Tree& files) {
  put(files);
  cook();
  ASSERT_FALSE(report.failed());
}

std::map<std::string, Tree> Kitchen::clean_cook(cook::CookReport* clean_report) {
  Kitchen clean;
  clean.disk.copy_from(disk, root, clean.root);
  if (output.starts_with(root + "/")) clean.disk.erase(clean.root + output.substr(root.size()));
  clean.disk.unreadable = disk.unreadable;
  clean.toys.texture_version = toys.texture_version;
  clean.toys.toy_version = toys.toy_version;
  clean.toys.hidden = toys.hidden;
  clean.toys.more_recipes = toys.more_recipes;
  clean.toys.writer = toys.writer;
  clean.platforms = platforms;
  clean.settings = settings;
  clean.options.writer = options.writer;
  clean.disk.advance(FakeDisk::kSecond);
  clean.cook_partly();
  if (clean_report != nullptr) *clean_report = clean.report;
  std::map<std::string, Tree> trees;
  for (const std::string& platform : platforms) trees[platform] = clean.shipped(platform);
  return trees;
}

void Kitchen::expect_clean() {
  const auto opened = disk.opened;
  cook::CookReport clean;
  for (const auto& [platform, tree] : clean_cook(&clean)) EXPECT_EQ(shipped(platform), tree) << platform;
  for (size_t i = 0; i < report.platforms.size(); ++i) {
    EXPECT_EQ(report.platforms[i].diagnostics, clean.platforms[i].diagnostics);
    EXPECT_EQ(report.platforms[i].failed, clean.platforms[i].failed);
  }
  disk.opened = opened;
}

std::vector<std::string> Kitchen::problems() const {
  std::vector<std::string> found;
  const auto add = [&](const Diagnostics& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) found.push_back(diagnostic.code + " " + diagnostic.file);
  };
  add(report.diagnostics);
  for (const cook::PlatformReport& platform : report.platforms) add(platform.diagnostics);
  return found;
}

}  // namespace granary::test
