#include "formats/gltf/world.hpp"

#include <fmt/format.h>
#include <granary_runtime_map.h>

#include "asset/bake_ground.hpp"
#include "asset/pose.hpp"
#include "asset/scenery.hpp"
#include "asset/terrain.hpp"
#include "asset/water.hpp"
#include "base/parallel.hpp"
#include "formats/gltf/collision.hpp"
#include "formats/gltf/environment.hpp"
#include "formats/gltf/mesh.hpp"

namespace granary::gltf {
namespace {

constexpr uint32_t kBakedSide = 1024;  // Four pixels a metre.

TextureSlot made_texture(const std::string& name, Image image) {
  return {.path = name + ".png", .image = std::make_shared<Texture>(Texture{.levels = {std::move(image)}})};
}

// A pixel for each tile. Red is blocked, green a safe zone and blue water.
TextureSlot attribute_picture(const Sector& sector) {
  Image image{.width = kSectorTiles, .height = kSectorTiles, .data = Bytes(4 * sector.attributes.size(), 255)};
  for (size_t i = 0; i < sector.attributes.size(); ++i) {
    const auto channel = [&](uint8_t bit) -> uint8_t { return (sector.attributes[i] & bit) != 0 ? 255 : 0; };
    image.data[4 * i] = channel(kBlocked);
    image.data[4 * i + 1] = channel(kSafeZone);
    image.data[4 * i + 2] = channel(kUnderWater);
  }
  return made_texture(sector_name(sector.place) + "_attributes", std::move(image));
}

struct Ground {
  Model model;
  std::vector<TextureSlot> weights;
};

Ground make_ground(const Map& map, const Sector& sector) {
  std::vector<Image> weights = ground_weights(sector, granary_blend_layers);
  const std::string name = sector_name(sector.place) + "_ground";

  Mesh mesh = ground_vertices(sector);
  mesh.indices = ground_indices();
  mesh.groups = {{.triangle_count = static_cast<uint32_t>(mesh.indices.size() / 3)}};
  for (const vec3 position : mesh.positions) {
    constexpr float kHalfPixel = 0.5f / kBakedSide;  // Keeps the opposite edge out of the filter.
    mesh.uv0.push_back(glm::clamp(vec2(position.x, -position.y) / kSectorSize, kHalfPixel, 1 - kHalfPixel));
  }
  Ground ground{{.name = name,
                 .meshes = {std::move(mesh)},
                 .materials = {{.name = name, .stages = {{.texture = 0}}}},
                 .textures = {made_texture(name, bake_ground(map, sector, weights, kBakedSide))}}};
  for (Image& image : weights) {
    ground.weights.push_back(made_texture(fmt::format("{}_weights{}", name, ground.weights.size()), std::move(image)));
  }
  return ground;
}

void write_index(JsonWriter& json, Index index) {
  if (index) {
    json.value(*index);
  } else {
    json.null();
  }
}

class WorldBuilder {
 public:
  WorldBuilder(Builder& builder, const World& world) : builder_(builder), world_(world) {}

  void add_sector(const Sector& sector, const std::optional<Ground>& ground) {
    const std::string name = sector_name(sector.place);
    const uint32_t root = builder_.add_node({.name = unique_name(name, names_)});
    const Trs corner{transform_point(kMetin2Basis, {corner_of(sector.place), 0})};
    if (ground) {
      builder_.add_node({.name = unique_name(ground->model.name, names_),
                         .parent = root,
                         .pose = corner,
                         .mesh = add_still_model(builder_, ground->model, {}, kMetin2Basis),
                         .extras = describe_layers(sector, ground->weights)});
    }
    if (const std::shared_ptr<const Model> water = water_model(sector, world_.map.environment.water_frames)) {
      builder_.add_node(
          {unique_name(name + "_water", names_), root, corner, add_still_model(builder_, *water, {}, kMetin2Basis)});
    }
    for (const Placement& placement : sector.placements) add_placement(sector.props[placement.prop], placement, root);
    builder_.set_extras(root, [texture = builder_.add_texture(attribute_picture(sector))](JsonWriter& json) {
      write_index(json.key("attributes"), texture);
    });
  }

