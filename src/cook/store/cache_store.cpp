#include "cook/store/cache_store.hpp"

#include <algorithm>
#include <random>

#include <fmt/format.h>

#include "base/codes.hpp"
#include "base/cook_folders.hpp"
#include "base/virtual_path.hpp"
#include "cook/store/serial.hpp"

namespace granary::cook {
namespace {

constexpr std::string_view kUsageMagic = "granary usage 1\n";

// What a file takes on a typical disk.
uint64_t footprint(uint64_t size) { return round_up(size, 4096); }

}  // namespace

FolderStore::FolderStore(Disk& disk, std::string folder)
    : disk_(disk), folder_(std::move(folder)), next_staged_(uint64_t{std::random_device{}()} << 32) {}

Result<std::optional<Bytes>> FolderStore::get(const std::string& item, uint64_t max_size) {
  const auto file = disk_.open(join_name(folder_, item), OpenMode::Read);
  if (!file && file.error().is(kFileNotFound)) return std::nullopt;
  if (!file) return Failure(file.error());
  const uint64_t size = (*file)->size();
  if (size > max_size) return fail(kFileTooLarge, "{} is larger than it should be", item);
  return (*file)->read_exactly(0, size);
}

Result<> FolderStore::put(const std::string& item, ByteView bytes) {
  // Staged beside its place, since a rename within one folder is the cheapest kind.
  const std::string path = join_name(folder_, item);
  Result<> stored = disk_.replace(path, bytes, fmt::format("{}/{:016x}.tmp", folder_of(path), next_staged_++));
  if (stored) {
    count_success();
  } else {
    count_refusal();
  }
  return stored;
}

BoundedStore::BoundedStore(Disk& disk, std::string folder, uint64_t max_bytes)
    : FolderStore(disk, std::move(folder)), max_bytes_(max_bytes) {
  uint64_t bytes = 0;
  if (unseal(disk.read(address() + "/usage").value_or(Bytes{}), kUsageMagic, bytes)) bytes_before_ = bytes;
}

Result<> BoundedStore::put(const std::string& item, ByteView bytes) {
  if (bytes_added_ + footprint(bytes.size()) > max_bytes_) return {};
  // If this cook is killed, the next finds no figure and counts afresh.
  if (bytes_added_.fetch_add(footprint(bytes.size())) == 0) GRANARY_CHECK(disk().remove_file(address() + "/usage"));
  return FolderStore::put(item, bytes);
}

void BoundedStore::trim() {
  uint64_t total = bytes_before_.value_or(0) + bytes_added_;
  if (!bytes_before_ || total > max_bytes_) {
    std::vector<FolderEntry> items;
    total = 0;
    for (const std::string& area : {address() + "/ac", address() + "/cas"}) {
      for (const FolderEntry& item : disk().list(area, true).value_or(std::vector<FolderEntry>{})) {
        if (!is_cache_item(item.name)) continue;
        const std::string path = join_name(area, item.name);
        if (path.ends_with(".tmp") && disk().remove_file(path)) continue;
        total += footprint(item.status.version.size);
        items.push_back({path, item.status});
      }
    }
    // Going well below the limit keeps the next listing far off.
    const uint64_t goal = total > max_bytes_ ? max_bytes_ / 4 * 3 : total;
    std::ranges::sort(items, {}, [](const FolderEntry& item) { return item.status.version.changed_ns; });
    for (const FolderEntry& item : items) {
      if (total > goal && disk().remove_file(item.name)) total -= footprint(item.status.version.size);
    }
  } else if (bytes_added_ == 0) {
    return;
  }
  std::ignore = disk().replace(address() + "/usage", seal(kUsageMagic, total), address() + "/usage.tmp");
}

}  // namespace granary::cook
