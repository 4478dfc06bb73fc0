#include "kinds/cooking.hpp"

#include "base/virtual_path.hpp"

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
  return gltf::Builder([&context](const TextureSlot& slot) {
    if (slot.package.empty()) return std::string();
    context.needs(slot.package);
    return relative_name(context.name(), slot.package) + ".png";
  });
}

Result<> write_glb(cook::Context& context, const gltf::Builder& builder) {
  GRANARY_TRY(Bytes file, builder.glb());
  context.write(".glb", std::move(file));
  return {};
}

}  // namespace granary::kinds
