#include "platforms/game/storeroom.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/virtual_path.hpp"
#include "platforms/game/staged_pack.hpp"

namespace granary::game {
namespace {

Hash hash_of_twin(const Result<metin2::StoredEntry>& stored) {
  if (!stored) return {.low = 1};
  Hash hash = hash_bytes(stored->bytes);
  hash.low ^= static_cast<uint8_t>(stored->storage);
  return hash;
}

}  // namespace

Storeroom::Storeroom(cook::OutputFolder& folder, Targets& targets, std::string notes_path)
    : folder_(folder), targets_(targets), notes_path_(std::move(notes_path)) {
  const Bytes bytes = folder.disk().read(notes_path_).value_or(Bytes{});
  notes_hash_ = hash_bytes(bytes);
  std::vector<PackNotes> all;
  if (!cook::unseal(bytes, kNotesMagic, all)) return;
  for (PackNotes& notes : all) old_.push_back({.notes = std::move(notes)});
  // Each pack has a stamp of its own, so that writing one does not cast doubt on the others.
  parallel_for(old_.size(), [&](size_t i) {
    PackNotes& notes = old_[i].notes;
    const auto is_sound = [&](const WrittenFile& file) {
      return digest_of(folder.disk(), folder.path_of(file.name)) == file.digest;
    };
    old_[i].intact =
        folder.are_intact(notes.file_names(), notes.stamp, [&] { return std::ranges::all_of(notes.files, is_sound); });
  });
  for (const OldPack& pack : old_) {
    for (const Placed& placed : pack.notes.outputs) old_outputs_.emplace(placed.output, OldOutput{&pack, &placed});
  }
}

Storeroom::~Storeroom() {
  spool_.reset();
  if (!spool_path_.empty()) std::ignore = folder_.disk().remove_file(spool_path_);
}

const Storeroom::OldPack* Storeroom::old_pack(std::string_view key) const {
  const auto found = std::ranges::find_if(old_, [&](const OldPack& pack) { return pack.notes.key == key; });
  return found != old_.end() ? &*found : nullptr;
}

bool Storeroom::still_holds(const OldOutput& old) {
  const PackNotes& notes = old.pack->notes;
  const Target& target = targets_.receiving(old.placed->label.pack);
  if (!old.pack->intact || notes.key != target.key || notes.style != target.style) return false;
  if (target.source_token != 0 && target.source_token == notes.source_token) return true;
  const SourceEntry* twin = target.twin_of(old.placed->label.name);
  return old.placed->twin == (twin != nullptr ? hash_of_twin(twin->read(folder_.disk())) : Hash{});
}

const Placed* Storeroom::spooled(const std::string& output) const {
  const std::scoped_lock lock(mutex_);
  const auto found = spooled_.find(output);
  return found != spooled_.end() ? &found->second : nullptr;
}

const Placed* Storeroom::find(const std::string& output, std::optional<Hash> hash) {
  const auto is_it = [&](const Placed* placed) {
    return placed != nullptr && placed->hash == hash.value_or(placed->hash);
  };
  if (const Placed* fresh = spooled(output); is_it(fresh)) return fresh;
  for (auto [old, end] = old_outputs_.equal_range(output); old != end; ++old) {
    if (is_it(old->second.placed) && still_holds(old->second)) return old->second.placed;
  }
  return nullptr;
}

// Entries wait in a file, so that memory does not grow with the size of the cook.
Result<uint64_t> Storeroom::spool(ByteView bytes) {
  std::unique_lock lock(mutex_);
  if (!spool_) {
    spool_path_ = folder_.stage();
    GRANARY_CHECK(folder_.disk().make_folders(std::string(folder_of(spool_path_))));
    GRANARY_TRY(spool_, folder_.disk().open(spool_path_, OpenMode::Replace));
  }
  const uint64_t offset = std::exchange(spool_end_, spool_end_ + bytes.size());
  lock.unlock();
  GRANARY_CHECK(spool_->write(offset, bytes));
  return offset;
}

Result<> Storeroom::put(const std::string& output, Hash hash, Parcel parcel) {
  Placed placed{.output = output, .hash = hash, .label = std::move(parcel.label), .content = hash_bytes(parcel.bytes)};
  const Target& target = targets_.receiving(placed.label.pack);
  const SourceEntry* twin = target.twin_of(placed.label.name);
  if (twin != nullptr) {
    Result<metin2::StoredEntry> stored = twin->read(folder_.disk());
    placed.twin = hash_of_twin(stored);
    placed.same_as_twin = stored && unpack(std::move(*stored), target.keys) == parcel.bytes;
  }
  if (!placed.same_as_twin) {
    const metin2::StoredEntry stored = store_in(target, twin, placed.label.name, parcel.bytes);
    placed.storage = static_cast<uint8_t>(stored.storage);
    placed.size = stored.bytes.size();
    GRANARY_TRY(placed.offset, spool(stored.bytes));
  }
  const std::scoped_lock lock(mutex_);
  spooled_[output] = std::move(placed);
  return {};
}

Result<metin2::StoredEntry> Storeroom::read(const Placed& placed, const Target& target) const {
  if (placed.same_as_twin) return target.twin_of(placed.label.name)->read(folder_.disk());
  metin2::StoredEntry stored{.storage = static_cast<metin2::Storage>(placed.storage)};
  if (placed.size == 0) return stored;
  std::unique_ptr<OpenFile> old_data;
  if (spooled(placed.output) != &placed) {
    const std::string path = folder_.path_of(old_pack(target.key)->notes.files.front().name);
    GRANARY_TRY(old_data, folder_.disk().open(path, OpenMode::Read));
  }
  GRANARY_TRY(stored.bytes, (old_data ? old_data : spool_)->read_exactly(placed.offset, placed.size));
  return stored;
}

Result<> Storeroom::save(std::vector<PackNotes> notes) {
  const int64_t now = folder_.disk().now_ns();
  for (PackNotes& pack : notes) cook::settle(pack.stamp, now);
  const Bytes bytes = cook::seal(kNotesMagic, notes);
  if (hash_bytes(bytes) == notes_hash_) return {};
  return folder_.disk().replace(notes_path_, bytes, notes_path_ + ".tmp");
}

metin2::StoredEntry store_in(const Target& target, const SourceEntry* twin, std::string_view name, ByteView bytes) {
  const bool keeps_type = twin != nullptr && !twin->entry->needs_server();
  const metin2::Storage wanted = keeps_type ? twin->entry->storage : metin2::usual_storage(name);
  return metin2::store_entry(bytes, wanted, target.keys.data, target.magics);
}

Result<Bytes> unpack(metin2::StoredEntry stored, const metin2::PackKeys& keys) {
  return metin2::unpack_entry({.storage = stored.storage}, std::move(stored.bytes), keys);
}

}  // namespace granary::game
