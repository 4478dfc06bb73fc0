#include "base/files.hpp"

#include <cerrno>
#include <cstdio>
#include <random>

#include <fmt/format.h>

#include "base/codes.hpp"

namespace granary {
namespace {

namespace fs = std::filesystem;

std::FILE* open_file(const Path& path, bool writing) {
#ifdef _WIN32
  return _wfopen(path.c_str(), writing ? L"wb" : L"rb");
#else
  return std::fopen(path.c_str(), writing ? "wb" : "rb");
#endif
}

std::error_code last_error() { return {errno, std::generic_category()}; }

Result<Bytes> read_whole(const Path& path) {
  std::error_code problem;
  const fs::file_status status = fs::status(path, problem);
  if (status.type() == fs::file_type::not_found) return fail(kFileNotFound, "there is no such file");
  if (!problem && !fs::is_regular_file(status)) return fail(kFileUnreadable, "it is not a regular file");
  const uint64_t size = fs::file_size(path, problem);
  if (problem) return fail(kFileUnreadable, "cannot read it: {}", problem.message());
  if (size > kMaxFileSize) return fail(kFileTooLarge, "it has {} bytes; the limit is {}", size, kMaxFileSize);

  std::FILE* file = open_file(path, false);
  if (file == nullptr) return fail(kFileUnreadable, "cannot open it: {}", last_error().message());
  Bytes bytes(size);
  if (size != 0) bytes.resize(std::fread(bytes.data(), 1, size, file));
  if (std::ferror(file) != 0) problem = last_error();
  std::fclose(file);
  if (problem) return fail(kFileUnreadable, "cannot read it: {}", problem.message());
  return bytes;
}

std::error_code write_whole(const Path& path, ByteView bytes) {
  std::FILE* file = open_file(path, true);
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

Path to_path(std::string_view text) {
#ifdef _WIN32
  return std::u8string(text.begin(), text.end());
#else
  return text;
#endif
}

std::string to_text(const Path& path) {
#ifdef _WIN32
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
#else
  return path.native();
#endif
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
