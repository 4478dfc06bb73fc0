#include "formats/metin2/references.hpp"

#include <algorithm>
#include <array>

#include "base/byte_reader.hpp"
#include "base/encoding.hpp"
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

// Reads the counts of positions, indices and UVs, and gives the bytes that they take in one frame.
uint64_t read_frame_size(ByteReader& reader) {
  const auto [positions, indices, uvs] = reader.read<std::array<uint32_t, 3>>();
  return uint64_t{positions} * sizeof(vec3) + uint64_t{indices} * 2 * sizeof(int32_t) + uint64_t{uvs} * sizeof(vec2);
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

Result<std::vector<Reference>> read_effect_mesh_textures(ByteView bytes) {
  ByteReader reader(bytes);
  const std::string_view magic = reader.text(11);
  const bool counts_in_frames = magic == "MDEData002\0"sv;
  if (!counts_in_frames && magic != "EffectData\0"sv) return fail(kBadEffectMesh, "it does not start like an .mde");
  const auto [meshes, frames] = reader.read<std::array<uint32_t, 2>>();

  std::vector<Reference> textures;
  for (uint32_t mesh = 0; mesh < meshes && reader.ok(); ++mesh) {
    reader.skip(32);  // Its name.
    const std::string_view texture = trim(reader.padded_text(128));
    if (!texture.empty()) textures.push_back({to_utf8(texture)});
    const uint64_t shared_size = counts_in_frames ? 0 : read_frame_size(reader);
    for (uint32_t frame = 0; frame < frames && reader.ok(); ++frame) {
      reader.skip(sizeof(float) + counts_in_frames);  // The visibility, after a flag in the later form.
      reader.skip(counts_in_frames ? read_frame_size(reader) : shared_size);
    }
  }
  if (!reader.ok()) {
    return fail(kBadEffectMesh, "its {} of {} need more than its {} bytes, from byte {}",
                count_of(meshes, "mesh", "meshes"), count_of(frames, "frame"), bytes.size(), reader.offset());
  }
  return textures;
}

Result<std::vector<Reference>> read_image_list(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(const std::vector<ScriptLine> lines, tokenize(bytes, warnings));
  std::vector<Reference> frames;
  for (const ScriptLine& line : lines) {
    // Names are not quoted, and a number of frames may follow one.
    const auto last = std::ranges::find_if(line.values, ends_like_a_file);
    if (last != line.values.end()) frames.push_back({join(std::span(line.values.begin(), last + 1), " "), line.number});
  }
  return frames;
}

}  // namespace granary::metin2
