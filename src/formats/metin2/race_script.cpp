#include "formats/metin2/race_script.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/references.hpp"
#include "formats/metin2/spheres.hpp"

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

// The variants of one list. Modders write a block for each texture, all with one index, so such blocks add up.
class VariantReader {
 public:
  // `kind` is "Shape" or "Hair", or a mod's own. The files of entries that cannot be asked for go to `extras`.
  VariantReader(std::string kind, std::vector<Reference>& extras, Diagnostics& warnings)
      : kind_(std::move(kind)), extras_(extras), warnings_(warnings) {}

  // `base_model` is what an entry with no model of its own dresses.
  std::vector<Variant> read(const ScriptBlock& root, std::string_view base_model = {}) && {
    const ScriptBlock* group = root.block(kind_ + "Data");
    if (!group) return {};
    const std::string_view folder = group->text("PathName");
    for (const ScriptBlock* entry : numbered_blocks(*group, kind_ + "Data", kind_ + "DataCount", warnings_)) {
      Variant variant = read_variant(*entry, folder);
      const int64_t index = entry->integer(kind_ + "Index", -1);
      variant.index = static_cast<int32_t>(index);
      if (index < 0 || index != variant.index) {
        pass_over(variant, warning(kIncomplete, "the entry has no usable {}Index", kind_));
      } else if (const auto [place, is_new] = places_.try_emplace(variant.index, variants_.size()); is_new) {
        add_first(std::move(variant));
      } else {
        add_to(variants_[place->second], variant, base_model);
      }
    }
    return std::move(variants_);
  }

 private:
  void pass_over(const Variant& variant, Diagnostic reason) {
    warnings_.push_back(std::move(reason).at_line(variant.line));
    extras_.append_range(files_of(variant));
  }

  void add_first(Variant variant) {
    for (size_t i = 0; i < variant.skins.size(); ++i) {
      skins_.try_emplace({variant.index, package_name(variant.skins[i].source.path)}, i);
    }
    variants_.push_back(std::move(variant));
  }

  void add_to(Variant& first, const Variant& repeat, std::string_view base_model) {
    const std::string_view model = first.model.path.empty() ? base_model : first.model.path;
    if (!repeat.model.path.empty() && package_name(repeat.model.path) != package_name(model)) {
      pass_over(repeat, warning(kRepeated, "{}Index {} is taken already, by another model", kind_, first.index));
      return;
    }
    for (const SkinRemap& skin : repeat.skins) {
      const auto [place, is_new] =
          skins_.try_emplace({first.index, package_name(skin.source.path)}, first.skins.size());
      if (is_new) first.skins.push_back(skin);
      Reference& target = first.skins[place->second].target;
      if (target.path.empty()) target = skin.target;
      if (skin.target.path.empty() || package_name(skin.target.path) == package_name(target.path)) continue;
      pass_over({.line = repeat.line, .skins = {skin}},
                warning(kRepeated, "{}Index {} has another skin for {} already", kind_, first.index, skin.source.path));
    }
  }

  std::string kind_;
  std::vector<Reference>& extras_;
  Diagnostics& warnings_;
  std::vector<Variant> variants_;
  std::map<int32_t, size_t> places_;                         // Of each index in `variants_`.
  std::map<std::pair<int32_t, std::string>, size_t> skins_;  // Of each index and source among that variant's skins.
};

// The game's editor leaves a bone's name in an entry that is attached to none.
std::string_view attaching_bone(const ScriptBlock& entry) {
  return entry.integer("isAttaching") != 0 ? entry.text("AttachingBoneName") : "";
}

std::vector<BodySphere> read_body_spheres(const ScriptBlock& entry, Diagnostics& warnings) {
  constexpr int64_t kCollisionType = 1;
  const std::vector<HitSphere> places = read_spheres(entry, warnings);
  if (entry.integer("AttachingDataType") != kCollisionType) return {};
  const auto type = static_cast<int32_t>(entry.integer("CollisionType"));
  const std::string bone(attaching_bone(entry));
  std::vector<BodySphere> spheres;
  spheres.reserve(places.size());
  for (const HitSphere& place : places) {
    spheres.push_back({.type = type, .bone = bone, .position = place.position, .radius = place.radius});
  }
  return spheres;
}

std::optional<ScriptEffect> read_effect(const ScriptBlock& entry) {
  constexpr int64_t kEffectType = 2;
  ScriptEffect effect{.file = reference_in(entry, "EffectScriptName"), .position = entry.vector("EffectPosition")};
  if (entry.integer("AttachingDataType") != kEffectType || effect.file.path.empty()) return std::nullopt;
  effect.bone = attaching_bone(entry);
  return effect;
}

void read_attachments(const ScriptBlock& root, RaceScript& script, Diagnostics& warnings) {
  const ScriptBlock* group = root.block("AttachingData");
  if (!group) return;
  for (const ScriptBlock* entry : numbered_blocks(*group, "AttachingData", "AttachingDataCount", warnings)) {
    script.spheres.append_range(read_body_spheres(*entry, warnings));
    for (Reference& file : named_files(*entry)) script.extras.push_back(std::move(file));
    if (std::optional<ScriptEffect> effect = read_effect(*entry)) script.effects.push_back(std::move(*effect));
  }
}

// A fork's own group is taken to work as ShapeData does: a path with no drive starts from the nearest folder given.
void read_unknown_group(const ScriptBlock& group, std::string_view folder, std::vector<Reference>& extras) {
  for (const std::string_view key : {"PathName", "SpecialPath"}) {
    if (!group.text(key).empty()) folder = group.text(key);
  }
  for (const ScriptLine& line : group.lines) {
    for (const std::string& value : line.values) {
      const std::string path(trim(value));
      if (!ends_like_a_file(path)) continue;
      const bool is_whole = line.key.starts_with("local_") || path.contains(':');
      extras.push_back({is_whole ? path : std::string(folder) + path, line.number});
    }
  }
  for (const ScriptBlock& inner : group.blocks) read_unknown_group(inner, folder, extras);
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
  script.shapes = VariantReader("Shape", script.extras, warnings).read(root, script.base_model.path);
  script.hair = VariantReader("Hair", script.extras, warnings).read(root);
  for (const Variant& sash : VariantReader("Acce", script.extras, warnings).read(root)) {
    for (Reference& file : files_of(sash)) script.extras.push_back(std::move(file));
  }
  read_attachments(root, script, warnings);

  constexpr std::array<std::string_view, 4> kKnownGroups{"shapedata", "hairdata", "accedata", "attachingdata"};
  for (const ScriptBlock& block : root.blocks) {
    if (!block.is_list && !std::ranges::contains(kKnownGroups, block.name))
      read_unknown_group(block, {}, script.extras);
  }
  // What is left names whole paths.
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
