#include "kinds/model/recent.hpp"

#include <algorithm>
#include <deque>
#include <mutex>
#include <set>

#include "base/hash.hpp"

namespace granary::kinds {

std::shared_ptr<const granny::Document> recent_model_file(const FileSource& files, std::string_view package) {
  constexpr size_t kKeptFiles = 8;
  constexpr size_t kLargestKeptFile = 2 << 20;  // They stay for as long as the program runs.
  using Kept = std::pair<Hash, std::shared_ptr<const granny::Document>>;
  static std::mutex mutex;
  static std::deque<Kept> kept;
  static std::set<Hash> without_meshes;  // In a folder of clips, each one guesses at all the others.

  const Result<Bytes> bytes = files.read(package);
  if (!bytes) return nullptr;
  const Hash hash = hash_bytes(*bytes);
  std::unique_lock lock(mutex);
  if (without_meshes.contains(hash)) return nullptr;
  if (const auto found = std::ranges::find(kept, hash, &Kept::first); found != kept.end()) return found->second;

  lock.unlock();
  Diagnostics its_own;
  Result<granny::Document> document = granny::read_document(*bytes, its_own);
  lock.lock();
  if (!document || document->meshes.empty()) {
    without_meshes.insert(hash);
    return nullptr;
  }
  auto shared = std::make_shared<const granny::Document>(std::move(*document));
  if (bytes->size() <= kLargestKeptFile) kept.emplace_back(hash, shared);
  if (kept.size() > kKeptFiles) kept.pop_front();
  return shared;
}

}  // namespace granary::kinds
