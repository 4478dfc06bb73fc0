#include "support/paths.hpp"

#include <algorithm>
#include <cstdlib>
#include <random>

#include <fmt/format.h>

#include "base/text.hpp"
#include "support/checks.hpp"

namespace granary::test {
namespace {

namespace fs = std::filesystem;

Path located_build;

}  // namespace

void locate_build(const char* test_program) {
  located_build = real_path(to_path(test_program)).parent_path().parent_path();
}

Path build_folder() { return located_build; }

Path project_folder() {
  Path folder = located_build;
  while (folder.has_relative_path() && !fs::exists(folder / "CMakePresets.json")) folder = folder.parent_path();
  return folder;
}

Path shared_folder() {
  const char* given = std::getenv("GRANARY_SHARED");
  return real_path(given != nullptr ? to_path(given) : project_folder() / ".." / "shared");
}

bool has_corpus() { return fs::is_directory(corpus()); }

Path corpus(std::string_view relative) {
  return relative.empty() ? shared_folder() / "corpus" : shared_folder() / "corpus" / to_path(relative);
}

std::vector<Path> files_below(const Path& folder, std::string_view extension) {
  std::vector<Path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const bool wanted = extension.empty() || to_lower(to_text(entry.path().extension())) == extension;
    if (wanted && entry.is_regular_file()) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

Bytes read_bytes(const Path& path) { return must(read_file(path)); }

std::string read_text(const Path& path) { return std::string(as_text(read_bytes(path))); }

void write_bytes(const Path& path, ByteView bytes) { must(write_file(path, bytes)); }

void write_text(const Path& path, std::string_view text) { write_bytes(path, as_bytes(text)); }

void copy_tree(const Path& from, const Path& to) {
  for (const Path& file : files_below(from)) write_bytes(to / file.lexically_relative(from), read_bytes(file));
}

TempFolder::TempFolder() {
  do {
    path_ = real_path(fs::temp_directory_path()) / fmt::format("granary-test-{:08x}", std::random_device()());
  } while (!fs::create_directory(path_));
  fs::permissions(path_, fs::perms::owner_all);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace granary::test
