#pragma once

// Writes glTF 2.0. All that a Builder is given is in display space: metres, Y up, facing +Z.
//
//   gltf::Builder builder;
//   const gltf::Index mesh = gltf::add_still_model(builder, model, rest_pose(model), model.basis);
//   for (const mat4& place : places) builder.add_node({.name = model.name, .pose = to_trs(place), .mesh = mesh});
//   GRANARY_TRY(const Bytes file, builder.glb());

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "asset/model.hpp"
#include "base/byte_writer.hpp"
#include "base/hash.hpp"
#include "base/json_writer.hpp"
#include "base/result.hpp"
#include "formats/gltf/channels.hpp"
#include "formats/gltf/trs.hpp"

namespace granary::gltf {

// Into one of the file's lists, or nothing.
using Index = std::optional<uint32_t>;

// Writes members into a JSON object that is already open.
using Fields = std::function<void(JsonWriter&)>;

struct Node {
  std::string name;
  Index parent;  // An earlier node; nothing makes it a root of the scene.
  Trs pose;
  Index mesh;
  Index skin;
  Fields extras;  // Called when the file is written, so it must own what it captures.
};

enum class Use : uint8_t { Other, Vertices, Indices, InverseBinds };

struct Accessor {
  ByteView data;
  uint32_t components = 1;  // 1 to 4, or 16.
  enum Type : uint16_t { U8 = 5121, S16 = 5122, U16 = 5123, U32 = 5125, Float = 5126 } type = Float;
  Use use = Use::Other;
  bool with_bounds = false;  // Positions and key times need them.
  bool is_fraction = false;  // Whether the greatest whole number of the type stands for 1.
};

// A file of a .gltf, by its name in the same folder.
struct NamedFile {
  std::string name;
  Bytes bytes;
};

// The lists whose entries are plain JSON.
enum class List : uint8_t { Meshes, Skins, Animations, Materials, Accessors, Count };

struct BuilderOptions {
  // Gives the relative path of a PNG that exists elsewhere, or "" to have the slot's image written with the file.
  std::function<std::string(const TextureSlot&, Channels)> link = [](const TextureSlot&, Channels) { return ""; };
  // Gives the pixels of a slot that is linked and has no image, or null.
  std::function<std::shared_ptr<const Texture>(const TextureSlot&)> load = [](const TextureSlot&) { return nullptr; };
  // Whether lightmaps become vertex colours.
  bool bakes_light = true;
};

// The same calls give the same bytes.
class Builder {
 public:
  explicit Builder(BuilderOptions options = {}) : options_(std::move(options)) {}

  uint32_t add_node(Node node);
  const std::vector<Node>& nodes() const { return nodes_; }

  uint32_t add(List list, const Fields& fields);
  size_t size_of(List list) const { return lists_[static_cast<size_t>(list)].size(); }

  // Equal ones are stored once. The data is not empty; a float in it that is not finite is stored as 0.
  uint32_t add_accessor(const Accessor& accessor);
  // Nothing if the slot has neither a link nor an image, or for the gloss of an image with no alpha.
  Index add_texture(const TextureSlot& slot, Channels channels = Channels::All);
  // Textures repeat, unless this is called.
  void clamp_edges(uint32_t texture) { pictures_[texture].is_clamped = true; }
  // Equal ones are stored once.
  uint32_t add_material(const Material& material, std::span<const TextureSlot> textures);
  // The Rgba8 lightmap that the vertex colours under this material must hold, or null. It lasts as long as this.
  const Image* light_to_bake(const Material& material, std::span<const TextureSlot> textures);

  // The `extras` of the scene.
  void set_extras(Fields extras) { extras_ = std::move(extras); }
  void set_extras(uint32_t node, Fields extras) { nodes_[node].extras = std::move(extras); }

  // Fails beyond the 4 GiB that a .glb can hold.
  Result<Bytes> glb() const;
  // `stem`.bin, a PNG for each image, and last `stem`.gltf.
  std::vector<NamedFile> gltf(std::string_view stem) const;

 private:
  struct Picture {
    std::string name;
    std::string link;
    std::shared_ptr<const Texture> image;
    Channels channels = Channels::All;
    bool is_clamped = false;
  };

  struct View {
    size_t size = 0;
    size_t offset = 0;
    Use use = Use::Other;
  };

  // Where a file keeps each picture: at a path, or else in a view.
  struct Layout {
    std::vector<View> views;
    std::vector<std::string> picture_paths;
    std::string buffer_path;
    size_t buffer_size = 0;
  };

  bool has_alpha(const std::shared_ptr<const Texture>& image);
  std::string json(const Layout& layout) const;
  void write_scene(JsonWriter& json) const;
  void write_pictures(JsonWriter& json, const Layout& layout) const;

  BuilderOptions options_;
  Fields extras_;
  std::vector<Node> nodes_;
  std::array<std::vector<std::string>, static_cast<size_t>(List::Count)> lists_;
  std::vector<Picture> pictures_;
  std::vector<View> views_;
  ByteWriter buffer_;
  std::map<std::pair<Hash, uint32_t>, uint32_t> known_accessors_;
  std::map<std::string, uint32_t> known_materials_;
  std::map<std::string, uint32_t> material_names_;
  std::map<std::shared_ptr<const Texture>, bool> known_alphas_;
  std::map<uint32_t, Image> lightmaps_;  // By picture.
  std::set<std::string_view> extensions_;
};

// A name that is not in `taken` yet, and now is. Importers find nodes and clips by name.
std::string unique_name(std::string_view wanted, std::map<std::string, uint32_t>& taken);

// The name of a texture's file, with no folder or extension.
std::string picture_name(const TextureSlot& slot);

// A list of objects, unless it would be empty.
void write_objects(JsonWriter& json, std::string_view key, const auto& items, auto write_fields) {
  if (items.empty()) return;
  json.key(key).array([&] {
    for (const auto& item : items) json.object([&] { write_fields(item); });
  });
}

template <int N>
void write_vector(JsonWriter& json, std::string_view key, const glm::vec<N, float>& vector) {
  json.key(key).values(std::span(&vector.x, N));
}

}  // namespace granary::gltf
