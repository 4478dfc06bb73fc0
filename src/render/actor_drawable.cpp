#include "render/actor_drawable.hpp"

#include <algorithm>

#include "asset/cards.hpp"
#include "asset/pose.hpp"
#include "base/text.hpp"
#include "render/actor_effects.hpp"
#include "render/collision_overlay.hpp"
#include "render/shadow.hpp"

namespace granary::render {
namespace {

// What a body carries is posed in the body's units.
const mat4& basis_of(const Actor& actor, size_t part) {
  const bool is_body = actor.parts[part].attachment == Attachment::Body;
  return actor.parts[is_body ? part : 0].model->basis;
}

// An actor's triangles in display space.
struct Shape {
  std::vector<vec3> corners;  // Three for each, counter-clockwise.
  std::vector<bool> two_sided;
};

void add_mesh(Shape& shape, const Model& model, const Mesh& mesh, const Pose& pose, const mat4& basis) {
  if (mesh.faces_camera) {
    add_mesh(shape, model, cross_cards(mesh), pose, basis);
    return;
  }
  const std::vector<mat4> skin = skin_matrices(mesh, model.skeleton, pose);
  std::vector<vec3> posed(mesh.positions.size());
  for (size_t i = 0; i < posed.size(); ++i) {
    posed[i] = transform_point(basis, transform_point(vertex_matrix(mesh, skin, i), mesh.positions[i]));
  }
  const bool mirrored = glm::determinant(glm::dmat3(basis)) < 0;
  for (const TriangleGroup& group : mesh.groups) {
    for (size_t i = group.first_triangle; i < group.first_triangle + group.triangle_count; ++i) {
      const uint32_t* index = &mesh.indices[i * 3];
      std::array corners{posed[index[0]], posed[index[1]], posed[index[2]]};
      if (mirrored) std::swap(corners[1], corners[2]);
      // Finite bones and vertices can still overflow together, and one such triangle would spoil the framing.
      const vec3 sum = glm::abs(corners[0]) + glm::abs(corners[1]) + glm::abs(corners[2]);
      if (!std::isfinite(glm::dot(sum, sum))) continue;
      shape.corners.insert(shape.corners.end(), corners.begin(), corners.end());
      shape.two_sided.push_back(model.materials[group.material].two_sided);
    }
  }
}

// With no triangles, each joint stands in as a triangle of no size.
Shape shape_at(const Actor& actor, const Motion* motion, float time) {
  const std::vector<Pose> poses = pose_actor(actor, motion, time);
  Shape shape;
  for (size_t i = 0; i < poses.size(); ++i) {
    const Model& model = *actor.parts[i].model;
    for (const Mesh& mesh : model.meshes) add_mesh(shape, model, mesh, poses[i], basis_of(actor, i));
  }
  if (!shape.corners.empty()) return shape;
  for (size_t i = 0; i < poses.size(); ++i) {
    for (const mat4& bone : poses[i]) {
      shape.corners.insert(shape.corners.end(), 3, transform_point(basis_of(actor, i), bone[3]));
      shape.two_sided.push_back(false);
    }
  }
  return shape;
}

// Room for a head with any hair, so that portraits have one scale. Empty if no bone is the head.
std::vector<vec3> around_head(const Actor& actor, const Motion* motion, float time) {
  constexpr float kRadius = 0.36f;
  const std::vector<Bone>& bones = actor.parts[0].model->skeleton.bones;
  // A mount's bones come before its rider's.
  const auto head = std::ranges::find_last_if(bones, [](const Bone& b) { return to_lower(b.name).ends_with("head"); });
  if (head.empty()) return {};
  const mat4 bone = pose_actor(actor, motion, time)[0][head.begin() - bones.begin()];
  const vec3 centre = transform_point(basis_of(actor, 0), bone[3]) + vec3(0, kRadius / 4, 0);
  std::vector<vec3> points;
  for (int axis = 0; axis < 3; ++axis) {
    for (const float side : {-kRadius, kRadius}) points.push_back(centre + mat3(side)[axis]);
  }
  return points;
}

// The area of the triangles that face that way, overlaps included.
float area_seen(const Shape& shape, const Orbit& orbit) {
  const vec3 towards_camera = -orbit_camera(orbit).forward;
  float area = 0;
  for (size_t i = 0; i < shape.two_sided.size(); ++i) {
    const vec3* corner = &shape.corners[i * 3];
    const float facing = glm::dot(glm::cross(corner[1] - corner[0], corner[2] - corner[0]), towards_camera);
    area += shape.two_sided[i] ? std::abs(facing) : std::max(facing, 0.0f);
  }
  return area;
}

Orbit telling_angle(const Shape& shape) {
  constexpr float kTooLittle = 0.2f;
  constexpr std::array<Orbit, 5> kOthers{{{.yaw = 65}, {.yaw = 180}, {.yaw = -65}, {.pitch = 70}, {.pitch = -70}}};
  const Orbit best = std::ranges::max(kOthers, {}, [&](const Orbit& orbit) { return area_seen(shape, orbit); });
  return area_seen(shape, {}) < kTooLittle * area_seen(shape, best) ? best : Orbit{};
}

void add_skeleton(Scene& scene, const Skeleton& skeleton, const Pose& pose, const mat4& basis, int32_t marked) {
  constexpr vec4 kOutline{0.05f, 0.05f, 0.08f, 0.8f};
  constexpr vec4 kBone{1, 0.72f, 0.2f, 1};
  constexpr vec4 kJoint{1, 0.96f, 0.85f, 1};
  constexpr vec4 kMarked{0.25f, 0.9f, 1, 1};
  const auto joint = [&](int32_t bone) { return transform_point(basis, pose[bone][3]); };
  const auto count = static_cast<int32_t>(pose.size());

  for (const auto& [colour, width] : {std::pair(kOutline, 3.5f), std::pair(kBone, 1.5f)}) {
    for (int32_t i = 0; i < count; ++i) {
      const int32_t parent = skeleton.bones[i].parent;
      if (parent != kNoBone) scene.overlay.push_back({joint(parent), joint(i), colour, width});
    }
  }
  for (int32_t i = 0; i < count; ++i) scene.overlay.push_back({joint(i), joint(i), kJoint, 3.5f});
  if (marked != kNoBone && marked < count) scene.overlay.push_back({joint(marked), joint(marked), kMarked, 10});
}

}  // namespace

ActorDrawable::ActorDrawable(Actor actor, std::shared_ptr<const Motion> motion)
    : actor_(std::move(actor)), motion_(std::move(motion)) {
  for (const Part& part : actor_.parts) {
    std::vector<bool>& hidden = hidden_.emplace_back();
    for (const Mesh& mesh : part.model->meshes) hidden.resize(hidden.size() + mesh.groups.size());
  }
  if (actor_.collision) {
    collision_ = std::make_shared<CollisionOverlay>();
    collision_->add(*actor_.collision, basis_of(actor_, 0) * collision_placement(actor_));
  }
}

bool ActorDrawable::has_triangles() const {
  return std::ranges::any_of(actor_.parts, [](const Part& part) {
    return std::ranges::any_of(part.model->meshes, [](const Mesh& mesh) {
      return std::ranges::any_of(mesh.groups, [](const TriangleGroup& group) { return group.triangle_count > 0; });
    });
  });
}

bool ActorDrawable::has_bones() const {
  return std::ranges::any_of(actor_.parts, [](const Part& part) { return !part.model->skeleton.bones.empty(); });
}

void ActorDrawable::play_effects(std::vector<Cue> cues, uint64_t seed) {
  effects_ = std::make_shared<ActorEffects>(actor_, motion_, std::move(cues), seed);
  if (effects_->empty()) effects_ = nullptr;
}

bool ActorDrawable::has_running_effects() const { return effects_ && effects_->run_on(); }

float ActorDrawable::start_time(std::optional<float> asked, uint32_t frames) const {
  return effects_ ? effects_->start_time(asked, frames) : asked.value_or(0);
}

Orbit ActorDrawable::fit(const Shot& shot, std::span<const Moment> moments, float aspect) const {
  // One shape is kept at a time, since a series may be long.
  float shape_time = moments.front().time;
  Shape shape = shape_at(actor_, motion_.get(), shape_time);
  const std::vector<vec3> head = shot.portrait ? around_head(actor_, motion_.get(), shape_time) : std::vector<vec3>();
  const auto for_each_shape = [&](const auto& visit) {
    visit(head.empty() ? shape.corners : head);
    if (!head.empty()) return;
    for (const Moment& moment : moments) {
      if (!motion_ || moment.time == shape_time) continue;
      shape_time = moment.time;
      shape = shape_at(actor_, motion_.get(), shape_time);
      visit(shape.corners);
    }
  };

  Orbit orbit = shot.yaw || shot.pitch || shot.top ? Orbit{} : telling_angle(shape);
  orbit.yaw = shot.yaw.value_or(orbit.yaw);
  orbit.pitch = shot.top ? 90 : shot.pitch.value_or(orbit.pitch);

  Bounds bounds;
  for_each_shape([&](std::span<const vec3> points) {
    for (const vec3 point : points) bounds.add(point);
  });
  std::vector<vec3> effect_points;
  if (effects_ && head.empty()) effect_points = effects_->points_to_frame(moments, orbit_camera(orbit), bounds);
  for (const vec3 point : effect_points) bounds.add(point);
  orbit.target = bounds.empty() ? vec3(0) : bounds.centre();
  OrbitFitter fitter(orbit, aspect, shot.roll.value_or(0));
  for_each_shape([&](std::span<const vec3> points) {
    fitter.add(points);
    if (shot.floor_shadow) fitter.add(floor_shadow_of(points, orbit_camera(orbit)));
  });
  fitter.add(effect_points);
  const bool turns = std::ranges::any_of(moments, [](const Moment& moment) { return moment.turn != 0; });
  orbit = turns ? fitter.turning() : fitter.fixed();
  orbit.distance *= shot.distance;
  return orbit;
}

std::vector<Camera> ActorDrawable::cameras(const Shot& shot, std::span<const Moment> moments, float aspect) const {
  const Orbit fitted = fit(shot, moments, aspect);
  std::vector<Camera> cameras;
  for (const Moment& moment : moments) {
    Orbit turned = fitted;
    turned.yaw += moment.turn;
    cameras.push_back(orbit_camera(turned));
  }
  return cameras;
}

void ActorDrawable::add_to(Scene& scene, Renderer& renderer) {
  std::vector<Pose> poses = pose_actor(actor_, motion_.get(), scene.time);
  for (size_t i = 0; i < poses.size(); ++i) {
    const Part& part = actor_.parts[i];
    if (i == models_.size()) models_.push_back(renderer.upload(part.model));
    // Hair has a copy of the body's skeleton.
    if (scene.style.skeleton && part.attachment != Attachment::ByName) {
      const int32_t marked = i == marked_.first ? marked_.second : kNoBone;
      add_skeleton(scene, part.model->skeleton, poses[i], basis_of(actor_, i), marked);
    }
    scene.instances.push_back({.model = models_[i].get(),
                               .transform = basis_of(actor_, i),
                               .pose = std::move(poses[i]),
                               .hidden = hidden_[i]});
  }
  if (scene.style.collision && collision_) collision_->add_to(scene);
  if (scene.style.floor_shadow) scene.shadow = floor_shadow(scene);
  if (effects_) effects_->add_to(scene, renderer);
}

}  // namespace granary::render
