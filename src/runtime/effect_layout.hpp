#pragma once

// The records of a cooked effect. layout.hpp gives the rules that they follow. Units are centimetres, seconds and
// degrees.

#include "include/granary_runtime_effect.h"
#include "layout.hpp"

namespace granary::layout {

// These bound the memory of a player and the time of a seek.
inline constexpr uint32_t kMaxEffectBlocks = 256;
inline constexpr uint32_t kMaxEffectMeshes = 1024;
inline constexpr uint32_t kMaxTextureFrames = 1024;
inline constexpr uint32_t kMaxLifeSteps = 18000;
inline constexpr uint64_t kMaxSeekWork = 12'000'000;  // For the sum of seek_work.

struct Key {
  float time;
  float value;
};

// In order of time; linear between its keys and flat outside them. Of keys at one time, the first counts there.
using Curve = Array<Key>;

struct PathKey {
  float time;
  float position[3];
  float control[3];    // From `position` to the control point of the span that follows,
  uint32_t is_curved;  // if that is a quadratic Bezier curve.
};

enum class EmitterShape : uint8_t { Point, Disc, Box, Sphere };
enum class Aim : uint8_t { Free, Outwards, Inwards };
enum class Facing : uint8_t { Camera, Upright, Level, TwoUpright, ThreeUpright, Stretched };
enum class Spin : uint8_t { None, ByCurve, Forwards, Backwards, EitherWay };
enum class FrameOrder : uint8_t { Held, Forwards, Backwards, Random, EitherWay };
enum class MeshFacing : uint8_t { Fixed, Camera, Upright, AlongPath };

// An empty curve is 0.
enum EmitterCurve : uint8_t {
  // Over the seconds of a cycle.
  kRate,  // Particles a second.
  kLife,
  kHalfWidth,
  kHalfHeight,
  kGrowth,  // Of the shape that particles are born in.
  kSpeed,
  kDirectionX,
  kDirectionY,
  kDirectionZ,
  kTurn,  // Clockwise about Z, in each step.
  // Over the fraction of a particle's life.
  kWidthScale,
  kHeightScale,
  kRed,
  kGreen,
  kBlue,
  kAlpha,
  kSpinSpeed,
  kGravity,
  kDrag,  // The share of its speed that it loses in each step.
  kEmitterCurveCount,
};

struct EmitterRules {
  uint32_t max_alive;
  uint32_t max_life;  // In steps. Longer lives are cut to it.
  float cycle;
  float radius;
  float box[3];
  float spread[3];
  float first_spin[2];  // A particle starts at an angle between the two.
  float spin_speed;
  float frame_delay;
  granary_effect_blend blend;
  EmitterShape shape;
  Aim aim;
  Facing facing;
  Spin spin;
  FrameOrder frame_order;
  uint8_t from_edge;
  uint8_t is_attached;
  uint8_t random_first_frame;
};

struct Emitter {
  EmitterRules rules;
  Curve curves[kEmitterCurveCount];
  Array<uint32_t> frames;  // Each is one of the effect's textures.
};

struct MeshRules {
  float frame_delay;
  float colour[3];
  float texture_delay;
  uint32_t first_texture;
  granary_effect_blend blend;
  MeshFacing facing;
  uint8_t texture_loops;
  uint8_t reserved[2];
};

struct EffectMesh {
  MeshRules rules;
  uint32_t shape;
  Curve alpha;  // Over the seconds since the block's start. If empty, 1.
};

struct EffectBlock {
  Text name;
  float start;
  uint32_t cycles;  // 0 is for ever.
  Array<PathKey> path;
  Array<Emitter> emitter;  // One, or none if it has meshes.
  Array<EffectMesh> meshes;
};

struct Triangles {
  uint32_t vertex_count;
  Array<uint32_t> indices;
};

struct ShapeFrame {
  float visibility;
  uint32_t first_vertex;
  uint32_t triangles;  // Frames share them.
};

// A mesh in all its frames.
struct EffectShape {
  Array<granary_effect_vertex> vertices;
  Array<Triangles> triangles;
  Array<ShapeFrame> frames;
  Array<uint32_t> textures;
};

struct EffectTexture {
  Text package;
  Text source_path;
};

struct Effect {
  Array<EffectBlock> blocks;
  Array<EffectShape> shapes;
  Array<EffectTexture> textures;
};

// The particles of one step move as one batch. These are the most batches alive at once.
constexpr uint32_t max_batches(const EmitterRules& rules) {
  return rules.max_alive <= rules.max_life ? rules.max_alive : rules.max_life + 1;
}

// The most steps that a seek has to move an emitter's batches by.
constexpr uint64_t seek_work(const EmitterRules& rules) { return uint64_t{max_batches(rules)} * rules.max_life; }

}  // namespace granary::layout
