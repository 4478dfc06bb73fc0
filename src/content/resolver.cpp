#include "content/resolver.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/image/image.hpp"

namespace granary::content {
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

}  // namespace

std::string Resolved::places() const {
  if (searched.empty()) return "its name leads nowhere inside the client";
  const std::string others = join(std::span(searched).first(searched.size() - 1), ", ");
  return "looked for " + (others.empty() ? "" : others + " and ") + searched.back();
}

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

bool is_texture_name(std::string_view name) { return image::has_image_extension(name); }

bool is_granny_name(std::string_view name) { return name.ends_with(".gr2") || name.ends_with(".fgx"); }

}  // namespace granary::content
