#include "viewer/ui_renderer.hpp"

#include <algorithm>

#include "asset/math.hpp"
#include "viewer/shaders/ui.hpp"

namespace granary::viewer {
namespace {

gpu::ProgramDesc ui_program(gpu::Format format, bool opaque) {
  return {.sources = {kUiShader},
          .fragment_entry = opaque ? "opaque" : "fragment",
          .streams = {{{gpu::Attribute::Float2, gpu::Attribute::Float2, gpu::Attribute::Unorm8x4}}},
          .groups = {{gpu::Slot::Uniform, gpu::Slot::Texture, gpu::Slot::Sampler}},
          .blend = opaque ? gpu::Blend::None : gpu::Blend::Alpha,
          .format = format};
}

}  // namespace

UiRenderer::UiRenderer(gpu::Device& device)
    : device_(device),
      sampler_(device.sampler({.repeat = false})),
      display_(device.buffer(gpu::BufferKind::Uniform, {})) {
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
}

gpu::Bindings UiRenderer::bind(const gpu::Texture& texture) {
  return device_.bindings({display_, texture.raw, sampler_});
}

ImTextureID UiRenderer::image(const gpu::Texture& texture) {
  images_.push_back(bind(texture));
  return images_.size();
}

// An atlas is small and seldom changes, so a change uploads all of it.
void UiRenderer::update_fonts(const ImDrawData& frame) {
  for (ImTextureData* atlas : *frame.Textures) {
    if (atlas->Status == ImTextureStatus_OK || atlas->Status == ImTextureStatus_Destroyed) continue;
    std::erase_if(fonts_, [&](const auto& font) { return font.first == atlas->UniqueID; });
    if (atlas->Status == ImTextureStatus_WantDestroy) {
      atlas->SetTexID(ImTextureID_Invalid);
      atlas->SetStatus(ImTextureStatus_Destroyed);
      continue;
    }
    const gpu::Size size{static_cast<uint32_t>(atlas->Width), static_cast<uint32_t>(atlas->Height)};
    const ByteView pixels(atlas->Pixels, atlas->GetSizeInBytes());
    fonts_.emplace_back(atlas->UniqueID, bind(device_.texture({.size = size, .levels = {pixels}})));
    atlas->SetTexID(atlas->UniqueID + 1);
    atlas->SetStatus(ImTextureStatus_OK);
  }
}

// All lists go into one pair of buffers, with the commands' indices one after another.
void UiRenderer::upload_geometry(const ImDrawData& frame) {
  std::vector<ImDrawVert> vertices;
  std::vector<uint32_t> indices;
  for (const ImDrawList* list : frame.CmdLists) {
    for (const ImDrawCmd& command : list->CmdBuffer) {
      const auto first = static_cast<uint32_t>(vertices.size() + command.VtxOffset);
      for (const ImDrawIdx index : std::span(list->IdxBuffer.Data + command.IdxOffset, command.ElemCount)) {
        indices.push_back(first + index);
      }
    }
    vertices.insert(vertices.end(), list->VtxBuffer.begin(), list->VtxBuffer.end());
  }
  const std::array display{frame.DisplaySize.x, frame.DisplaySize.y};
  device_.write(display_, memory_of(display));
  device_.write(vertices_, memory_of(vertices));
  device_.write(indices_, memory_of(indices));
}

void UiRenderer::record(gpu::Pass& pass, const ImDrawData& frame, gpu::Size size) {
  const gpu::Program for_text = device_.program(ui_program(device_.window_format(), false));
  const gpu::Program for_images = device_.program(ui_program(device_.window_format(), true));
  pass.set_vertices(0, vertices_);
  pass.set_indices(indices_);
  uint32_t next_index = 0;
  for (const ImDrawList* list : frame.CmdLists) {
    for (const ImDrawCmd& command : list->CmdBuffer) {
      const uint32_t first_index = std::exchange(next_index, next_index + command.ElemCount);
      const ImVec4 points = command.ClipRect;
      const vec4 pixels = glm::round(vec4(points.x, points.y, points.z, points.w) * frame.FramebufferScale.x);
      const glm::uvec4 clip(glm::clamp(pixels, vec4(0), vec4(size.width, size.height, size.width, size.height)));
      if (command.ElemCount == 0 || clip.z <= clip.x || clip.w <= clip.y) continue;

      if (const ImTextureData* atlas = command.TexRef._TexData) {
        const auto font = std::ranges::find(fonts_, atlas->UniqueID, &std::pair<int, gpu::Bindings>::first);
        if (font == fonts_.end()) continue;
        pass.set_program(for_text);
        pass.set_bindings(0, font->second);
      } else {
        pass.set_program(for_images);
        pass.set_bindings(0, images_.at(command.GetTexID() - 1));
      }
      pass.set_scissor(clip.x, clip.y, {clip.z - clip.x, clip.w - clip.y});
      pass.draw_indexed(first_index, command.ElemCount);
    }
  }
}

Result<bool> UiRenderer::present(gpu::Size size) {
  ImGui::Render();
  const ImDrawData& frame = *ImGui::GetDrawData();
  update_fonts(frame);
  GRANARY_TRY(const std::optional<gpu::TextureView> target, device_.acquire_frame(size));
  if (target) {
    upload_geometry(frame);
    const ImVec4 paper = ImGui::GetStyleColorVec4(ImGuiCol_WindowBg);
    GRANARY_CHECK(device_.render({.colour = *target, .clear = {paper.x, paper.y, paper.z, 1}},
                                 [&](gpu::Pass& pass) { record(pass, frame, size); }));
    device_.present_frame();
  }
  images_.clear();
  return target.has_value();
}

}  // namespace granary::viewer
