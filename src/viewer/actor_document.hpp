#pragma once

// A model, an actor, a clip or a texture, under an orbiting camera.

#include "render/actor_exhibit.hpp"
#include "viewer/document.hpp"
#include "viewer/widgets.hpp"

namespace granary::viewer {

class ActorDocument final : public Document {
 public:
  static Result<std::unique_ptr<Document>> open(content::Workspace& workspace, const Request& request,
                                                Diagnostics& warnings);

  std::vector<std::string> packages() const override { return packages_; }
  std::shared_ptr<const FileSource> files() const override { return subject_.files; }
  void continue_from(Document& earlier) override;
  void frame(float aspect) override;
  bool update(const Viewport& viewport) override;
  void add_to(render::Scene& scene, render::Renderer& renderer, bool guides) override;

  // These, and the functions that they call, are in actor_panels.cpp.
  void show_panels(PanelContext& context) override;
  bool has_timeline() const override { return !clip_.empty(); }
  void show_timeline() override;

 private:
  struct Clock {
    float time = 0;
    float speed = 1;
    bool playing = true;
  };

  ActorDocument(content::Subject subject, std::shared_ptr<const Motion> motion, const Request& request);

  void find_packages();
  void find_weapons();
  void move_camera(const Viewport& viewport);

  void show_outfit(PanelContext& context);
  void show_clips(PanelContext& context);
  void show_meshes(const PanelContext& context);
  void show_materials(PanelContext& context);
  void show_skeleton(PanelContext& context);

  content::Subject subject_;
  render::ActorExhibit exhibit_;
  std::string clip_;  // Empty at rest.
  std::vector<std::string> packages_;
  std::vector<std::string> weapons_;

  render::Shot shot_;
  std::optional<render::Orbit> orbit_;  // From the first frame on.
  float fitted_distance_ = 1;
  Clock clock_;
  SearchBox clip_search_;
  std::pair<size_t, int32_t> chosen_bone_{0, kNoBone};
};

}  // namespace granary::viewer
