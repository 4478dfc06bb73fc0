#include <cmath>
#include <set>

#include "asset/spline.hpp"
#include "base/parallel.hpp"
#include "formats/gltf/clip_notes.hpp"
#include "formats/gltf/codes.hpp"

namespace granary::gltf {
namespace {

constexpr float kWeightTolerance = 0.001f;
constexpr float kTracesPerSecond = 240;
constexpr float kMaxTracedTransforms = 1 << 21;

struct Channel {
  uint32_t node = 0;
  std::string_view path;
  uint32_t components = 1;
  std::vector<float> times;
  std::vector<float> values;

  using Target = std::pair<uint32_t, std::string_view>;
  Target target() const { return {node, path}; }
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
  std::vector<Channel> made;
  if (channel.path == "translation") {
    add_channel(made, channel.node, "translation", Keys<vec3>{{0.0f}, {rest.translation}});
  } else if (channel.path == "rotation") {
    add_channel(made, channel.node, "rotation", Keys<quat>{{0.0f}, {rest.rotation}});
  } else if (channel.path == "scale") {
    add_channel(made, channel.node, "scale", Keys<vec3>{{0.0f}, {rest.scale}});
  } else {
    made.emplace_back(channel.node, channel.path, 1, std::vector{0.0f},
                      std::vector<float>(channel.values.size() / channel.times.size()));
  }
  return std::move(made[0]);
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
    json.field("output", builder.add_accessor({memory_of(channel.values), channel.components}));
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

  key_same_channels(keyed, builder.nodes());

  std::map<std::string, uint32_t> names;
  std::vector<std::pair<std::string, Fields>> all_notes;
  std::vector<Node> markers;
  for (size_t i = 0; i < keyed.size(); ++i) {
    const Animation& animation = animations[i];
    if (keyed[i].error > options.tolerance) {
      warnings.push_back(warning(kInexact, "clip '{}' may stray {:.2f} mm, not {:g} mm", animation.name,
                                 keyed[i].error * 1000, options.tolerance * 1000));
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
