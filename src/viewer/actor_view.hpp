#pragma once

// A model, an actor, a clip or a texture, under an orbiting camera.

#include "render/actor_drawable.hpp"
#include "viewer/orbiting.hpp"
#include "viewer/timeline.hpp"
#include "viewer/widgets.hpp"

namespace granary::viewer {

class ActorView final : public View {
 public:
  // None of these reads `opened.content`, which the caller may have moved from.
  static std::unique_ptr<View> of_figure(const kinds::Opened& opened, render::ActorDrawable drawable,
                                         const Request& request);
  static std::unique_ptr<View> of_texture(const kinds::Opened& opened, kinds::SharedTexture texture,
                                          const Request& request);
  static std::unique_ptr<View> of_projectile(const kinds::Opened& opened, const SharedProjectile& projectile,
                                             const Request& request);

  void continue_from(View& earlier) override;
  void frame(float aspect) override;
  bool update(const Viewport& viewport) override;
  void add_to(render::Scene& scene, render::Renderer& renderer, bool guides) override;

  std::optional<std::string> wearer() const override { return wearer_; }

  // These, and the functions that they call, are in actor_panels.cpp.
  void show_panels(PanelContext& context) override;
  bool has_timeline() const override {
    return !clip_.empty() || drawable_.duration() > 0 || drawable_.has_running_effects();
  }
  void show_timeline() override { clock_.show(timeline_length()); }

 private:
  ActorView(kinds::Library library, render::ActorDrawable drawable, const render::Shot& shot);

  const Actor& actor() const { return drawable_.actor(); }
  float timeline_length() const;

  void show_outfit(PanelContext& context);
  void show_clips(PanelContext& context);
  void show_meshes(const PanelContext& context);
  void show_materials(PanelContext& context);
  void show_skeleton(PanelContext& context);

  kinds::Library library_;
  render::ActorDrawable drawable_;
  bool is_texture_ = false;
  bool is_projectile_ = false;
  bool is_by_number_ = false;
  kinds::Wardrobe wardrobe_;
  std::optional<std::string> wearer_;
  std::string stage_;  // Another mount or wearer needs another frame.
  std::vector<std::string> weapons_;
  std::vector<ClipEntry> clips_;
  std::string clip_;      // Empty at rest.
  bool can_rest_ = true;  // Not if the input itself is a clip.

  OrbitingCamera camera_;
  Timeline clock_;
  SearchBox clip_search_;
  std::pair<size_t, int32_t> chosen_bone_{0, kNoBone};
};

}  // namespace granary::viewer
