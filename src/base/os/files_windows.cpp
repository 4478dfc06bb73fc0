// base/files.hpp on Windows.
#ifdef _WIN32

#include <algorithm>
#include <random>

#include <fmt/format.h>

#include "base/codes.hpp"
#include "base/disk.hpp"
#include "base/files.hpp"
#include "base/os/windows.hpp"
#include "base/text.hpp"

namespace granary {
namespace {

// GCC's library knows no root but a drive, and would join, shorten and compare "\\server\share" as if it were
// "\server\share". So inside a Path, servers lie on a drive of this name, which no real one has.
constexpr std::string_view kNetwork = "*:/";

}  // namespace

Path to_path(std::string_view text) {
  std::string plain = os::plain_path(text);
  if (plain.starts_with("//")) plain.replace(0, 2, kNetwork);
  if (plain.size() == 2 && plain[1] == ':') plain += '/';
  return Path(os::widen(plain)).make_preferred();
}

std::string to_text(const Path& path) {
  std::string text = os::narrow(path.native());
  std::ranges::replace(text, '\\', '/');
  if (text.starts_with(kNetwork)) text.replace(0, kNetwork.size(), "//");
  return text;
}

Path absolute_path(const Path& path) { return to_path(os::full_path(to_text(path))); }

Path real_path(const Path& path) {
  const Path full = absolute_path(path);
  const Path place = full.has_filename() ? full : full.parent_path();
  const os::Handle handle = os::open_for_facts(to_text(place));
  const std::string real = handle ? os::final_path(handle.get()) : "";
  if (real.empty()) return place.has_relative_path() ? real_path(place.parent_path()) / place.filename() : place;
  const Path found = to_path(real);
  return found.has_filename() ? found : found.parent_path();
}

bool is_same_file(const Path& one, const Path& other) {
  const FileStatus first = real_disk().status(to_text(one));
  const FileStatus second = real_disk().status(to_text(other));
  return first.kind != FileKind::Absent && first.kind == second.kind && first.identity == second.identity;
}

std::vector<Path> subfolders_in(const Path& folder) {
  std::vector<Path> paths;
  os::for_each_entry(to_text(folder), [&](const WIN32_FIND_DATAW& entry) {
    if ((entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) paths.push_back(folder / entry.cFileName);
  });
  return paths;
}

bool seems_to_lack_subfolders(const Path& /*folder*/) { return false; }

Result<Bytes> read_file(const Path& path) {
  Result<Bytes> bytes = real_disk().read(to_text(path));
  if (!bytes && bytes.error().is(kFileNotFound)) bytes.error().message = "there is no such file";
  return bytes;
}

Result<> write_file(const Path& path, ByteView bytes) {
  if (equal_ignoring_case(to_text(path), "nul")) return {};
  const Path staged = path.parent_path() / fmt::format(".granary-{:08x}.tmp", std::random_device{}());
  return real_disk().replace(to_text(path), bytes, to_text(staged));
}

}  // namespace granary

#endif
