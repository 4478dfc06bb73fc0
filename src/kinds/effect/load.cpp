#include "kinds/effect/load.hpp"

#include <map>

#include <granary_runtime_effect.h>

#include "kinds/cooked_file.hpp"
#include "kinds/effect/compile.hpp"
#include "kinds/resolver.hpp"
#include "kinds/texture/load.hpp"

namespace granary::kinds {
namespace {

Result<cooked::File> open_effect(const Library& library, std::string_view package, Diagnostics& warnings) {
  if (library.is_cooked) return open_cooked(library, package, GRANARY_KIND_EFFECT);
  GRANARY_TRY(Bytes bytes, compile_effect(*library.files, package, warnings));
  return in_file(package, cooked::open_file(std::move(bytes)));
}

}  // namespace

Result<SharedEffect> load_effect(const Library& library, std::string_view package, Diagnostics& warnings) {
  GRANARY_TRY(const cooked::File file, open_effect(library, package, warnings));
  const granary_effect view = granary_file_effect(&file.view);
  Effect effect{.package = std::string(package), .cooked = *file.bytes};
  std::map<std::string_view, SharedTexture> loaded;
  for (uint32_t i = 0; i < view.texture_count; ++i) {
    const granary_effect_texture texture = granary_effect_get_texture(&view, i);
    const auto [entry, is_first] = loaded.try_emplace(texture.package);
    if (entry->first.empty() && library.is_cooked) {
      warnings.push_back(missing_when_cooked(kNeedEffect, texture.source_path).in(library.file_of(package)));
    } else if (!entry->first.empty() && is_first) {
      entry->second = or_warn(load_texture(library, entry->first, warnings), warnings).value_or(nullptr);
    }
    effect.textures.push_back(entry->second);
  }
  return std::make_shared<const Effect>(std::move(effect));
}

std::vector<std::string> textures_of_effect(const Library& library, std::string_view package) {
  Diagnostics ignored;
  const Result<cooked::File> file = open_effect(library, package, ignored);
  if (!file) return {};
  const granary_effect view = granary_file_effect(&file->view);
  std::vector<std::string> textures;
  for (uint32_t i = 0; i < view.texture_count; ++i) {
    const std::string_view texture = granary_effect_get_texture(&view, i).package;
    if (!texture.empty()) textures.emplace_back(texture);
  }
  return textures;
}

}  // namespace granary::kinds
