// `check` on the corpus's client, beside only loading its Granny files through the same file system, and
// beside itself with no tables.

#include <atomic>

#include "base/parallel.hpp"
#include "formats/granny/reader.hpp"
#include "kinds/library.hpp"
#include "kinds/model/load.hpp"
#include "support/bench.hpp"
#include "tasks/check/check.hpp"

namespace granary::bench {
namespace {

void load_granny_files(const client::ClientOptions& options) {
  Diagnostics problems;
  const auto client = must(client::open_client(options, problems));
  std::vector<FileEntry> files = must(client->list("", problems));
  std::erase_if(files, [](const FileEntry& file) { return !kinds::is_granny_name(file.name); });
  std::atomic<size_t> models = 0;
  parallel_for(files.size(), [&](size_t i) {
    Diagnostics warnings;
    if (const auto document = kinds::read_with(granny::read_document, *client, files[i].name, warnings)) {
      models += granny::make_models(*document, granny::Rules::Metin2, warnings).size();
    }
  });
  if (models == 0) abandon("no model was loaded");
}

void run(const Path& root) {
  const client::ClientOptions options{.roots = {root}};
  const auto check = [&] {
    if (must(tasks::check_client(options, {})).findings.empty()) abandon("the check found nothing");
  };
  const auto load = [&] { load_granny_files(options); };

  const std::vector<double> cpu = race({check, load}, 2);
  report({"check, processor time", cpu[0], "loading the .gr2 files", cpu[1], "s", at_most(1.5)});
  const std::vector<double> wall = race({check, load, [&] { with_jobs(1, check); }}, 3, Clock::Wall);
  report({"check, on all cores", wall[0], "loading the .gr2 files", wall[1], "s", at_most(1.5)});
  report(
      {"check, on one core", wall[2], "on " + std::to_string(job_count()), wall[0], "s", at_least(0.75 * job_count())});
}

// The same client with its folder of tables and lists left out, and no key, reads only npclist.txt.
void compare_tables(const Path& corpus) {
  const Path root = corpus / "metin2";
  const auto check = [](const client::ClientOptions& options, size_t tables) {
    if (must(tasks::check_client(options, {})).tables.size() != tables) abandon("other tables were read than meant");
  };
  const auto with = [&] { check({.roots = {root}, .keys = corpus / "tables/test-keys.toml"}, 4); };
  const auto without = [&] { check({.roots = {root}, .excluded = {root / "locale"}}, 1); };
  const std::vector<double> cpu = race({with, without}, 3);
  report({"check with its tables, processor time", cpu[0], "without", cpu[1], "s", at_most(1.2)});
}

}  // namespace
}  // namespace granary::bench

int main() {
  const auto corpus = granary::bench::corpus();
  if (!corpus) return 0;
  granary::bench::run(*corpus / "metin2");
  granary::bench::compare_tables(*corpus);
}
