#include "cook/graph/shelf.hpp"

namespace granary::cook {
namespace {

constexpr uint64_t kMaxSize = 16 << 20;
constexpr uint64_t kArtifactOverhead = 256;  // Of each artifact, roughly.

uint64_t size_of(const Product& product) {
  uint64_t size = 0;
  for (const Bytes& bytes : product.parts) size += bytes.size() + kArtifactOverhead;
  for (const Bytes& bytes : product.outputs) size += bytes.size() + kArtifactOverhead;
  return size;
}

}  // namespace

std::shared_ptr<const Product> Shelf::find(std::string_view package, std::string_view artifact) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const Product> found;
  if (const auto generator = generators_.find(package); generator != generators_.end()) {
    found = generator->second;
  } else if (const auto place = places_.find(package); place != places_.end()) {
    others_.splice(others_.begin(), others_, place->second);
    found = place->second->product;
  }
  return found && found->bytes_of(artifact) != nullptr ? found : nullptr;
}

std::shared_ptr<const Product> Shelf::keep(std::string_view package, const Product& product, bool with_outputs) {
  auto kept = std::make_shared<Product>(Product{.work = {.parts = product.work.parts}, .parts = product.parts});
  if (with_outputs) {
    kept->work.outputs = product.work.outputs;
    kept->outputs = product.outputs;
  }

  const std::scoped_lock lock(mutex_);
  if (!product.work.generated.empty()) {
    generators_[package] = kept;
    return kept;
  }
  const auto drop = [&](std::list<Item>::iterator item) {
    size_ -= item->size;
    places_.erase(item->package);
    others_.erase(item);
  };
  if (const auto place = places_.find(package); place != places_.end()) drop(place->second);
  others_.push_front({.package = package, .product = kept, .size = size_of(*kept)});
  places_[package] = others_.begin();
  size_ += others_.front().size;
  while (size_ > kMaxSize && others_.size() > 1) drop(std::prev(others_.end()));
  return kept;
}

}  // namespace granary::cook
