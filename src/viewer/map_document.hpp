#pragma once

// A map, under a flying camera.

#include "asset/scenery.hpp"
#include "content/worlds.hpp"
#include "render/map_exhibit.hpp"
#include "viewer/document.hpp"

namespace granary::viewer {

class MapDocument final : public Document {
 public:
  static Result<std::unique_ptr<Document>> open(content::Workspace& workspace, const content::MapInput& input,
                                                const Request& request, Diagnostics& warnings);

  std::vector<std::string> packages() const override { return packages_; }
  std::shared_ptr<const FileSource> files() const override { return files_; }
  void continue_from(Document& earlier) override;
  void frame(float aspect) override;
  bool update(const Viewport& viewport) override;
  void add_to(render::Scene& scene, render::Renderer& renderer, bool guides) override;
  void show_panels(PanelContext& context) override;

 private:
  // In display space, with angles as in render::Orbit.
  struct Flight {
    vec3 eye{0};
    float yaw = 0;
    float pitch = 0;

    render::Camera camera() const { return render::standing_camera(eye, yaw, pitch); }
  };

  MapDocument(World world, std::shared_ptr<const FileSource> files, std::vector<std::string> packages,
              const render::Shot& shot);

  bool fly(const Viewport& viewport);
  void inspect(const Ray& ray);
  void show_object() const;
  void show_ground() const;

  render::MapExhibit exhibit_;
  std::shared_ptr<const FileSource> files_;
  std::vector<std::string> packages_;
  render::Shot shot_;

  std::optional<Flight> flight_;  // From the first frame on.
  bool attributes_shown_ = false;
  Ray clicked_;
  std::optional<Hit> chosen_;  // What `clicked_` meets.
  std::vector<std::string> chosen_files_;
  std::vector<render::Line> outline_;
};

}  // namespace granary::viewer