 private:
  // What an importer needs to blend the ground itself, as sharply as the game does.
  Fields describe_layers(const Sector& sector, std::span<const TextureSlot> weights) {
    std::vector<Index> masks(weights.size());
    for (size_t i = 0; i < masks.size(); ++i) masks[i] = builder_.add_texture(weights[i]);
    std::vector<std::pair<Index, vec4>> layers;
    for (const uint8_t number : sector.layers) {
      const GroundLayer* layer = find_layer(world_.map, number);
      layers.emplace_back(layer != nullptr ? builder_.add_texture(layer->texture) : Index(),
                          layer != nullptr ? vec4(layer->scale * 100.0f, layer->offset) : vec4(1, 1, 0, 0));
    }
    return [masks, layers, shadow = builder_.add_texture(sector.shadow)](JsonWriter& json) {
      json.key("weights").array([&] {
        for (const Index mask : masks) write_index(json, mask);
      });
      json.key("layers").array([&] {
        for (const auto& [texture, uv] : layers) {
          json.object([&] {
            write_index(json.key("texture"), texture);
            write_vector(json, "scale", vec2(uv));
            write_vector(json, "offset", vec2(uv.z, uv.w));
          });
        }
      });
      write_index(json.key("shadow"), shadow);
    };
  }

  Index mesh_of(const Model& model) {
    const auto [known, is_new] = meshes_.try_emplace(&model);
    if (is_new) known->second = add_still_model(builder_, model, rest_pose(model), kMetin2Basis);
    return known->second;
  }

  void add_collision_of(const Prop& prop, uint32_t parent) {
    const auto found = world_.collisions.find(prop.file);
    if (found == world_.collisions.end()) return;
    const auto [known, is_new] = collisions_.try_emplace(found->second.get());
    if (is_new) known->second = collision_node(builder_, *found->second);
    Node node = known->second;
    node.name = unique_name(node.name, names_);
    node.parent = parent;
    builder_.add_node(std::move(node));
  }

  void add_placement(const Prop& prop, const Placement& placement, uint32_t parent) {
    auto models = models_of(world_, prop);
    if (prop.kind == PropKind::Effect) models = {};
    const Fields extras = [prop](JsonWriter& json) {
      json.field("kind", to_string(prop.kind));
      json.field("id", prop.id);
      json.field("property", prop.property);
      json.field("file", prop.file);
      if (prop.kind == PropKind::Effect) json.field("effect", prop.file);
    };
    const uint32_t node = builder_.add_node({.name = unique_name(prop.name.empty() ? "object" : prop.name, names_),
                                             .parent = parent,
                                             .pose = to_display(placement.transform),
                                             .mesh = models.size() == 1 ? mesh_of(*models[0]) : Index(),
                                             .extras = extras});
    add_collision_of(prop, node);
    if (models.size() == 1) return;
    for (const auto& model : models) {
      builder_.add_node({.name = unique_name(model->name, names_), .parent = node, .mesh = mesh_of(*model)});
    }
  }

  Builder& builder_;
  const World& world_;
  std::map<const Model*, Index> meshes_;
  std::map<const Collision*, Node> collisions_;
  std::map<std::string, uint32_t> names_;
};

}  // namespace

Trs to_display(const mat4& transform) {
  constexpr mat3 kTurn{1, 0, 0, 0, 0, -1, 0, 1, 0};
  return {transform_point(kMetin2Basis, transform[3]), glm::quat_cast(kTurn * mat3(transform) * glm::transpose(kTurn))};
}

void add_world(Builder& builder, const World& world) {
  std::vector<std::optional<Ground>> grounds(world.sectors.size());
  parallel_for(grounds.size(), [&](size_t i) {
    if (world.map.shows_ground && !world.sectors[i].layers.empty()) {
      grounds[i] = make_ground(world.map, world.sectors[i]);
    }
  });
  WorldBuilder adder(builder, world);
  for (size_t i = 0; i < grounds.size(); ++i) adder.add_sector(world.sectors[i], std::exchange(grounds[i], {}));
}

void describe_map(Builder& builder, const Map& map) {
  const Fields environment = describe_environment(builder, map.environment);
  builder.set_extras([size = glm::uvec2(map.columns, map.rows), environment](JsonWriter& json) {
    json.field("columns", size.x);
    json.field("rows", size.y);
    environment(json);
  });
}

}  // namespace granary::gltf
