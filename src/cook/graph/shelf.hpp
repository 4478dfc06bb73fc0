#pragma once

// What packages have made for others, kept in memory during one cook. Each of a script's thousands of shapes asks the
// script and a model for a part. Without this each would read both from the cache, or run both recipes again.

#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "cook/store/record.hpp"

namespace granary::cook {

// Any thread may call it.
class Shelf {
 public:
  // Null unless that package is here with the bytes of that artifact.
  std::shared_ptr<const Product> find(std::string_view package, std::string_view artifact);

  // Keeps the parts, and the outputs if asked to, and gives what was kept. `package` must outlive the shelf.
  // A generator stays, since all that it generates will ask for it. Of the others, those asked for longest ago go.
  std::shared_ptr<const Product> keep(std::string_view package, const Product& product, bool with_outputs);

 private:
  struct Item {
    std::string_view package;
    std::shared_ptr<const Product> product;
    uint64_t size = 0;
  };

  std::mutex mutex_;
  std::map<std::string_view, std::shared_ptr<const Product>> generators_;
  std::list<Item> others_;  // The one asked for last is first.
  std::map<std::string_view, std::list<Item>::iterator> places_;
  uint64_t size_ = 0;  // Of the others, in bytes.
};

}  // namespace granary::cook
