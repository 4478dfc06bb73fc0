#include "formats/metin2/race_script.hpp"

#include <set>

#include "formats/metin2/codes.hpp"
#include "formats/metin2/references.hpp"

namespace granary::metin2 {
namespace {

// `key` after the folder, or LOCAL_`key` with none.
Reference path_in(const ScriptBlock& entry, std::string_view folder, const std::string& key) {
  Reference reference = reference_in(entry, key);
  if (reference.path.empty()) return reference_in(entry, "LOCAL_" + key);
  reference.path.insert(0, folder);
  return reference;
}

Variant read_variant(const ScriptBlock& entry, std::string_view group_folder) {
  const std::string_view folder = entry.text("SpecialPath").empty() ? group_folder : entry.text("SpecialPath");
  Variant variant{.line = entry.line, .model = path_in(entry, folder, "Model")};
  for (const std::string suffix : {"", "2", "3", "4"}) {
    SkinRemap skin{path_in(entry, folder, "SourceSkin" + suffix), path_in(entry, folder, "TargetSkin" + suffix)};
    if (!skin.source.path.empty()) variant.skins.push_back(std::move(skin));
  }
  return variant;
}

// `kind` is "Shape" or "Hair", or a mod's own. The files of entries that cannot be asked for go to `extras`.
std::vector<Variant> read_variants(const ScriptBlock& root, const std::string& kind, std::vector<Reference>& extras,
                                   Diagnostics& warnings) {
  const ScriptBlock* group = root.block(kind + "Data");
  if (!group) return {};
  const std::string_view folder = group->text("PathName");
  std::vector<Variant> variants;
  std::set<int32_t> indices;
  for (const ScriptBlock* entry : numbered_blocks(*group, kind + "Data", kind + "DataCount", warnings)) {
    Variant variant = read_variant(*entry, folder);
    const int64_t index = entry->integer(kind + "Index", -1);
    variant.index = static_cast<int32_t>(index);
    if (index < 0 || index != variant.index) {
      warnings.push_back(warning(kIncomplete, "the entry has no usable {}Index", kind).at_line(entry->line));
    } else if (!indices.insert(variant.index).second) {
      warnings.push_back(warning(kRepeated, "{}Index {} is taken already", kind, index).at_line(entry->line));
    } else {
      variants.push_back(std::move(variant));
      continue;
    }
    for (Reference& file : files_of(variant)) extras.push_back(std::move(file));
  }
  return variants;
}

void read_attachments(const ScriptBlock& root, std::vector<Reference>& extras, Diagnostics& warnings) {
  const ScriptBlock* group = root.block("AttachingData");
  if (!group) return;
  for (const ScriptBlock* entry : numbered_blocks(*group, "AttachingData", "AttachingDataCount", warnings)) {
    numbered_blocks(*entry, "SphereData", "SphereDataCount", warnings);
    for (Reference& file : named_files(*entry)) extras.push_back(std::move(file));
  }
}

}  // namespace

std::vector<Reference> files_of(const Variant& variant) {
  std::vector<Reference> files{variant.model};
  for (const SkinRemap& skin : variant.skins) files.insert(files.end(), {skin.source, skin.target});
  std::erase_if(files, [](const Reference& file) { return file.path.empty(); });
  return files;
}

Result<RaceScript> read_race_script(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(ScriptBlock root, parse_script(bytes, warnings));
  RaceScript script{.base_model = reference_in(root, "BaseModelFileName"),
                    .motion_list = reference_in(root, "MotionListFileName")};
  if (script.base_model.path.empty()) script.base_model = reference_in(root, "ModelFileName");
  script.shapes = read_variants(root, "Shape", script.extras, warnings);
  script.hair = read_variants(root, "Hair", script.extras, warnings);
  for (const Variant& sash : read_variants(root, "Acce", script.extras, warnings)) {
    for (Reference& file : files_of(sash)) script.extras.push_back(std::move(file));
  }
  read_attachments(root, script.extras, warnings);

  // What is left names whole paths: other groups would need their PathName.
  std::erase_if(root.blocks, [](const ScriptBlock& block) { return !block.is_list; });
  for (Reference& file : named_files(root)) {
    if (file != script.base_model && file != script.motion_list) script.extras.push_back(std::move(file));
  }
  if (script.base_model.path.empty() && script.shapes.empty() && script.extras.empty() && !root.find("ScriptType")) {
    return fail(kIncomplete, "it has no BaseModelFileName, nor anything else of an .msm");
  }
  return script;
}

}  // namespace granary::metin2
