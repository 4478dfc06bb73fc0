#include "drawing.hpp"

#include <cstdlib>

#include "tasks/open.hpp"

namespace granary::test {

render::Renderer& renderer() {
  // Never destroyed: at exit the driver may have gone first.
  static render::Renderer* const shared = [] {
    setenv("MESA_SHADER_CACHE_DIR", to_text(build_folder() / "shader-cache").c_str(), 1);
    return new render::Renderer(*must(gpu::Device::open({.software = true})).release());
  }();
  return *shared;
}

Pixel pixel(const Image& image, uint32_t x, uint32_t y) {
  return load<glm::u8vec4>(&image.data.at((size_t{y} * image.width + x) * 4));
}

testing::AssertionResult is_near(Pixel actual, Pixel expected) {
  if (glm::all(glm::lessThanEqual(glm::abs(actual - expected), Pixel(2)))) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fmt::format("it is {}, {}, {}, {}", actual.r, actual.g, actual.b, actual.a);
}

std::shared_ptr<const Texture> painted(uint32_t width, uint32_t height,
                                       const std::function<Pixel(uint32_t, uint32_t)>& paint) {
  Image image{PixelFormat::Rgba8, width, height, Bytes(size_t{width} * height * 4)};
  for (uint32_t i = 0; i < width * height; ++i) {
    store(&image.data[size_t{i} * 4], glm::u8vec4(paint(i % width, i / width)));
  }
  return std::make_shared<Texture>(Texture{.levels = {image}});
}

std::shared_ptr<const Texture> plain(Pixel colour) {
  return painted(4, 4, [&](uint32_t, uint32_t) { return colour; });
}

Model square(std::shared_ptr<const Texture> texture) {
  const Mesh mesh{.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
                  .normals = std::vector(4, vec3(0, 0, 1)),
                  .uv0 = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
                  .indices = {0, 1, 2, 0, 2, 3},
                  .groups = {{.triangle_count = 2}}};
  return {.meshes = {mesh},
          .materials = {{.stages = {{.texture = 0}}}},
          .textures = {{.image = std::move(texture)}},
          .basis = mat4(1)};
}

render::Scene flat_scene() {
  return {.camera = {.eye = {0, 0, 5}, .box = {2, 2, 10}},
          .style = {.look = render::Look::Game, .lit = false, .anisotropy = false, .background = {0, 0, 0, 1}}};
}

Image picture_of(const std::vector<Model>& models, render::Scene scene, gpu::Size size) {
  std::vector<std::unique_ptr<render::GpuModel>> uploaded;
  for (const Model& model : models) {
    uploaded.push_back(renderer().upload(std::make_shared<Model>(model)));
    scene.instances.push_back({uploaded.back().get(), model.basis});
  }
  return must(renderer().picture(scene, size));
}

render::Scene scene_of(render::Drawable& drawable, render::Style style, gpu::Size size, const render::Shot& shot,
                       float time) {
  style.anisotropy = false;
  const render::Moment moment{.time = time};
  render::Scene scene{.camera = drawable.cameras(shot, {&moment, 1}, size.aspect())[0], .style = style, .time = time};
  drawable.add_to(scene, renderer());
  return scene;
}

render::ActorDrawable open_actor(const Path& input, const kinds::Outfit& outfit, std::string_view motion) {
  tasks::Opener opener;
  Diagnostics warnings;
  const kinds::Opened opened = must(opener.open(input, outfit, {}, warnings));
  return render::ActorDrawable(std::get<Actor>(opened.content), must(opener.motion(opened, motion, warnings)));
}

}  // namespace granary::test
