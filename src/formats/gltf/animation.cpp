#include <cmath>
#include <set>

#include "asset/spline.hpp"
#include "base/parallel.hpp"
#include "formats/gltf/clip_notes.hpp"
#include "formats/gltf/codes.hpp"
#include "formats/gltf/fit/clip.hpp"

namespace granary::gltf {
namespace {

constexpr float kWeightTolerance = 0.001f;

struct Channel {
  uint32_t node = 0;
  std::string_view path;
  uint32_t components = 1;
  std::vector<float> times;
  std::vector<float> values;
  std::vector<int16_t> shorts;  // In the place of `values`.

  using Target = std::pair<uint32_t, std::string_view>;
  Target target() const { return {node, path}; }
};

struct KeyedAnimation {
  std::vector<Channel> channels;
  float error = 0;
};

Channel vector_channel(uint32_t node, std::string_view path, BoneChannel keys) {
  Channel channel{.node = node, .path = path, .components = 3, .times = std::move(keys.times)};
  channel.values.reserve(3 * keys.values.size());
  for (const lanes::Floats value : keys.values)
    channel.values.insert(channel.values.end(), {value[0], value[1], value[2]});
  return channel;
}

// Neighbours stay in one hemisphere, for the players that do not choose the short way round themselves.
Channel turn_channel(uint32_t node, BoneChannel keys, bool as_shorts = false) {
  Channel channel{.node = node, .path = "rotation", .components = 4, .times = std::move(keys.times)};
  if (as_shorts) {
    channel.shorts.resize(4 * keys.values.size());
  } else {
    channel.values.resize(4 * keys.values.size());
  }
  vec4 before(0);
  for (size_t key = 0; key < keys.values.size(); ++key) {
    vec4 turn = std::bit_cast<vec4>(keys.values[key]);
    // A key that is rounded already stays as it was measured. Any other gets unit length, even if it has no length.
    const bool is_rounded = as_shorts && glm::dot(turn, turn) > 0.5f;
    if (!is_rounded) turn = to_xyzw(lanes::to_quat(keys.values[key]));
    if (glm::dot(turn, before) < 0) turn = -turn;
    before = turn;
    for (int i = 0; i < 4; ++i) {
      if (as_shorts) {
        channel.shorts[4 * key + i] = static_cast<int16_t>(turn[i] * kShortUnit + std::copysign(0.5f, turn[i]));
      } else {
        channel.values[4 * key + i] = turn[i];
      }
    }
  }
  return channel;
}

void add_bone_channels(std::vector<Channel>& channels, BoneNodes nodes, BoneKeys keys) {
  const auto add = [&](Channel channel) {
    if (!channel.times.empty()) channels.push_back(std::move(channel));
  };
  add(vector_channel(nodes.outer, "translation", std::move(keys.translation)));
  add(turn_channel(nodes.outer, std::move(keys.rotation), keys.has_short_rotation));
  add(vector_channel(nodes.outer, "scale", std::move(keys.scale)));
  add(turn_channel(nodes.joint, std::move(keys.inner)));
}

BoneChannel one_key(auto value) { return {.times = {0}, .values = {lanes::pack(value)}}; }

// All of a mesh's morph weights, which glTF keys together.
struct WeightChannel {
  using Value = std::vector<float>;
  std::vector<const Curve*> curves;

  Value sample(float time) const {
    Value weights(curves.size());
    for (size_t i = 0; i < curves.size(); ++i) sample_curve(*curves[i], time, std::span(&weights[i], 1));
    return weights;
  }

