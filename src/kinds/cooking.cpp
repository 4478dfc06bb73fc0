#include "kinds/cooking.hpp"

#include "base/virtual_path.hpp"
#include "kinds/texture/recipes.hpp"

namespace granary::kinds {
namespace {

// The way from the folder of one package to another package.
std::string relative_name(std::string_view from, std::string_view to) {
  std::string climb;
  std::string_view shared = folder_of(from);
  while (!to.starts_with(join_name(shared, ""))) {
    shared = folder_of(shared);
    climb += "../";
  }
  return climb.append(to.substr(join_name(shared, "").size()));
}

}  // namespace

void ship_too(cook::Context& context, std::string_view package) {
  if (!package.empty() && context.contains(package)) context.needs(package);
}

gltf::Builder linking_builder(cook::Context& context) {
  const auto link = [&context](const TextureSlot& slot, gltf::Channels channels) {
    if (slot.package.empty()) return std::string();
    context.needs(slot.package);
    if (channels != gltf::Channels::All && !has_png_with_alpha(context, slot.package)) {
      if (channels == gltf::Channels::Gloss) return std::string();
      channels = gltf::Channels::All;
    }
    return relative_name(context.name(), slot.package).append(png_suffix(channels));
  };
  const auto load = [&context](const TextureSlot& slot) { return cooked_png(context, slot.package); };
  return gltf::Builder({.link = link, .load = load});
}

Result<> write_glb(cook::Context& context, const gltf::Builder& builder) {
  GRANARY_TRY(Bytes file, builder.glb());
  context.write(".glb", std::move(file));
  return {};
}

}  // namespace granary::kinds
