#include "formats/metin2/effect_script.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/effect_limits.hpp"

namespace granary::metin2 {
namespace {

constexpr std::array<std::string_view, layout::kEmitterCurveCount> kCurveNames{
    "TimeEventEmissionCountPerSecond",
    "TimeEventLifeTime",
    "TimeEventSizeY",  // A script's Y is the picture's width.
    "TimeEventSizeX",
    "TimeEventEmittingSize",
    "TimeEventEmittingVelocity",
    "TimeEventEmittingDirectionX",
    "TimeEventEmittingDirectionY",
    "TimeEventEmittingDirectionZ",
    "TimeEventEmittingAngularVelocity",
    "TimeEventScaleY",
    "TimeEventScaleX",
    "TimeEventColorRed",
    "TimeEventColorGreen",
    "TimeEventColorBlue",
    "TimeEventAlpha",
    "TimeEventRotation",
    "TimeEventGravity",
    "TimeEventAirResistance"};

// D3DBLEND from 1 on. The target's alpha is 1, which makes constants of 7, 8 and 11.
constexpr std::array kFactors{GRANARY_FACTOR_ZERO,
                              GRANARY_FACTOR_ONE,
                              GRANARY_FACTOR_SOURCE_COLOUR,
                              GRANARY_FACTOR_ONE_MINUS_SOURCE_COLOUR,
                              GRANARY_FACTOR_SOURCE_ALPHA,
                              GRANARY_FACTOR_ONE_MINUS_SOURCE_ALPHA,
                              GRANARY_FACTOR_ONE,
                              GRANARY_FACTOR_ZERO,
                              GRANARY_FACTOR_TARGET_COLOUR,
                              GRANARY_FACTOR_ONE_MINUS_TARGET_COLOUR,
                              GRANARY_FACTOR_ZERO,
                              GRANARY_FACTOR_SOURCE_ALPHA,
                              GRANARY_FACTOR_ONE_MINUS_SOURCE_ALPHA};
// As the source, these two set the target's factor as well.
constexpr int64_t kBothSourceAlpha = 12;
constexpr int64_t kBothInverseSourceAlpha = 13;
// D3DTEXTUREOP has the order of granary_stage_op, from this number on.
constexpr int64_t kFirstOperation = 2;

constexpr granary_effect_blend kParticleBlend{
    .source = GRANARY_FACTOR_SOURCE_ALPHA, .target = GRANARY_FACTOR_ONE, .operation = GRANARY_OP_MODULATE};
constexpr granary_effect_blend kMeshBlend{
    .source = GRANARY_FACTOR_SOURCE_COLOUR, .target = GRANARY_FACTOR_ONE, .operation = GRANARY_OP_MODULATE};

// A block that is absent has no lines.
const ScriptBlock& inner(const ScriptBlock& parent, std::string_view name) {
  static const ScriptBlock kAbsent;
  const ScriptBlock* block = parent.block(name);
  return block != nullptr ? *block : kAbsent;
}

uint32_t count_in(const ScriptBlock& block, std::string_view key) {
  return static_cast<uint32_t>(std::clamp<int64_t>(block.integer(key), 0, UINT32_MAX));
}

bool is_set(const ScriptBlock& block, std::string_view key) { return block.integer(key) != 0; }

uint32_t cycles_in(const ScriptBlock& block, std::string_view loop_key, std::string_view count_key) {
  return is_set(block, loop_key) ? count_in(block, count_key) : 1;
}

void copy_vector(vec3 vector, std::span<float, 3> floats) { std::copy_n(&vector.x, 3, floats.begin()); }

EffectCurve read_curve(const ScriptBlock& list) {
  EffectCurve curve;
  for (const ScriptLine& row : list.lines) curve.push_back({.time = row.real(0), .value = row.real(1)});
  std::ranges::stable_sort(curve, {}, &layout::Key::time);
  return curve;
}

std::vector<layout::PathKey> read_path(const ScriptBlock& list) {
  std::vector<layout::PathKey> path;
  for (const ScriptLine& row : list.lines) {
    layout::PathKey key{.time = row.real(0), .is_curved = equal_ignoring_case(row.text(1), "MOVING_TYPE_BEZIER_CURVE")};
    copy_vector(row.vector(2), key.position);
    copy_vector(row.vector(5), key.control);
    path.push_back(key);
  }
  std::ranges::stable_sort(path, {}, &layout::PathKey::time);
  return path;
}

class EffectReader {
 public:
  explicit EffectReader(Diagnostics& warnings) : warnings_(warnings) {}

