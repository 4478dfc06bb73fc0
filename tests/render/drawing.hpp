#pragma once

// One software device for the whole suite, and small things to draw on it.

#include "kinds/opened.hpp"
#include "render/actor_drawable.hpp"
#include "support/images.hpp"

namespace granary::test {

render::Renderer& renderer();

using Pixel = glm::ivec4;
inline constexpr Pixel kBlack{0, 0, 0, 255};
inline constexpr Pixel kWhite{255, 255, 255, 255};
inline constexpr Pixel kRed{255, 0, 0, 255};
inline constexpr Pixel kGreen{0, 255, 0, 255};
inline constexpr Pixel kBlue{0, 0, 255, 255};

Pixel pixel(const Image& image, uint32_t x, uint32_t y);
// Whether no channel is off by more than 2.
testing::AssertionResult is_near(Pixel actual, Pixel expected);

// Rgba8, with the colour that `paint` gives for each column and row.
std::shared_ptr<const Texture> painted(uint32_t width, uint32_t height,
                                       const std::function<Pixel(uint32_t, uint32_t)>& paint);
std::shared_ptr<const Texture> plain(Pixel colour);

// From -1 to 1 in X and Y, facing +Z, in display space. It has one material, on the texture in slot 0.
Model square(std::shared_ptr<const Texture> texture = nullptr);

// Unlit, in the game look, on black, through a camera that square() fills exactly.
render::Scene flat_scene();

// The scene with each of `models` added at rest.
Image picture_of(const std::vector<Model>& models, render::Scene scene = flat_scene(), gpu::Size size = {16, 16});

// A scene of the drawable, fitted and with no anisotropy, which drivers do not agree on.
render::Scene scene_of(render::Drawable& drawable, render::Style style, gpu::Size size, const render::Shot& shot = {},
                       float time = 0);

// An input on the disk, opened as `granary render` opens it.
render::ActorDrawable open_actor(const Path& input, const kinds::Outfit& outfit = {}, std::string_view motion = {});

}  // namespace granary::test
