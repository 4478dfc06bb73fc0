#include "cook/writer.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/virtual_path.hpp"

namespace granary::cook {
namespace {

class LooseWriter final : public PackageWriter {
 public:
  explicit LooseWriter(OutputFolder& folder) : folder_(folder) {}

  bool holds(const std::string& name, Artifact& output) override { return folder_.is_intact(name, output); }
  Result<Bytes> read(const std::string& name) override { return folder_.disk().read(folder_.path_of(name)); }

  Result<> commit(const std::string& name, Artifact& output, ByteView bytes) override {
    GRANARY_CHECK(folder_.write(name, bytes));
    output.stamp = folder_.stamp_of(name);
    return {};
  }

  bool is_unfinished() const override { return false; }
  std::vector<std::string> containers(std::span<const OutputFile> /*shipped*/) const override { return {}; }
  Result<> finish(std::span<const OutputFile> /*shipped*/) override { return {}; }

 private:
  OutputFolder& folder_;
};

Stamp fresh_stamp(const Disk& disk, const FileStatus& status) {
  return {.token = status.version.token, .boot = disk.boot_id(), .written_ns = status.version.changed_ns};
}

}  // namespace

bool is_reserved(std::string_view name) { return std::ranges::contains(kReservedNames, name); }

std::string OutputFolder::path_of(std::string_view name) const {
  std::string path;
  path.reserve(path_.size() + 1 + name.size());
  path.append(path_).append(1, '/').append(name);
  return path;
}

std::string OutputFolder::stage() { return fmt::format("{}/{}-{}", staging_, file_name_of(path_), staged_count_++); }

bool OutputFolder::is_intact(const FileStatus& status, Stamp& stamp, const std::function<bool()>& verify) const {
  if (status.kind != FileKind::File) return false;
  const bool untouched = stamp.token == status.version.token;
  if (untouched && (stamp.boot == 0 || stamp.boot == disk_.boot_id())) return true;
  const bool settled = is_settled(status.version, disk_.now_ns());
  if (!verify()) return false;
  // Until a restart, what was read may have come from memory and never have reached the disk.
  stamp = {.token = status.version.token, .boot = untouched ? 0 : disk_.boot_id()};
  if (!settled) stamp = {};
  return true;
}

// A File only if all of them are, with a version that changes when any of theirs does. For one file it is its own.
FileStatus OutputFolder::joint_status(std::span<const std::string> names) const {
  FileStatus joint;
  for (const std::string& name : names) {
    const FileStatus status = disk_.status(path_of(name));
    if (status.kind != FileKind::File) return {};
    if (joint.kind == FileKind::Absent) {
      joint = status;
    } else {
      joint.version.token = hash_bytes(memory_of(std::array{joint.version.token, status.version.token})).low;
      joint.version.changed_ns = std::max(joint.version.changed_ns, status.version.changed_ns);
    }
  }
  return joint;
}

bool OutputFolder::are_intact(std::span<const std::string> names, Stamp& stamp,
                              const std::function<bool()>& verify) const {
  return is_intact(joint_status(names), stamp, verify);
}

bool OutputFolder::is_intact(std::string_view name, Artifact& expected) const {
  const std::string path = path_of(name);
  const FileStatus status = disk_.status(path);
  const auto has_the_bytes = [&] {
    const Result<Bytes> bytes = disk_.read(path);
    return bytes && hash_bytes(*bytes) == expected.hash;
  };
  return status.version.size == expected.size && is_intact(status, expected.stamp, std::cref(has_the_bytes));
}

Stamp OutputFolder::stamp_of(std::string_view name) const { return fresh_stamp(disk_, disk_.status(path_of(name))); }

Stamp OutputFolder::stamp_of(std::span<const std::string> names) const {
  return fresh_stamp(disk_, joint_status(names));
}

Result<> OutputFolder::write(std::string_view name, ByteView bytes) {
  return disk_.replace(path_of(name), bytes, stage());
}

Result<> OutputFolder::remove(std::string_view name) {
  if (!is_safe_name(name)) return {};
  if (disk_.status(path_of(name)).kind == FileKind::File) GRANARY_CHECK(disk_.remove_file(path_of(name)));
  for (std::string_view folder = folder_of(name); !folder.empty(); folder = folder_of(folder)) {
    const std::string path = path_of(folder);
    if (!disk_.remove_empty_folder(path) && disk_.status(path).kind != FileKind::Absent) break;
  }
  return {};
}

void settle(Stamp& stamp, int64_t now_ns) {
  if (stamp.written_ns != 0 && !is_settled({.changed_ns = stamp.written_ns}, now_ns)) stamp = {};
  stamp.written_ns = 0;
}

WriterKind loose_writer() {
  const auto open = [](OutputFolder& folder, Stamp& /*containers*/) { return std::make_unique<LooseWriter>(folder); };
  return {.name = std::string(kLooseWriter), .open = open};
}

}  // namespace granary::cook
