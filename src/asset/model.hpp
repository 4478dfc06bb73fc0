#pragma once

#include <memory>
#include <string>
#include <vector>

#include "asset/material.hpp"
#include "asset/mesh.hpp"
#include "asset/skeleton.hpp"
#include "asset/texture.hpp"

namespace granary {

// A texture that a model's materials use.
struct TextureSlot {
  std::string path;                      // As the file spells it: "D:\Ymir Work\pc\warrior\x.dds".
  std::string package;                   // What that resolved to; empty if it is embedded, missing or not yet sought.
  std::shared_ptr<const Texture> image;  // Embedded, or loaded from `package`. Null draws white.
  bool is_skin = false;                  // An actor's shape or hair names it. These are the slots that shine.

  bool operator==(const TextureSlot&) const = default;
};

// One skeleton with its meshes: all that is needed to draw it, whether it came from a source file or a cooked one.
struct Model {
  std::string name;
  Skeleton skeleton;
  Transform placement;  // The parent of bone 0 in the rest pose. A clip that moves bone 0 replaces it.
  std::vector<Mesh> meshes;
  std::vector<Material> materials;
  std::vector<TextureSlot> textures;
  mat4 basis = kMetin2Basis;  // From file space to display space. If it mirrors, winding must be reversed.
  bool is_metin2 = true;      // Which game's rules choose the default alpha mode and culling.
  bool is_tree = false;       // Its meshes are rigid, and its materials final: one stage, opaque or cut out.
};

}  // namespace granary
