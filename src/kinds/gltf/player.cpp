#include "kinds/gltf/player.hpp"

#include <algorithm>

#include "asset/portable_math.hpp"

namespace granary::kinds {
namespace {

using gltf::read::Channel;
using gltf::read::Interpolation;
using gltf::read::Property;

quat to_turn(vec4 xyzw) { return glm::normalize(glm::dquat(xyzw.w, xyzw.x, xyzw.y, xyzw.z)); }

vec4 value_at(const Channel& channel, float time) {
  const bool is_cubic = channel.interpolation == Interpolation::Cubic;
  const auto value = [&](size_t key) { return channel.values[is_cubic ? 3 * key + 1 : key]; };
  const size_t next = std::ranges::upper_bound(channel.times, time) - channel.times.begin();
  if (next == 0) return value(0);
  if (next == channel.times.size() || channel.interpolation == Interpolation::Step) return value(next - 1);

  const float span = channel.times[next] - channel.times[next - 1];
  const float t = (time - channel.times[next - 1]) / span;
  if (is_cubic) {
    const vec4 leaving = span * channel.values[3 * next - 1];
    const vec4 arriving = span * channel.values[3 * next];
    return glm::mix(value(next - 1), value(next), t * t * (3 - 2 * t)) +
           t * (1 - t) * ((1 - t) * leaving - t * arriving);
  }
  if (channel.property != Property::Rotation) return glm::mix(value(next - 1), value(next), t);
  return gltf::to_xyzw(portable::slerp(to_turn(value(next - 1)), to_turn(value(next)), t));
}

}  // namespace

std::vector<dmat4> play_animation(const gltf::read::Document& document, const gltf::read::Animation& animation,
                                  float time) {
  std::vector<std::optional<gltf::Trs>> moved(document.nodes.size());
  for (const Channel& channel : animation.channels) {
    gltf::Trs pose = moved[channel.node].value_or(document.nodes[channel.node].pose);
    const vec4 value = value_at(channel, time);
    switch (channel.property) {
      case Property::Translation: pose.translation = value; break;
      case Property::Rotation: pose.rotation = to_turn(value); break;
      case Property::Scale: pose.scale = value; break;
    }
    moved[channel.node] = pose;
  }
  std::vector<dmat4> matrices;
  matrices.reserve(moved.size());
  for (const gltf::read::Node& node : document.nodes) {
    const std::optional<gltf::Trs>& pose = moved[matrices.size()];
    const dmat4 local = pose ? dmat4(gltf::to_matrix(*pose)) : local_matrix(node);
    matrices.push_back((node.parent ? matrices[*node.parent] : kToGame) * local);
  }
  return matrices;
}

}  // namespace granary::kinds
