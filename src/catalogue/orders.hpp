#pragma once

// A site is a list of orders, each of which says what one file is to hold. A file is named after its order, so entries
// that ask for the same thing share it, and its name is known long before it is made.

#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "asset/actor_plan.hpp"
#include "asset/world.hpp"
#include "formats/gltf/channels.hpp"

namespace granary::catalogue {

// One model as it is to be shown. It names no script, so editing one shape of a script changes no other's order.
struct Look {
  std::string file;          // Empty for nothing.
  bool is_scripted = false;  // A script wears it, which decides the rules for its materials.
  std::vector<Remap> skins;
  bool shines = false;
  bool is_held = false;  // It hangs from a node called "grip".
};

// A file whose bytes are known when the site is planned.
struct Given {
  std::shared_ptr<const std::string> bytes;
};

struct ModelFile {
  Look look;
};

struct SashFile {
  std::string sash;
  std::string body;
  vec3 scale{1};
};

struct ClipFile {
  std::string file;
  std::string body;
  std::string animation;  // One of the file's several; empty for the first.
};

struct MapFile {
  std::string folder;
};

inline constexpr uint32_t kGroundPictureSide = 512;  // Two pixels a metre.

struct GroundTexture {
  std::string folder;
  SectorPlace place;
};

struct TextureFile {
  std::string file;
  gltf::Channels channels = gltf::Channels::All;
};

struct Icon {
  std::string file;
};

struct Portrait {
  Look body;
  Look hair;
  std::string idle;  // The file of the clip in whose first pose it stands; may be empty.
  bool of_head = false;
};

struct MapPicture {
  std::string folder;
};

struct EffectPicture {
  std::string file;
};

struct EffectMovie {
  std::string file;
};

using Order = std::variant<Given, ModelFile, SashFile, ClipFile, MapFile, GroundTexture, TextureFile, Icon, Portrait,
                           MapPicture, EffectPicture, EffectMovie>;

// Files in here are part of a site only if one of its models names them.
inline constexpr std::string_view kTextureFolder = "textures";

// All that the order says, as text: two orders are the same if this is.
std::string describe(const Order& order);

// The file or folder of the client that it is about. Empty for a Given.
std::string subject_of(const Order& order);

// "models/wolf-5c1e0a77d2b4.glb". Not for a Given.
std::string name_of(const Order& order);

// A name that is safe in an address and on any disk. It starts like the file `subject`, and `identity` tells it apart.
std::string safe_name(std::string_view folder, std::string_view subject, std::string_view identity,
                      std::string_view ending);

// By the names of their files.
using Orders = std::map<std::string, Order, std::less<>>;

// Gives the file's name.
std::string add_order(Orders& orders, Order order);
void add_given(Orders& orders, std::string_view name, std::string_view bytes);

}  // namespace granary::catalogue
