#include "kinds/projectile/load.hpp"

#include "base/encoding.hpp"
#include "formats/cooked/projectile.hpp"
#include "kinds/cooked_file.hpp"
#include "kinds/effect/named.hpp"
#include "kinds/resolver.hpp"

namespace granary::kinds {
namespace {

Result<Bytes> cooked_bytes(const Library& library, std::string_view package, Diagnostics& warnings) {
  if (!library.is_cooked) return compile_projectile(*library.files, package, warnings);
  GRANARY_TRY(const cooked::File file, open_cooked(library, package, GRANARY_KIND_PROJECTILE));
  return *file.bytes;
}

}  // namespace

Result<Bytes> compile_projectile(const FileSource& files, std::string_view package, Diagnostics& warnings) {
  GRANARY_TRY(metin2::ProjectileScript script, read_with(metin2::read_projectile_script, files, package, warnings));
  const auto to_package = [&](Reference& effect) {
    effect.path = follow_or_keep(files, effect, kNeedEffect, package, warnings);
  };
  to_package(script.impact_effect);
  for (metin2::Payload& payload : script.payloads) to_package(payload.effect);
  return cooked::write_projectile(script);
}

ProjectileEffects effects_of_projectile(ByteView cooked) {
  granary_file file;
  granary_open(cooked.data(), cooked.size(), &file);
  const granary_projectile view = granary_file_projectile(&file);
  ProjectileEffects packages{.impact = to_utf8(view.impact_effect)};
  for (uint32_t i = 0; i < view.payload_count; ++i) {
    packages.payloads.push_back(to_utf8(granary_projectile_payload(&view, i).effect));
  }
  return packages;
}

Result<SharedProjectile> load_projectile(const Library& library, std::string_view package, Diagnostics& warnings) {
  Projectile projectile{.package = std::string(package)};
  GRANARY_TRY(projectile.cooked, cooked_bytes(library, package, warnings));
  NamedEffects named(library, package, warnings);
  const auto load = [&](const std::string& effect) {
    const bool was_told_missing = !library.is_cooked && !library.files->contains(effect);
    return was_told_missing ? nullptr : named.load(effect);
  };
  const ProjectileEffects effects = effects_of_projectile(projectile.cooked);
  for (const std::string& effect : effects.payloads) projectile.payloads.push_back(load(effect));
  projectile.impact = load(effects.impact);
  return std::make_shared<const Projectile>(std::move(projectile));
}

}  // namespace granary::kinds
