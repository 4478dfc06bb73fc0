#include <new>

#include "simd.hpp"
#include "track_stream.hpp"
#include "transform.hpp"

namespace granary::runtime {
namespace {

using namespace simd;

constexpr size_t kAlignment = 64;
constexpr uint32_t kRowsPerBone = layout::kPartCount;
static_assert(sizeof(granary_transform) == kRowsPerBone * 4 * sizeof(float));

// The piece of a channel that was sampled last: c + b * x + a * x * x, with x in ticks since `start`. It is all that
// most samples touch, and fills one cache line.
struct alignas(kAlignment) Piece {
  float a[4];
  float b[4];
  float c[4];
  float start;
  float end;
  uint32_t row;  // In the pose.
  uint32_t index;
};

// Where the pieces of a channel come from.
struct Source {
  layout::Channel channel;
  uint32_t lanes;
};

}  // namespace
}  // namespace granary::runtime

// Followed in memory by the arrays that it points to. Rotations come first in `pieces` and `sources`.
struct alignas(granary::runtime::kAlignment) granary_sampler {
  float duration;
  float ticks_per_second;
  uint32_t bone_count;
  uint32_t rotation_count;
  uint32_t channel_count;
  bool places_root;  // Whether `root_parent` does anything.
  granary_transform root_parent;
  const granary::layout::TrackGroup* group;  // Null unless it moves bone 0.
  void* pieces;
  void* sources;
  granary_transform* constants;  // The pose, but for the channels that move.
};

