#pragma once

// Where a cache keeps its bytes. Both kinds use the layout of Bazel's HTTP cache: ac/<sha256> and cas/<sha256>.

#include <atomic>
#include <optional>

#include "base/disk.hpp"

namespace granary::cook {

// Any thread may call it. What it returns is not to be trusted.
class CacheStore {
 public:
  virtual ~CacheStore() = default;

  // For people: with no password in it.
  virtual std::string address() const = 0;
  // Nothing on a miss. An item beyond `max_size` is an error.
  virtual Result<std::optional<Bytes>> get(const std::string& item, uint64_t max_size) = 0;
  virtual Result<> put(const std::string& item, ByteView bytes) = 0;
};

// A folder, which many cooks and machines may use at once. It is made at the first `put`.
class FolderStore : public CacheStore {
 public:
  FolderStore(Disk& disk, std::string folder);

  std::string address() const override { return folder_; }
  Result<std::optional<Bytes>> get(const std::string& item, uint64_t max_size) override;
  Result<> put(const std::string& item, ByteView bytes) override;

 protected:
  Disk& disk() const { return disk_; }

 private:
  Disk& disk_;
  std::string folder_;
  std::atomic<uint64_t> next_staged_;
};

// A folder that one cook has to itself, and keeps within a size. A file in it carries the size from cook to cook,
// so that only a cook that has to trim it lists it.
class BoundedStore final : public FolderStore {
 public:
  BoundedStore(Disk& disk, std::string folder, uint64_t max_bytes);

  // Stores nothing once this one cook has added as much as the store may hold.
  Result<> put(const std::string& item, ByteView bytes) override;
  // Call when the cook ends. If the store is too large, the oldest items go.
  void trim();

 private:
  uint64_t max_bytes_;
  std::optional<uint64_t> bytes_before_;
  std::atomic<uint64_t> bytes_added_ = 0;
};

// `token` goes in a bearer header, and `certificates` is a file of authorities to trust; either may be empty.
// The store gives up for the rest of its life when the server fails, or has been three seconds late in all.
std::unique_ptr<CacheStore> open_http_store(std::string url, const std::string& token, std::string certificates);

}  // namespace granary::cook
