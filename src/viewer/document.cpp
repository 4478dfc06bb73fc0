#include "viewer/document.hpp"

#include "base/virtual_path.hpp"
#include "content/resolver.hpp"
#include "formats/cooked/file.hpp"
#include "viewer/actor_document.hpp"
#include "viewer/map_document.hpp"

namespace granary::viewer {

Result<std::unique_ptr<Document>> open_document(content::Workspace& workspace, const Request& request,
                                                Diagnostics& warnings) {
  const Result<content::Input> input = workspace.locate(request.input, warnings);
  if (const auto map = input ? content::find_map(*input) : std::nullopt) {
    return MapDocument::open(workspace, *map, request, warnings);
  }
  if (input && input->is_folder) return nullptr;
  return ActorDocument::open(workspace, request, warnings);
}

std::string_view input_for(std::string_view package) {
  const std::string_view extension = extension_of(package);
  const bool opens = content::is_granny_name(package) || content::is_texture_name(package) || extension == ".msm" ||
                     extension == ".msa" || extension == cooked::kSuffix ||
                     file_name_of(package) == content::kMapSettingFile;
  return opens ? package : "";
}

}  // namespace granary::viewer
