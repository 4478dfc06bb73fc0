#include <string_view>

#include "checker.hpp"
#include "effect.hpp"
#include "map.hpp"

namespace granary {

// Fletcher's sums over eight interleaved lanes of words, which compilers vectorise, folded into 64 bits.
layout::Checksum layout::checksum(const uint8_t* bytes, size_t size) {
  constexpr size_t kLanes = kSizeMultiple / 4;
  uint32_t sums[kLanes] = {};
  uint32_t running[kLanes] = {};
  for (size_t offset = 0; offset < size; offset += kSizeMultiple) {
    for (size_t lane = 0; lane < kLanes; ++lane) {
      sums[lane] += runtime::read_unaligned<uint32_t>(bytes + offset + 4 * lane);
      running[lane] += sums[lane];
    }
  }
  uint64_t folded = size;
  for (size_t lane = 0; lane < kLanes; ++lane) {
    folded = (folded ^ (uint64_t{running[lane]} << 32 | sums[lane])) * 0x9E3779B97F4A7C15;
    folded ^= folded >> 32;
  }
  return {static_cast<uint32_t>(folded), static_cast<uint32_t>(folded >> 32)};
}

namespace runtime {
namespace {

granary_status check_header(const uint8_t* bytes, size_t size) {
  if (size <= 1) return GRANARY_TRUNCATED;
  if (std::memcmp(bytes + 1, layout::kMagic, std::min(size - 1, sizeof layout::kMagic)) != 0) return GRANARY_NOT_COOKED;
  if (bytes[0] > layout::kVersion) return GRANARY_NEWER_VERSION;
  if (size < sizeof(layout::Header)) return GRANARY_TRUNCATED;
  if (reinterpret_cast<uintptr_t>(bytes) % 4 != 0) return GRANARY_MISALIGNED;

  const auto header = read_unaligned<layout::Header>(bytes);
  if (header.size > size) return GRANARY_TRUNCATED;
  if (header.version == 0 || header.size == 0 || header.size % layout::kSizeMultiple != 0) return GRANARY_DAMAGED;
  if (header.reserved[0] != 0 || header.reserved[1] != 0) return GRANARY_DAMAGED;
  const layout::Checksum sum = layout::checksum(bytes + sizeof header, header.size - sizeof header);
  return sum.low == header.checksum[0] && sum.high == header.checksum[1] ? GRANARY_OK : GRANARY_DAMAGED;
}

bool check_scene(Checker& check) {
  const auto* scene = check.root<layout::Scene>();
  return scene != nullptr &&
         check.each(scene->models, [&](const layout::Model& model) { return check_model(check, model); }) &&
         check.each(scene->clips, [&](const layout::Clip& clip) { return check_clip(check, clip); });
}

bool check_contents(const uint8_t* bytes) {
  const auto header = read_unaligned<layout::Header>(bytes);
  Checker check(bytes, header.size);
  switch (header.kind) {
    case GRANARY_KIND_TEXTURE: return check_texture(check);
    case GRANARY_KIND_SUB_IMAGE: return check_sub_image(check);
    case GRANARY_KIND_TABLES: return check_tables(check);
    case GRANARY_KIND_SCENE: return check_scene(check);
    case GRANARY_KIND_ACTOR: return check_actor(check);
    case GRANARY_KIND_VARIANT: return check_variant(check);
    case GRANARY_KIND_EFFECT: return check_effect(check);
    case GRANARY_KIND_PROJECTILE: return check_projectile(check);
    case GRANARY_KIND_MAP: return check_map(check);
    case GRANARY_KIND_SECTOR: return check_sector(check);
    case GRANARY_KIND_TREE: return check_tree(check);
    case GRANARY_KIND_COLLISION: return check_collision(check);
    default: return false;
  }
}

}  // namespace

bool Checker::all_finite(const void* floats, size_t count) {
  // Adding 1 to an exponent of all ones carries into the sign bit.
  uint32_t carried = 0;
  for (size_t i = 0; i < count; ++i) {
    carried |= (read_unaligned<uint32_t>(static_cast<const uint8_t*>(floats) + 4 * i) & 0x7F800000) + 0x00800000;
  }
  return carried >> 31 == 0;
}

bool is_package_name(std::string_view name) {
  if (name.find_first_of(std::string_view("\\:\0", 3)) != std::string_view::npos) return false;
  for (std::string_view rest = name; !rest.empty();) {
    std::string_view part = rest;
    part.remove_suffix(rest.size() - std::min(rest.find('/'), rest.size()));  // substr could throw.
    if (part.find_first_not_of(". ") == std::string_view::npos) return false;
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
  }
  return true;
}

bool open_embedded_texture(const uint8_t* bytes, uint32_t size) {
  return check_header(bytes, size) == GRANARY_OK &&
         read_unaligned<layout::Header>(bytes).kind == GRANARY_KIND_TEXTURE && check_contents(bytes);
}

}  // namespace runtime
}  // namespace granary

using namespace granary;

granary_status granary_open(const void* bytes, size_t size, granary_file* file) {
  *file = {};
  const auto* start = static_cast<const uint8_t*>(bytes);
  if (const granary_status status = runtime::check_header(start, size); status != GRANARY_OK) return status;
  if (!runtime::check_contents(start)) return GRANARY_MALFORMED;

  const auto header = runtime::read_unaligned<layout::Header>(start);
  file->kind = static_cast<granary_kind>(header.kind);
  file->version = header.version;
  file->bytes = start;
  if (header.kind == GRANARY_KIND_SCENE) {
    file->model_count = layout::root<layout::Scene>(start).models.count;
    file->clip_count = layout::root<layout::Scene>(start).clips.count;
  }
  return GRANARY_OK;
}

const char* granary_status_text(granary_status status) {
  switch (status) {
    case GRANARY_OK: return "the file is valid";
    case GRANARY_NOT_COOKED: return "it is not a cooked file";
    case GRANARY_NEWER_VERSION: return "it was cooked by a later version of Granary";
    case GRANARY_TRUNCATED: return "it is shorter than its header says";
    case GRANARY_DAMAGED: return "its checksum does not match its contents";
    case GRANARY_MALFORMED: return "its contents break the rules of the cooked format";
    case GRANARY_MISALIGNED: return "its bytes do not start at a multiple of 4";
  }
  return "unknown status";
}
