#include "kinds/resolver.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/image/image.hpp"
#include "kinds/effect/names.hpp"

namespace granary::kinds {
namespace {

struct Candidate {
  std::string name;
  Found how;
};

std::vector<Candidate> candidates_for(std::string_view path, std::string_view referrer) {
  path = trim(path);
  const std::string name = package_name(path);
  const std::string_view folder = folder_of(referrer);
  const bool is_relative = !path.starts_with('/') && !path.starts_with('\\') && (path.size() < 2 || path[1] != ':');

  std::vector<Candidate> candidates;
  const auto add = [&](std::string candidate, Found how) {
    if (is_safe_name(candidate) && !std::ranges::contains(candidates, candidate, &Candidate::name)) {
      candidates.push_back({std::move(candidate), how});
    }
  };
  if (name.empty()) return candidates;
  if (is_relative) add(package_name(join_name(folder, name)), Found::AsNamed);
  add(name, Found::AsNamed);
  add(join_name(folder, file_name_of(name)), Found::BesideReferrer);
  return candidates;
}

// "looked for a/x.dds and b/x.dds"
std::string describe_search(std::span<const std::string> searched) {
  if (searched.empty()) return "its name leads nowhere inside the client";
  if (searched.size() == 1) return "looked for " + searched[0];
  return "looked for " + join(searched.first(searched.size() - 1), ", ") + " and " + searched.back();
}

}  // namespace

Resolved resolve_file(const FileSource& files, std::string_view path, std::string_view referrer) {
  Resolved resolved;
  for (Candidate& candidate : candidates_for(path, referrer)) {
    if (files.contains(candidate.name)) return {std::move(candidate.name), candidate.how, std::move(resolved.searched)};
    resolved.searched.push_back(std::move(candidate.name));
  }
  return resolved;
}

Resolved resolve_texture(const FileSource& files, std::string_view path, std::string_view referrer) {
  Resolved resolved = resolve_file(files, path, referrer);
  if (resolved) return resolved;
  for (const std::string& place : resolved.searched) {
    for (const std::string_view extension : {".dds", ".tga", ".png", ".jpg", ".bmp"}) {
      if (extension == extension_of(place)) continue;
      std::string twin = std::string(without_extension(place)).append(extension);
      if (files.contains(twin)) return {std::move(twin), Found::OtherExtension, std::move(resolved.searched)};
    }
  }
  return resolved;
}

bool is_sound_name(std::string_view package) {
  return package.ends_with(".wav") || package.ends_with(".mp3") || package.ends_with(".ogg");
}

Need need_by_extension(const Reference& reference, const Need& otherwise) {
  const std::string name = package_name(reference.path);
  if (is_sound_name(name)) return kNeedSound;
  if (is_effect_script_name(name) || is_projectile_name(name) || is_effect_mesh_name(name)) return kNeedEffect;
  return otherwise;
}

Resolved resolve(const FileSource& files, const Reference& reference, const Need& need, std::string_view referrer) {
  const bool is_texture = need.is_texture || image::has_image_extension(package_name(reference.path));
  if (is_texture) return resolve_texture(files, reference.path, referrer);
  return resolve_file(files, reference.path, referrer);
}

Diagnostic missing(const Need& need, const Reference& reference, const Resolved& missed, std::string_view referrer) {
  return error(need.code, "the {} {} is missing; {}", need.noun, reference.path, describe_search(missed.searched))
      .as(need.in_check)
      .in(referrer)
      .at_line(reference.line);
}

Diagnostic missing_when_cooked(const Need& need, std::string_view name) {
  return warning(need.code, "the {} {} was missing when this was cooked", need.noun, name);
}

Result<std::string> follow(const FileSource& files, const Reference& reference, const Need& need,
                           std::string_view referrer) {
  Resolved found = resolve(files, reference, need, referrer);
  if (!found) return Failure(missing(need, reference, found, referrer).as(Severity::Error));
  return std::move(found.package);
}

std::string follow_or_warn(const FileSource& files, const Reference& reference, const Need& need,
                           std::string_view referrer, Diagnostics& warnings) {
  if (reference.path.empty()) return {};
  Resolved found = resolve(files, reference, need, referrer);
  if (!found) warnings.push_back(missing(need, reference, found, referrer).as(Severity::Warning));
  return std::move(found.package);
}

std::string follow_or_keep(const FileSource& files, const Reference& reference, const Need& need,
                           std::string_view referrer, Diagnostics& warnings) {
  std::string package = follow_or_warn(files, reference, need, referrer, warnings);
  if (!package.empty()) return package;
  package = package_name(reference.path);
  return is_safe_name(package) ? package : "";
}

}  // namespace granary::kinds
