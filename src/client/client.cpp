#include "client/client.hpp"

#include <algorithm>
#include <map>

#include "base/codes.hpp"
#include "base/encoding.hpp"
#include "base/folder_source.hpp"
#include "base/parallel.hpp"
#include "base/virtual_path.hpp"
#include "client/pack_file.hpp"
#include "client/pack_keys.hpp"
#include "client/root_layout.hpp"
#include "formats/archive/archive.hpp"
#include "formats/metin2/codes.hpp"

namespace granary::client {
namespace {

// For each name, the labels of the places that hold it, in the order of the search.
using Holders = std::map<std::string, std::vector<std::string>>;

Failure not_found(std::string_view name) { return Failure(error(kFileNotFound, "there is no such file").in(name)); }

// One step of the search.
class Layer : public FileSource {
 public:
  virtual Result<> add_holders(Holders& holders) const = 0;
  // Why a name that is here cannot be read.
  virtual std::optional<Diagnostic> lock_on(std::string_view /*name*/) const { return std::nullopt; }
  // Whether the name is here, and this is a pack or stands for one. A locked entry counts.
  virtual bool has_packed(std::string_view name) const = 0;
};

struct PlainLayerOptions {
  std::string label;
  std::string pack;                 // The pack that a folder stands for, if any.
  std::vector<std::string> hidden;  // Names at its top.
};

// A folder or an archive, less some of the names at its top.
class PlainLayer final : public Layer {
 public:
  PlainLayer(std::unique_ptr<FileSource> files, PlainLayerOptions options)
      : files_(std::move(files)), options_(std::move(options)) {}

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override {
    Result<std::vector<FileEntry>> entries = files_->list(folder, problems);
    if (entries && !options_.hidden.empty()) {
      std::erase_if(*entries, [&](const FileEntry& file) { return hides(file.name); });
    }
    return entries;
  }

  std::optional<FileVersion> version(std::string_view name) const override {
    return hides(name) ? std::nullopt : files_->version(name);
  }

  Result<Bytes> read(std::string_view name) const override {
    return hides(name) ? not_found(name) : files_->read(name);
  }
  std::string origin(std::string_view name) const override { return files_->origin(name); }

  Provenance provenance(std::string_view name) const override {
    return {.spelling = files_->provenance(name).spelling, .pack = options_.pack};
  }

  bool has_packed(std::string_view name) const override { return !options_.pack.empty() && contains(name); }

  Result<> add_holders(Holders& holders) const override {
    Diagnostics ignored;
    GRANARY_TRY(std::vector<FileEntry> entries, list("", ignored));
    for (FileEntry& entry : entries) holders[std::move(entry.name)].push_back(options_.label);
    return {};
  }

 private:
  bool hides(std::string_view name) const {
    return !name.contains('/') && std::ranges::contains(options_.hidden, name);
  }

