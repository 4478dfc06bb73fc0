#pragma once

#include <map>

#include <granary_runtime_collision.h>

#include "base/files.hpp"
#include "formats/cooked/file.hpp"

namespace granary::test {

// A whole cooked map as a granary_world, opened as an engine would. The benchmark shares it.
class CookedWorld {
 public:
  CookedWorld(Path platform, const std::string& map_folder) : platform_(std::move(platform)) {
    const granary_map map = granary_file_map(&open(map_folder + "/setting.txt").value().view);
    for (uint32_t i = 0; i < map.sector_count; ++i) {
      sectors_.push_back(granary_file_sector(&open(granary_map_sector(&map, i).package).value().view));
    }
    memory_.resize(granary_world_size(sectors_.data(), map.sector_count, find, this));
    build();
  }
  CookedWorld(const CookedWorld&) = delete;
  CookedWorld& operator=(const CookedWorld&) = delete;

  void build() {
    const auto count = static_cast<uint32_t>(sectors_.size());
    world_ = granary_world_init(memory_.data(), memory_.size(), sectors_.data(), count, find, this);
  }

  const granary_world* get() const { return world_; }
  size_t size() const { return memory_.size(); }

 private:
  const Result<cooked::File>& open(const std::string& package) {
    const auto [entry, is_new] = files_.try_emplace(package);
    const auto open_bytes = [](Bytes bytes) { return cooked::open_file(std::move(bytes)); };
    if (is_new) entry->second = read_file(platform_ / to_path(package + ".cooked")).and_then(open_bytes);
    return entry->second;
  }

  static const granary_file* find(void* self, const char* package) {
    const Result<cooked::File>& file = static_cast<CookedWorld*>(self)->open(package);
    return file ? &file->view : nullptr;
  }

  Path platform_;
  std::map<std::string, Result<cooked::File>> files_;
  std::vector<granary_sector> sectors_;
  Bytes memory_;
  const granary_world* world_ = nullptr;
};

}  // namespace granary::test
