#include "viewer/map_view.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "asset/pose.hpp"
#include "kinds/collision/load.hpp"
#include "viewer/widgets.hpp"

namespace granary::viewer {
namespace {

constexpr float kLookDegreesPerPoint = 0.2f;
constexpr float kSlowest = 8;  // Metres a second. Higher up, a second covers the height above the ground.
constexpr float kHurry = 4;
constexpr float kSecondsPerNotch = 0.25f;
constexpr vec4 kOutlineColour{1, 0.8f, 0.1f, 1};

// Rightwards, upwards and forwards. Letters are the viewer's shortcuts unless the right button is held.
vec3 wanted_travel(bool with_letters) {
  const auto held = [&](ImGuiKey key, ImGuiKey letter) {
    return ImGui::IsKeyDown(key) || (with_letters && ImGui::IsKeyDown(letter)) ? 1.0f : 0.0f;
  };
  return {held(ImGuiKey_RightArrow, ImGuiKey_D) - held(ImGuiKey_LeftArrow, ImGuiKey_A),
          held(ImGuiKey_PageUp, ImGuiKey_E) - held(ImGuiKey_PageDown, ImGuiKey_Q),
          held(ImGuiKey_UpArrow, ImGuiKey_W) - held(ImGuiKey_DownArrow, ImGuiKey_S)};
}

// Of the left button's latest press. ImGui's own answer leaves out a move in the same frame as the release.
bool is_drag() {
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec2 from = io.MouseClickedPos[ImGuiMouseButton_Left];
  const float now = std::hypot(io.MousePos.x - from.x, io.MousePos.y - from.y);
  return std::max(now, std::sqrt(io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left])) >= io.MouseDragThreshold;
}

bool is_or_was_down(ImGuiMouseButton button) { return ImGui::IsMouseDown(button) || ImGui::IsMouseReleased(button); }

// In the map's space.
Ray ray_through(const render::Camera& camera, const Viewport& viewport) {
  const vec2 slope =
      (2.0f * viewport.pointer - viewport.size) / viewport.size.y * std::tan(glm::radians(camera.field_of_view) / 2);
  const vec3 direction = camera.forward + glm::cross(camera.forward, camera.up) * slope.x - camera.up * slope.y;
  return {render::to_map(camera.eye), glm::normalize(render::to_map(direction))};
}

std::vector<render::Line> box_edges(const Bounds& box, const mat4& transform) {
  const auto corner = [&](int bits) {
    return transform_point(transform, glm::mix(box.min, box.max, glm::bvec3(bits & 1, bits & 2, bits & 4)));
  };
  std::vector<render::Line> edges;
  for (int from = 0; from < 8; ++from) {
    for (const int axis : {1, 2, 4}) {
      if ((from & axis) == 0) edges.push_back({corner(from), corner(from | axis), kOutlineColour, 2});
    }
  }
  return edges;
}

// As --eye takes it.
std::string describe_place(vec3 point) {
  return fmt::format("{:.1f} east, {:.1f} south", point.x / 100, -point.y / 100);
}

std::string describe_texture(const TextureSlot& slot) {
  if (slot.image || !slot.package.empty()) return slot.package;
  return slot.path + " (missing)";
}

std::string describe_attribute(uint8_t attribute) {
  std::string words = (attribute & kBlocked) != 0 ? "blocked" : "open";
  if ((attribute & kUnderWater) != 0) words += ", water";
  if ((attribute & kSafeZone) != 0) words += ", safe zone";
  return words;
}

void show_field(const char* label, std::string_view value) {
  field_label(label);
  paragraph(value);
}

}  // namespace

bool MapClock::update(const Viewport& viewport, const render::MapDrawable& map) {
  if (viewport.has_keys && ImGui::IsKeyPressed(ImGuiKey_Space, false)) playing = !playing;
  if (!playing || !map.moves()) return false;
  time += viewport.seconds;
  return true;
}

MapView::MapView(World world, kinds::Library library, const render::Shot& shot, MapClock clock, uint64_t seed)
    : drawable_(std::move(world), seed), library_(std::move(library)), shot_(shot), clock_(clock) {
  // A flying camera has no view without perspective.
  if (shot.top) {
    shot_.top = false;
    shot_.pitch = 90;
  }
}

void MapView::continue_from(View& earlier) {
  const auto* before = dynamic_cast<const MapView*>(&earlier);
  if (before == nullptr) return;
  flight_ = before->flight_;
  clock_ = before->clock_;
  attributes_shown_ = before->attributes_shown_;
  if (before->chosen_) inspect(before->clicked_);
}

void MapView::frame(float aspect) {
  const render::Shot shot = flight_ ? render::Shot{.yaw = flight_->yaw} : shot_;
  const render::Camera camera = drawable_.cameras(shot, std::array{render::Moment{}}, aspect).front();
  const float pitch = glm::degrees(std::asin(std::clamp(-camera.forward.y, -1.0f, 1.0f)));
  flight_ = Flight{.eye = camera.eye, .yaw = shot.yaw.value_or(0), .pitch = pitch};
}

