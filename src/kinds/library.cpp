#include "kinds/library.hpp"

#include <algorithm>

#include "formats/cooked/file.hpp"

namespace granary::kinds {
namespace {

std::string cooked_name(std::string_view package) { return std::string(package).append(cooked::kSuffix); }

// Cooked output under the names of its sources, so that searches by name work on it as they do on a client.
class BySourceName final : public FileSource {
 public:
  explicit BySourceName(std::shared_ptr<const FileSource> output) : output_(std::move(output)) {}

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override {
    GRANARY_TRY(std::vector<FileEntry> entries, output_->list(folder, problems));
    std::erase_if(entries, [](const FileEntry& entry) { return !is_cooked_name(entry.name); });
    for (FileEntry& entry : entries) entry.name.resize(source_name(entry.name).size());
    std::ranges::sort(entries, {}, &FileEntry::name);
    return entries;
  }

  std::optional<FileVersion> version(std::string_view name) const override {
    return output_->version(cooked_name(name));
  }
  bool contains(std::string_view name) const override { return output_->contains(cooked_name(name)); }
  Result<Bytes> read(std::string_view name) const override { return output_->read(cooked_name(name)); }
  std::string origin(std::string_view name) const override { return output_->origin(cooked_name(name)); }

 private:
  std::shared_ptr<const FileSource> output_;
};

}  // namespace

std::string Library::file_of(std::string_view package) const {
  return is_cooked ? cooked_name(package) : std::string(package);
}

Library source_library(const FileSource& files, const KindTable& kinds) {
  const std::shared_ptr<const FileSource> no_owner;
  return {.files = std::shared_ptr<const FileSource>(no_owner, &files), .kinds = &kinds};
}

Library cooked_library(Library sources) {
  sources.files = std::make_shared<BySourceName>(std::move(sources.files));
  sources.is_cooked = true;
  return sources;
}

bool is_cooked_name(std::string_view name) { return name.ends_with(cooked::kSuffix); }

std::string_view source_name(std::string_view name) {
  if (is_cooked_name(name)) name.remove_suffix(cooked::kSuffix.size());
  return name;
}

}  // namespace granary::kinds
