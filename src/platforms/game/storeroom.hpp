#pragma once

// The stored bytes of the cook's outputs: in the packs of the last cook, or in a spool until this one writes them.

#include <unordered_map>

#include "cook/writer.hpp"
#include "platforms/game/notes.hpp"
#include "platforms/game/targets.hpp"

namespace granary::game {

// Any thread may call it, for different outputs.
class Storeroom {
 public:
  Storeroom(cook::OutputFolder& folder, Targets& targets, std::string notes_path);
  ~Storeroom();
  Storeroom(const Storeroom&) = delete;
  Storeroom& operator=(const Storeroom&) = delete;

  struct OldPack {
    PackNotes notes;
    bool intact = false;
  };

  const std::vector<OldPack>& old_packs() const { return old_; }
  const OldPack* old_pack(std::string_view key) const;

  // The output with that hash, or with any, if it is stored as this cook would store it; else null.
  const Placed* find(const std::string& output, std::optional<Hash> hash);
  Result<> put(const std::string& output, Hash hash, Parcel parcel);
  // For what `find` gave.
  Result<metin2::StoredEntry> read(const Placed& placed, const Target& target) const;

  // Call last. Writes nothing if the notes are as they were.
  Result<> save(std::vector<PackNotes> notes);

 private:
  struct OldOutput {
    const OldPack* pack;
    const Placed* placed;
  };

  bool still_holds(const OldOutput& old);
  const Placed* spooled(const std::string& output) const;
  Result<uint64_t> spool(ByteView bytes);

  cook::OutputFolder& folder_;
  Targets& targets_;
  std::string notes_path_;
  Hash notes_hash_;
  std::vector<OldPack> old_;
  std::unordered_multimap<std::string_view, OldOutput> old_outputs_;

  mutable std::mutex mutex_;
  std::string spool_path_;
  std::unique_ptr<OpenFile> spool_;
  uint64_t spool_end_ = 0;
  std::map<std::string, Placed> spooled_;
};

// A file as `target` stores it. It keeps the type of its twin, which may be null.
metin2::StoredEntry store_in(const Target& target, const SourceEntry* twin, std::string_view name, ByteView bytes);
Result<Bytes> unpack(metin2::StoredEntry stored, const metin2::PackKeys& keys);

}  // namespace granary::game
