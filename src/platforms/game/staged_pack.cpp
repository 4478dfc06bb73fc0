#include "platforms/game/staged_pack.hpp"

#include <algorithm>

#include "base/virtual_path.hpp"

namespace granary::game {
namespace {

// Files are written and hashed in pieces of this size, which stay in the processor's cache.
constexpr size_t kPiece = 256 << 10;

Result<> for_each_piece(Disk& disk, const std::string& path, const std::function<Result<>(ByteView)>& take) {
  GRANARY_TRY(const auto file, disk.open(path, OpenMode::Read));
  Bytes piece(kPiece);
  for (uint64_t offset = 0;; offset += kPiece) {
    GRANARY_TRY(const size_t size, file->read(offset, piece));
    GRANARY_CHECK(take(ByteView(piece).first(size)));
    if (size < kPiece) return {};
  }
}

}  // namespace

StagedFile::~StagedFile() {
  file_.reset();
  std::ignore = disk_.remove_file(path_);
}

Result<> StagedFile::append(ByteView bytes) {
  while (!bytes.empty()) {
    const ByteView part = bytes.first(std::min(bytes.size(), kPiece - pending_.size()));
    pending_.insert(pending_.end(), part.begin(), part.end());
    bytes = bytes.subspan(part.size());
    if (pending_.size() == kPiece) GRANARY_CHECK(flush());
  }
  return {};
}

Result<> StagedFile::append_file(const std::string& source) {
  return for_each_piece(disk_, source, [&](ByteView piece) { return append(piece); });
}

Result<> StagedFile::flush() {
  if (!file_) {
    if (path_.contains('/')) GRANARY_CHECK(disk_.make_folders(std::string(folder_of(path_))));
    GRANARY_TRY(file_, disk_.open(path_, OpenMode::Replace));
  }
  GRANARY_CHECK(file_->write(written_, pending_));
  hashes_.push_back(hash_bytes(pending_));
  written_ += pending_.size();
  pending_.clear();
  return {};
}

Result<Hash> StagedFile::close() {
  GRANARY_CHECK(flush());
  file_.reset();
  return hash_bytes(memory_of(hashes_));
}

Hash digest_of(Disk& disk, const std::string& path) {
  std::vector<Hash> hashes;
  const auto note = [&](ByteView piece) -> Result<> {
    hashes.push_back(hash_bytes(piece));
    return {};
  };
  return for_each_piece(disk, path, note) ? hash_bytes(memory_of(hashes)) : Hash{};
}

Result<uint64_t> StagedPack::add(std::string_view path, const metin2::StoredEntry& entry) {
  const uint64_t offset = data.size();
  GRANARY_CHECK(entries_.add(path, entry.storage, entry.bytes));
  GRANARY_CHECK(data.append(entry.bytes));
  GRANARY_CHECK(data.append(Bytes(metin2::reserved_size(entry.bytes.size()) - entry.bytes.size())));
  return offset;
}

Result<> StagedPack::write_index(const std::optional<metin2::XteaKey>& key, const metin2::PackMagics& magics) {
  return index.append(entries_.finish(key, magics));
}

}  // namespace granary::game
