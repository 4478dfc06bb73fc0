#pragma once

// Cooked actors and their variants. granary_runtime.h says what each field means. References are package names
// without the ".cooked".

#include <string>
#include <vector>

#include "asset/math.hpp"
#include "formats/cooked/file.hpp"

namespace granary::cooked {

struct Choice {
  int32_t id = 0;
  std::string package;

  bool operator==(const Choice&) const = default;
};

struct Event {
  int32_t type = GRANARY_EVENT_HIT;
  float start = 0;
  float end = 0;
  std::string bone;
  std::string file;

  bool operator==(const Event&) const = default;
};

struct ActorMotion {
  std::string name;
  std::string clip;
  float weight = 0;
  vec3 travel{0};
  std::vector<Event> events;

  bool operator==(const ActorMotion&) const = default;
};

struct ActorFile {
  std::string model;
  std::string right_hand;
  std::string left_hand;
  std::vector<Choice> shapes;
  std::vector<Choice> hair;
  std::vector<ActorMotion> motions;

  bool operator==(const ActorFile&) const = default;
};

struct Remap {
  std::string from;  // A TextureSlot::path of the model, as it is without remaps.
  std::string to;

  bool operator==(const Remap&) const = default;
};

struct VariantFile {
  std::string model;
  std::vector<std::string> lods;
  std::vector<Remap> remaps;

  bool operator==(const VariantFile&) const = default;
};

Bytes write_actor(const ActorFile& actor);
Bytes write_variant(const VariantFile& variant);

ActorFile read_actor(const granary_actor& view);
VariantFile read_variant(const granary_variant& view);

}  // namespace granary::cooked
