#include <algorithm>

#include "base/encoding.hpp"
#include "base/parallel.hpp"
#include "base/virtual_path.hpp"
#include "client/layers.hpp"
#include "client/pack_file.hpp"
#include "formats/metin2/codes.hpp"

namespace granary::client {
namespace {

// All the packs of one root, behind one sorted table.
class PackLayer final : public Layer {
 public:
  PackLayer(const RootLayout& layout, const std::string& label_prefix, const metin2::PackKeys& keys,
            Diagnostics& problems)
      : packs_(layout.packs.size()) {
    std::vector<std::vector<File>> files(packs_.size());
    std::vector<Diagnostics> found(packs_.size());
    parallel_for(packs_.size(), [&](size_t i) {
      packs_[i].label = label_prefix + to_text(layout.packs[i].index.lexically_relative(layout.root));
      packs_[i].name = repair_file_name(to_text(layout.packs[i].index.stem()));
      files[i] = open(packs_[i], layout.packs[i], keys, found[i]);
    });
    for (size_t i = 0; i < packs_.size(); ++i) {
      append(problems, std::move(found[i]), packs_[i].label);
      std::ranges::move(files[i], std::back_inserter(files_));
    }
    // A locked entry is skipped, so it comes after any twin that can be read.
    std::ranges::stable_sort(files_, {}, [](const File& file) { return std::tie(file.name, file.locked); });
  }

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& /*problems*/) const override {
    const std::string prefix = join_name(folder, "");
    std::vector<FileEntry> entries;
    for (auto file = first_from(prefix); file != files_.end() && file->name.starts_with(prefix); ++file) {
      if (file->locked || (!entries.empty() && entries.back().name == file->name)) continue;
      entries.push_back({file->name, file->pack->file.version(*file->entry)});
    }
    return entries;
  }

  std::optional<FileVersion> version(std::string_view name) const override {
    const File* file = find(name);
    return file && !file->locked ? std::optional(file->pack->file.version(*file->entry)) : std::nullopt;
  }

  Result<Bytes> read(std::string_view name) const override {
    const File* file = find(name);
    if (!file || file->locked) return not_found(name);
    return read(*file);
  }

  std::string origin(std::string_view name) const override {
    const File* file = find(name);
    return file ? file->pack->file.data_path() : std::string(name);
  }

  Provenance provenance(std::string_view name) const override {
    const File* file = find(name);
    if (!file) return Layer::provenance(name);
    return {.spelling = std::string(file->entry->path), .pack = file->pack->name};
  }

  bool has_packed(std::string_view name) const override { return find(name) != nullptr; }

  Result<> add_holders(Holders& holders) const override {
    for (const File& file : files_) {
      if (!file.locked) holders[file.name].push_back(file.pack->label);
    }
    return {};
  }

  std::optional<Diagnostic> lock_on(std::string_view name) const override {
    const File* file = find(name);
    if (!file || !file->locked) return std::nullopt;
    Result<Bytes> bytes = read(*file);
    return bytes ? error(metin2::kPackNoKey, "it is marked as encrypted").in(name) : std::move(bytes.error());
  }

 private:
  struct Pack {
    std::string label;
    std::string name;  // Of its files, with no extension.
    PackFile file;
  };
  struct File {
    std::string name;
    bool locked;
    const Pack* pack;
    const metin2::PackEntry* entry;
  };

  static std::vector<File> open(Pack& pack, const PackPlace& place, const metin2::PackKeys& keys,
                                Diagnostics& problems) {
    Result<PackFile> opened = PackFile::open(place.index, keys);
    if (!opened) {
      const Severity severity = opened.error().unsupported || place.is_stray ? Severity::Warning : Severity::Error;
      problems.push_back(std::move(opened.error()).as(severity));
      return {};
    }
    pack.file = std::move(*opened);
    problems = pack.file.locks();
    std::vector<File> files;
    for (const metin2::PackEntry& entry : pack.file.entries()) {
      if (std::string name = package_name(entry.path); is_safe_name(name)) {
        files.push_back(
            {.name = std::move(name), .locked = pack.file.is_locked(entry), .pack = &pack, .entry = &entry});
      } else {
        problems.push_back(warning(metin2::kPackUnsafeName, "the entry {} is left out for its name", name));
      }
    }
    return files;
  }

  static Result<Bytes> read(const File& file) {
    Result<Bytes> bytes = file.pack->file.read(*file.entry);
    if (!bytes) bytes.error().message += ", in the pack " + std::string(file_name_of(file.pack->label));
    return in_file(file.name, std::move(bytes));
  }

  std::vector<File>::const_iterator first_from(std::string_view name) const {
    return std::ranges::lower_bound(files_, name, {}, [](const File& file) { return std::string_view(file.name); });
  }

  const File* find(std::string_view name) const {
    const auto file = first_from(name);
    return file != files_.end() && file->name == name ? &*file : nullptr;
  }

  std::vector<Pack> packs_;
  std::vector<File> files_;
};

}  // namespace

std::unique_ptr<Layer> pack_layer(const RootLayout& layout, const std::string& label_prefix,
                                  const metin2::PackKeys& keys, Diagnostics& problems) {
  return std::make_unique<PackLayer>(layout, label_prefix, keys, problems);
}

}  // namespace granary::client
