#pragma once

#include "formats/gltf/channels.hpp"
#include "kinds/target.hpp"

namespace granary::kinds {

// "texture": an image file of any format that is read, within the setting `max_texture_size`. For the runtime its
// mips reach 1x1; for glTF its top level is a PNG file.
std::vector<cook::Recipe> texture_recipes(const Target& target);

inline constexpr cook::SettingSpec kMaxSize{
    .key = "max_texture_size", .least = 1, .most = kMaxTextureSize, .whole = true};
inline constexpr cook::SettingSpec kLossless{.key = "lossless", .flag = true};

// As those settings ask, and for the runtime in the target's pixel format.
Texture fit_texture(cook::Context& context, const Target& target, const Texture& source);

// The same texture, or its pixels as RGBA8 if it is made of blocks that it does not fill.
Texture usable_by_engines(Texture texture);

// As is_black says of that texture. The caller depends on the answer alone, and not on the pixels.
bool is_black_texture(cook::Context& context, std::string_view package);

// On the glTF platform every texture has a PNG of all its channels. One with alpha also has the two of its parts.
std::string_view png_suffix(gltf::Channels channels);
bool has_png_with_alpha(cook::Context& context, std::string_view package);
// Null if the texture could not be cooked.
std::shared_ptr<const Texture> cooked_png(cook::Context& context, std::string_view package);

}  // namespace granary::kinds
