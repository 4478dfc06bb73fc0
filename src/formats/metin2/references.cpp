#include "formats/metin2/references.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "formats/metin2/codes.hpp"

namespace granary::metin2 {
namespace {

using namespace std::string_view_literals;

void collect_files(const ScriptBlock& block, std::vector<Reference>& files) {
  for (const ScriptLine& line : block.lines) {
    for (const std::string& value : line.values) {
      if (ends_like_a_file(trim(value))) files.push_back({std::string(trim(value)), line.number});
    }
  }
  for (const ScriptBlock& inner : block.blocks) collect_files(inner, files);
}

}  // namespace

bool ends_like_a_file(std::string_view value) {
  constexpr std::array kExtensions{"dds"sv, "tga"sv, "jpg"sv, "jpeg"sv, "png"sv, "bmp"sv, "sub"sv, "ifl"sv,   "gr2"sv,
                                   "mde"sv, "mse"sv, "msf"sv, "msa"sv,  "wav"sv, "mp3"sv, "ogg"sv, "mdatr"sv, "spt"sv};
  const size_t dot = value.rfind('.');
  if (dot == std::string_view::npos || dot + 1 == value.size() || value[dot + 1] <= '9') return false;
  return std::ranges::contains(kExtensions, to_lower(value.substr(dot + 1)));
}

std::vector<Reference> named_files(const ScriptBlock& script) {
  std::vector<Reference> files;
  collect_files(script, files);
  std::ranges::stable_sort(files, {}, &Reference::line);
  return files;
}

Result<std::vector<Reference>> read_image_list(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(const std::vector<ScriptLine> lines, tokenize(bytes, warnings));
  std::vector<Reference> frames;
  for (const ScriptLine& line : lines) {
    // Names are not quoted, and a number of frames may follow one.
    const auto last = std::ranges::find_if(line.values, ends_like_a_file);
    if (last != line.values.end()) frames.push_back({join(std::span(line.values.begin(), last + 1), " "), line.number});
  }
  if (frames.empty()) warnings.push_back(warning(kIncomplete, "it names no picture; give one file name a line"));
  return frames;
}

}  // namespace granary::metin2