// True while a key keeps it moving.
bool MapView::fly(const Viewport& viewport) {
  const ImGuiIO& io = ImGui::GetIO();
  Flight& flight = *flight_;
  const bool steering = viewport.held && is_or_was_down(ImGuiMouseButton_Right);
  const vec3 keys = viewport.has_keys ? wanted_travel(steering) : vec3(0);
  vec3 seconds = keys * std::min(viewport.seconds, 0.25f);
  if (viewport.hovered) seconds.z += io.MouseWheel * kSecondsPerNotch;
  if (viewport.held && is_or_was_down(ImGuiMouseButton_Middle)) {
    seconds += vec3(-io.MouseDelta.x, io.MouseDelta.y, 0) / viewport.size.y;
  } else if (steering || (viewport.held && is_drag())) {
    flight.yaw = std::remainder(flight.yaw - io.MouseDelta.x * kLookDegreesPerPoint, 360.0f);
    flight.pitch = std::clamp(flight.pitch + io.MouseDelta.y * kLookDegreesPerPoint, -90.0f, 90.0f);
  }

  const render::Camera camera = flight.camera();
  const float speed = std::max(drawable_.clearance(flight.eye), kSlowest) * (io.KeyShift ? kHurry : 1);
  const float reach = 10 * glm::distance(drawable_.bounds().min, drawable_.bounds().max);
  flight.eye += mat3(glm::cross(camera.forward, camera.up), camera.up, camera.forward) * seconds * speed;
  flight.eye = glm::clamp(flight.eye, drawable_.bounds().min - reach, drawable_.bounds().max + reach);
  return keys != vec3(0);
}

void MapView::inspect(const Ray& ray) {
  clicked_ = ray;
  chosen_ = pick(drawable_.world(), ray);
  chosen_files_.clear();
  outline_.clear();
  if (!chosen_) return;
  if (chosen_->placement == nullptr) {
    const vec3 point = render::to_display(chosen_->point);
    outline_ = {{point, point, kOutlineColour, 9}};
    return;
  }

  const Prop& prop = chosen_->sector->props[chosen_->placement->prop];
  const auto add_file = [&](const std::string& name) {
    if (!name.empty() && !std::ranges::contains(chosen_files_, name)) chosen_files_.push_back(name);
  };
  add_file(prop.property);
  add_file(prop.file);
  const std::string collision = kinds::collision_named_after(prop.file);
  if (library_.files->contains(collision)) add_file(collision);
  Bounds box;
  for (const auto& model : models_of(drawable_.world(), prop)) {
    box.add(posed_bounds(*model, rest_pose(*model)));
    for (const TextureSlot& slot : model->textures) add_file(describe_texture(slot));
  }
  outline_ = box_edges(box, kMetin2Basis * chosen_->placement->transform);
}

bool MapView::update(const Viewport& viewport) {
  if (!flight_) frame(viewport.aspect());
  if (viewport.hovered && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !is_drag()) {
    inspect(ray_through(flight_->camera(), viewport));
  }
  if (viewport.has_keys && ImGui::IsKeyPressed(ImGuiKey_O, false)) attributes_shown_ = !attributes_shown_;
  const bool flies = fly(viewport);
  return clock_.update(viewport, drawable_) || flies;
}

void MapView::add_to(render::Scene& scene, render::Renderer& renderer, bool guides) {
  scene.camera = flight_->camera();
  scene.time = clock_.time;
  drawable_.show_attributes(attributes_shown_);
  drawable_.add_to(scene, renderer);
  if (guides) scene.overlay.insert(scene.overlay.end(), outline_.begin(), outline_.end());
}

void MapView::show_object() const {
  const Placement& placement = *chosen_->placement;
  const Prop& prop = chosen_->sector->props[placement.prop];
  show_field("Name", prop.name);
  show_field("Kind", to_string(prop.kind));
  show_field("Id", std::to_string(prop.id));
  show_field("Place", describe_place(placement.transform[3]));
  const float heading = glm::degrees(std::atan2(placement.transform[0].y, placement.transform[0].x));
  show_field("Heading", fmt::format("{} degrees", (std::lround(heading) + 360) % 360));
  for (const std::string& file : chosen_files_) dim_paragraph(file);
}

void MapView::show_ground() const {
  const Sector& sector = *chosen_->sector;
  const vec2 tiles = (vec2(chosen_->point) - corner_of(sector.place)) * vec2(1, -1) / kTileSize;
  const glm::uvec2 tile = glm::clamp(tiles, 0.0f, kSectorTiles - 1.0f);
  const uint8_t number = sector.tiles[(tile.y + 1) * kTileSide + tile.x + 1];
  const uint8_t attribute = sector.attributes[tile.y * kSectorTiles + tile.x];
  show_field("Place", describe_place(chosen_->point));
  show_field("Height", fmt::format("{:.2f} m", chosen_->point.z / 100));
  show_field("Ground", describe_attribute(attribute));
  show_field("Tile", std::to_string(number));
  const GroundLayer* layer = find_layer(drawable_.world().map, number);
  if (layer == nullptr) {
    dim_paragraph("The texture set has no such number.");
  } else {
    dim_paragraph(describe_texture(layer->texture));
  }
}

void MapView::show_panels(PanelContext& context) {
  const World& world = drawable_.world();
  if (section("Map", std::nullopt)) {
    size_t objects = 0;
    for (const Sector& sector : world.sectors) objects += sector.placements.size();
    show_field("Size", fmt::format("{} x {} sectors", world.map.columns, world.map.rows));
    show_field("Objects", std::to_string(objects));
    if (flight_) show_field("Camera", describe_place(render::to_map(flight_->eye)));
    ImGui::Checkbox("Blocked ground (O)", &attributes_shown_);
    ImGui::Checkbox("Collision (C)", &context.style.collision);
    if (drawable_.moves()) ImGui::Checkbox("Moving (Space)", &clock_.playing);
    dim_paragraph("Drag to look. Fly with the wheel, the arrows, or WASDQE while the right button is held.");
  }
  if (!section("Selection", std::nullopt)) return;
  if (!chosen_) {
    dim_paragraph("Click an object or the ground.");
    return;
  }
  show_field("Sector", sector_name(chosen_->sector->place));
  if (chosen_->placement != nullptr) {
    show_object();
  } else {
    show_ground();
  }
}

}  // namespace granary::viewer
