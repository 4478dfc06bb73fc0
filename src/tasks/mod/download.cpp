#include "tasks/mod/download.hpp"

#include <algorithm>

#include "base/folder_source.hpp"
#include "base/virtual_path.hpp"
#include "client/game_names.hpp"
#include "client/pack_file.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/rows.hpp"
#include "tasks/mod/codes.hpp"

namespace granary::tasks {
namespace {

bool is_archive_name(std::string_view name) {
  constexpr auto kEndings = std::to_array<std::string_view>({".7z", ".gz", ".rar", ".tar", ".xz", ".zip"});
  return std::ranges::contains(kEndings, extension_of(name));
}

Result<> add_pack(std::vector<ModFile>& files, const std::string& name, const Path& path, const metin2::PackKeys& keys,
                  Diagnostics& problems) {
  GRANARY_TRY(client::PackFile opened, client::PackFile::open(path, keys));
  const auto pack = std::make_shared<const client::PackFile>(std::move(opened));
  append(problems, pack->locks(), name);
  for (const metin2::PackEntry& entry : pack->entries()) {
    if (pack->is_locked(entry)) continue;
    const std::string package = package_name(entry.path);
    if (!is_safe_name(package)) {
      problems.push_back(warning(metin2::kPackUnsafeName, "its entry {} has no place in a client", package).in(name));
      continue;
    }
    files.push_back(
        {.path = join_name(name, package), .package = package, .size = entry.stored_size, .read = [pack, &entry] {
           return pack->read(entry);
         }});
  }
  return {};
}

Result<> add_file(std::vector<ModFile>& files, const std::string& name, const Path& path, uint64_t size,
                  const metin2::PackKeys& keys, Diagnostics& problems) {
  if (is_archive_name(name)) return fail(kModArchive, "it is an archive, and Granary does not open those");
  if (name.ends_with(".eix") || client::is_unsupported_pack_name(name)) {
    return add_pack(files, name, path, keys, problems);
  }
  if (name.ends_with(".epk")) {
    // It is read with its index, so there is only that to look for.
    GRANARY_CHECK(client::other_half_of_pack(path));
    return {};
  }
  files.push_back({.path = name, .size = size, .read = [path] { return read_file(path); }});
  return {};
}

}  // namespace

Result<std::vector<ModFile>> read_download(const Path& mod, const metin2::PackKeys& keys, Diagnostics& problems) {
  std::vector<ModFile> files;
  if (const FileStatus status = real_disk().status(to_text(mod)); status.kind == FileKind::File) {
    const std::string name = package_name(to_text(mod.filename()));
    const Result<> added = name.ends_with(".epk") ? add_pack(files, name, mod, keys, problems)
                                                  : add_file(files, name, mod, status.version.size, keys, problems);
    GRANARY_CHECK(in_file(to_text(mod), added));
    return files;
  }
  const FolderSource folder(to_text(mod));
  GRANARY_TRY(const std::vector<FileEntry> entries, folder.list("", problems));
  for (const FileEntry& entry : entries) {
    if (client::is_left_by_a_system(entry.name)) continue;
    Result<> added =
        add_file(files, entry.name, to_path(folder.origin(entry.name)), entry.version.size, keys, problems);
    if (added) continue;
    const Severity severity = added.error().unsupported ? Severity::Warning : Severity::Error;
    problems.push_back(std::move(added.error()).as(severity).in(entry.name));
  }
  std::ranges::stable_sort(files, {}, &ModFile::path);
  return files;
}

std::vector<TextLine> lines_of(const Result<Bytes>& bytes) {
  Diagnostics none;
  metin2::Lines text(none);
  std::vector<TextLine> lines;
  if (!bytes || !text.open(*bytes, metin2::kMaxTableSize)) return lines;
  for (std::string_view line = text.next(); !line.empty(); line = text.next()) {
    lines.push_back({.number = text.number(), .text = std::string(line)});
  }
  return lines;
}

}  // namespace granary::tasks
