#include "sample/temporary_client.hpp"

#include <random>

#include <fmt/format.h>

#include "base/codes.hpp"
#include "sample/sample.hpp"

namespace granary::sample {

TemporaryClient::~TemporaryClient() {
  std::error_code ignored;
  if (!root_.empty()) std::filesystem::remove_all(root_, ignored);
}

Result<Path> TemporaryClient::write() {
  std::error_code problem;
  const std::string name = fmt::format("granary-sample-{:08x}", std::random_device()());
  const Path root = std::filesystem::temp_directory_path(problem) / name;
  if (!std::filesystem::create_directory(root, problem)) {
    return fail(kFileUnwritable, "cannot make {} for the sample: {}", to_text(root), problem.message());
  }
  root_ = root;
  for (const File& file : files()) GRANARY_CHECK(write_file(root_ / to_path(file.path), file.bytes));
  return root_;
}

}  // namespace granary::sample
