#include <cmath>

#include "asset/spline.hpp"
#include "base/parallel.hpp"
#include "formats/gltf/codes.hpp"
#include "formats/gltf/figure.hpp"

namespace granary::gltf {
namespace {

constexpr float kWeightTolerance = 0.001f;
constexpr float kTracesPerSecond = 240;
constexpr float kMaxTracedTransforms = 1 << 21;

struct Channel {
  uint32_t node = 0;
  const char* path = "";
  uint32_t components = 1;
  std::vector<float> times;
  std::vector<float> values;
};

struct KeyedAnimation {
  std::vector<Channel> channels;
  float error = 0;
};

void add_channel(std::vector<Channel>& channels, uint32_t node, const char* path, const Keys<vec3>& keys) {
  if (keys.times.empty()) return;
  Channel& channel = channels.emplace_back(node, path, 3, keys.times);
  for (const vec3& value : keys.values) channel.values.insert(channel.values.end(), {value.x, value.y, value.z});
}

// Neighbours stay in one hemisphere, for the players that do not choose the short way round themselves.
void add_channel(std::vector<Channel>& channels, uint32_t node, const char* path, const Keys<quat>& keys) {
  if (keys.times.empty()) return;
  Channel& channel = channels.emplace_back(node, path, 4, keys.times);
  vec4 before(0);
  for (const quat& turn : keys.values) {
    const vec4 value = glm::dot(to_xyzw(turn), before) < 0 ? -to_xyzw(turn) : to_xyzw(turn);
    channel.values.insert(channel.values.end(), {value.x, value.y, value.z, value.w});
    before = value;
  }
}

// All of a mesh's morph weights, which glTF keys together.
struct WeightChannel {
  using Value = std::vector<float>;
  std::vector<const Curve*> curves;

  Value sample(float time, const Value* /*before*/) const {
    Value weights(curves.size());
    for (size_t i = 0; i < curves.size(); ++i) sample_curve(*curves[i], time, std::span(&weights[i], 1));
    return weights;
  }

  static Value blend(Value a, const Value& b, float share) {
    for (size_t i = 0; i < a.size(); ++i) a[i] = std::lerp(a[i], b[i], share);
    return a;
  }

