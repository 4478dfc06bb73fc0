#include "formats/granny/container.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/hash.hpp"
#include "formats/granny/codecs.hpp"
#include "formats/granny/codes.hpp"
#include "formats/granny/reader.hpp"

namespace granary::granny {
namespace {

constexpr size_t kMagicSize = 16;
constexpr size_t kHeaderStart = 32;
constexpr size_t kSizeOffset = 36;
constexpr size_t kChecksumOffset = 40;
constexpr size_t kSmallestHeader = 88;
constexpr size_t kStringDatabaseOffset = 88;  // Only in version 7.
constexpr size_t kRecordSize = 44;
constexpr size_t kRelocationSize = 12;
constexpr uint32_t kMaxSections = 1024;

// Real files expand less than a hundredfold. The allowance is for small files with a large flat texture.
constexpr uint64_t expansion_limit(uint64_t file_size) {
  return std::min<uint64_t>((32 << 20) + 1024 * file_size, 1 << 30);
}

// Each magic is four words, written in the file's byte order.
struct Magic {
  std::array<uint32_t, 4> words;
  uint32_t pointer_size;
  std::endian order;
};

constexpr std::array<Magic, 8> kMagics{{
    {{0xCAB067B8, 0x0FB16DF8, 0x7E8C7284, 0x1E00195E}, 4, std::endian::little},
    {{0xCAB067B8, 0x0FB16DF8, 0x7E8C7284, 0x1E00195E}, 4, std::endian::big},
    {{0xC06CDE29, 0x2B53A4BA, 0xA5B7F525, 0xEEE266F6}, 4, std::endian::little},
    {{0x5E499BE5, 0x141F636F, 0xA9EB131E, 0xC4EDBE90}, 8, std::endian::little},
    {{0xB595110E, 0x4BB5A56A, 0x502828EB, 0x04B37825}, 4, std::endian::big},
    {{0xE3D49531, 0x624FDC20, 0x3AD036CC, 0x89FF82B1}, 8, std::endian::big},
    {{0xE14A2FE5, 0xEE8AC26F, 0x4CB4D21E, 0xAF55D790}, 8, std::endian::little},  // Larian's
    {{0x82317529, 0x771102BA, 0x2F603A25, 0x2E8C6AF6}, 4, std::endian::little},  // Larian's
}};

uint32_t in_order(uint32_t word, std::endian order) { return order == std::endian::big ? std::byteswap(word) : word; }

uint32_t word_at(ByteView bytes, size_t offset, std::endian order) {
  return in_order(load<uint32_t>(bytes.data() + offset), order);
}

// The first magic that agrees with as much of its place as the file has.
const Magic* find_magic(ByteView file) {
  const size_t known = std::min(file.size(), kMagicSize);
  const auto magic = std::ranges::find_if(kMagics, [&](const Magic& candidate) {
    std::array<uint32_t, 4> stored = candidate.words;
    for (uint32_t& word : stored) word = in_order(word, candidate.order);
    return std::ranges::equal(file.first(known), memory_of(stored).first(known));
  });
  return magic == kMagics.end() ? nullptr : &*magic;
}

Failure in_section(size_t index, Diagnostic problem) {
  problem.message = fmt::format("section {}: {}", index, problem.message);
  return Failure(std::move(problem));
}

Result<SectionRecord> read_record(ByteView file, size_t offset, std::endian order) {
  const auto field = [&](size_t index) { return word_at(file, offset + 4 * index, order); };
  SectionRecord record{.codec = Codec{field(0)},
                       .size = field(3),
                       .stop0 = field(5),
                       .stop1 = field(6),
                       .relocation_offset = field(7),
                       .relocation_count = field(8)};
  if (record.size == 0) return SectionRecord{record.codec};
  if (!fits(field(1), field(2), file.size())) {
    return fail(kCorrupt, "its {} bytes at offset {} lie outside the file", field(2), field(1));
  }
  record.payload = file.subspan(field(1), field(2));
  return record;
}

Result<std::vector<Relocation>> read_relocations(ByteView file, const SectionRecord& record, std::endian order) {
  const uint64_t size = uint64_t{record.relocation_count} * kRelocationSize;
  if (size == 0) return {};
  const auto outside = [&] {
    return fail(kCorrupt, "its relocations at offset {} lie outside the file", record.relocation_offset);
  };
  if (!fits(record.relocation_offset, 4, file.size())) return outside();
  ByteView table = file.subspan(record.relocation_offset);

  // Nothing says whether the first BitKnit compresses its tables, so the stream's signature decides.
  const bool compressed = record.codec == Codec::BitKnit2 || (record.codec == Codec::BitKnit1 && table.size() >= 6 &&
                                                              table[4] == 0xB1 && table[5] == 0x75);
  Bytes expanded;
  if (compressed) {
    const uint32_t stored = word_at(table, 0, order);
    if (!fits(4, stored, table.size())) return outside();
    expanded.resize(size);
    GRANARY_CHECK(decode_bitknit(table.subspan(4, stored), expanded));
    table = expanded;
  }
  if (table.size() < size) return outside();

  std::vector<Relocation> relocations(record.relocation_count);
  for (size_t i = 0; i < relocations.size(); ++i) {
    const auto field = [&](size_t index) { return word_at(table, i * kRelocationSize + 4 * index, order); };
    relocations[i] = {field(0), {field(1), field(2)}};
  }
  return relocations;
}

Result<Section> read_section(ByteView file, const SectionRecord& record, std::endian order) {
  Section section{Bytes(record.size), {}};
  GRANARY_CHECK(expand_section(record, order, section.bytes));
  GRANARY_TRY(section.relocations, read_relocations(file, record, order));
  return section;
}

}  // namespace

std::string_view to_string(Codec codec) {
  switch (codec) {
    case Codec::None: return "none";
    case Codec::Oodle0: return "Oodle0";
    case Codec::Oodle1: return "Oodle1";
    case Codec::BitKnit1: return "BitKnit1";
    case Codec::BitKnit2: return "BitKnit2";
  }
  return "unknown";
}

bool is_granny(ByteView file) { return file.size() >= kMagicSize && find_magic(file); }

Result<Header> read_header(ByteView file) {
  const Magic* magic = find_magic(file);
  if (!magic) return fail(kNotGranny, "not a Granny file: it does not start with any of their magic numbers");
  if (file.size() < kSmallestHeader) {
    return fail(kTruncated, "the file is truncated: it ends at byte {}, inside its header", file.size());
  }
  const auto word = [&](size_t offset) { return word_at(file, offset, magic->order); };
  Header header{.version = word(32),
                .pointer_size = magic->pointer_size,
                .order = magic->order,
                .type_tag = word(68),
                .root_type = {word(52), word(56)},
                .root_object = {word(60), word(64)}};
  if (word(20) != 0) return fail(kUnsupportedVersion, "header format {} is not supported", word(20));
  if (header.version != 6 && header.version != 7) {
    return fail(kUnsupportedVersion, "file version {} is not supported; 6 and 7 are", header.version);
  }

  const uint32_t size = word(kSizeOffset);
  if (size > file.size()) {
    return fail(kTruncated, "the file is truncated: it has {} of its {} bytes", file.size(), size);
  }
  const uint64_t table = kHeaderStart + uint64_t{word(44)};
  const uint32_t count = word(48);
  if (count > kMaxSections || !fits(table, count * kRecordSize, size)) {
    return fail(kCorrupt, "a table of {} sections at offset {} does not fit the file", count, table);
  }
  if (const uint32_t actual = crc32(file.subspan(table, size - table)); actual != word(kChecksumOffset)) {
    return fail(kBadChecksum, "the contents have CRC {:08x}, but the header says {:08x}", actual,
                word(kChecksumOffset));
  }

  header.names_string_database = table >= kStringDatabaseOffset + 4 && word(kStringDatabaseOffset) != 0;

  uint64_t expanded = 0;
  for (size_t i = 0; i < count; ++i) {
    auto record = read_record(file, table + i * kRecordSize, header.order);
    if (!record) return in_section(i, std::move(record.error()));
    // Sections may share a payload, so reading one counts too.
    expanded += std::max<uint64_t>(record->size, record->payload.size());
    expanded += uint64_t{record->relocation_count} * kRelocationSize;
    header.sections.push_back(*record);
  }
  if (expanded > expansion_limit(size)) {
    return fail(kTooLarge, "the file claims to expand from {} bytes to {}; the limit for its size is {}", size,
                expanded, expansion_limit(size));
  }
  return header;
}

Result<> expand_section(const SectionRecord& record, std::endian order, std::span<uint8_t> out) {
  if (out.empty()) return {};
  switch (record.codec) {
    case Codec::None:
      if (record.payload.size() < out.size()) {
        return fail(kCorrupt, "it stores {} of its {} bytes", record.payload.size(), out.size());
      }
      std::memcpy(out.data(), record.payload.data(), out.size());
      return {};
    case Codec::Oodle0: return fail(kOodle0, "Oodle0 compression is not supported");
    case Codec::Oodle1: return decode_oodle1(record.payload, record.stop0, record.stop1, order, out);
    case Codec::BitKnit1:
    case Codec::BitKnit2: return decode_bitknit(record.payload, out);
  }
  return fail(kCorrupt, "there is no compression method {}", static_cast<uint32_t>(record.codec));
}

Result<Container> read_container(ByteView file) {
  Container container{.file_size = file.size()};
  GRANARY_TRY(container.header, read_header(file));
  for (const SectionRecord& record : container.header.sections) {
    auto section = read_section(file, record, container.header.order);
    if (!section) return in_section(container.sections.size(), std::move(section.error()));
    container.sections.push_back(std::move(*section));
  }
  return container;
}

void update_checksum(std::span<uint8_t> file) {
  const Magic* magic = find_magic(file);
  if (!magic || file.size() < kSmallestHeader) return;
  const uint64_t table = kHeaderStart + uint64_t{word_at(file, 44, magic->order)};
  if (table > file.size()) return;
  store(&file[kSizeOffset], in_order(file.size(), magic->order));
  store(&file[kChecksumOffset], in_order(crc32(file.subspan(table)), magic->order));
}

}  // namespace granary::granny
