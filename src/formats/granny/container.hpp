#pragma once

// The outer layer of a Granny file: blocks of memory, and tables that say where the pointers in them lead.

#include <bit>
#include <compare>
#include <vector>

#include "base/bytes.hpp"
#include "base/result.hpp"

namespace granary::granny {

enum class Codec : uint32_t { None, Oodle0, Oodle1, BitKnit1, BitKnit2 };

std::string_view to_string(Codec codec);

struct Address {
  uint32_t section = 0;
  uint32_t offset = 0;

  Address operator+(uint64_t bytes) const { return {section, static_cast<uint32_t>(offset + bytes)}; }
  uint64_t key() const { return uint64_t{section} << 32 | offset; }
};

// Neither end has been checked against its section.
struct Relocation {
  uint32_t slot = 0;
  Address target;
};

// A section as it is stored.
struct SectionRecord {
  Codec codec = Codec::None;
  ByteView payload;
  uint32_t size = 0;  // Expanded.
  uint32_t stop0 = 0;
  uint32_t stop1 = 0;
  uint32_t relocation_offset = 0;
  uint32_t relocation_count = 0;
};

struct Header {
  uint32_t version = 0;
  uint32_t pointer_size = 4;
  std::endian order = std::endian::little;
  uint32_t type_tag = 0;
  Address root_type;
  Address root_object;
  std::vector<SectionRecord> sections;  // Their payloads point into the file's bytes.
  bool names_string_database = false;   // Its strings may be keys into another file.
};

// Expanded, in the file's byte order, with its pointers as the exporter left them.
struct Section {
  Bytes bytes;
  std::vector<Relocation> relocations;
};

struct Container {
  Header header;
  size_t file_size = 0;
  std::vector<Section> sections;
};

// Checks the size, the checksum, and that the sections stay within the limits on expansion.
Result<Header> read_header(ByteView file);

// `out` has the record's size.
Result<> expand_section(const SectionRecord& record, std::endian order, std::span<uint8_t> out);

Result<Container> read_container(ByteView file);

// Rewrites the size and the checksum of a file that has been edited. Does nothing to one without a whole header.
void update_checksum(std::span<uint8_t> file);

}  // namespace granary::granny
