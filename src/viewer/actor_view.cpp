#include "viewer/actor_view.hpp"

#include <algorithm>

#include "kinds/actor/dress.hpp"
#include "kinds/clip/lists.hpp"
#include "kinds/clip/stance.hpp"
#include "kinds/table/weapons.hpp"
#include "pictures/photographer.hpp"
#include "render/effect_instance.hpp"
#include "render/lone_shot.hpp"

namespace granary::viewer {
namespace {

constexpr float kDegreesPerPoint = 0.4f;
constexpr float kZoomPerNotch = 0.85f;

// A floor of squares whose side is a round number of metres. It fades towards its rim.
void add_grid(render::Scene& scene, float fitted_distance) {
  constexpr int kReach = 10;
  const float decade = std::pow(10.0f, std::round(std::log10(fitted_distance / 25)));
  const float step = decade * (fitted_distance / 25 > decade ? 2.0f : 1.0f);
  for (int line = -kReach; line <= kReach; ++line) {
    for (int piece = -kReach; piece < kReach; ++piece) {
      const vec3 from = vec3(line, 0, piece) * step;
      const vec3 to = vec3(line, 0, piece + 1) * step;
      const float fade = 1 - glm::length(from + to) / (2 * kReach * step);
      if (fade <= 0) continue;
      const vec4 colour(0.5f, 0.53f, 0.58f, fade * (line == 0 ? 0.6f : 0.3f));
      scene.lines.push_back({from, to, colour});
      scene.lines.push_back({{from.z, 0, from.x}, {to.z, 0, to.x}, colour});
    }
  }
}

bool has_hands(const Skeleton& skeleton) {
  std::vector<std::string> names;
  names.reserve(skeleton.bones.size());
  for (const Bone& bone : skeleton.bones) names.push_back(bone.name);
  const kinds::HandBones hands = kinds::hand_bones(names);
  return !hands.right.empty() || !hands.left.empty();
}

// As the list of clips spells it, if it is there.
std::string clip_to_play(const kinds::Opened& opened, const std::string& wanted) {
  if (wanted.empty()) return opened.default_clip;
  const Result<ClipEntry> entry = kinds::find_clip(opened.clips, kinds::in_stance(opened, wanted));
  return entry ? entry->name : wanted;
}

}  // namespace

ActorView::ActorView(kinds::Library library, render::ActorDrawable drawable, const render::Shot& shot)
    : library_(std::move(library)), drawable_(std::move(drawable)), shot_(shot) {}

std::unique_ptr<View> ActorView::of_figure(const kinds::Opened& opened, render::ActorDrawable drawable,
                                           const Request& request) {
  std::unique_ptr<ActorView> view(new ActorView(opened.library, std::move(drawable), request.appearance.shot));
  view->wardrobe_ = opened.wardrobe;
  const bool can_hold = has_hands(view->actor().parts[0].model->skeleton);
  if (can_hold) view->weapons_ = kinds::list_weapons(opened.library);
  if (can_hold || !opened.numbered.race.empty()) view->wearer_ = opened.numbered.race;
  view->stage_ = opened.riding ? view->actor().parts.back().package : opened.package;
  view->is_by_number_ = !opened.numbered.label.empty() || !request.appearance.outfit.items.empty();
  view->clips_ = opened.clips;
  view->clip_ = clip_to_play(opened, request.appearance.motion);
  view->can_rest_ = !opened.is_clip();
  view->clock_ = {.time = request.time.value_or(0), .playing = !request.time};
  return view;
}

std::unique_ptr<View> ActorView::of_texture(const kinds::Opened& opened, kinds::SharedTexture texture,
                                            const Request& request) {
  const pictures::Appearance& appearance = request.appearance;
  render::ActorDrawable drawable(pictures::picture_actor(opened, std::move(texture), appearance.options.alpha));
  std::unique_ptr<ActorView> view(
      new ActorView(opened.library, std::move(drawable), pictures::facing_picture(appearance.shot)));
  view->is_texture_ = true;
  return view;
}

std::unique_ptr<View> ActorView::of_projectile(const kinds::Opened& opened, const SharedProjectile& projectile,
                                               const Request& request) {
  const pictures::Appearance& appearance = request.appearance;
  std::unique_ptr<ActorView> view(new ActorView(opened.library, render::lone_shot(projectile, appearance.seed),
                                                render::beside_flight(appearance.shot)));
  view->clock_ = {.time = request.time.value_or(0), .playing = !request.time};
  return view;
}

void ActorView::continue_from(View& earlier) {
  auto* before = dynamic_cast<ActorView*>(&earlier);
  if (!before) return;
  if (stage_ == before->stage_) {
    orbit_ = before->orbit_;
  } else if (before->orbit_) {
    shot_ = {.yaw = before->orbit_->yaw, .pitch = before->orbit_->pitch, .roll = shot_.roll};
  }
  fitted_distance_ = before->fitted_distance_;
  clip_search_ = before->clip_search_;
  chosen_bone_ = before->chosen_bone_;
  clock_ = clip_ == before->clip_ ? before->clock_ : Clock{.speed = before->clock_.speed};

  const std::vector<Part>& parts = actor().parts;
  const std::vector<Part>& parts_before = before->actor().parts;
  for (size_t i = 0; i < std::min(parts.size(), parts_before.size()); ++i) {
    std::vector<bool>& hidden = drawable_.hidden(i);
    const std::vector<bool>& hidden_before = before->drawable_.hidden(i);
    if (parts[i].package == parts_before[i].package && hidden.size() == hidden_before.size()) hidden = hidden_before;
  }
}

void ActorView::frame(float aspect) {
  const render::Shot shot =
      orbit_ ? render::Shot{.yaw = orbit_->yaw, .pitch = orbit_->pitch, .roll = shot_.roll} : shot_;
  // A clip that plays is framed as a whole.
  constexpr uint32_t kPosesFitted = 12;
  pictures::Series series{.time = clock_.time};
  if (clock_.playing && drawable_.duration() > 0) series.frames = kPosesFitted;
  orbit_ = drawable_.fit(shot, pictures::moments_of(series, drawable_.duration()), aspect);
  fitted_distance_ = orbit_->distance / shot.distance;
}

void ActorView::move_camera(const Viewport& viewport) {
  const ImGuiIO& io = ImGui::GetIO();
  render::Orbit& orbit = *orbit_;
  if (viewport.hovered && io.MouseWheel != 0) {
    const float distance = orbit.distance * std::pow(kZoomPerNotch, io.MouseWheel);
    orbit.distance = std::clamp(distance, fitted_distance_ / 1000, fitted_distance_ * 1000);
  }
  if (!viewport.held) return;

  if ((ImGui::IsMouseDown(ImGuiMouseButton_Left) || ImGui::IsMouseReleased(ImGuiMouseButton_Left)) && !io.KeyShift) {
    orbit.yaw = std::remainder(orbit.yaw - io.MouseDelta.x * kDegreesPerPoint, 360.0f);
    orbit.pitch = std::clamp(orbit.pitch + io.MouseDelta.y * kDegreesPerPoint, -90.0f, 90.0f);
  } else {
    // What is as far away as the target stays under the pointer.
    const render::Camera camera = render::rolled(render::orbit_camera(orbit), shot_.roll.value_or(0));
    const float metres_per_point =
        2 * orbit.distance * std::tan(glm::radians(camera.field_of_view) / 2) / viewport.size.y;
    orbit.target +=
        (camera.up * io.MouseDelta.y - glm::cross(camera.forward, camera.up) * io.MouseDelta.x) * metres_per_point;
  }
}

float ActorView::timeline_length() const {
  constexpr float kOfEffectsAlone = 10;
  const bool has_effects_alone = drawable_.duration() <= 0 && drawable_.has_running_effects();
  return has_effects_alone ? kOfEffectsAlone : drawable_.duration();
}

bool ActorView::update(const Viewport& viewport) {
  if (!orbit_) frame(viewport.aspect());
  move_camera(viewport);

  const float duration = timeline_length();
  if (duration <= 0) return false;
  if (viewport.has_keys && ImGui::IsKeyPressed(ImGuiKey_Space, false)) clock_.playing = !clock_.playing;
  if (clock_.playing) clock_.time += viewport.seconds * clock_.speed;
  if (clock_.time > duration) {
    const float within = std::fmod(clock_.time, duration);
    if (drawable_.has_running_effects()) clock_.earlier += clock_.time - within;
    if (clock_.earlier > render::kLatestEffectTime) clock_.earlier = 0;
    clock_.time = within;
  }
  return clock_.playing;
}

void ActorView::add_to(render::Scene& scene, render::Renderer& renderer, bool guides) {
  scene.camera = render::rolled(render::orbit_camera(*orbit_), shot_.roll.value_or(0));
  scene.time = clock_.earlier + clock_.time;
  scene.style.skeleton = scene.style.skeleton || !drawable_.has_triangles();
  drawable_.mark_bone(chosen_bone_.first, chosen_bone_.second);
  drawable_.add_to(scene, renderer);
  if (guides && !is_texture_) add_grid(scene, fitted_distance_);
}

}  // namespace granary::viewer
