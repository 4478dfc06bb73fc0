#pragma once

// The cooked format. docs/cooked-format.md describes it for readers in other languages.
//
// A file is a header, a root record right after it, and arrays that records find by offset. It is little-endian,
// holds no pointers and no padding of unknown value, and is used where it lies. Records are private to the library:
// the C API hands out views, so a later version can change them and still read this one.

#include <cassert>
#include <cstddef>
#include <cstdint>

#include "include/granary_runtime.h"

namespace granary::layout {

inline constexpr uint8_t kVersion = 2;  // The latest.
inline constexpr char kMagic[7] = {'G', 'R', 'A', 'N', 'A', 'R', 'Y'};
inline constexpr uint32_t kSizeMultiple = 32;
inline constexpr uint32_t kMaxBones = 8192;
inline constexpr uint32_t kMaxTextureSize = 16384;

// What a kind is written as: the last version that changed its records, so that older engines read all that they can.
constexpr uint8_t version_of(uint32_t kind) {
  switch (kind) {
    case GRANARY_KIND_TEXTURE:
    case GRANARY_KIND_SCENE:
    case GRANARY_KIND_VARIANT:
    case GRANARY_KIND_SECTOR: return 1;
    default: return 2;
  }
}

struct Header {
  uint8_t version;
  char magic[7];
  uint32_t kind;
  uint32_t size;         // Of the whole file; a multiple of kSizeMultiple.
  uint32_t checksum[2];  // Of all that follows the header.
  uint32_t reserved[2];  // Zero.
};
static_assert(sizeof(Header) == 32);

struct Checksum {
  uint32_t low;
  uint32_t high;
};
// `size` is a multiple of kSizeMultiple.
Checksum checksum(const uint8_t* bytes, size_t size);

// `count` values at `offset` bytes from the start of the file.
template <class T>
struct Array {
  uint32_t offset;
  uint32_t count;

  const T* in(const uint8_t* file) const { return reinterpret_cast<const T*>(file + offset); }
  const T& at(const uint8_t* file, uint32_t index) const {
    assert(index < count);
    return in(file)[index];
  }
};

// The count includes a closing zero.
using Text = Array<char>;

template <class Record>
const Record& root(const uint8_t* file) {
  return *reinterpret_cast<const Record*>(file + sizeof(Header));
}

// ---- GRANARY_KIND_TEXTURE

struct Texture {
  uint32_t format;
  uint32_t width;
  uint32_t height;
  uint32_t level_count;
  uint32_t face_count;
  Array<Array<uint8_t>> images;  // Every level of the first face, then of the next.
};

// ---- GRANARY_KIND_SCENE

struct Morph {
  Text name;
  Array<float> positions;
  Array<float> normals;
};

struct Mesh {
  Text name;
  uint32_t vertex_count;
  uint32_t vertex_stride;
  uint32_t index_size;
  granary_vertex_attribute attributes[GRANARY_ATTRIBUTE_COUNT];
  Array<uint8_t> vertices;
  Array<uint8_t> indices;
  Array<granary_group> groups;
  Array<int32_t> joint_bones;
  Array<Morph> morphs;
};

struct Material {
  Text name;
  Array<granary_stage> stages;
  float factor[4];
  float alpha_cutoff;
  uint8_t alpha_mode;
  uint8_t two_sided;
  uint8_t has_opacity_map;
  uint8_t reserved;
};

struct TextureSlot {
  Text package;
  Text source_path;
  Array<uint8_t> embedded;  // A whole texture file, or nothing.
};

struct Model {
  Text name;
  Text skeleton_name;
  uint32_t is_metin2;
  granary_matrix basis;
  granary_transform placement;
  Array<Text> bone_names;
  Array<int32_t> parents;
  Array<granary_transform> rest;
  Array<granary_matrix> inverse_bind;
  Array<Mesh> meshes;
  Array<Material> materials;
  Array<TextureSlot> textures;
};

// The tracks for one model.
struct TrackGroup {
  Text name;
  granary_transform placement;  // The parent of bone 0, if that has a track. Its position is root motion.
  float loop_translation[3];
  uint32_t track_count;
  Array<uint8_t> tracks;  // See track_stream.hpp.
};

struct Mark {
  float time;
  Text text;
};

struct Clip {
  Text name;
  float duration;
  float error;
  Array<TrackGroup> groups;
  Array<Mark> marks;
};

struct Scene {
  Array<Model> models;
  Array<Clip> clips;
};

// ---- GRANARY_KIND_ACTOR

struct Choice {
  int32_t id;
  Text package;
};

struct Event {
  int32_t type;
  float start;
  float end;
  Text bone;
  Text file;
};

struct Motion {
  Text name;
  Text clip;
  float weight;
  float travel[3];
  Array<Event> events;
};

struct Actor {
  Text model;
  Text right_hand;
  Text left_hand;
  Array<Choice> shapes;
  Array<Choice> hair;
  Array<Motion> motions;
};

// ---- GRANARY_KIND_VARIANT

struct Remap {
  Text from;
  Text to;
};

struct Variant {
  Text model;
  Array<Text> lods;
  Array<Remap> remaps;
};

// In bytes; 0 for GRANARY_ABSENT and for numbers that are no format.
constexpr uint32_t vertex_format_size(uint32_t format) {
  constexpr uint8_t kSizes[] = {0, 8, 12, 4, 8, 4, 4, 4, 8};
  return format < sizeof kSizes ? kSizes[format] : 0;
}

}  // namespace granary::layout
