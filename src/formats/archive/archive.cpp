#include "formats/archive/archive.hpp"

#include <algorithm>

#include <zstd.h>

#include "base/byte_reader.hpp"
#include "base/byte_writer.hpp"
#include "base/codes.hpp"
#include "base/files.hpp"
#include "base/virtual_path.hpp"
#include "formats/archive/codes.hpp"
#include "runtime/archive_layout.hpp"

namespace granary::archive {
namespace {

using layout::kArchiveMagic;
using layout::kArchiveVersion;
using layout::kSkippableFrame;

constexpr size_t kFrameHeaderSize = 8;
constexpr size_t kPreambleSize = kFrameHeaderSize + kArchiveMagic.size() + sizeof kArchiveVersion;
constexpr int kLevel = 6;
// zstd's best case: a block of 128 KiB from four bytes.
constexpr uint64_t kMaxRatio = 1 << 15;

class BytesFile final : public OpenFile {
 public:
  explicit BytesFile(Bytes bytes) : bytes_(std::move(bytes)) {}

  uint64_t size() const override { return bytes_.size(); }
  Result<size_t> read(uint64_t offset, std::span<uint8_t> destination) const override {
    const ByteView rest = ByteView(bytes_).subspan(std::min(offset, size()));
    const size_t count = std::min(rest.size(), destination.size());
    std::copy_n(rest.begin(), count, destination.begin());
    return count;
  }
  Result<> write(uint64_t /*offset*/, ByteView /*bytes*/) override { return fail(kFileUnwritable, "it is read-only"); }
  Result<> truncate(uint64_t /*size*/) override { return fail(kFileUnwritable, "it is read-only"); }
  bool try_lock(bool /*exclusive*/) override { return true; }

 private:
  Bytes bytes_;
};

FileVersion version_of(const Entry& entry) { return {.token = entry.hash.low, .size = entry.stored_size}; }

Entry read_entry(ByteReader& reader) {
  Entry entry;
  entry.size = reader.read<uint64_t>();
  entry.stored_size = reader.read<uint64_t>();
  entry.stored_checksum = reader.read<uint64_t>();
  entry.hash = reader.read<Hash>();
  entry.name = reader.text(reader.read<uint32_t>());
  return entry;
}

}  // namespace

uint32_t packer() { return ZSTD_versionNumber() * 100 + kLevel; }

Packed pack(std::string name, ByteView bytes) {
  Bytes frame(ZSTD_compressBound(bytes.size()));
  const size_t size = ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), kLevel);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();  // With room for the worst case, only memory can fail.
  frame.resize(size);
  return {{std::move(name), bytes.size(), hash_bytes(bytes), size, hash_bytes(frame).low}, std::move(frame)};
}

Result<Bytes> unpack(const Entry& entry, ByteView frame) {
  if (entry.size > kMaxFileSize) {
    return fail(kFileTooLarge, "it has {} bytes; the limit is {}", entry.size, kMaxFileSize);
  }
  if (entry.size / kMaxRatio <= frame.size()) {
    Bytes bytes(entry.size);
    const size_t size = ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size());
    if (size == entry.size && hash_bytes(bytes) == entry.hash) return bytes;
  }
  return fail(kArchiveDamaged, "its frame at byte {} does not hold what the index says", entry.offset);
}

Bytes write_index(std::span<const Entry> entries) {
  ByteWriter out;
  out.write(kSkippableFrame);
  out.write(uint32_t{0});
  out.text(kArchiveMagic);
  out.write(kArchiveVersion);
  out.write(packer());
  out.write(static_cast<uint32_t>(entries.size()));
  for (const Entry& entry : entries) {
    out.write(entry.size);
    out.write(entry.stored_size);
    out.write(entry.stored_checksum);
    out.write(entry.hash);
    out.write(static_cast<uint32_t>(entry.name.size()));
    out.text(entry.name);
  }
  out.patch(sizeof kSkippableFrame, static_cast<uint32_t>(out.size() + sizeof(uint64_t) - kFrameHeaderSize));
  out.write(hash_bytes(out.view()).low);
  return out.take();
}

Result<std::unique_ptr<Archive>> Archive::open(std::unique_ptr<OpenFile> file, std::string origin) {
  auto archive = std::make_unique<Archive>();
  archive->file_ = std::move(file);
  archive->origin_ = std::move(origin);
  GRANARY_CHECK(in_file(archive->origin_, archive->read_index()));
  return archive;
}

