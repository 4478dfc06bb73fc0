// base/files.hpp on Linux and macOS.
#ifndef _WIN32

#include <cerrno>
#include <cstdio>
#include <random>

#include <fmt/format.h>

#include "base/codes.hpp"
#include "base/files.hpp"

namespace granary {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

Result<Bytes> read_whole(const Path& path) {
  std::error_code problem;
  const fs::file_status status = fs::status(path, problem);
  if (status.type() == fs::file_type::not_found) return fail(kFileNotFound, "there is no such file");
  if (!problem && !fs::is_regular_file(status)) return fail(kFileUnreadable, "it is not a regular file");
  const uint64_t size = fs::file_size(path, problem);
  if (problem) return fail(kFileUnreadable, "cannot read it: {}", problem.message());
  if (size > kMaxFileSize) return fail(kFileTooLarge, "it has {} bytes; the limit is {}", size, kMaxFileSize);

  std::FILE* file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) return fail(kFileUnreadable, "cannot open it: {}", last_error().message());
  Bytes bytes(size);
  if (size != 0) bytes.resize(std::fread(bytes.data(), 1, size, file));
  if (std::ferror(file) != 0) problem = last_error();
  std::fclose(file);
  if (problem) return fail(kFileUnreadable, "cannot read it: {}", problem.message());
  return bytes;
}

std::error_code write_whole(const Path& path, ByteView bytes) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) return last_error();
  std::error_code problem;
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size()) problem = last_error();
  if (std::fclose(file) != 0 && !problem) problem = last_error();
  return problem;
}

std::error_code replace_whole(const Path& path, ByteView bytes) {
  std::error_code problem;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), problem);
  if (problem) return problem;
  const Path staged = path.parent_path() / fmt::format(".granary-{:08x}.tmp", std::random_device{}());
  problem = write_whole(staged, bytes);
  if (!problem) fs::rename(staged, path, problem);
  std::error_code ignored;
  if (problem) fs::remove(staged, ignored);
  return problem;
}

}  // namespace

Path to_path(std::string_view text) { return text; }

std::string to_text(const Path& path) { return path.native(); }

Path absolute_path(const Path& path) {
  std::error_code ignored;
  return fs::absolute(path, ignored);
}

Path real_path(const Path& path) {
  std::error_code ignored;
  const Path real = fs::weakly_canonical(absolute_path(path), ignored);
  return real.has_filename() ? real : real.parent_path();
}

bool is_same_file(const Path& one, const Path& other) {
  std::error_code ignored;
  return fs::equivalent(one, other, ignored);
}

std::vector<Path> subfolders_in(const Path& folder) {
  std::vector<Path> paths;
  std::error_code problem;
  for (fs::directory_iterator entry(folder, problem), end; entry != end; entry.increment(problem)) {
    if (std::error_code ignored; entry->is_directory(ignored)) paths.push_back(*entry);
  }
  return paths;
}

// Its name and its `.` link to a folder, and so does the `..` of each subfolder.
bool seems_to_lack_subfolders(const Path& folder) {
  std::error_code ignored;
  return fs::hard_link_count(folder, ignored) == 2;
}

Result<Bytes> read_file(const Path& path) { return in_file(to_text(path), read_whole(path)); }

Result<> write_file(const Path& path, ByteView bytes) {
  // A device such as /dev/null or /dev/stdout is written to, never replaced.
  std::error_code problem;
  problem = fs::is_other(fs::status(path, problem)) ? write_whole(path, bytes) : replace_whole(path, bytes);
  if (problem) return Failure(error(kFileUnwritable, "cannot write it: {}", problem.message()).in(to_text(path)));
  return {};
}

}  // namespace granary

#endif
