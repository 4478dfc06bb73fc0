#include "viewer/effect_view.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "pictures/photographer.hpp"
#include "viewer/widgets.hpp"

namespace granary::viewer {
namespace {

// It holds the time that was asked for, too.
float timeline_length(const render::EffectDrawable& drawable, const Effect& effect, float asked) {
  constexpr float kLeast = 0.1f;
  constexpr float kLong = 10;
  // The drawable knows the end of a short effect exactly.
  const float length = drawable.duration() < kLong && !drawable.has_running_effects()
                           ? drawable.duration()
                           : render::length_of(effect).value_or(kLong);
  return std::clamp(std::max(length, asked), kLeast, render::kLatestEffectTime);
}

std::string summary_of(const granary_effect_block& block) {
  if (block.mesh_count > 0) return count_of(block.mesh_count, "mesh", "meshes");
  return count_of(block.max_particles, "particle");
}

}  // namespace

EffectView::EffectView(SharedEffect effect, const Request& request)
    : drawable_(std::move(effect), request.appearance.seed),
      length_(timeline_length(drawable_, drawable_.instance().effect(), request.time.value_or(0))),
      camera_(request.appearance.shot),
      clock_(Timeline::from(request.time)) {
  clock_.time = std::min(clock_.time, length_);
  drawable_.instance().hidden().resize(drawable_.instance().view().block_count);
}

void EffectView::continue_from(View& earlier) {
  auto* before = dynamic_cast<EffectView*>(&earlier);
  if (before == nullptr) return;
  camera_.take_place_of(before->camera_);
  clock_ = before->clock_;
  // A block that was added or removed shifts the others.
  std::vector<bool>& hidden = drawable_.instance().hidden();
  if (hidden.size() == before->drawable_.instance().hidden().size()) hidden = before->drawable_.instance().hidden();
}

void EffectView::frame(float aspect) {
  constexpr uint32_t kMomentsFitted = 12;
  pictures::Series series{.time = clock_.scene_time()};
  if (clock_.playing) series = {.time = drawable_.start_time(std::nullopt, kMomentsFitted), .frames = kMomentsFitted};
  camera_.fit(drawable_, pictures::moments_of(series, drawable_.duration()), aspect);
}

bool EffectView::update(const Viewport& viewport) {
  if (!camera_.is_fitted()) frame(viewport.aspect());
  camera_.steer(viewport);
  return clock_.advance(viewport, length_, drawable_.has_running_effects());
}

void EffectView::add_to(render::Scene& scene, render::Renderer& renderer, bool guides) {
  scene.camera = camera_.camera();
  scene.time = clock_.scene_time();
  drawable_.add_to(scene, renderer);
  if (guides) camera_.add_grid(scene);
}

void EffectView::show_panels(PanelContext& context) {
  if (section("Effect", std::nullopt)) {
    text(count_of(drawable_.instance().particles_at(clock_.scene_time()), "particle") + " alive");
    if (ImGui::Button("Next seed")) {
      ++context.appearance.seed;
      context.reopen = true;
    }
    ImGui::SameLine();
    dim_text(fmt::format("Seed {}", context.appearance.seed));
  }
  show_blocks();
}

void EffectView::show_blocks() {
  const granary_effect& effect = drawable_.instance().view();
  if (!section("Emitters and meshes", effect.block_count)) return;
  for (uint32_t i = 0; i < effect.block_count; ++i) {
    const granary_effect_block block = granary_effect_get_block(&effect, i);
    const std::string_view path = block.name;
    show_switch(drawable_.instance().hidden(), i, 1, path.substr(path.find_last_of("/\\") + 1), summary_of(block));
  }
}

}  // namespace granary::viewer
