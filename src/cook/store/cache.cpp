#include "cook/store/cache.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/virtual_path.hpp"
#include "cook/codes.hpp"
#include "cook/graph/recorder.hpp"
#include "cook/store/serial.hpp"

namespace granary::cook {

struct Cache::Variant {
  std::vector<Read> reads;
  std::string blob;
  uint64_t size = 0;

  friend void fields(auto& io, Is<Variant> auto& v) { io(v.reads, v.blob, v.size); }
};

namespace {

// The key's magic changes with the others, so that releases of different formats can share one cache.
constexpr std::string_view kKeyMagic = "granary key 1\n";
constexpr std::string_view kEntryMagic = "granary entry 1\n";
constexpr std::string_view kBlobMagic = "granary result 1\n";
constexpr size_t kMaxVariants = 16;
constexpr uint64_t kMaxEntrySize = 4 << 20;

bool is_digest(std::string_view text) {
  return text.size() == 64 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool describes(std::span<const Artifact> artifacts, std::span<const Bytes> contents) {
  return std::ranges::equal(artifacts, contents, [](const Artifact& artifact, const Bytes& bytes) {
    return artifact.size == bytes.size() && artifact.hash == hash_bytes(bytes) && artifact.stamp == Stamp{};
  });
}

std::optional<Product> read_blob(ByteView blob, const CacheKey& key) {
  std::string digest;
  Product product;
  const bool sound = unseal(blob, kBlobMagic, digest, product.work, product.outputs, product.parts) &&
                     digest == key.digest && describes(product.work.outputs, product.outputs) &&
                     describes(product.work.parts, product.parts) && check_names(key.package, product.work);
  return sound ? std::optional(std::move(product)) : std::nullopt;
}

}  // namespace

CacheKey cache_key(std::string_view platform, const Record& record) {
  return {record.name, sha256(seal(kKeyMagic, std::string(platform), record.name, record.generator, record.content,
                                   record.recipe, record.recipe_hash))};
}

Cache::Cache(CacheStore& store, bool writable)
    : store_(store), writable_(writable), id_(hash_text(store.address()).low | 1) {}

void Cache::note(const std::string& problem) {
  const std::scoped_lock lock(mutex_);
  if (first_problem_.empty()) first_problem_ = problem;
}

std::optional<Diagnostic> Cache::fault() const {
  const std::scoped_lock lock(mutex_);
  if (first_problem_.empty()) return std::nullopt;
  return warning(kCacheFault, "the cache could not be used in full: {}", first_problem_).in(store_.address());
}

std::optional<Bytes> Cache::get(const std::string& item, uint64_t max_size) {
  Result<std::optional<Bytes>> bytes = store_.get(item, max_size);
  if (bytes) return std::move(*bytes);
  note(bytes.error().message);
  return std::nullopt;
}

std::vector<Cache::Variant> Cache::variants(const CacheKey& key) {
  const std::optional<Bytes> entry = get("ac/" + key.digest, kMaxEntrySize);
  if (!entry) return {};
  std::string digest;
  std::vector<Variant> found;
  if (unseal(*entry, kEntryMagic, digest, found) && digest == key.digest && found.size() <= kMaxVariants &&
      std::ranges::all_of(found, is_digest, &Variant::blob)) {
    return found;
  }
  note("its entry for " + key.package + " is damaged");
  return {};
}

bool Cache::lists(const CacheKey& key, const ReadsHold& hold) {
  return std::ranges::any_of(variants(key), hold, &Variant::reads);
}

std::optional<Product> Cache::find(const CacheKey& key, const ReadsHold& hold) {
  for (const Variant& variant : variants(key)) {
    if (!hold(variant.reads)) continue;
    const std::optional<Bytes> blob = get("cas/" + variant.blob, std::min(variant.size, kMaxFileSize));
    if (!blob) continue;
    std::optional<Product> product = sha256(*blob) == variant.blob ? read_blob(*blob, key) : std::nullopt;
    if (product && product->work.reads == variant.reads) return product;
    note("its result for " + key.package + " is damaged");
  }
  return std::nullopt;
}

bool Cache::store(const CacheKey& key, const Product& product) {
  if (!writable_) return false;
  const Bytes blob = seal(kBlobMagic, key.digest, product.work, product.outputs, product.parts);
  Variant newest{product.work.reads, sha256(blob), blob.size()};
  Result<> stored = store_.put("cas/" + newest.blob, blob);
  if (stored) {
    std::vector<Variant> all = variants(key);
    std::erase_if(all, [&](const Variant& variant) { return variant.reads == newest.reads; });
    all.insert(all.begin(), std::move(newest));
    all.resize(std::min(all.size(), kMaxVariants));
    Bytes entry = seal(kEntryMagic, key.digest, all);
    while (entry.size() > kMaxEntrySize) {
      all.pop_back();
      entry = seal(kEntryMagic, key.digest, all);
    }
    stored = store_.put("ac/" + key.digest, entry);
  }
  if (stored) {
    stored_any_ = true;
  } else {
    lost_any_ = true;
    note(stored.error().message);
  }
  return stored.has_value();
}

}  // namespace granary::cook
