#include "render/effect_instance.hpp"

#include <algorithm>

#include <glm/gtc/type_ptr.hpp>

#include "render/checked_file.hpp"
#include "render/effect_layer.hpp"

namespace granary::render {
namespace {

constexpr double kStepsPerSecond = GRANARY_EFFECT_STEPS_PER_SECOND;

// The corners of a quad, as shares of its `right` and `up`, and its two triangles.
constexpr std::array<vec2, 4> kCorners{{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}};
constexpr std::array<uint32_t, 6> kQuadIndices{0, 1, 2, 0, 2, 3};

granary_effect view_of(const Effect& effect) {
  const granary_file file = open_checked(effect.cooked);
  return granary_file_effect(&file);
}

granary_effect_camera axes_of(const Camera& camera) {
  const mat3 axes = glm::inverse(mat3(view_matrix(camera) * kMetin2Basis));
  const vec3 right = glm::normalize(axes[0]);
  const vec3 up = glm::normalize(axes[1]);
  const vec3 forward = -glm::normalize(axes[2]);
  return {.right = {right.x, right.y, right.z}, .up = {up.x, up.y, up.z}, .forward = {forward.x, forward.y, forward.z}};
}

// A quad in display space.
struct Card {
  vec3 centre;
  vec3 right;
  vec3 up;

  explicit Card(const granary_effect_quad& quad)
      : centre(mat3(kMetin2Basis) * glm::make_vec3(quad.centre)),
        right(mat3(kMetin2Basis) * glm::make_vec3(quad.right)),
        up(mat3(kMetin2Basis) * glm::make_vec3(quad.up)) {}

  vec3 corner(vec2 share) const { return centre + right * share.x + up * share.y; }
  float area_facing(vec3 direction) const { return 4 * std::abs(glm::dot(glm::cross(right, up), direction)); }
};

mat4 mesh_to_display(const granary_effect_draw& draw) { return kMetin2Basis * glm::make_mat4(draw.matrix.m); }

// How strongly something of that colour can show, from 0 to 1.
float strength_of(granary_effect_blend blend, vec4 colour) {
  const bool adds = blend.target == GRANARY_FACTOR_ONE;
  const bool fades = adds || blend.target == GRANARY_FACTOR_ONE_MINUS_SOURCE_ALPHA;
  const bool is_tinted = blend.operation >= GRANARY_OP_SELECT_ARG2 && blend.operation <= GRANARY_OP_MODULATE_4X;
  const float opacity = fades && blend.source == GRANARY_FACTOR_SOURCE_ALPHA ? colour.a : 1;
  return opacity * (adds && is_tinted ? std::max({colour.r, colour.g, colour.b}) : 1);
}

// Null if the scene shows no effects.
EffectLayer* begin_batch(Scene& scene, EffectBatch batch) {
  if (scene.style.mode != Mode::Textured) return nullptr;
  if (!scene.effects) scene.effects = std::make_shared<EffectLayer>();
  batch.fogged = batch.fogged && scene.fog.has_value();
  batch.first_index = static_cast<uint32_t>(scene.effects->indices.size());
  scene.effects->batches.push_back(std::move(batch));
  return scene.effects.get();
}

// For the vertices that are added next.
void add_indices(EffectLayer& layer, std::span<const uint32_t> indices) {
  const auto first = static_cast<uint32_t>(layer.vertices.size());
  for (const uint32_t index : indices) layer.indices.push_back(first + index);
}

void add_quad(EffectLayer& layer, const granary_effect_quad& quad) {
  const Card card(quad);
  add_indices(layer, kQuadIndices);
  for (const vec2 corner : kCorners) {
    layer.vertices.push_back({.position = card.corner(corner),
                              .uv = vec2(1 + corner.x, 1 - corner.y) / 2.0f,
                              .colour = glm::make_vec4(quad.colour)});
  }
}

void add_mesh(EffectLayer& layer, const granary_effect_draw& draw) {
  const mat4 matrix = mesh_to_display(draw);
  add_indices(layer, {draw.indices, draw.index_count});
  for (const granary_effect_vertex& vertex : std::span(draw.vertices, draw.vertex_count)) {
    layer.vertices.push_back({.position = transform_point(matrix, glm::make_vec3(vertex.position)),
                              .uv = glm::make_vec2(vertex.uv),
                              .colour = glm::make_vec4(draw.colour)});
  }
}

}  // namespace

struct EffectInstance::State {
  SharedEffect effect;
  Playing playing;
  std::vector<bool> hidden;

  std::optional<granary_effect> view;
  Bytes memory;
  granary_effect_player* player = nullptr;
  uint32_t round = 0;                 // How often it has started again.
  std::map<uint32_t, mat4> matrices;  // By step, within one seek: its emitters ask for the same ones.
  std::vector<granary_effect_quad> quads;
  std::vector<granary_effect_draw> draws;
  std::vector<std::shared_ptr<const GpuTexture>> textures;

