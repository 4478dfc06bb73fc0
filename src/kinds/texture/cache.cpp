#include "kinds/texture/cache.hpp"

#include <list>
#include <map>
#include <mutex>

namespace granary::kinds {
namespace {

size_t size_in_bytes(const Texture& texture) {
  size_t size = 0;
  for (const Image& level : texture.levels) size += level.data.size();
  return size * (1 + texture.other_faces.size());
}

}  // namespace

struct TextureCache::State {
  using Key = std::pair<std::string, uint64_t>;

  struct Entry {
    std::mutex decoding;
    std::optional<Result<SharedTexture>> texture;
    Diagnostics warnings;
  };

  struct Use {
    Key key;
    std::shared_ptr<Entry> entry;
    size_t size = 0;  // Until it is decoded.
  };

  std::shared_ptr<Entry> use(const Key& key) {
    const std::scoped_lock lock(mutex);
    const auto [place, is_new] = places.try_emplace(key);
    if (is_new) place->second = uses.insert(uses.end(), {key, std::make_shared<Entry>()});
    uses.splice(uses.end(), uses, place->second);
    return place->second->entry;
  }

  void charge(const Key& key, size_t size) {
    const std::scoped_lock lock(mutex);
    if (const auto place = places.find(key); place != places.end()) {
      total += size - std::exchange(place->second->size, size);
    }
    for (; total > budget; uses.pop_front()) {
      total -= uses.front().size;
      places.erase(uses.front().key);
    }
  }

  size_t budget = 0;
  std::mutex mutex;
  size_t total = 0;
  std::list<Use> uses;  // The least recent first.
  std::map<Key, std::list<Use>::iterator> places;
};

TextureCache::TextureCache(size_t budget_in_bytes) : state_(std::make_unique<State>()) {
  state_->budget = budget_in_bytes;
}

TextureCache::~TextureCache() = default;

Result<SharedTexture> TextureCache::find_or_decode(std::string_view package, const FileVersion& version,
                                                   const Decode& decode, Diagnostics& warnings) {
  const State::Key key(package, version.token);
  const std::shared_ptr<State::Entry> entry = state_->use(key);

  const std::scoped_lock lock(entry->decoding);
  if (!entry->texture) {
    const Result<SharedTexture>& texture = entry->texture.emplace(decode(entry->warnings));
    state_->charge(key, sizeof(State::Entry) + (texture ? size_in_bytes(**texture) : 0));
  }
  warnings.insert(warnings.end(), entry->warnings.begin(), entry->warnings.end());
  return *entry->texture;
}

}  // namespace granary::kinds
