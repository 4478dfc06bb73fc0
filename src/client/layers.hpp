#pragma once

// The steps of a client's search.

#include <map>

#include "client/root_layout.hpp"
#include "formats/metin2/pack.hpp"

namespace granary::client {

// For each name, the labels of the places that hold it, in the order of the search.
using Holders = std::map<std::string, std::vector<std::string>>;

class Layer : public FileSource {
 public:
  virtual Result<> add_holders(Holders& holders) const = 0;
  // Why a name that is here cannot be read.
  virtual std::optional<Diagnostic> lock_on(std::string_view /*name*/) const { return std::nullopt; }
  // Whether the name is here, and this is a pack or stands for one. A locked entry counts.
  virtual bool has_packed(std::string_view /*name*/) const { return false; }
  virtual void forget_places() const {}
};

using Layers = std::vector<std::unique_ptr<Layer>>;

// `label` names it for people.
std::unique_ptr<Layer> folder_layer(const Mount& mount, const std::vector<Path>& excluded, std::string label);
Result<std::unique_ptr<Layer>> archive_layer(const Path& path, std::string label);
// The folders of packs, as one step whose cost does not grow with their number.
std::unique_ptr<Layer> pack_folders_layer(Layers folders);
// All the packs of one root. Their labels start with `label_prefix`.
std::unique_ptr<Layer> pack_layer(const RootLayout& layout, const std::string& label_prefix,
                                  const metin2::PackKeys& keys, Diagnostics& problems);

Failure not_found(std::string_view name);

// One sorted list of several. Of the entries with one name, that of the first list stays.
std::vector<FileEntry> merge_listings(std::vector<std::vector<FileEntry>> listings);

}  // namespace granary::client
