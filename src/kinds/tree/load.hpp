#pragma once

// A tree with its textures, grown from an .spt file or read from what that was cooked to.

#include "asset/model.hpp"
#include "formats/metin2/tree.hpp"
#include "kinds/library.hpp"
#include "kinds/resolver.hpp"

namespace granary::kinds {

struct Tree {
  Model model;  // Its bark has a package. Its other textures are embedded, and always have their images.
  std::vector<metin2::CollisionShape> collision;
};

// A source file that cannot be grown is a warning, and gives its billboard or else a stand-in.
Result<Tree> load_tree(const Library& library, std::string_view package, bool decode_bark, Diagnostics& warnings);

Collision tree_collision(std::span<const metin2::CollisionShape> shapes);
// Kind::collision. It does not grow the tree.
Result<Collision> load_tree_collision(const Library& library, std::string_view package, Diagnostics& warnings);

// Where the game looks for a picture that a tree names: beside the tree, as a DDS file. Empty for an empty name.
Reference tree_picture(std::string_view name);

// How many of its leaf maps have a picture: a cell if it has an atlas, and else a file of their own.
size_t count_leaf_maps(const metin2::TreeValues& tree);

// The pictures that it is drawn with.
std::vector<Reference> tree_pictures(const metin2::TreeValues& tree);

}  // namespace granary::kinds
