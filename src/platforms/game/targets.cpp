#include "platforms/game/targets.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/codes.hpp"
#include "base/encoding.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/metin2/codes.hpp"

namespace granary::game {
namespace {

// The game opens this one by itself.
constexpr std::string_view kRootPack = "root";

bool is_pair(const SourcePack& pack) { return pack.folder == nullptr; }

Hash style_of(const Target& target) {
  std::string style = target.magics.wrapper + target.magics.index;
  for (const auto& key : {target.keys.index, target.keys.data}) style += key ? sha256(memory_of(*key)) : "none";
  return hash_text(style);
}

// What a wrong key encrypts, the game cannot read. A key is wrong if some pack rejects it and none accepts it.
metin2::PackKeys without_wrong_keys(metin2::PackKeys keys, std::span<const SourcePack> packs) {
  const auto accepts_index_key = [](const SourcePack& pack) { return !pack.sealed && pack.is_index_encrypted; };
  const auto rejects_data_key = [](const SourcePack& pack) { return !pack.sealed && !pack.data_key_fits; };
  const auto accepts_data_key = [](const SourcePack& pack) {
    return pack.data_key_fits && std::ranges::any_of(pack.entries, &metin2::PackEntry::needs_key);
  };
  if (std::ranges::any_of(packs, &SourcePack::sealed) && std::ranges::none_of(packs, accepts_index_key)) {
    keys.index.reset();
  }
  if (std::ranges::any_of(packs, rejects_data_key) && std::ranges::none_of(packs, accepts_data_key)) keys.data.reset();
  return keys;
}

void take_over(Target& target, const SourcePack& pack, int64_t now_ns) {
  target.sources.push_back(&pack);
  if (!is_pair(pack)) return;
  if (pack.sealed) target.sealed = &pack;
  const bool trusted = target.source_token != 0 && is_settled(pack.version, now_ns);
  const Hash token = hash_bytes(memory_of(std::array{target.source_token, pack.version.token}));
  target.source_token = trusted ? token.low : 0;
  for (const metin2::PackEntry& entry : pack.entries) {
    std::string name = package_name(entry.path);
    const SourceEntry* twin = target.twin_of(name);
    if (twin != nullptr && twin->pack != &pack) continue;
    target.first_entries.emplace(name, target.entries.size());
    target.entries.push_back({.pack = &pack, .entry = &entry, .name = std::move(name)});
  }
}

}  // namespace

Result<metin2::StoredEntry> SourceEntry::read(Disk& disk) const {
  GRANARY_TRY(const auto file, disk.open(pack->data_path, OpenMode::Read));
  const uint64_t size = std::min<uint64_t>(entry->size, file->size() - std::min<uint64_t>(entry->offset, file->size()));
  if (size < entry->stored_size) {
    return Failure(error(metin2::kPackCorrupt, "it ends before its entry {} does", name).in(pack->data_path));
  }
  if (size > kMaxFileSize) {
    return Failure(error(kFileTooLarge, "it has {} bytes; the limit is {}", size, kMaxFileSize).in(name));
  }
  Bytes bytes;
  if (size != 0) {
    GRANARY_TRY(bytes, file->read_exactly(entry->offset, size));
  }
  bytes.resize(metin2::stored_length(*entry, bytes));
  return metin2::StoredEntry{.storage = entry->storage, .bytes = std::move(bytes)};
}

const SourceEntry* Target::twin_of(std::string_view package) const {
  const auto found = first_entries.find(package);
  return found != first_entries.end() ? &entries[found->second] : nullptr;
}

bool Target::has_pack_files() const {
  return std::ranges::any_of(sources, [](const SourcePack* pack) { return is_pair(*pack); });
}

std::string pack_key(std::string_view name) { return to_lower(repair_file_name(name)); }

Targets::Targets(SourcePacks source, const metin2::PackKeys& keys, int64_t now_ns)
    : source_(std::move(source)), keys_(without_wrong_keys(keys, source_.packs)) {
  const std::vector<SourcePack>& packs = source_.packs;
  auto usual = std::ranges::find_if(packs, [](const SourcePack& pack) { return !pack.entries.empty(); });
  if (usual == packs.end()) usual = std::ranges::find_if(packs, is_pair);
  if (usual != packs.end()) usual_ = &*usual;
  // Where a folder and a pair share a name, the pair says how it is written.
  for (const SourcePack& pack : packs) {
    if (is_pair(pack)) add(pack_key(pack.name), pack.name, &pack);
  }
  for (const SourcePack& pack : packs) {
    Target& target = add(pack_key(pack.name), pack.name, usual_);
    if (target.sources.empty()) of_source_.push_back(&target);
    take_over(target, pack, now_ns);
  }
}

Target& Targets::add(const std::string& key, std::string_view name, const SourcePack* model) {
  const auto [place, is_new] = targets_.try_emplace(key);
  Target& target = place->second;
  if (!is_new) return target;
  target.key = key;
  target.name = name;
  target.index_file = fmt::format("pack/{}{}", name, model != nullptr ? extension_of(model->index_path) : ".eix");
  target.data_file = fmt::format("pack/{}{}", name, model != nullptr ? extension_of(model->data_path) : ".epk");
  target.keys = keys_;
  if (model != nullptr) target.magics = model->magics;
  // Some clients have keys of their own for some packs.
  if (model != nullptr && !model->data_key_fits) target.keys.data.reset();
  if (model != nullptr && model->sealed) target.keys.index.reset();
  target.style = style_of(target);
  return target;
}

const Target& Targets::receiving(std::string_view pack) {
  const std::scoped_lock lock(mutex_);
  for (std::string key = pack_key(pack);; key += "_added") {
    const Target& target = add(key, key, usual_);
    if (target.sealed == nullptr) return target;
  }
}

// A pack that the source lacks goes first, like a patch. One that the source's Index omits is omitted here too,
// unless it is a folder, which can hardly have been in use.
std::string Targets::order_of(std::span<const std::string> keys) const {
  std::string order = source_.order;
  const std::vector<std::string> listed = metin2::read_pack_order(as_bytes(order)).value_or(std::vector<std::string>());
  if (order.contains('\0')) order = metin2::extend_pack_order("", listed, {});  // It was saved as UTF-16.
  const auto is_missing = [&](const Target& target) {
    return target.key != kRootPack && std::ranges::binary_search(keys, target.key) &&
           !std::ranges::contains(listed, target.key);
  };
  std::vector<std::string> first;
  std::vector<std::string> last;
  for (const auto& [key, target] : targets_) {
    if (target.sources.empty() && is_missing(target)) first.push_back(target.name);
  }
  bool after_listed = false;
  for (const Target* target : of_source_) {
    after_listed = after_listed || std::ranges::contains(listed, target->key);
    if (!is_missing(*target) || (!listed.empty() && target->has_pack_files())) continue;
    (after_listed ? last : first).push_back(target->name);
  }
  if (!listed.empty() && first.empty() && last.empty()) return order;
  return metin2::extend_pack_order(order, first, last);
}

}  // namespace granary::game
