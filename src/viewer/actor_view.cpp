#include "viewer/actor_view.hpp"

#include <algorithm>

#include "kinds/actor/cast.hpp"
#include "kinds/actor/dress.hpp"
#include "kinds/clip/lists.hpp"
#include "kinds/clip/stance.hpp"
#include "kinds/table/weapons.hpp"
#include "pictures/photographer.hpp"
#include "render/lone_shot.hpp"

namespace granary::viewer {
namespace {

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
    : library_(std::move(library)), drawable_(std::move(drawable)), camera_(shot) {}

std::unique_ptr<View> ActorView::of_figure(const kinds::Opened& opened, render::ActorDrawable drawable,
                                           const Request& request) {
  std::unique_ptr<ActorView> view(new ActorView(opened.library, std::move(drawable), request.appearance.shot));
  view->wardrobe_ = opened.wardrobe;
  const bool can_hold = has_hands(view->actor().parts[0].model->skeleton);
  if (can_hold) view->weapons_ = kinds::list_weapons(opened.library);
  if (can_hold || !opened.numbered.race.empty()) view->wearer_ = opened.numbered.race;
  view->stage_ = opened.riding ? view->actor().parts.back().package : opened.package;
  view->is_by_number_ = kinds::is_by_number(opened, request.appearance.outfit);
  view->clips_ = opened.clips;
  view->clip_ = clip_to_play(opened, request.appearance.motion);
  view->can_rest_ = !opened.is_clip();
  view->clock_ = Timeline::from(request.time);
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
  view->is_projectile_ = true;
  view->clock_ = Timeline::from(request.time);
  return view;
}

void ActorView::continue_from(View& earlier) {
  auto* before = dynamic_cast<ActorView*>(&earlier);
  if (!before) return;
  if (stage_ == before->stage_) {
    camera_.take_place_of(before->camera_);
  } else {
    camera_.take_side_of(before->camera_);
  }
  clip_search_ = before->clip_search_;
  chosen_bone_ = before->chosen_bone_;
  clock_ = clip_ == before->clip_ ? before->clock_ : Timeline{.speed = before->clock_.speed};

  const std::vector<Part>& parts = actor().parts;
  const std::vector<Part>& parts_before = before->actor().parts;
  for (size_t i = 0; i < std::min(parts.size(), parts_before.size()); ++i) {
    std::vector<bool>& hidden = drawable_.hidden(i);
    const std::vector<bool>& hidden_before = before->drawable_.hidden(i);
    if (parts[i].package == parts_before[i].package && hidden.size() == hidden_before.size()) hidden = hidden_before;
  }
}

void ActorView::frame(float aspect) {
  // A clip that plays is framed as a whole.
  constexpr uint32_t kPosesFitted = 12;
  pictures::Series series{.time = clock_.time};
  if (clock_.playing && drawable_.duration() > 0) series.frames = kPosesFitted;
  camera_.fit(drawable_, pictures::moments_of(series, drawable_.duration()), aspect);
}

float ActorView::timeline_length() const {
  constexpr float kOfEffectsAlone = 10;
  const bool has_effects_alone = drawable_.duration() <= 0 && drawable_.has_running_effects();
  return has_effects_alone ? kOfEffectsAlone : drawable_.duration();
}

bool ActorView::update(const Viewport& viewport) {
  if (!camera_.is_fitted()) frame(viewport.aspect());
  camera_.steer(viewport);
  return clock_.advance(viewport, timeline_length(), drawable_.has_running_effects());
}

void ActorView::add_to(render::Scene& scene, render::Renderer& renderer, bool guides) {
  scene.camera = camera_.camera();
  scene.time = clock_.scene_time();
  scene.style.skeleton = scene.style.skeleton || !drawable_.has_triangles();
  drawable_.mark_bone(chosen_bone_.first, chosen_bone_.second);
  drawable_.add_to(scene, renderer);
  if (guides && !is_texture_) camera_.add_grid(scene);
}

}  // namespace granary::viewer
