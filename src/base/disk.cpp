#include "base/disk.hpp"

#include "base/codes.hpp"
#include "base/files.hpp"
#include "base/virtual_path.hpp"

namespace granary {

Result<Bytes> OpenFile::read_exactly(uint64_t offset, uint64_t count) const {
  if (!fits(offset, count, size())) return fail(kFileUnreadable, "it ends before byte {}", offset + count);
  Bytes bytes(count);
  GRANARY_TRY(const size_t got, read(offset, bytes));
  if (got != count) return fail(kFileUnreadable, "it ends before byte {}", offset + count);
  return bytes;
}

Result<Bytes> Disk::read(const std::string& path) {
  GRANARY_TRY(const auto file, open(path, OpenMode::Read));
  const uint64_t size = file->size();
  if (size > kMaxFileSize) {
    return Failure(error(kFileTooLarge, "it has {} bytes; the limit is {}", size, kMaxFileSize).in(path));
  }
  Bytes bytes(size);
  GRANARY_TRY(const size_t got, file->read(0, bytes));
  bytes.resize(got);
  return bytes;
}

Result<> Disk::replace(const std::string& path, ByteView bytes, const std::string& staged) {
  // The folders nearly always exist, so they are made only after a failure.
  const auto make_folder_of = [&](const std::string& file) { return make_folders(std::string(folder_of(file))); };
  const auto write_staged = [&]() -> Result<> {
    auto file = open(staged, OpenMode::Replace);
    if (!file && make_folder_of(staged)) file = open(staged, OpenMode::Replace);
    if (!file) return Failure(std::move(file.error()));
    return (*file)->write(0, bytes);
  };
  Result<> done = write_staged();
  if (done && !rename(staged, path)) done = make_folder_of(path).and_then([&] { return rename(staged, path); });
  if (!done) {
    std::ignore = remove_file(staged);
    done.error().file = path;
  }
  return done;
}

bool is_settled(const FileVersion& version, int64_t now_ns) {
  // A date in whole seconds comes from a disk that counts no finer, and FAT counts in twos. Others take their dates
  // from the kernel's timer, whose slowest tick is Windows' 15.6 ms.
  constexpr int64_t kSecond = 1'000'000'000;
  const int64_t tick = version.changed_ns % kSecond == 0 ? 2 * kSecond : kSecond / 50;
  return version.changed_ns < now_ns - tick;
}

FileStatus status_of(const Path& path) { return real_disk().status(to_text(path)); }

}  // namespace granary
