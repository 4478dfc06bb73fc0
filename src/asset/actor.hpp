#pragma once

#include <memory>
#include <string>
#include <vector>

#include "asset/attached_effect.hpp"
#include "asset/combat.hpp"
#include "asset/model.hpp"
#include "asset/motion.hpp"

namespace granary {

struct Collision;

// How a part moves. The body is an actor's first part. Stored in cooked files: add to the end.
enum class Attachment : uint8_t {
  Body,    // By its own skeleton, which clips drive. Every model of a file with several is a body.
  ByName,  // Hair: each bone takes the body's matrix of the same name, and keeps its own inverse bind matrix.
  ToBone,  // A weapon: its rest pose, without its placement, follows Part::bone of the body.
};

struct Part {
  std::shared_ptr<const Model> model;  // With skin remaps and shine already in its materials.
  std::string package;                 // The file that the model came from.
  Attachment attachment = Attachment::Body;
  std::string bone;
};

// Anything that is drawn or exported as one figure: a plain model is an actor with one part.
struct Actor {
  std::string name;
  std::vector<Part> parts;
  std::vector<AttachedEffect> effects;
  std::vector<BodySphere> spheres;
  // Of a building or a tree, if it was asked for; else null. In the space that a map places: see World::models.
  std::shared_ptr<const Collision> collision;
};

}  // namespace granary
