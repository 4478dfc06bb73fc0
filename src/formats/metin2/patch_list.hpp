#pragma once

// The lists that autopatchers fetch to learn which files of a client to download.

#include <array>
#include <span>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/result.hpp"

namespace granary::metin2 {

enum class PatchFormat : uint8_t {
  Crclist,    // The official launcher's: "crc size high low path", and each file compressed as <path>.lz.
  Patchlist,  // "path crc size"
  Json,       // An array of {"fileName", "size", "hash"}, and the files below files/.
};
inline constexpr std::array<std::string_view, 3> kPatchFormatNames{"crclist", "patchlist", "json"};

// Sizes and sums are those of the real file.
struct PatchEntry {
  std::string path;  // In the client's folder, with `/`.
  uint64_t size = 0;
  std::string sum;         // CRC-32, or for Json SHA-256, spelled as the list has it.
  uint64_t file_time = 0;  // For Crclist: a Windows FILETIME.

  bool has_contents_of(const PatchEntry& other) const { return size == other.size && sum == other.sum; }
};

// The launcher keeps a size in 32 bits, and every patcher holds a whole file in memory.
inline constexpr uint64_t kMaxPatchFileSize = (uint64_t{1} << 31) - 1;

// Whether the list can hold that path.
Result<> check_patch_path(PatchFormat format, std::string_view path);

// `changed_ns` is from the start of 1970.
PatchEntry patch_entry(PatchFormat format, std::string path, ByteView bytes, int64_t changed_ns);

// Where the list and a file lie on the server, and what is served there.
std::string_view patch_list_name(PatchFormat format);
std::string served_name(PatchFormat format, std::string_view path);
Bytes served_form(PatchFormat format, Bytes bytes);

std::string write_patch_list(PatchFormat format, std::span<const PatchEntry> entries);

// Entries that make no sense, and paths that lead outside the folder, are passed over. Safe on any bytes.
std::vector<PatchEntry> read_patch_list(PatchFormat format, std::string_view text);

}  // namespace granary::metin2
