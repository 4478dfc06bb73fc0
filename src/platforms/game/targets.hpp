#pragma once

// The packs that a cook may write, each with what it takes over from the source.

#include <map>
#include <mutex>

#include "base/disk.hpp"
#include "base/hash.hpp"
#include "formats/metin2/pack_writer.hpp"
#include "platforms/game/source_pack.hpp"

namespace granary::game {

struct SourceEntry {
  const SourcePack* pack = nullptr;
  const metin2::PackEntry* entry = nullptr;
  std::string name;  // A package name.

  // Unopened.
  Result<metin2::StoredEntry> read(Disk& disk) const;
};

struct Target {
  std::string key;   // Its name in lower case, since the game ignores case.
  std::string name;  // With no extension.
  std::string index_file;
  std::string data_file;
  metin2::PackKeys keys;
  metin2::PackMagics magics;
  Hash style;  // Of the keys and magics.

  std::vector<const SourcePack*> sources;  // All that have its name.
  const SourcePack* sealed = nullptr;
  uint64_t source_token = 1;  // Changes when their files do. 0 if they are too recent to trust.
  std::vector<SourceEntry> entries;
  std::map<std::string, size_t, std::less<>> first_entries;

  // The first entry of that name, or null.
  const SourceEntry* twin_of(std::string_view package) const;
  bool has_pack_files() const;
};

std::string pack_key(std::string_view name);

class Targets {
 public:
  // `now_ns` is a time before any source pack will be read.
  Targets(SourcePacks source, const metin2::PackKeys& keys, int64_t now_ns);

  // Where a file goes that is meant for `pack`: a sealed one takes none, and has another beside it. Any thread may
  // call this.
  const Target& receiving(std::string_view pack);
  const std::vector<const Target*>& of_source() const { return of_source_; }

  // pack/Index for the packs with those keys, which are sorted.
  std::string order_of(std::span<const std::string> keys) const;

 private:
  Target& add(const std::string& key, std::string_view name, const SourcePack* model);

  SourcePacks source_;
  metin2::PackKeys keys_;
  const SourcePack* usual_ = nullptr;  // Its magics and extensions serve for packs that the source lacks.
  std::mutex mutex_;
  std::map<std::string, Target> targets_;
  std::vector<const Target*> of_source_;  // In the order of the search.
};

}  // namespace granary::game