namespace granary::runtime {
namespace {

float* row_of(granary_transform* pose, uint32_t row) { return reinterpret_cast<float*>(pose) + size_t{4} * row; }

// Calls visit(bone, track) once for each bone that has a track: the first of its name.
template <class Visit>
void for_each_tracked_bone(const layout::TrackGroup& group, const uint8_t* file, const granary_model& model,
                           Visit visit) {
  const layout::Text* names = static_cast<const layout::Model*>(model.record)->bone_names.in(model.bytes);
  uint8_t tracked[layout::kMaxBones / 8] = {};
  layout::TrackReader reader(file, group);
  layout::Track track;
  for (uint32_t i = 0; i < group.track_count && reader.read(track); ++i) {
    const size_t size = std::strlen(track.name) + 1;
    for (uint32_t bone = 0; bone < model.bone_count; ++bone) {
      if (names[bone].count != size || std::memcmp(names[bone].in(model.bytes), track.name, size) != 0) continue;
      if ((tracked[bone / 8] >> bone % 8 & 1) != 0) continue;
      tracked[bone / 8] |= 1 << bone % 8;
      visit(bone, track);
    }
  }
}

// The group named like the model; if none or several are, the one with most tracks for its bones.
const layout::TrackGroup* choose_group(const granary_clip& clip, const granary_model& model) {
  const auto groups = static_cast<const layout::Clip*>(clip.record)->groups;
  const layout::TrackGroup* first = groups.in(clip.bytes);
  const layout::TrackGroup* last = first + groups.count;
  const auto is_namesake = [&](const layout::TrackGroup& group) {
    return std::strcmp(group.name.in(clip.bytes), model.name) == 0;
  };
  if (std::count_if(first, last, is_namesake) == 1) return std::find_if(first, last, is_namesake);

  const layout::TrackGroup* best = nullptr;
  uint32_t best_score = 0;
  for (const layout::TrackGroup* group = first; group != last; ++group) {
    uint32_t score = is_namesake(*group) ? 2 : 1;
    for_each_tracked_bone(*group, clip.bytes, model, [&](uint32_t, const layout::Track&) { score += 2; });
    if (score > best_score) {
      best = group;
      best_score = score;
    }
  }
  return best;
}

bool moves(const layout::Track& track, uint32_t part) {
  return (track.parts >> part & 1) != 0 && track.channels[part].piece_count > 0;
}

struct Plan {
  const layout::TrackGroup* group = nullptr;
  uint32_t rotation_count = 0;
  uint32_t channel_count = 0;
  size_t size = 0;
};

Plan plan_sampler(const granary_clip& clip, const granary_model& model) {
  Plan plan;
  plan.group = choose_group(clip, model);
  if (plan.group != nullptr) {
    for_each_tracked_bone(*plan.group, clip.bytes, model, [&](uint32_t, const layout::Track& track) {
      for (uint32_t part = 0; part < layout::kPartCount; ++part) plan.channel_count += moves(track, part) ? 1 : 0;
      plan.rotation_count += moves(track, layout::kRotationPart) ? 1 : 0;
    });
  }
  plan.size = kAlignment - 1 + sizeof(granary_sampler) + plan.channel_count * (sizeof(Piece) + sizeof(Source)) +
              model.bone_count * sizeof(granary_transform);
  return plan;
}

void bind_tracks(granary_sampler& sampler, const layout::TrackGroup& group, const uint8_t* file,
                 const granary_model& model) {
  uint32_t next_rotation = 0;
  uint32_t next_other = sampler.rotation_count;
  for_each_tracked_bone(group, file, model, [&](uint32_t bone, const layout::Track& track) {
    if (bone == 0) sampler.group = &group;
    sampler.constants[bone] = kIdentity;
    for (uint32_t part = 0; part < layout::kPartCount; ++part) {
      if ((track.parts >> part & 1) == 0) continue;
      const uint32_t row = bone * kRowsPerBone + part;
      store(row_of(sampler.constants, row), load(track.channels[part].base));
      if (!moves(track, part)) continue;
      const uint32_t slot = part == layout::kRotationPart ? next_rotation++ : next_other++;
      auto* piece = new (static_cast<Piece*>(sampler.pieces) + slot) Piece{};
      piece->row = row;
      new (static_cast<Source*>(sampler.sources) + slot) Source{track.channels[part], layout::lane_count(part)};
    }
  });
}

// The first piece that ends after `tick`, or the last.
uint32_t find_piece(const layout::Channel& channel, uint32_t tick) {
  uint32_t first = 0;
  for (uint32_t count = channel.piece_count; count > 1;) {
    const uint32_t half = count / 2;
    first += layout::piece_end(channel.ends, first + half - 1) <= tick ? half : 0;
    count -= half;
  }
  return first;
}

inline void load_piece(Piece& piece, const Source& source, float tick) {
  const layout::Channel& channel = source.channel;
  const auto whole_tick = static_cast<uint32_t>(tick);
  uint32_t index = piece.index + 1;
  const bool is_next = index < channel.piece_count && layout::piece_end(channel.ends, index - 1) <= whole_tick &&
                       whole_tick < layout::piece_end(channel.ends, index);
  if (!is_next) index = find_piece(channel, whole_tick);
  const uint32_t start = index == 0 ? 0 : layout::piece_end(channel.ends, index - 1);
  const uint32_t end = layout::piece_end(channel.ends, index);

  static constexpr float kLaneMasks[2][4] = {{1, 1, 1, 0}, {1, 1, 1, 1}};
  const Float4 step = splat(channel.step) * load(kLaneMasks[source.lanes - 3]);
  const size_t value_size = size_t{source.lanes} * channel.value_width;
  const Float4 from = load_integers(channel.values + index * value_size, channel.value_width);
  const Float4 to = load_integers(channel.values + (index + 1) * value_size, channel.value_width);
  const Float4 bend =
      load_integers(channel.bends + size_t{index} * source.lanes * channel.bend_width, channel.bend_width) * splat(4);
  const Float4 per_tick = splat(1 / static_cast<float>(end - start));
  store(piece.a, (splat(0) - bend) * step * (per_tick * per_tick));
  store(piece.b, (to - from + bend) * step * per_tick);
  store(piece.c, load(channel.base) + from * step);
  piece.start = static_cast<float>(start);
  piece.end = static_cast<float>(end == layout::kLastTick ? end + 1 : end);
  piece.index = index;
}

// Which channels need another piece is all but random. Listing them without a branch, and then loading them all,
// spares a mispredicted jump for each.
void load_pieces(granary_sampler& sampler, float tick) {
  constexpr uint32_t kBatch = 128;
  auto* pieces = static_cast<Piece*>(sampler.pieces);
  const auto* sources = static_cast<const Source*>(sampler.sources);
  for (uint32_t first = 0; first < sampler.channel_count; first += kBatch) {
    uint32_t stale[kBatch];
    uint32_t count = 0;
    for (uint32_t i = first, last = std::min(first + kBatch, sampler.channel_count); i < last; ++i) {
      stale[count] = i;
      count += static_cast<uint32_t>(tick < pieces[i].start) | static_cast<uint32_t>(tick >= pieces[i].end);
    }
    for (uint32_t i = 0; i < count; ++i) load_piece(pieces[stale[i]], sources[stale[i]], tick);
  }
}

inline Float4 evaluate(const Piece& piece, float tick) {
  const Float4 x = splat(tick - piece.start);
  return (load(piece.a) * x + load(piece.b)) * x + load(piece.c);
}

// From 0 to kLastTick, whatever the time.
float tick_at(const granary_sampler& sampler, float time) {
  const bool is_within = time >= 0 && time <= sampler.duration;  // False for NaN.
  if (!is_within) {
    const float within = std::fmod(time, sampler.duration);
    time = within < 0 || (within == 0 && time > 0) ? within + sampler.duration : within;
  }
  const float tick = time * sampler.ticks_per_second;
  return tick > 0 ? std::min(tick, static_cast<float>(layout::kLastTick)) : 0;
}

bool is_identity(const granary_transform& transform) {
  const auto* rows = reinterpret_cast<const float*>(&transform);
  return std::equal(rows, rows + size_t{4} * kRowsPerBone, reinterpret_cast<const float*>(&kIdentity));
}

}  // namespace
}  // namespace granary::runtime