Result<std::unique_ptr<Archive>> Archive::open(Bytes bytes) {
  return open(std::make_unique<BytesFile>(std::move(bytes)), {});
}

Result<> Archive::read_index() {
  const uint64_t file_size = file_->size();
  GRANARY_TRY(const Bytes preamble, file_->read_exactly(0, std::min<uint64_t>(file_size, kPreambleSize)));
  ByteReader start(preamble);
  const auto frame = start.read<uint32_t>();
  const uint64_t index_size = kFrameHeaderSize + uint64_t{start.read<uint32_t>()};
  const std::string_view magic = start.text(kArchiveMagic.size());
  const auto version = start.read<uint32_t>();
  if (frame != kSkippableFrame || magic != kArchiveMagic || version == 0) {
    return fail(kArchiveDamaged, "it is not an archive");
  }
  if (version > kArchiveVersion) {
    return fail(kArchiveTooNew, "it has version {}; this release reads {}", version, kArchiveVersion);
  }
  if (index_size < kPreambleSize + sizeof(uint64_t) || index_size > std::min(file_size, kMaxFileSize)) {
    return fail(kArchiveDamaged, "its index claims {} of its {} bytes", index_size, file_size);
  }

  GRANARY_TRY(const Bytes index, file_->read_exactly(0, index_size));
  const ByteView body = ByteView(index).first(index_size - sizeof(uint64_t));
  if (hash_bytes(body).low != load<uint64_t>(&index[body.size()])) return fail(kArchiveDamaged, "its index is damaged");
  ByteReader reader(body.subspan(kPreambleSize));
  packed_by_ = reader.read<uint32_t>();
  uint64_t offset = index_size;
  for (auto count = reader.read<uint32_t>(); count != 0; --count) {
    Entry entry = read_entry(reader);
    if (!reader.ok() || !is_safe_name(entry.name) || (!entries_.empty() && entries_.back().name >= entry.name)) {
      return fail(kArchiveDamaged, "entry {} of its index has a bad name", entries_.size());
    }
    if (!fits(offset, entry.stored_size, file_size)) return fail(kArchiveDamaged, "it ends within '{}'", entry.name);
    entry.offset = std::exchange(offset, offset + entry.stored_size);
    entries_.push_back(std::move(entry));
  }
  if (!reader.ok() || reader.remaining() != 0 || offset != file_size) {
    return fail(kArchiveDamaged, "it has bytes that its index does not account for");
  }
  return {};
}

const Entry* Archive::find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(entries_, name, std::less<>(), &Entry::name);
  return found != entries_.end() && found->name == name ? &*found : nullptr;
}

Result<Bytes> Archive::frame_of(const Entry& entry) const {
  GRANARY_TRY(Bytes frame, file_->read_exactly(entry.offset, entry.stored_size));
  if (hash_bytes(frame).low != entry.stored_checksum) {
    return fail(kArchiveDamaged, "its frame at byte {} is damaged", entry.offset);
  }
  return frame;
}

Result<std::vector<FileEntry>> Archive::list(std::string_view folder, Diagnostics& /*problems*/) const {
  const std::string prefix = join_name(folder, "");
  std::vector<FileEntry> files;
  auto entry = std::ranges::lower_bound(entries_, prefix, {}, &Entry::name);
  for (; entry != entries_.end() && entry->name.starts_with(prefix); ++entry) {
    files.push_back({entry->name, version_of(*entry)});
  }
  return files;
}

std::optional<FileVersion> Archive::version(std::string_view name) const {
  const Entry* entry = find(name);
  return entry != nullptr ? std::optional(version_of(*entry)) : std::nullopt;
}

Result<Bytes> Archive::read(std::string_view name) const {
  const Entry* entry = find(name);
  if (entry == nullptr) return Failure(error(kFileNotFound, "there is no such file").in(name));
  Result<Bytes> bytes = frame_of(*entry).and_then([&](const Bytes& frame) { return unpack(*entry, frame); });
  if (!bytes) bytes.error().file = name;
  return bytes;
}

std::string Archive::origin(std::string_view name) const { return join_name(origin_, name); }

}  // namespace granary::archive