  static float error(Value a, const Value& b, float share, const Value& exact) {
    for (size_t i = 0; i < a.size(); ++i) a[i] = std::lerp(a[i], b[i], share);
    return distance(a, exact);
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

// One key that holds a channel's node at rest.
Channel resting(const Channel& channel, const Trs& rest) {
  if (channel.path == "translation") return vector_channel(channel.node, channel.path, one_key(rest.translation));
  if (channel.path == "rotation") return turn_channel(channel.node, one_key(rest.rotation));
  if (channel.path == "scale") return vector_channel(channel.node, channel.path, one_key(rest.scale));
  const size_t weights = channel.values.size() / channel.times.size();
  return {.node = channel.node, .path = channel.path, .times = {0}, .values = std::vector<float>(weights)};
}

// Blender and Godot leave whatever a clip does not key where the clip before put it.
void key_same_channels(std::span<KeyedAnimation> animations, std::span<const Node> nodes) {
  std::map<Channel::Target, Channel> at_rest;
  for (const KeyedAnimation& animation : animations) {
    for (const Channel& channel : animation.channels) {
      if (!at_rest.contains(channel.target())) at_rest[channel.target()] = resting(channel, nodes[channel.node].pose);
    }
  }
  for (KeyedAnimation& animation : animations) {
    std::set<Channel::Target> keyed;
    for (const Channel& channel : animation.channels) keyed.insert(channel.target());
    for (const auto& [target, channel] : at_rest) {
      if (!keyed.contains(target)) animation.channels.push_back(channel);
    }
  }
}

// An animation must have a channel, and lasts until its last key.
void stretch_to(float duration, std::vector<Channel>& channels, uint32_t root) {
  if (channels.empty()) channels.push_back(vector_channel(root, "translation", one_key(vec3(0))));
  if (std::ranges::any_of(channels, [&](const Channel& channel) { return channel.times.back() >= duration; })) return;
  Channel& constant = channels[0];
  const std::vector<float> value = constant.values;
  constant.times.push_back(duration);
  constant.values.insert(constant.values.end(), value.begin(), value.end());
}

KeyedAnimation make_keys(const Figure& figure, const Clip& clip, const AnimationOptions& options) {
  KeyedAnimation keyed;
  for (const Body& body : figure.bodies) {
    FittedClip fitted = fit_clip(body.bones, body.curves(&clip, options.playback), clip.duration, options.tolerance);
    keyed.error = std::max(keyed.error, fitted.error);
    for (size_t i = 0; i < fitted.bones.size(); ++i) {
      add_bone_channels(keyed.channels, body.nodes[i], std::move(fitted.bones[i]));
    }
    if (const TrackGroup* group = choose_group(clip, *body.model)) {
      for (const MorphedMesh& morphed : body.morphed) {
        add_weight_channel(keyed.channels, morphed, *group, clip.duration);
      }
    }
  }
  return keyed;
}

// Of all that keys are made from.
Hash fingerprint_of(const Clip& clip) {
  std::vector<Hash> parts;
  const auto add = [&](const auto& items) { parts.push_back(hash_bytes(memory_of(items))); };
  const auto add_curve = [&](const Curve& curve) {
    parts.push_back({.low = curve.degree});
    add(curve.knots);
    add(curve.controls);
  };
  add(std::array{clip.duration});
  for (const TrackGroup& group : clip.groups) {
    add(std::array{group.tracks.size(), group.scalars.size()});
    add(group.name);
    add(std::array{group.placement});
    add(std::array{group.loop_translation});
    for (const Track& track : group.tracks) {
      add(track.name);
      for (const Curve* curve : {&track.position, &track.orientation, &track.scale_shear}) add_curve(*curve);
    }
    for (const ScalarTrack& scalar : group.scalars) {
      add(scalar.name);
      add_curve(scalar.value);
    }
  }
  return hash_bytes(memory_of(parts));
}

// A script often lists one file under several names, and it is fitted once.
std::vector<KeyedAnimation> key_animations(const Figure& figure, std::span<const Animation> animations,
                                           const AnimationOptions& options) {
  std::map<Hash, size_t> known;
  std::vector<size_t> firsts(animations.size());
  for (size_t i = 0; i < firsts.size(); ++i)
    firsts[i] = known.try_emplace(fingerprint_of(animations[i].clip), i).first->second;
  std::vector<KeyedAnimation> keyed(animations.size());
  parallel_for(keyed.size(), [&](size_t i) {
    if (firsts[i] == i) keyed[i] = make_keys(figure, animations[i].clip, options);
  });
  for (size_t i = 0; i < keyed.size(); ++i) {
    if (firsts[i] != i) keyed[i] = keyed[firsts[i]];
  }
  return keyed;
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
    const Accessor floats{.data = memory_of(channel.values), .components = channel.components};
    const Accessor shorts{
        .data = memory_of(channel.shorts), .components = 4, .type = Accessor::S16, .is_fraction = true};
    json.field("output", builder.add_accessor(channel.shorts.empty() ? floats : shorts));
  });
}

void add_markers(Builder& builder, uint32_t root, std::vector<Node> markers) {
  if (markers.empty()) return;
  std::map<std::string, uint32_t> taken;
  for (const Node& node : builder.nodes()) taken[node.name] = 1;
  const uint32_t parent = builder.add_node({.name = unique_name("clip_events", taken), .parent = root});
  for (Node& marker : markers) {
    marker.parent = parent;
    builder.add_node(std::move(marker));
  }
}

}  // namespace

void add_animations(Builder& builder, const Figure& figure, std::span<const Animation> animations,
                    const AnimationOptions& options, Diagnostics& warnings) {
  std::vector<KeyedAnimation> keyed = key_animations(figure, animations, options);
  key_same_channels(keyed, builder.nodes());

  std::map<std::string, uint32_t> names;
  std::vector<std::pair<std::string, Fields>> all_notes;
  std::vector<Node> markers;
  for (size_t i = 0; i < keyed.size(); ++i) {
    const Animation& animation = animations[i];
    if (keyed[i].error > options.tolerance) {
      warnings.push_back(warning(kInexact, "clip '{}' may be off by {:.2f} mm, more than the {:g} mm allowed",
                                 animation.name, keyed[i].error * 1000, options.tolerance * 1000));
    }
    stretch_to(animation.clip.duration, keyed[i].channels, figure.root);
    const std::string name = unique_name(options.for_godot ? godot_name(animation.name) : animation.name, names);
    const Fields notes = clip_notes(animation, figure.bodies[0], options.playback);
    builder.add(List::Animations, [&](JsonWriter& json) {
      json.field("name", name);
      write_channels(json, builder, keyed[i].channels);
      json.key("extras").object([&] { notes(json); });
    });
    all_notes.emplace_back(name, notes);
    if (options.for_godot) markers.append_range(event_markers(animation, figure.bodies[0], name));
  }

  add_markers(builder, figure.root, std::move(markers));
  if (all_notes.empty()) return;
  // Blender keeps the extras of a node, and drops those of an animation.
  builder.set_extras(figure.root, [all_notes](JsonWriter& json) {
    write_objects(json, "clips", all_notes, [&](const auto& clip) {
      json.field("name", clip.first);
      clip.second(json);
    });
  });
}

}  // namespace granary::gltf
