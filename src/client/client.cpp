#include "client/client.hpp"

#include <algorithm>

#include "base/codes.hpp"
#include "client/keys.hpp"
#include "client/layers.hpp"

namespace granary::client {
namespace {

class LayeredClient final : public Client {
 public:
  explicit LayeredClient(std::vector<Path> excluded) : excluded_(std::move(excluded)) {}

  // Labels start with `label`, which tells roots apart if there are several.
  Result<> mount(RootLayout layout, const std::string& label, const metin2::PackKeys& keys, Diagnostics& problems) {
    const std::string prefix = label.empty() || label.ends_with('/') ? label : label + '/';
    const auto label_of = [&](const Path& path) { return prefix + to_text(path.lexically_relative(layout.root)); };

    for (const Mount& loose : layout.loose) {
      const std::string own_label = label.empty() ? "the loose files" : label;
      layers_.push_back(
          folder_layer(loose, excluded_, loose.folder == layout.root ? own_label : label_of(loose.folder)));
    }
    Layers folders;
    for (const Mount& unpacked : layout.unpacked) {
      folders.push_back(folder_layer(unpacked, excluded_, label_of(unpacked.pack)));
    }
    if (!folders.empty()) layers_.push_back(pack_folders_layer(std::move(folders)));
    if (!layout.archive.empty()) {
      auto opened = archive_layer(layout.archive, label_of(layout.archive));
      if (opened) {
        layers_.push_back(std::move(*opened));
      } else if (layout.archive == layout.root) {
        return Failure(std::move(opened.error()));
      } else {
        problems.push_back(std::move(opened.error()));
      }
    }
    if (!layout.packs.empty()) layers_.push_back(pack_layer(layout, prefix, keys, problems));
    for (Diagnostic problem : layout.passed_over) {
      problem.file.insert(0, prefix);
      problems.push_back(std::move(problem));
    }
    layouts_.push_back(std::move(layout));
    return {};
  }

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override {
    std::vector<std::vector<FileEntry>> listings;
    for (const auto& layer : layers_) {
      GRANARY_TRY(listings.emplace_back(), layer->list(folder, problems));
    }
    return merge_listings(std::move(listings));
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
    if (layers_.size() == 1 && layouts_[0].unpacked.empty()) return files;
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
      const Result<RootLayout> now = read_layout(layout.root, excluded_, layout.reach);
      return !now || *now != layout;
    });
  }

  void forget_places() const override {
    for (const auto& layer : layers_) layer->forget_places();
  }

  bool moves_names() const override {
    return std::ranges::any_of(layouts_,
                               [](const RootLayout& layout) { return layout.lacks_prefix || layout.is_nested; });
  }

 private:
  std::vector<Path> excluded_;
  std::vector<RootLayout> layouts_;
  Layers layers_;
};

}  // namespace

Result<std::shared_ptr<const Client>> open_root(RootLayout layout, const ClientOptions& options,
                                                Diagnostics& problems) {
  GRANARY_TRY(const Keys keys, keys_for(options, layout.root));
  auto client = std::make_shared<LayeredClient>(options.excluded);
  GRANARY_CHECK(client->mount(std::move(layout), "", keys.packs, problems));
  return client;
}

Result<std::shared_ptr<const Client>> open_roots(const std::vector<RootLayout>& layouts, const metin2::PackKeys& keys,
                                                 Diagnostics& problems) {
  auto client = std::make_shared<LayeredClient>(std::vector<Path>());
  for (const RootLayout& layout : layouts) GRANARY_CHECK(client->mount(layout, to_text(layout.root), keys, problems));
  return client;
}

Result<std::shared_ptr<const Client>> open_client(const ClientOptions& options, Diagnostics& problems) {
  GRANARY_TRY(const Keys keys, keys_for(options));
  auto client = std::make_shared<LayeredClient>(options.excluded);
  std::vector<Path> mounted;
  for (const Path& root : options.roots) {
    GRANARY_TRY(RootLayout layout, read_layout(root, options.excluded));
    if (std::ranges::contains(mounted, layout.root)) continue;
    mounted.push_back(layout.root);
    if (options.on_root) options.on_root(summarise(layout));
    GRANARY_CHECK(
        client->mount(std::move(layout), options.roots.size() > 1 ? to_text(root) : "", keys.packs, problems));
  }
  return client;
}

}  // namespace granary::client
