#include "sample/sample.hpp"

#include <memory>

#include "base/codes.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/output.hpp"
#include "sample/codes.hpp"

namespace granary::cli {
namespace {

struct Arguments {
  std::string folder;
  bool force = false;
};

// Nothing is written until every file is known to be safe to write.
Exit run(const Arguments& arguments) {
  if (arguments.folder.empty()) return give_up(error(kUsage, "the folder's name is empty"));
  const Path root = to_path(arguments.folder);
  std::vector<const sample::File*> wanted;
  Diagnostics conflicts;
  for (const sample::File& file : sample::files()) {
    const Path path = root / to_path(file.path);
    const Result<Bytes> present = read_file(path);
    if (present && *present == file.bytes) continue;
    wanted.push_back(&file);
    std::error_code ignored;
    if (!arguments.force && std::filesystem::exists(std::filesystem::symlink_status(path, ignored))) {
      conflicts.push_back(
          error(sample::kFileDiffers, "this is not the sample's file; nothing was written").in(to_text(path)));
    }
  }
  report(conflicts);
  if (!conflicts.empty()) return Exit::Failed;

  for (const sample::File* file : wanted) {
    if (Result<> written = write_file(root / to_path(file->path), file->bytes); !written) {
      return give_up(std::move(written.error()));
    }
  }
  print_line(wanted.empty() ? "The sample is in " + arguments.folder + " already"
                            : "Wrote " + count_of(wanted.size(), "file") + " to " + arguments.folder);
  return Exit::Done;
}

}  // namespace

void add_sample_command(Command& program) {
  const auto arguments = std::make_shared<Arguments>();
  program.subcommands.push_back({
      .name = "sample",
      .summary = "Write the sample client",
      .examples = {"granary sample client", "granary sample client --force"},
      .options = {{.names = "DIR", .target = &arguments->folder, .help = "The folder to write into", .required = true},
                  {.names = "--force",
                   .target = &arguments->force,
                   .help = "Replace files that differ from the sample's"}},
      .run = [arguments] { return run(*arguments); },
  });
}

}  // namespace granary::cli