  EffectBlock read_particles(const ScriptBlock& group) {
    const ScriptBlock& source = inner(group, "EmitterProperty");
    const ScriptBlock& particle = inner(group, "ParticleProperty");
    EffectEmitter emitter;
    read_source(source, emitter.rules);
    read_look(particle, emitter.rules);
    for (size_t curve = 0; curve < kCurveNames.size(); ++curve) {
      emitter.curves[curve] = read_curve(inner(curve < layout::kWidthScale ? source : particle, kCurveNames[curve]));
    }
    for (const ScriptLine& row : inner(particle, "TextureFiles").lines) {
      for (const std::string& name : row.values) {
        if (!trim(name).empty()) emitter.textures.push_back({.path = std::string(trim(name)), .line = row.number});
      }
    }
    return {.cycles = cycles_in(source, "CycleLoopEnable", "LoopCount"), .emitter = std::move(emitter)};
  }

  EffectBlock read_meshes(const ScriptBlock& group) {
    EffectBlock block = looping_mesh_block(group.real("MeshAnimationFrameDelay"));
    block.cycles = cycles_in(group, "MeshAnimationLoopEnable", "MeshAnimationLoopCount");
    block.mesh_file = reference_in(group, "MeshFileName");
    for (const ScriptBlock* element : numbered_blocks(group, "MeshElement", "MeshElementCount", warnings_)) {
      block.elements.push_back(read_element(*element, block.plain_element.rules));
    }
    return block;
  }

 private:
  // 0 if the key is absent, and with a warning if its value is neither 0 nor in the range.
  int64_t number_in(const ScriptBlock& block, std::string_view key, int64_t least, int64_t most) {
    const ScriptLine* line = block.find(key);
    const int64_t number = line != nullptr ? line->integer() : 0;
    if (number == 0 || (number >= least && number <= most)) return number;
    warnings_.push_back(
        warning(kEffectValue, "{} is {}, and only {} to {} are known; the default is used", key, number, least, most)
            .at_line(line->number));
    return 0;
  }

  template <class Enum>
  Enum choice(const ScriptBlock& block, std::string_view key, Enum last) {
    return static_cast<Enum>(number_in(block, key, 0, std::to_underlying(last)));
  }

  granary_effect_blend read_blend(const ScriptBlock& block, std::string_view source_key, std::string_view target_key,
                                  granary_effect_blend blend) {
    const int64_t source = number_in(block, source_key, 1, kFactors.size());
    const int64_t target = number_in(block, target_key, 1, kFactors.size());
    if (source != 0) blend.source = kFactors[source - 1];
    if (target != 0) blend.target = kFactors[target - 1];
    if (source == kBothSourceAlpha) blend.target = GRANARY_FACTOR_ONE_MINUS_SOURCE_ALPHA;
    if (source == kBothInverseSourceAlpha) blend.target = GRANARY_FACTOR_SOURCE_ALPHA;
    const int64_t operation =
        number_in(block, "ColorOperationType", kFirstOperation, kFirstOperation + GRANARY_OP_SUBTRACT);
    if (operation != 0) blend.operation = static_cast<uint8_t>(operation - kFirstOperation);
    return blend;
  }

  void read_source(const ScriptBlock& block, layout::EmitterRules& rules) {
    rules.max_alive = count_in(block, "MaxEmissionCount");
    rules.cycle = block.real("CycleLength");
    rules.shape = choice(block, "EmitterShape", layout::EmitterShape::Sphere);
    rules.radius = block.real("EmittingRadius");
    copy_vector(block.vector("EmittingSize"), rules.box);
    rules.from_edge = is_set(block, "EmitterEmitFromEdgeFlag");
    rules.aim = choice(block, "EmitterAdvancedType", layout::Aim::Inwards);
    copy_vector(block.vector("EmittingDirection"), rules.spread);
  }