  static float distance(const Value& a, const Value& b) {
    float largest = 0;
    for (size_t i = 0; i < a.size(); ++i) {
      largest = std::max(largest, std::abs(a[i] - b[i]) / std::max(1.0f, std::abs(a[i])));
    }
    return largest;
  }
};

void add_weight_channel(std::vector<Channel>& channels, const MorphedMesh& morphed, const TrackGroup& group,
                        float duration) {
  const Curve zero;
  WeightChannel weights;
  for (const MorphTarget& target : morphed.mesh->morph_targets) {
    const auto track = std::ranges::find(group.scalars, target.name, &ScalarTrack::name);
    weights.curves.push_back(track == group.scalars.end() ? &zero : &track->value);
  }
  if (std::ranges::count(weights.curves, &zero) == std::ssize(weights.curves)) return;
  const Keys<std::vector<float>> keys = KeyFitter(weights, kWeightTolerance).fit(breaks_of(weights.curves, duration));
  Channel& channel = channels.emplace_back(morphed.node, "weights", 1, keys.times);
  for (const std::vector<float>& key : keys.values) channel.values.insert(channel.values.end(), key.begin(), key.end());
}

// An animation must have a channel, and lasts until its last key.
void stretch_to(float duration, std::vector<Channel>& channels, uint32_t root) {
  if (channels.empty()) add_channel(channels, root, "translation", Keys<vec3>{{0.0f}, {vec3(0)}});
  if (std::ranges::any_of(channels, [&](const Channel& channel) { return channel.times.back() >= duration; })) return;
  Channel& constant = channels[0];
  const std::vector<float> value = constant.values;
  constant.times.push_back(duration);
  constant.values.insert(constant.values.end(), value.begin(), value.end());
}

KeyedAnimation make_keys(const Figure& figure, const Clip& clip, const AnimationOptions& options) {
  KeyedAnimation keyed;
  for (const Body& body : figure.bodies) {
    const FittedClip fitted =
        fit_clip(body.bones, body.curves(&clip, options.playback), clip.duration, options.tolerance);
    keyed.error = std::max(keyed.error, fitted.error);
    for (size_t i = 0; i < fitted.bones.size(); ++i) {
      add_channel(keyed.channels, body.nodes[i].outer, "translation", fitted.bones[i].translation);
      add_channel(keyed.channels, body.nodes[i].outer, "rotation", fitted.bones[i].rotation);
      add_channel(keyed.channels, body.nodes[i].outer, "scale", fitted.bones[i].scale);
      add_channel(keyed.channels, body.nodes[i].joint, "rotation", fitted.bones[i].inner);
    }
    if (const TrackGroup* group = choose_group(clip, *body.model)) {
      for (const MorphedMesh& morphed : body.morphed) {
        add_weight_channel(keyed.channels, morphed, *group, clip.duration);
      }
    }
  }
  stretch_to(clip.duration, keyed.channels, figure.root);
  return keyed;
}

void write_objects(JsonWriter& json, std::string_view key, const auto& items, auto write_fields) {
  if (items.empty()) return;
  json.key(key).array([&] {
    for (const auto& item : items) json.object([&] { write_fields(item); });
  });
}

void write_script(JsonWriter& json, const metin2::MotionScript& script, const Space& space) {
  const mat3 to_display(space.to_display());
  write_objects(json, "events", script.events, [&](const metin2::MotionEvent& event) {
    json.field("type", event.type);
    json.field("time", event.time);
    json.field("duration", event.duration);
    if (!event.bone.empty()) json.field("bone", event.bone);
    if (!event.file.path.empty()) json.field("file", event.file.path);
    write_vector(json, "position", (event.bone.empty() ? to_display : mat3(space.to_joint())) * event.position);
  });
  write_objects(json, "hits", script.hits, [&](const metin2::HitWindow& hit) {
    json.field("start", hit.start);
    json.field("end", hit.end);
    json.field("bone", hit.bone);
    json.field("weapon_length", hit.weapon_length * glm::length(to_display[0]));
  });
  if (const auto& loop = script.loop) {
    json.key("loop").object([&] {
      json.field("count", loop->count);
      json.field("start", loop->start);
      json.field("end", loop->end);
    });
  }
  if (const auto& combo = script.combo) {
    json.key("combo").object([&] {
      json.field("pre_input", combo->pre_input);
      json.field("direct_input", combo->direct_input);
      json.field("input_limit", combo->input_limit);
    });
  }
}

void write_extras(JsonWriter& json, const Animation& animation, const Body& body, Playback playback) {
  const TrackGroup* group = choose_group(animation.clip, *body.model);
  const vec3 own_travel = group ? group->loop_translation : vec3(0);
  const vec3 travel = animation.script ? animation.script->travel : own_travel;
  write_vector(json, "travel", mat3(body.space.to_display()) * travel + 0.0f);
  json.field("root_motion", playback == Playback::WithRootMotion);
  if (animation.weight) json.field("weight", *animation.weight);
  if (animation.script) write_script(json, *animation.script, body.space);
  if (!group) return;
  write_objects(json, "marks", group->marks, [&](const TextMark& mark) {
    json.field("time", mark.time);
    json.field("text", mark.text);
  });
}

void write_channels(JsonWriter& json, Builder& builder, const std::vector<Channel>& channels) {
  write_objects(json, "channels", channels, [&](const Channel& channel) {
    json.field("sampler", &channel - channels.data());
    json.key("target").object([&] {
      json.field("node", channel.node);
      json.field("path", channel.path);
    });
  });
  write_objects(json, "samplers", channels, [&](const Channel& channel) {
    json.field("input", builder.add_accessor({.data = memory_of(channel.times), .with_bounds = true}));
    json.field("output", builder.add_accessor({memory_of(channel.values), channel.components}));
  });
}

void append_key(Track& track, float time, const Transform& local) {
  const auto append = [time](Curve& curve, std::span<const float> value) {
    curve.degree = 1;
    curve.knots.push_back(time);
    curve.controls.insert(curve.controls.end(), value.begin(), value.end());
  };
  vec4 turn = to_xyzw(local.orientation);
  if (const std::vector<float>& before = track.orientation.controls; !before.empty()) {
    if (glm::dot(turn, load<vec4>(memory_of(before).last(sizeof turn).data())) < 0) turn = -turn;
  }
  append(track.position, std::bit_cast<std::array<float, 3>>(local.position));
  append(track.orientation, std::bit_cast<std::array<float, 4>>(turn));
  append(track.scale_shear, std::bit_cast<std::array<float, 9>>(glm::transpose(local.scale_shear)));
}

}  // namespace

void add_animations(Builder& builder, const Figure& figure, std::span<const Animation> animations,
                    const AnimationOptions& options, Diagnostics& warnings) {
  std::vector<KeyedAnimation> keyed(animations.size());
  parallel_for(keyed.size(), [&](size_t i) { keyed[i] = make_keys(figure, animations[i].clip, options); });

  std::map<std::string, uint32_t> names;
  for (size_t i = 0; i < keyed.size(); ++i) {
    if (keyed[i].error > options.tolerance) {
      warnings.push_back(warning(kInexact, "clip '{}' may stray {:.2f} mm, not {:g} mm", animations[i].name,
                                 keyed[i].error * 1000, options.tolerance * 1000));
    }
    builder.add(List::Animations, [&](JsonWriter& json) {
      json.field("name", unique_name(animations[i].name, names));
      write_channels(json, builder, keyed[i].channels);
      json.key("extras").object([&] { write_extras(json, animations[i], figure.bodies[0], options.playback); });
    });
  }
}

Clip trace_motion(const Motion& motion, const Actor& actor, Playback playback) {
  Clip clip{.duration = motion.duration()};
  for (const Part& part : actor.parts) {
    const std::vector<Bone>& bones = part.model->skeleton.bones;
    if (part.attachment != Attachment::Body || bones.empty()) continue;
    TrackGroup& group = clip.groups.emplace_back(part.model->name);
    for (const Bone& bone : bones) group.tracks.push_back({bone.name});
    const float most = kMaxTracedTransforms / static_cast<float>(bones.size());
    const auto steps = static_cast<size_t>(std::min(clip.duration * kTracesPerSecond, most)) + 1;
    for (size_t step = 0; step <= steps; ++step) {
      const float time = clip.duration * (static_cast<float>(step) / static_cast<float>(steps));
      const Pose pose = motion.pose(*part.model, time, playback);
      for (size_t i = 0; i < bones.size(); ++i) {
        // Under a parent that is scaled to nothing, any transform will do.
        const glm::dmat4 parent(bones[i].parent == kNoBone ? mat4(1) : pose[bones[i].parent]);
        const bool is_flat = std::abs(glm::determinant(parent)) < 1e-18;
        append_key(group.tracks[i], time,
                   is_flat ? bones[i].rest : to_transform(mat4(glm::inverse(parent) * glm::dmat4(pose[i]))));
      }
    }
  }
  return clip;
}

}  // namespace granary::gltf
