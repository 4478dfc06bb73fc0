#include <algorithm>

#include <glm/gtc/type_ptr.hpp>

#include "formats/gltf/read/parts.hpp"

namespace granary::gltf::read {
namespace {

std::optional<Property> property_of(std::string_view path) {
  if (path == "translation") return Property::Translation;
  if (path == "rotation") return Property::Rotation;
  if (path == "scale") return Property::Scale;
  return std::nullopt;
}

Interpolation interpolation_of(const Json& name) {
  if (name.text() == "STEP") return Interpolation::Step;
  if (name.text() == "CUBICSPLINE") return Interpolation::Cubic;
  if (name && name.text() != "LINEAR") name.reject("is not one of glTF's");
  return Interpolation::Linear;
}

void read_keys(Channel& channel, const Json& sampler, Storage& storage) {
  channel.interpolation = interpolation_of(sampler["interpolation"]);
  const Elements times = storage.elements(sampler["input"].required(), 1);
  const Elements values =
      storage.elements(sampler["output"].required(), channel.property == Property::Rotation ? 4 : 3);
  if (!storage.spend(times.size() + 4 * values.size())) return;
  if (times.empty() || !std::ranges::is_sorted(times.numbers))
    sampler.reject("has no times, or times that go backwards");
  if (values.size() != times.size() * (channel.interpolation == Interpolation::Cubic ? 3 : 1)) {
    sampler.reject("has the wrong number of values for its times");
  }
  channel.times.assign_range(times.numbers);
  for (size_t i = 0; i < values.size(); ++i) channel.values.push_back(values[i]);
}

}  // namespace

Animation read_animation(const Json& source, std::span<const Index> places, Storage& storage) {
  Animation animation{.name = name_of(source["name"].text())};
  const Json samplers = source["samplers"];
  for (const Json& entry : source["channels"].items()) {
    const Json target = entry["target"].required();
    const Index node = target["node"].index(places.size());
    const Index sampler = entry["sampler"].required().index(samplers.size());
    const std::optional<Property> property = property_of(target["path"].text());
    animation.moves_morphs |= target["path"].text() == "weights";
    if (!node || !places[*node] || !sampler || !property) continue;
    Channel channel{.node = *places[*node], .property = *property};
    read_keys(channel, samplers.at(*sampler), storage);
    animation.channels.push_back(std::move(channel));
  }
  const Json extras = source["extras"].lenient();
  vec3 travel(0);
  if (!extras["root_motion"].flag(true) && extras["travel"].numbers({glm::value_ptr(travel), 3})) {
    animation.travel = travel;
  }
  return animation;
}

}  // namespace granary::gltf::read