  void read_look(const ScriptBlock& block, layout::EmitterRules& rules) {
    using enum layout::Facing;
    constexpr std::array kBillboards{Camera, Camera, Upright, Level, TwoUpright, ThreeUpright};
    rules.blend = read_blend(block, "SrcBlendType", "DestBlendType", kParticleBlend);
    rules.facing = kBillboards[number_in(block, "BillboardType", 0, kBillboards.size() - 1)];
    if (is_set(block, "StretchEnable")) rules.facing = Stretched;
    rules.is_attached = is_set(block, "AttachEnable");
    rules.spin = choice(block, "RotationType", layout::Spin::EitherWay);
    rules.spin_speed = block.real("RotationSpeed");
    rules.first_spin[0] = block.real("RotationRandomStartingBegin");
    rules.first_spin[1] = block.real("RotationRandomStartingEnd");
    rules.frame_order = choice(block, "TexAniType", layout::FrameOrder::EitherWay);
    rules.frame_delay = block.real("TexAniDelay");
    rules.random_first_frame = is_set(block, "TexAniRandomStartFrameEnable");
  }

  EffectElement read_element(const ScriptBlock& block, layout::MeshRules rules) {
    rules.facing = choice(block, "BillboardType", layout::MeshFacing::AlongPath);
    rules.blend = read_blend(block, "BlendingSrcType", "BlendingDestType", kMeshBlend);
    if (block.integer("BlendingEnable", 1) == 0) {
      rules.blend.source = GRANARY_FACTOR_ONE;
      rules.blend.target = GRANARY_FACTOR_ZERO;
    }
    if (const ScriptLine* colour = block.find("ColorFactor")) copy_vector(colour->vector(), rules.colour);
    rules.texture_loops = is_set(block, "TextureAnimationLoopEnable");
    rules.texture_delay = block.real("TextureAnimationFrameDelay");
    rules.first_texture = count_in(block, "TextureAnimationStartFrame");
    return {.rules = rules, .alpha = read_curve(inner(block, "TimeEventAlpha"))};
  }

  Diagnostics& warnings_;
};

}  // namespace

EffectBlock looping_mesh_block(float frame_delay) {
  const layout::MeshRules rules{.frame_delay = frame_delay,
                                .colour = {1, 1, 1},
                                .texture_delay = frame_delay,
                                .blend = kMeshBlend,
                                .texture_loops = 1};
  return {.cycles = 0, .plain_element = {.rules = rules}};
}

EffectScript effect_of(const ScriptBlock& script, Diagnostics& warnings) {
  EffectReader reader(warnings);
  EffectScript effect;
  size_t seen = 0;
  for (const ScriptBlock& group : script.blocks) {
    if (++seen > layout::kMaxEffectBlocks) {
      warnings.push_back(warning(kEffectCapped, "it has {} blocks, and only the first {} play", script.blocks.size(),
                                 layout::kMaxEffectBlocks)
                             .at_line(group.line));
      break;
    }
    if (group.name != "particle" && group.name != "mesh") {
      warnings.push_back(warning(kEffectBlock, "the block '{}' is not played", group.name).at_line(group.line));
      continue;
    }
    EffectBlock block = group.name == "mesh" ? reader.read_meshes(group) : reader.read_particles(group);
    block.line = group.line;
    block.start = group.real("StartTime");
    block.path = read_path(inner(group, "TimeEventPosition"));
    effect.push_back(std::move(block));
  }
  if (effect.empty()) warnings.push_back(warning(kIncomplete, "it has no Group Particle and no Group Mesh to play"));
  keep_within_limits(effect, warnings);
  return effect;
}

Result<EffectScript> read_effect_script(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(const ScriptBlock script, parse_script(bytes, warnings));
  return effect_of(script, warnings);
}

}  // namespace granary::metin2
