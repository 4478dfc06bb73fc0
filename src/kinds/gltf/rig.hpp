#pragma once

// Which of a document's nodes are the game's bones.
//
// Blender turns bones as it likes, so a node's axes are never taken for a bone's. All that counts is how a node moves
// away from where it was bound: its matrix in the scene, times the inverse of its matrix in the bind pose.

#include "kinds/gltf/import.hpp"

namespace granary::kinds {

using glm::dmat4;

// From glTF's space to Metin2's. The inverse of kMetin2Basis, without its rounding.
inline constexpr dmat4 kToGame{100, 0, 0, 0, 0, 0, 100, 0, 0, -100, 0, 0, 0, 0, 0, 1};

struct Rig {
  Model model;                      // With its name, skeleton and placement, and nothing else.
  const Model* original = nullptr;  // One of ImportOptions::like.

  // For each node.
  std::vector<dmat4> binds;    // From its own space to Metin2's, in the bind pose.
  std::vector<int32_t> bones;  // kNoBone if it is none.
  // For each bone.
  std::vector<gltf::read::Index> nodes;
};

Result<Rig> make_rig(const gltf::read::Document& document, const ImportOptions& options, Diagnostics& warnings);

// Relative to its parent.
dmat4 local_matrix(const gltf::read::Node& node);

// Nothing for a matrix that flattens.
std::optional<dmat4> inverse_of(const dmat4& matrix);

// Where the bone stands among the vertices of the bind pose.
std::vector<dmat4> bind_pose(const Model& model);

// "Head" for "Head.001", as Blender names a second thing of one name.
std::string_view without_number(std::string_view name);

// For messages.
std::string label_of(const gltf::read::Document& document, size_t node);

}  // namespace granary::kinds