  std::unique_ptr<FileSource> files_;
  PlainLayerOptions options_;
};

// All the packs of one root, behind one sorted table.
class PackLayer final : public Layer {
 public:
  PackLayer(const RootLayout& layout, const std::string& label_prefix, const metin2::PackKeys& keys,
            Diagnostics& problems)
      : packs_(layout.packs.size()) {
    std::vector<std::vector<File>> files(packs_.size());
    std::vector<Diagnostics> found(packs_.size());
    parallel_for(packs_.size(), [&](size_t i) {
      packs_[i].label = label_prefix + to_text(layout.packs[i].lexically_relative(layout.root));
      packs_[i].name = repair_file_name(to_text(layout.packs[i].stem()));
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

  static std::vector<File> open(Pack& pack, const Path& path, const metin2::PackKeys& keys, Diagnostics& problems) {
    Result<PackFile> opened = PackFile::open(path, keys);
    if (!opened) {
      const Severity severity = opened.error().unsupported ? Severity::Warning : Severity::Error;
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

Result<std::unique_ptr<archive::Archive>> open_archive(const std::string& path) {
  GRANARY_TRY(std::unique_ptr<OpenFile> file, real_disk().open(path, OpenMode::Read));
  return in_file(path, archive::Archive::open(std::move(file), path));
}

class LayeredClient final : public Client {
 public:
  explicit LayeredClient(std::vector<Path> excluded) : excluded_(std::move(excluded)) {}

  // Labels start with `label`, which tells roots apart if there are several.
  Result<> mount(RootLayout layout, const std::string& label, const metin2::PackKeys& keys, Diagnostics& problems) {
    std::vector<std::string> excluded(excluded_.size());
    std::ranges::transform(excluded_, excluded.begin(), [](const Path& folder) { return to_text(folder); });
    std::vector<std::string> not_loose = excluded;
    for (const Path& folder : layout.hidden_folders) not_loose.push_back(to_text(folder));
    const std::string prefix = label.empty() || label.ends_with('/') ? label : label + '/';
    const auto label_of = [&](const Path& path) { return prefix + to_text(path.lexically_relative(layout.root)); };

    if (layout.archive != layout.root) {
      add(std::make_unique<FolderSource>(to_text(layout.root), std::move(not_loose)),
          {.label = label.empty() ? "the loose files" : label, .hidden = layout.hidden_files});
    }
    for (const Path& folder : layout.pack_folders) {
      add(std::make_unique<FolderSource>(to_text(folder), excluded),
          {.label = label_of(folder), .pack = repair_file_name(to_text(folder.filename()))});
    }
    if (!layout.archive.empty()) {
      auto opened = open_archive(to_text(layout.archive));
      if (opened) {
        add(std::move(*opened), {.label = label_of(layout.archive)});
      } else if (layout.archive == layout.root) {
        return Failure(std::move(opened.error()));
      } else {
        problems.push_back(std::move(opened.error()));
      }
    }
    if (!layout.packs.empty()) layers_.push_back(std::make_unique<PackLayer>(layout, prefix, keys, problems));
    layouts_.push_back(std::move(layout));
    return {};
  }

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override {
    if (layers_.size() == 1) return layers_[0]->list(folder, problems);
    std::vector<FileEntry> all;
    for (const auto& layer : layers_) {
      GRANARY_TRY(std::vector<FileEntry> entries, layer->list(folder, problems));
      const ptrdiff_t before = std::ssize(all);
      std::ranges::move(entries, std::back_inserter(all));
      std::ranges::inplace_merge(all, all.begin() + before, {}, &FileEntry::name);
    }
    all.erase(std::ranges::unique(all, {}, &FileEntry::name).begin(), all.end());
    return all;
  }

  std::optional<FileVersion> version(std::string_view name) const override {
    for (const auto& layer : layers_) {
      if (const auto found = layer->version(name)) return found;
    }
    return std::nullopt;
  }

  Result<Bytes> read(std::string_view name) const override {
    for (const auto& layer : layers_) {
      if (Result<Bytes> bytes = layer->read(name); bytes || !bytes.error().is(kFileNotFound)) return bytes;
    }
    for (const auto& layer : layers_) {
      if (auto lock = layer->lock_on(name)) return Failure(std::move(*lock));
    }
    return not_found(name);
  }

  std::string origin(std::string_view name) const override {
    for (const auto& layer : layers_) {
      if (layer->contains(name)) return layer->origin(name);
    }
    return std::string(name);
  }

  Provenance provenance(std::string_view name) const override {
    for (const auto& layer : layers_) {
      if (layer->has_packed(name)) return layer->provenance(name);
    }
    if (layers_.size() == 1) return layers_[0]->provenance(name);
    for (const auto& layer : layers_) {
      if (layer->contains(name)) return layer->provenance(name);
    }
    return Client::provenance(name);
  }

  Result<std::vector<ShadowedFile>> shadowed() const override {
    std::vector<ShadowedFile> files;
    if (layers_.size() == 1) return files;
    Holders holders;
    for (const auto& layer : layers_) GRANARY_CHECK(layer->add_holders(holders));
    for (const auto& [name, labels] : holders) {
      if (labels.size() > 1 && name != "granary.toml") {
        files.push_back({.name = name, .winner = labels[0], .hidden = {labels.begin() + 1, labels.end()}});
      }
    }
    return files;
  }

  bool is_locked(std::string_view name) const override {
    return std::ranges::any_of(layers_, [&](const auto& layer) { return layer->lock_on(name).has_value(); }) &&
           !contains(name);
  }

  bool is_stale() const override {
    return std::ranges::any_of(layouts_, [&](const RootLayout& layout) {
      const Result<RootLayout> now = read_layout(layout.root, excluded_);
      return !now || *now != layout;
    });
  }

 private:
  void add(std::unique_ptr<FileSource> files, PlainLayerOptions options) {
    layers_.push_back(std::make_unique<PlainLayer>(std::move(files), std::move(options)));
  }

  std::vector<Path> excluded_;
  std::vector<RootLayout> layouts_;
  std::vector<std::unique_ptr<Layer>> layers_;
};

}  // namespace

Result<std::shared_ptr<const Client>> open_client(const ClientOptions& options, Diagnostics& problems) {
  GRANARY_TRY(const metin2::PackKeys keys, load_pack_keys(options.keys));
  auto client = std::make_shared<LayeredClient>(options.excluded);
  std::vector<Path> mounted;
  for (const Path& root : options.roots) {
    GRANARY_TRY(RootLayout layout, read_layout(root, options.excluded));
    if (std::ranges::contains(mounted, layout.root)) continue;
    mounted.push_back(layout.root);
    if (options.on_root) options.on_root(summarise(layout));
    GRANARY_CHECK(client->mount(std::move(layout), options.roots.size() > 1 ? to_text(root) : "", keys, problems));
  }
  return client;
}

}  // namespace granary::client
