#pragma once

// Results that were cooked before, here or elsewhere. As in ccache there are two levels, since what a recipe reads
// is known only once it has run:
//
//   ac/<key>      for one package, content, platform and recipe: the lists of reads seen, each with its blob
//   cas/<sha256>  a blob: the work and all of its bytes
//
// One blob for a whole result keeps a hit to two transfers. A blob goes up before the entry that names it, and
// when two cooks update an entry at once, the loser's list is merely a miss later.

#include <functional>
#include <mutex>

#include "cook/store/cache_store.hpp"
#include "cook/store/record.hpp"

namespace granary::cook {

struct CacheKey {
  std::string package;
  std::string digest;
};

// From the record's name, content, generator and recipe.
CacheKey cache_key(std::string_view platform, const Record& record);

// Whether all the reads would get the same answers now.
using ReadsHold = std::function<bool(std::span<const Read>)>;

// One store, seen as results. Everything read is verified, and any fault is a miss. Any thread may call it.
class Cache {
 public:
  Cache(CacheStore& store, bool writable);

  // Tells this cache from others. Never 0.
  uint64_t id() const { return id_; }
  bool takes_uploads() const { return writable_ && store_.takes_uploads(); }
  // Whether there were results to store, and none was stored.
  bool lost_all() const { return lost_any_ && !stored_any_; }

  // Whether an entry promises the result; its blob may yet be missing.
  bool lists(const CacheKey& key, const ReadsHold& hold);
  std::optional<Product> find(const CacheKey& key, const ReadsHold& hold);
  // Whether it was stored.
  bool store(const CacheKey& key, const Product& product);

  // One warning for all that went wrong.
  std::optional<Diagnostic> fault() const;

 private:
  struct Variant;

  std::optional<Bytes> get(const std::string& item, uint64_t max_size);
  std::vector<Variant> variants(const CacheKey& key);
  void note(const std::string& problem);

  CacheStore& store_;
  bool writable_;
  uint64_t id_;
  std::atomic<bool> stored_any_ = false;
  std::atomic<bool> lost_any_ = false;
  mutable std::mutex mutex_;
  std::string first_problem_;
};

}  // namespace granary::cook