  // Since the start. A float time that is meant to be on a step may be a little short of it.
  uint32_t step_at(float time) const {
    const double slack = std::max(std::abs(time), std::abs(playing.start)) * 2.4e-7;
    return granary_effect_step_at(double{time} - playing.start + slack);
  }

  uint32_t first_step() const { return round * view->end_step; }

  static void place(void* user, uint32_t step, granary_matrix* matrix) {
    State& state = *static_cast<State*>(user);
    const auto [entry, is_first] = state.matrices.try_emplace(step);
    const double time = state.playing.start + (state.first_step() + step) / kStepsPerSecond;
    if (is_first) entry->second = state.playing.matrix(static_cast<float>(time));
    *matrix = std::bit_cast<granary_matrix>(entry->second);
  }

  void start_round(uint32_t number) {
    round = number;
    memory.resize(granary_effect_player_size(&*view));
    const uint64_t seed = round == 0 ? playing.seed : seed_for(playing.seed, round);
    player = granary_effect_player_init(memory.data(), memory.size(), &*view, seed);
    if (playing.stop) granary_effect_stop(player, std::max(step_at(*playing.stop), first_step()) - first_step());
  }

  // The number of particles; nothing if the effect does not play at that time.
  std::optional<uint32_t> seek(float time) {
    if (time < playing.start) return std::nullopt;
    if (!view) view = view_of(*effect);
    const uint32_t step = step_at(time);
    if (view->end_step == 0) return std::nullopt;
    const uint32_t wanted = step / view->end_step;
    const bool may_repeat = playing.repeats && (!playing.stop || wanted * view->end_step <= step_at(*playing.stop));
    if (wanted > 0 && !may_repeat) return std::nullopt;
    if (player == nullptr || wanted != round) start_round(wanted);
    matrices.clear();
    return granary_effect_seek(player, step - first_step(), playing.matrix ? place : nullptr, this);
  }

  // Without those that are hidden or have no texture.
  std::span<const granary_effect_draw> draws_at(float time, const Camera& camera) {
    if (!seek(time)) return {};
    quads.resize(view->max_quads);
    draws.resize(view->max_draws);
    const granary_effect_camera axes = axes_of(camera);
    draws.resize(granary_effect_draws(player, &axes, quads.data(), draws.data()));
    std::erase_if(draws, [&](const granary_effect_draw& draw) {
      return !effect->textures[draw.texture] || (draw.block < hidden.size() && hidden[draw.block]);
    });
    return draws;
  }

  std::span<const granary_effect_quad> quads_of(const granary_effect_draw& draw) const {
    return std::span(quads).subspan(draw.first_quad, draw.quad_count);
  }