using namespace granary::runtime;

size_t granary_sampler_size(const granary_clip* clip, const granary_model* model) {
  return plan_sampler(*clip, *model).size;
}

granary_sampler* granary_sampler_init(void* memory, size_t size, const granary_clip* clip, const granary_model* model) {
  const Plan plan = plan_sampler(*clip, *model);
  if (size < plan.size) return nullptr;
  auto* start =
      static_cast<uint8_t*>(memory) + (kAlignment - reinterpret_cast<uintptr_t>(memory) % kAlignment) % kAlignment;
  auto* sampler = new (start) granary_sampler{};
  sampler->duration = clip->duration;
  sampler->ticks_per_second = clip->duration > 0 ? granary::layout::kLastTick / clip->duration : 0;
  sampler->bone_count = model->bone_count;
  sampler->rotation_count = plan.rotation_count;
  sampler->channel_count = plan.channel_count;
  sampler->pieces = sampler + 1;
  sampler->constants = reinterpret_cast<granary_transform*>(static_cast<Piece*>(sampler->pieces) + plan.channel_count);
  sampler->sources = sampler->constants + model->bone_count;

  std::copy_n(model->rest, model->bone_count, sampler->constants);
  if (plan.group != nullptr) bind_tracks(*sampler, *plan.group, clip->bytes, *model);
  sampler->root_parent = sampler->group != nullptr ? sampler->group->placement : *model->placement;
  if (sampler->group != nullptr) store(sampler->root_parent.position, splat(0));
  sampler->places_root = model->bone_count > 0 && !is_identity(sampler->root_parent);
  return sampler;
}

void granary_sample(granary_sampler* sampler, float time, granary_transform* pose) {
  const float tick = tick_at(*sampler, time);
  load_pieces(*sampler, tick);
  std::copy_n(sampler->constants, sampler->bone_count, pose);

  const auto* piece = static_cast<const Piece*>(sampler->pieces);
  const Piece* rotations_end = piece + sampler->rotation_count;
  const Piece* end = piece + sampler->channel_count;
  for (; piece != rotations_end; ++piece) store(row_of(pose, piece->row), normalise(evaluate(*piece, tick)));
  for (; piece != end; ++piece) store(row_of(pose, piece->row), evaluate(*piece, tick));
  if (sampler->places_root) pose[0] = compose(sampler->root_parent, pose[0]);
}

void granary_root_motion(const granary_sampler* sampler, float time, float offset[3]) {
  const granary::layout::TrackGroup* group = sampler->group;
  const float cycles = sampler->duration > 0 ? time / sampler->duration : 0;
  for (size_t axis = 0; axis < 3; ++axis) {
    offset[axis] = group == nullptr ? 0 : group->placement.position[axis] + group->loop_translation[axis] * cycles;
  }
}
