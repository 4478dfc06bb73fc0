#include "tasks/outputs.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/disk.hpp"
#include "base/os/system.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "kinds/library.hpp"
#include "tasks/codes.hpp"

namespace granary::tasks {
namespace {

bool is_forbidden_in_names(char c) {
  return c == '\\' || c == ':' || (c >= 0 && c < ' ') || c == 127 || !os::allows_in_names(c);
}

// This system can create the result, and it climbs nowhere.
std::string safe_name(std::string_view name) {
  std::vector<std::string> parts;
  for (const std::string_view piece : split(name, '/')) {
    std::string& part = parts.emplace_back(piece);
    std::ranges::replace_if(part, is_forbidden_in_names, '_');
    if (!is_safe_name(part)) part = "_" + part;
    if (!is_safe_name(part)) part += "_";
  }
  return join(parts, "/");
}

}  // namespace

void Outputs::protect(const Path& source) {
  const FileStatus status = status_of(source);
  const std::scoped_lock lock(mutex_);
  if (status.kind == FileKind::File) sources_.insert(status.identity);
}

void Outputs::protect(std::span<const Path> sources) {
  for (const Path& source : sources) protect(source);
}

Result<> Outputs::write(const Path& path, ByteView bytes) const {
  if (const FileStatus status = status_of(path); status.kind == FileKind::File) {
    const std::scoped_lock lock(mutex_);
    if (sources_.contains(status.identity)) {
      return fail(kOutputIsSource, "the result would replace the source {}", to_text(path));
    }
  }
  return write_file(path, bytes);
}

bool is_within(const Path& path, const Path& folder) {
  const Path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

bool names_folder(const Path& output) { return !output.has_filename() || status_of(output).kind == FileKind::Folder; }

std::string extension_of_path(const Path& path) { return to_lower(to_text(path.extension())); }

std::vector<std::string> picture_names(std::span<const std::string> names, bool keep_extensions) {
  const auto plain_name = [](const std::string& name) { return safe_name(kinds::source_name(name)); };
  std::map<std::string, size_t> stems;
  for (const std::string& name : names) ++stems[to_lower(without_extension(plain_name(name)))];

  std::vector<std::string> results;
  std::set<std::string> taken;
  for (const std::string& name : names) {
    std::string wanted = plain_name(name);
    const std::string stem(without_extension(wanted));
    if (!keep_extensions && stems[to_lower(stem)] == 1 && is_safe_name(stem)) wanted = stem;
    std::string result = wanted;
    for (int copy = 2; !taken.insert(to_lower(result)).second; ++copy) result = fmt::format("{}~{}", wanted, copy);
    results.push_back(std::move(result));
  }
  return results;
}

}  // namespace granary::tasks