  uint32_t thinning_of(std::span<const granary_effect_draw> shown, const Camera& camera) const {
    const vec3 forward = glm::normalize(camera.forward);
    const float slope = 2 * std::tan(glm::radians(camera.field_of_view) / 2);
    size_t count = 0;
    for (const granary_effect_draw& draw : shown) count += draw.quad_count;
    if (count <= kQuadsAlwaysDrawn) return 1;

    double layers = 0;
    for (const granary_effect_draw& draw : shown) {
      for (const granary_effect_quad& quad : quads_of(draw)) {
        const Card card(quad);
        const float height =
            camera.is_orthographic() ? camera.box.y : slope * glm::dot(card.centre - camera.eye, forward);
        if (height > 0) layers += std::min(1.0f, card.area_facing(forward) / (height * height));
      }
    }
    return static_cast<uint32_t>(layers / kMaxLayers) + 1;
  }
};

uint64_t seed_for(uint64_t seed, uint64_t number) {
  // The player mixes its seed well, so this need only keep seeds apart.
  return std::rotl(seed * 0xD1342543DE82EF95, 29) + (number + 1) * 0xDA942042E4DD58B5;
}

std::optional<float> length_of(const Effect& effect) {
  const uint32_t end = view_of(effect).end_step;
  if (end == GRANARY_EFFECT_NEVER) return std::nullopt;
  return static_cast<float>(end / kStepsPerSecond);
}

EffectInstance::EffectInstance(SharedEffect effect, Playing playing)
    : state_(new State{.effect = std::move(effect), .playing = std::move(playing)}) {}
EffectInstance::EffectInstance(EffectInstance&&) noexcept = default;
EffectInstance& EffectInstance::operator=(EffectInstance&&) noexcept = default;
EffectInstance::~EffectInstance() = default;

const Effect& EffectInstance::effect() const { return *state_->effect; }
std::vector<bool>& EffectInstance::hidden() { return state_->hidden; }

const granary_effect& EffectInstance::view() const {
  if (!state_->view) state_->view = view_of(*state_->effect);
  return *state_->view;
}

uint32_t EffectInstance::particles_at(float time) { return state_->seek(time).value_or(0); }

uint32_t EffectInstance::thinning_at(float time, const Camera& camera) {
  return state_->thinning_of(state_->draws_at(time, camera), camera);
}

std::vector<vec3> EffectInstance::points_at(float time, const Camera& camera) {
  constexpr float kFaintest = 1.0f / 255;
  constexpr float kFarthest = 1e7f;  // A mesh's vertices are finite, but may be so far away that their squares are not.
  std::vector<vec3> points;
  for (const granary_effect_draw& draw : state_->draws_at(time, camera)) {
    for (const granary_effect_quad& quad : state_->quads_of(draw)) {
      if (strength_of(draw.blend, glm::make_vec4(quad.colour)) < kFaintest) continue;
      const Card card(quad);
      for (const vec2 corner : kCorners) points.push_back(card.corner(corner));
    }
    if (strength_of(draw.blend, glm::make_vec4(draw.colour)) < kFaintest) continue;
    const mat4 matrix = mesh_to_display(draw);
    for (const granary_effect_vertex& vertex : std::span(draw.vertices, draw.vertex_count)) {
      const vec3 point = transform_point(matrix, glm::make_vec3(vertex.position));
      if (glm::length(point) < kFarthest) points.push_back(point);
    }
  }
  return points;
}

float EffectInstance::area_at(float time, const Camera& camera) {
  const vec3 forward = glm::normalize(camera.forward);
  float area = 0;
  for (const granary_effect_draw& draw : state_->draws_at(time, camera)) {
    for (const granary_effect_quad& quad : state_->quads_of(draw)) {
      area += Card(quad).area_facing(forward) * strength_of(draw.blend, glm::make_vec4(quad.colour));
    }
    const mat3 matrix = mesh_to_display(draw);
    const float strength = strength_of(draw.blend, glm::make_vec4(draw.colour));
    const auto corner = [&](uint32_t i) { return matrix * glm::make_vec3(draw.vertices[draw.indices[i]].position); };
    for (uint32_t i = 0; i < draw.index_count; i += 3) {
      const vec3 normal = glm::cross(corner(i + 1) - corner(i), corner(i + 2) - corner(i));
      const float seen = std::abs(glm::dot(normal, forward)) / 2;
      if (std::isfinite(seen)) area += seen * strength;
    }
  }
  return area;
}

void EffectInstance::add_to(Scene& scene, Renderer& renderer) {
  State& state = *state_;
  const std::span<const granary_effect_draw> draws = state.draws_at(scene.time, scene.camera);
  const uint32_t thinning = state.thinning_of(draws, scene.camera);
  state.textures.resize(state.effect->textures.size());
  size_t quads_met = 0;
  for (const granary_effect_draw& draw : draws) {
    std::shared_ptr<const GpuTexture>& texture = state.textures[draw.texture];
    if (!texture) texture = renderer.textures().upload(state.effect->textures[draw.texture]);
    EffectLayer* layer = begin_batch(scene, {.texture = texture, .blend = draw.blend, .fogged = state.playing.fogged});
    if (layer == nullptr) return;
    if (draw.index_count > 0) add_mesh(*layer, draw);
    for (const granary_effect_quad& quad : state.quads_of(draw)) {
      if (quads_met++ % thinning == 0) add_quad(*layer, quad);
    }
  }
}

Bounds bounds_of(const SharedEffect& effect) {
  constexpr float kSeconds = 10;
  constexpr int kMoments = 20;
  const float length = std::min(length_of(*effect).value_or(kSeconds), kSeconds);
  const mat4 from_display = glm::inverse(kMetin2Basis);
  EffectInstance instance(effect, {});
  Bounds bounds;
  for (int i = 0; i < kMoments; ++i) {
    // Quads turn with the camera, so two directions are needed to find their reach.
    for (const Orbit& orbit : {Orbit{.yaw = 0, .pitch = 0}, Orbit{.yaw = 90, .pitch = 0}}) {
      const float time = length * (static_cast<float>(i) + 0.5f) / kMoments;
      for (const vec3 point : instance.points_at(time, orbit_camera(orbit))) {
        bounds.add(transform_point(from_display, point));
      }
    }
  }
  return bounds;
}

void add_ribbon(Scene& scene, std::span<const RibbonVertex> strip, const RibbonStyle& style) {
  if (strip.size() < 4) return;
  const granary_effect_blend blend{.source = static_cast<uint8_t>(style.source),
                                   .target = static_cast<uint8_t>(style.target),
                                   .operation = GRANARY_OP_MODULATE};
  EffectLayer* layer = begin_batch(scene, {.blend = blend, .fogged = style.fogged});
  if (layer == nullptr) return;
  for (uint32_t i = 0; i + 3 < strip.size(); i += 2) add_indices(*layer, std::array{i, i + 1, i + 3, i, i + 3, i + 2});
  for (const RibbonVertex& vertex : strip) {
    layer->vertices.push_back({.position = transform_point(kMetin2Basis, vertex.position), .colour = vertex.colour});
  }
}

}  // namespace granary::render
