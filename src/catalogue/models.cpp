#include "catalogue/models.hpp"

#include "asset/terrain.hpp"
#include "catalogue/entries.hpp"
#include "catalogue/opening.hpp"
#include "formats/gltf/mesh.hpp"
#include "formats/gltf/world.hpp"
#include "kinds/actor/wear.hpp"
#include "kinds/clip/animations.hpp"
#include "kinds/clip/lists.hpp"

namespace granary::catalogue {
namespace {

constexpr uint32_t kGroundStep = 2;  // In cells, from one vertex to the next.
// A long clip, such as a dance, gives up exactness until it is this small or this loose.
constexpr size_t kMostClipBytes = 1'000'000;
constexpr float kLoosestTolerance = 16 * gltf::kDefaultTolerance;

// `grounds` are files of the site that a slot may name by its path.
gltf::Builder site_builder(const NeedsTexture& needs, bool shines, std::set<std::string> grounds = {}) {
  const auto link = [&needs, shines, grounds = std::move(grounds)](const TextureSlot& slot, gltf::Channels channels) {
    const bool is_ground = grounds.contains(slot.path);
    const bool is_file = kind_of_file(slot.package) == "texture";
    if ((!is_ground && !is_file) || (channels == gltf::Channels::Gloss && !shines)) return std::string();
    const std::string name = is_ground ? slot.path : name_of(TextureFile{.file = slot.package, .channels = channels});
    needs(name);
    return "../" + name;
  };
  return gltf::Builder({.link = link, .bakes_light = false});
}

// What glTF's writer warns of concerns other programs than browsers.
Result<Bytes> write_actor(gltf::Builder builder, Actor actor, std::span<const gltf::Animation> animations = {},
                          float tolerance = gltf::kDefaultTolerance) {
  actor.name = "figure";
  Diagnostics ignored;
  gltf::add_actor(builder, actor, animations, {.tolerance = tolerance, .whole_bones = true}, ignored);
  return builder.glb();
}

Actor bones_of(const Actor& actor) {
  Actor bare;
  for (const Part& part : actor.parts) {
    if (part.attachment != Attachment::Body) continue;
    const Model& model = *part.model;
    const Model bones{
        .name = model.name, .skeleton = model.skeleton, .placement = model.placement, .basis = model.basis};
    bare.parts.push_back({.model = std::make_shared<const Model>(bones), .package = part.package});
  }
  return bare;
}

Mesh coarse_ground(const Sector& sector) {
  constexpr uint32_t kSide = kSectorCells / kGroundStep + 1;
  constexpr float kMargin = 0.5f / kGroundPictureSide;  // Keeps the opposite edge out of the filter.
  const Mesh fine = ground_vertices(sector);
  Mesh mesh{.name = fine.name};
  for (uint32_t row = 0; row < kSide; ++row) {
    for (uint32_t column = 0; column < kSide; ++column) {
      const uint32_t source = (row * kVertexSide + column) * kGroundStep;
      mesh.positions.push_back(fine.positions[source]);
      mesh.normals.push_back(fine.normals[source]);
      mesh.uv0.push_back(glm::clamp(vec2(column, row) / float{kSide - 1}, kMargin, 1 - kMargin));
      if (row == 0 || column == 0) continue;
      const uint32_t corner = row * kSide + column;
      add_cell(mesh.indices, {corner - kSide - 1, corner - kSide, corner - 1, corner});
    }
  }
  mesh.groups = {{.triangle_count = static_cast<uint32_t>(mesh.indices.size() / 3)}};
  return mesh;
}

void add_ground(gltf::Builder& builder, const Sector& sector, const std::string& texture) {
  const std::string name = sector_name(sector.place) + "_ground";
  const Model ground{.name = name,
                     .meshes = {coarse_ground(sector)},
                     .materials = {{.name = name, .stages = {{.texture = 0}}}},
                     .textures = {{.path = texture}}};
  builder.add_node({.name = name,
                    .pose = {.translation = transform_point(kMetin2Basis, {corner_of(sector.place), 0})},
                    .mesh = gltf::add_still_model(builder, ground, {}, kMetin2Basis)});
}

}  // namespace

Result<Bytes> make_glb(const kinds::Library& library, const ModelFile& model, const NeedsTexture& needs,
                       Diagnostics& warnings) {
  GRANARY_TRY(kinds::Opened opened, open_look(library, model.look, Pixels::Linked, warnings));
  return write_actor(site_builder(needs, model.look.shines), std::get<Actor>(std::move(opened.content)));
}

Result<Bytes> make_glb(const kinds::Library& library, const SashFile& sash, const NeedsTexture& needs,
                       Diagnostics& warnings) {
  Diagnostics told_with_the_body;
  GRANARY_TRY(const kinds::Opened body,
              open_look(library, {.file = sash.body, .is_scripted = true}, Pixels::Linked, told_with_the_body));
  Actor actor = bones_of(std::get<Actor>(body.content));
  GRANARY_CHECK(kinds::hang_sash(actor, {.library = library, .package = sash.sash}, sash.scale, {.shine = 100},
                                 {.decode_textures = false}, warnings));
  return write_actor(site_builder(needs, true), std::move(actor));
}

Result<Bytes> make_glb(const kinds::Library& library, const ClipFile& clip, Diagnostics& warnings) {
  const bool is_own = clip.file == clip.body && !clip.animation.empty();
  Diagnostics told_with_the_body;
  GRANARY_TRY(const kinds::Opened body,
              open_look(library, {.file = clip.body, .is_scripted = !is_own}, Pixels::Linked, told_with_the_body));
  GRANARY_TRY(kinds::LoadedClip loaded, is_own ? kinds::load_named_clip(body, clip.animation, warnings)
                                               : kinds::load_clip(library, clip.file, warnings, clip.animation));
  const Actor actor = bones_of(std::get<Actor>(body.content));
  const std::array animations{kinds::to_animation(std::move(loaded), actor, Playback::InPlace)};
  for (float tolerance = gltf::kDefaultTolerance;; tolerance *= 4) {
    Result<Bytes> file = write_actor(gltf::Builder(), actor, animations, tolerance);
    if (!file || file->size() <= kMostClipBytes || tolerance >= kLoosestTolerance) return file;
  }
}

Result<Bytes> make_glb(const kinds::Library& library, const MapFile& map, const NeedsTexture& needs,
                       Diagnostics& warnings) {
  GRANARY_TRY(kinds::Opened opened, open_map(library, map.folder, Pixels::Linked, warnings));
  auto& world = std::get<World>(opened.content);
  const auto texture_of = [&](const Sector& sector) {
    return name_of(GroundTexture{.folder = map.folder, .place = sector.place});
  };
  std::set<std::string> grounds;
  for (const Sector& sector : world.sectors) grounds.insert(texture_of(sector));
  gltf::Builder builder = site_builder(needs, false, std::move(grounds));
  for (const Sector& sector : world.sectors) {
    if (world.map.shows_ground && !sector.layers.empty()) add_ground(builder, sector, texture_of(sector));
  }
  world.map.shows_ground = false;  // All the rest is as an export has it.
  gltf::add_world(builder, world);
  return builder.glb();
}

Bytes empty_glb() { return *gltf::Builder().glb(); }

}  // namespace granary::catalogue
