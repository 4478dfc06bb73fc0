#pragma once

// Another view, with its camera and its panels, whose figure stands on a map.

#include "render/stand.hpp"
#include "viewer/map_view.hpp"

namespace granary::viewer {

class StandingView final : public View {
 public:
  StandingView(std::unique_ptr<View> figure, std::shared_ptr<render::Stand> stand, MapClock clock)
      : figure_(std::move(figure)), stand_(std::move(stand)), clock_(clock) {}

  void continue_from(View& earlier) override;
  void frame(float aspect) override { figure_->frame(aspect); }
  bool update(const Viewport& viewport) override;
  void add_to(render::Scene& scene, render::Renderer& renderer, bool guides) override;

  void show_panels(PanelContext& context) override { figure_->show_panels(context); }
  bool has_timeline() const override { return figure_->has_timeline(); }
  void show_timeline() override { figure_->show_timeline(); }

 private:
  std::unique_ptr<View> figure_;
  std::shared_ptr<render::Stand> stand_;
  MapClock clock_;
};

}  // namespace granary::viewer
