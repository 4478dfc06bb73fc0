#include "kinds/effect/recipes.hpp"

#include <granary_runtime_effect.h>

#include "formats/cooked/file.hpp"
#include "formats/gltf/effect.hpp"
#include "kinds/cooking.hpp"
#include "kinds/effect/compile.hpp"
#include "kinds/effect/load.hpp"

namespace granary::kinds {
namespace {

Result<> cook_for_runtime(cook::Context& context) {
  GRANARY_TRY(Bytes bytes, compile_effect(context, context.name(), context.diagnostics()));
  GRANARY_TRY(const cooked::File file, cooked::open_file(bytes));
  const granary_effect effect = granary_file_effect(&file.view);
  for (uint32_t i = 0; i < effect.texture_count; ++i) ship_too(context, granary_effect_get_texture(&effect, i).package);
  context.write(cooked::kSuffix, std::move(bytes));
  return {};
}

// The node holds nothing of the effect, so the file is not even read.
Result<> cook_for_gltf(cook::Context& context) {
  gltf::Builder builder;
  gltf::add_effect(builder, context.name());
  return write_glb(context, builder);
}

}  // namespace

std::vector<cook::Recipe> effect_recipes(const Target& target) {
  return {{.name = "effect",
           .claims = is_effect_name,
           .cook = target.format == OutputFormat::Gltf ? cook_for_gltf : cook_for_runtime}};
}

}  // namespace granary::kinds
