#include "tasks/mod/modded_client.hpp"

#include <algorithm>

#include "base/memory_source.hpp"
#include "base/virtual_path.hpp"
#include "client/layers.hpp"

namespace granary::tasks {
namespace {

// Of two entries with one number, that of `own` stays if it has a record.
template <class Entry>
void add_records(std::vector<Entry>& entries, std::vector<Entry> own) {
  std::erase_if(own, [](const Entry& entry) { return !entry.has_record; });
  std::vector<Entry> all;
  std::ranges::set_union(own, entries, std::back_inserter(all), {}, &Entry::vnum, &Entry::vnum);
  entries = std::move(all);
}

}  // namespace

ModdedClient::ModdedClient(const client::Client& client, const std::map<std::string, const ModFile*>& files,
                           const Merges& merges)
    : client_(client), merges_(merges) {
  for (const auto& [package, file] : files) own_.emplace(package, *file);
  for (const auto& [package, merged] : merges.files) {
    const std::string_view text = merged.text();
    own_[package] = {.size = text.size(), .read = [text] { return to_bytes(text); }};
  }
}

Result<std::vector<FileEntry>> ModdedClient::list(std::string_view folder, Diagnostics& problems) const {
  const std::string prefix = join_name(folder, "");
  std::vector<std::vector<FileEntry>> listings(1);
  for (const auto& [package, file] : own_) {
    if (package.starts_with(prefix)) listings[0].push_back({.name = package, .version = {.size = file.size}});
  }
  GRANARY_TRY(listings.emplace_back(), client_.list(folder, problems));
  return client::merge_listings(std::move(listings));
}

std::optional<FileVersion> ModdedClient::version(std::string_view name) const {
  const auto own = own_.find(name);
  return own == own_.end() ? client_.version(name) : FileVersion{.size = own->second.size};
}

Result<Bytes> ModdedClient::read(std::string_view name) const {
  const auto own = own_.find(name);
  if (own == own_.end()) return client_.read(name);
  Result<Bytes> bytes = own->second.read();
  if (!bytes) bytes.error().file = name;
  return bytes;
}

Result<> ModdedClient::add_dumps(kinds::Tables& tables, std::string_view extension, kinds::TableOptions options,
                                 Diagnostics& problems) const {
  const auto dumps = std::make_shared<MemorySource>();
  for (const auto& [name, merged] : merges_.dumps) {
    if (name.ends_with(extension)) dumps->put(name, merged.text());
  }
  if (dumps->list("", problems)->empty()) return {};
  options.dumps = dumps;
  Diagnostics found;
  GRANARY_TRY(kinds::Tables own, kinds::load_tables(*this, options, found));

  const auto is_dump = [&](const std::string& file) { return dumps->contains(file); };
  std::ranges::copy_if(found, std::back_inserter(problems), is_dump, &Diagnostic::file);
  for (kinds::TableFault& fault : own.faults) {
    if (is_dump(fault.finding.file)) tables.faults.push_back(std::move(fault));
  }
  if (is_dump(own.files.items) || is_dump(own.files.item_names)) add_records(tables.items, std::move(own.items));
  if (is_dump(own.files.mobs) || is_dump(own.files.mob_names)) add_records(tables.mobs, std::move(own.mobs));
  if (tables.files.items.empty()) tables.files.items = own.files.items;
  return {};
}

Result<kinds::Tables> ModdedClient::load_tables(const kinds::TableOptions& options, Diagnostics& problems) const {
  GRANARY_TRY(kinds::Tables tables, kinds::load_tables(*this, options, problems));
  for (const std::string_view extension : {".xml", ".txt"}) {
    GRANARY_CHECK(add_dumps(tables, extension, options, problems));
  }
  const auto list = merges_.files.find(tables.files.item_list);
  if (list == merges_.files.end() || tables.files.items.empty()) return tables;
  for (kinds::Item& item : tables.items) {
    if (list->second.origin_of(item.icon.line) != nullptr) item.has_record = true;
  }
  return tables;
}

}  // namespace granary::tasks
