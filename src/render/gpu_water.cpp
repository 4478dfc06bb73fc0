#include "render/gpu_water.hpp"

#include "asset/water.hpp"
#include "render/shaders/water.hpp"

namespace granary::render {
namespace {

mat4 placed_at(vec3 corner) { return kMetin2Basis * to_matrix({.position = corner}); }

}  // namespace

GpuWater::GpuWater(Renderer& renderer, const World& world)
    : textures_(renderer.textures()), frames_(world.map.environment.water_frames), uploaded_(frames_.size()) {
  for (const Sector& sector : world.sectors) {
    if (const auto model = water_model(sector, frames_)) {
      surfaces_.push_back({.model = renderer.upload(model), .corner = vec3(corner_of(sector.place), 0)});
    }
  }
}

void GpuWater::add_to(Scene& scene) {
  if (!frames_.empty() && scene.style.mode == Mode::Textured) {
    scene.custom.push_back({Phase::Water, [this](DrawContext& context) { draw(context); }});
    return;
  }
  for (const Surface& surface : surfaces_) {
    scene.instances.push_back({.model = surface.model.get(), .transform = placed_at(surface.corner)});
  }
}

void GpuWater::draw(DrawContext& context) {
  const float time = context.scene.time;
  const size_t frame = water_frame(time, frames_.size());
  for (const Surface& surface : surfaces_) {
    const mat4 transform = placed_at(surface.corner + vec3(0, 0, tide(time)));
    if (!context.frustum.may_see(surface.model->rest_bounds(), transform)) continue;
    if (!uploaded_[frame]) uploaded_[frame] = textures_.upload(frames_[frame].image);

    const GpuMesh& mesh = surface.model->meshes().front();
    const gpu::Buffer uniform = context.device.buffer(gpu::BufferKind::Uniform, memory_of(std::span(&transform, 1)));
    context.use({.sources = {kWaterShader},
                 .streams = vertex_streams(0),
                 .groups = {{gpu::Slot::Uniform, gpu::Slot::Texture}},
                 .blend = gpu::Blend::Alpha,
                 .depth = gpu::Depth::Test});
    context.pass.set_bindings(1, context.device.bindings({uniform, uploaded_[frame]->texture.view(context.encoding)}));
    context.pass.set_vertices(0, mesh.streams.front());
    context.pass.set_indices(mesh.triangles);
    context.pass.draw_indexed(0, static_cast<uint32_t>(mesh.source->indices.size()));
  }
}

}  // namespace granary::render
