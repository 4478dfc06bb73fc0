#include "viewer/standing_view.hpp"

namespace granary::viewer {

void StandingView::continue_from(View& earlier) {
  const auto* before = dynamic_cast<const StandingView*>(&earlier);
  if (before == nullptr) return;
  figure_->continue_from(*before->figure_);
  clock_ = before->clock_;
}

bool StandingView::update(const Viewport& viewport) {
  const bool figure_moves = figure_->update(viewport);
  const bool map_moves = clock_.update(viewport, stand_->map());
  return figure_moves || map_moves;
}

// The guides are a floor grid, which the ground would only fight with.
void StandingView::add_to(render::Scene& scene, render::Renderer& renderer, bool /*guides*/) {
  render::Scene figure{.style = scene.style};
  figure_->add_to(figure, renderer, false);
  scene.time = clock_.time;
  stand_->add_to(scene, std::move(figure), renderer);
}

}  // namespace granary::viewer
