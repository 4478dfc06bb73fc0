#include "viewer/open_exhibit.hpp"

#include "content/worlds.hpp"
#include "render/actor_exhibit.hpp"
#include "render/codes.hpp"
#include "render/map_exhibit.hpp"

namespace granary::viewer {
namespace {

Result<OpenedExhibit> open_map(content::Workspace& workspace, const content::MapInput& map,
                               const ExhibitOptions& options, Diagnostics& warnings) {
  std::vector<std::string> packages;
  GRANARY_TRY(World world, content::load_world(map, {options.actor.alpha, &workspace.textures(), &packages}, warnings));
  OpenedExhibit opened{.exhibit = std::make_unique<render::MapExhibit>(std::move(world))};
  for (const std::string& package : packages) opened.sources.push_back(to_path(map.files->origin(package)));
  return opened;
}

}  // namespace

Result<OpenedExhibit> open_exhibit(content::Workspace& workspace, const Path& input, const ExhibitOptions& options,
                                   Diagnostics& warnings) {
  const Result<content::Input> located = workspace.locate(input, warnings);
  if (const auto map = located ? content::find_map(*located) : std::nullopt) {
    return open_map(workspace, *map, options, warnings);
  }
  GRANARY_TRY(const content::Subject subject, content::open_subject(workspace, input, options.actor, warnings));
  GRANARY_TRY(auto motion, in_file(subject.package, subject.motion(options.motion, warnings)));
  auto exhibit = std::make_unique<render::ActorExhibit>(subject.actor, std::move(motion));
  if (!exhibit->has_triangles() && !(options.actor.allow_bare_skeleton && exhibit->has_bones())) {
    return Failure(error(render::kNoTriangles, "it has no triangles to draw").in(subject.package));
  }

  OpenedExhibit opened{.exhibit = std::move(exhibit),
                       .is_clip = subject.kind == content::SubjectKind::Motion,
                       .shot = shot_for(subject)};
  for (const std::string& package : packages_of(subject))
    opened.sources.push_back(to_path(subject.files->origin(package)));
  return opened;
}

render::Shot merge_shots(render::Shot wanted, const render::Shot& suited) {
  if (!wanted.yaw) wanted.yaw = suited.yaw;
  if (!wanted.pitch) wanted.pitch = suited.pitch;
  return wanted;
}

render::Shot shot_for(const content::Subject& subject) {
  return subject.kind == content::SubjectKind::Texture ? render::Shot{.yaw = 0, .pitch = 0} : render::Shot{};
}

std::vector<std::string> packages_of(const content::Subject& subject) {
  std::vector<std::string> packages{subject.package};
  for (const Part& part : subject.actor.parts) {
    packages.push_back(part.package);
    for (const TextureSlot& slot : part.model->textures) packages.push_back(slot.package);
  }
  std::erase(packages, "");
  return packages;
}

}  // namespace granary::viewer
