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
  // Whether a `put` is still worth trying.
  virtual bool takes_uploads() const { return refusals_in_a_row_ < kMaxRefusals; }

 protected:
  // One refusal may be about one item. Many in a row are about them all.
  void count_success() { refusals_in_a_row_ = 0; }
  void count_refusal() { ++refusals_in_a_row_; }

 private:
  static constexpr size_t kMaxRefusals = 32;

  std::atomic<size_t> refusals_in_a_row_ = 0;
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

// Any of these may be empty. A password, here or in the URL, is used instead of the token.
struct ServerAccess {
  std::string token;  // For a bearer header.
  std::string user;
  std::string password;
  std::string certificates;  // A file of authorities to trust.
};

// The store gives up for the rest of its life when the server fails, or has been three seconds late in all.
std::unique_ptr<CacheStore> open_http_store(std::string url, ServerAccess access = {});

}  // namespace granary::cook
