#include "cook/store/manifest.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/virtual_path.hpp"

namespace granary::cook {
namespace {

constexpr std::string_view kFirstWords = "granary manifest ";
constexpr std::string_view kFirstLine = "granary manifest 1";
constexpr std::string_view kWriterWord = "writer ";
constexpr std::string_view kContainerWord = "container ";
constexpr size_t kHashDigits = 32;

// Each byte in hexadecimal.
constexpr auto kDigitPairs = [] {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::array<std::array<char, 2>, 256> pairs{};
  for (size_t byte = 0; byte < pairs.size(); ++byte) pairs[byte] = {kDigits[byte / 16], kDigits[byte % 16]};
  return pairs;
}();

// A change to one file rewrites every line, so this is several times as fast as formatting them.
void append_line(std::string& text, const OutputFile& file) {
  std::array<char, kHashDigits + 24> start{};
  for (size_t i = 0; i < 8; ++i) {
    std::ranges::copy(kDigitPairs[(file.hash.high >> (8 * i)) & 255], &start[14 - 2 * i]);
    std::ranges::copy(kDigitPairs[(file.hash.low >> (8 * i)) & 255], &start[30 - 2 * i]);
  }
  start[kHashDigits] = ' ';
  char* end = std::to_chars(&start[kHashDigits + 1], &start.back(), file.size).ptr;
  *end++ = ' ';
  text.append(start.data(), end).append(file.name).push_back('\n');
}

std::optional<OutputFile> read_line(std::string_view line) {
  const std::optional<Hash> hash = parse_hash(line.substr(0, kHashDigits));
  if (!hash || !line.substr(kHashDigits).starts_with(' ')) return std::nullopt;
  line.remove_prefix(kHashDigits + 1);
  uint64_t size = 0;
  const auto [end, problem] = std::from_chars(line.data(), line.data() + line.size(), size);
  line.remove_prefix(end - line.data());
  if (problem != std::errc{} || !line.starts_with(' ') || !is_safe_name(line.substr(1))) return std::nullopt;
  return OutputFile{std::string(line.substr(1)), *hash, size};
}

// None if it is no manifest of this version.
std::vector<std::string_view> whole_lines(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  for (std::string_view& line : lines) {
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  if (lines.empty() || !lines.front().ends_with(kFirstLine)) return {};
  lines.pop_back();  // What follows the last line end was cut short.
  return lines;
}

}  // namespace

std::string write_manifest(std::string_view platform, std::string_view writer, std::span<const std::string> containers,
                           std::span<const OutputFile> files) {
  std::string text = fmt::format("{}\nplatform {}\n{}{}\n", kFirstLine, platform, kWriterWord, writer);
  for (const std::string& name : containers) text.append(kContainerWord).append(name).push_back('\n');
  size_t size = text.size();
  for (const OutputFile& file : files) size += kHashDigits + 14 + file.name.size();
  text.reserve(size);
  for (const OutputFile& file : files) append_line(text, file);
  return text;
}

std::vector<OutputFile> read_manifest(std::string_view text) {
  std::vector<OutputFile> files;
  for (const std::string_view line : whole_lines(text)) {
    if (auto file = read_line(line)) files.push_back(std::move(*file));
  }
  return files;
}

OwnedFiles files_owned_by(std::string_view manifest) {
  OwnedFiles owned{.manifest = manifest.substr(0, manifest.find('\n')).contains(kFirstWords)};
  bool is_loose = true;
  for (const std::string_view line : whole_lines(manifest)) {
    if (line.starts_with(kWriterWord)) {
      is_loose = line.substr(kWriterWord.size()) == kLooseWriter;
      if (line.substr(kWriterWord.size()) == kArchiveWriter) owned.containers.emplace_back(kArchiveName);
    } else if (line.starts_with(kContainerWord)) {
      owned.containers.emplace_back(line.substr(kContainerWord.size()));
    } else if (auto file = read_line(line); file && is_loose) {
      owned.loose.push_back(std::move(file->name));
    }
  }
  return owned;
}

}  // namespace granary::cook
