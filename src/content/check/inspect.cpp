#include "content/check/inspect.hpp"

#include <algorithm>
#include <set>

#include "base/virtual_path.hpp"
#include "content/codes.hpp"
#include "formats/granny/reader.hpp"
#include "formats/image/image.hpp"
#include "formats/metin2/property.hpp"
#include "formats/metin2/references.hpp"
#include "formats/metin2/tables.hpp"

namespace granary::content {
namespace {

using metin2::Reference;

// What it means if a reference leads nowhere.
struct Need {
  const Code& code;
  Severity severity;
  std::string_view noun;
};

constexpr Need kBaseModel{kMissingModel, Severity::Error, "model"};
constexpr Need kUsedTexture{kMissingTexture, Severity::Error, "texture"};
constexpr Need kClip{kMissingClip, Severity::Error, "clip"};
constexpr Need kMotionList{kMissingClip, Severity::Error, "motion list"};
constexpr Need kAnimation{kMissingClip, Severity::Error, "animation"};
constexpr Need kCostume{kMissingCostume, Severity::Warning, "costume file"};
constexpr Need kHair{kMissingHair, Severity::Warning, "hair file"};
constexpr Need kEffect{kMissingEffect, Severity::Warning, "effect file"};
constexpr Need kSound{kMissingSound, Severity::Warning, "sound"};
constexpr Need kOther{kMissingFile, Severity::Warning, "file"};

bool is_sound(std::string_view name) {
  return name.ends_with(".wav") || name.ends_with(".mp3") || name.ends_with(".ogg");
}

Need need_by_extension(const Reference& reference, const Need& otherwise) {
  const std::string name = package_name(reference.path);
  if (is_sound(name)) return kSound;
  const std::string_view extension = extension_of(name);
  return extension == ".mse" || extension == ".msf" || extension == ".mde" ? kEffect : otherwise;
}

template <class Named>
NameSet name_set(const std::vector<Named>& items) {
  NameSet names;
  names.reserve(items.size());
  for (const Named& item : items) names.push_back(static_cast<uint32_t>(hash_text(item.name).low));
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

class Inspector {
 public:
  using Reader = Result<> (Inspector::*)(ByteView);

  Inspector(const Client& client, const Listing& listing, std::string_view package, FileFacts& facts)
      : client_(client), listing_(listing), package_(package), facts_(facts) {}

  // Null for a kind of file that is not checked here.
  static Reader reader_for(std::string_view package) {
    const std::string_view extension = extension_of(package);
    if (is_granny_name(package)) return &Inspector::granny_file;
    if (is_texture_name(package)) return &Inspector::texture;
    if (metin2::is_property_name(package)) return &Inspector::property;
    if (extension == ".msm") return &Inspector::race_script;
    if (extension == ".msa") return &Inspector::motion_script;
    if (extension == ".mse" || extension == ".msf" || extension == ".mss") return &Inspector::effect_script;
    if (extension == ".msenv") return &Inspector::environment;
    if (extension == ".mde") return &Inspector::effect_mesh;
    if (extension == ".ifl") return &Inspector::image_list;
    if (file_name_of(package) == "motlist.txt") return &Inspector::motion_list;
    if (file_name_of(package) == "npclist.txt") return &Inspector::race_list;
    return nullptr;
  }

 private:
  // Gives the file's place in the listing. A path is reported once for each file, at its first use.
  std::optional<uint32_t> follow(const Reference& reference, const Need& need) {
    if (reference.path.empty()) return std::nullopt;
    const bool is_texture = &need == &kUsedTexture || is_texture_name(package_name(reference.path));
    const Resolved found = (is_texture ? resolve_texture : resolve_file)(listing_, reference.path, package_);
    if (found) facts_.uses.push_back(static_cast<uint32_t>(*listing_.index_of(found.package)));

    const auto is_locked = [&](const std::string& name) { return client_.is_locked(name); };
    if (found.how != Found::AsNamed && std::ranges::none_of(found.searched, is_locked) &&
        reported_.insert(reference.path).second) {
      facts_.findings.push_back(
          found ? warning(kFoundByFallback, "the {} {} is not there, and only {} stands in for it", need.noun,
                          reference.path, found.package)
                      .at_line(reference.line)
                : listing_.missing(need.code, need.severity, need.noun, reference, found, package_));
    }
    return found ? std::optional(facts_.uses.back()) : std::nullopt;
  }

  void follow_all(std::span<const Reference> references, const Need& otherwise) {
    for (const Reference& reference : references) follow(reference, need_by_extension(reference, otherwise));
  }

  void use_if_there(std::string_view name) {
    if (const auto index = listing_.index_of(name)) facts_.uses.push_back(static_cast<uint32_t>(*index));
  }

  Result<> granny_file(ByteView bytes) {
    GRANARY_TRY(const granny::Document document, granny::read_document(bytes, facts_.findings));
    facts_.is_granny = true;
    facts_.has_clips = !document.clips.empty();
    if (facts_.has_clips) {
      for (const TrackGroup& group : document.clips[0].groups) facts_.track_groups.push_back(name_set(group.tracks));
    }
    if (document.meshes.empty()) return {};
    for (const Model& model : granny::make_models(document, granny::Rules::Metin2, facts_.findings)) {
      if (model.meshes.empty()) continue;
      facts_.has_meshes = true;
      facts_.skeletons.push_back(name_set(model.skeleton.bones));
      if (model.textures.empty()) stand_in_texture();
      for (const TextureSlot& slot : model.textures) {
        facts_.texture_paths.push_back(slot.path);
        if (!slot.image) follow({slot.path}, kUsedTexture);
      }
    }
    drop_embedded_warnings(facts_.findings);
    for (int lod = 1; lod <= kMaxLod; ++lod) use_if_there(lod_name(package_, lod));
    use_if_there(std::string(without_extension(package_)) + ".mdatr");
    return {};
  }

  void stand_in_texture() {
    const std::string twin = texture_named_after(package_);
    if (!listing_.contains(twin) || !reported_.insert(twin).second) return;
    use_if_there(twin);
    facts_.texture_paths.push_back(twin);
    facts_.findings.push_back(warning(kFoundByFallback, "it names no texture, and only {} stands in for one", twin));
  }

  Result<> texture(ByteView bytes) {
    GRANARY_CHECK(image::read_image(bytes, facts_.findings));
    return {};
  }

  Result<> property(ByteView bytes) {
    GRANARY_TRY(const metin2::Property property, metin2::read_property(bytes, facts_.findings));
    facts_.property_id = property.id;
    follow(property.file, need_by_extension(property.file, kBaseModel));
    for (const Reference& file : metin2::named_files(property.fields)) {
      if (is_sound(package_name(file.path))) follow(file, kSound);
    }
    return {};
  }

  Result<> race_script(ByteView bytes) {
    GRANARY_TRY(metin2::RaceScript script, metin2::read_race_script(bytes, facts_.findings));
    follow(script.base_model, kBaseModel);
    if (const auto list = follow(script.motion_list, kMotionList)) {
      // A list of another name is known for what it is only here.
      const std::string& name = listing_.entries()[*list].name;
      if (reader_for(name) == nullptr) inspect_list(name);
    }
    // Shape 0 is no costume: it is what a monster looks like.
    for (const metin2::Variant& shape : script.shapes) {
      if (shape.index != 0) continue;
      follow(shape.model, kBaseModel);
      for (const metin2::SkinRemap& skin : shape.skins) follow(skin.target, kUsedTexture);
    }
    for (const metin2::Variant& shape : script.shapes) follow_all(metin2::files_of(shape), kCostume);
    for (const metin2::Variant& hair : script.hair) follow_all(metin2::files_of(hair), kHair);
    follow_all(script.extras, kOther);
    facts_.race = std::make_unique<Race>(std::string(package_), std::move(script));
    return {};
  }

  void inspect_list(const std::string& name) {
    FileFacts list;
    const Result<> result = listing_.read(name).and_then(
        [&](const Bytes& bytes) { return Inspector(client_, listing_, name, list).motion_list(bytes); });
    if (!result) list.findings.push_back(as_finding(result.error()));
    append(facts_.findings, std::move(list.findings), name);
    facts_.uses.insert(facts_.uses.end(), list.uses.begin(), list.uses.end());
  }

  Result<> motion_script(ByteView bytes) {
    GRANARY_TRY(const metin2::MotionScript script, metin2::read_motion_script(bytes, facts_.findings));
    facts_.animation = follow(script.animation, kAnimation);
    facts_.animation_line = script.animation.line;
    for (const metin2::MotionEvent& event : script.events) follow(event.file, need_by_extension(event.file, kEffect));
    return {};
  }

  Result<> effect_script(ByteView bytes) {
    GRANARY_TRY(const metin2::ScriptBlock script, metin2::parse_script(bytes, facts_.findings));
    follow_all(metin2::named_files(script), kEffect);
    return {};
  }

  Result<> environment(ByteView bytes) {
    // Its syntax is checked with the maps.
    Diagnostics ignored;
    if (const auto script = metin2::parse_script(bytes, ignored))
      follow_all(metin2::named_files(*script), kUsedTexture);
    return {};
  }

  Result<> effect_mesh(ByteView bytes) {
    GRANARY_TRY(const std::vector<Reference> textures, metin2::read_effect_mesh_textures(bytes));
    follow_all(textures, kEffect);
    return {};
  }

  Result<> image_list(ByteView bytes) {
    GRANARY_TRY(const std::vector<Reference> frames, metin2::read_image_list(bytes, facts_.findings));
    follow_all(frames, kEffect);
    return {};
  }

  Result<> motion_list(ByteView bytes) {
    GRANARY_TRY(const std::vector<metin2::MotionRow> rows, metin2::read_motion_list(bytes, facts_.findings));
    for (const metin2::MotionRow& row : rows) follow(row.file, kClip);
    return {};
  }

  // Forks add folders beside monster/ and npc/, so a script counts wherever its own folder is right.
  bool has_script(const metin2::RaceRow& row) const {
    const std::string_view first = row.scripts.front();
    const auto in_right_folder = [&](std::string_view name) {
      return file_name_of(folder_of(name)) == file_name_of(folder_of(first));
    };
    return std::ranges::any_of(listing_.namesakes(file_name_of(first)), in_right_folder) ||
           std::ranges::any_of(row.scripts, [&](const std::string& name) {
             return listing_.contains(join_name(folder_of(name), "shape.msm")) || client_.is_locked(name);
           });
  }

  Result<> race_list(ByteView bytes) {
    GRANARY_TRY(const std::vector<metin2::RaceRow> rows, metin2::read_race_list(bytes, facts_.findings));
    for (const metin2::RaceRow& row : rows) {
      if (!reported_.insert(row.name).second || has_script(row)) continue;
      const std::string& script = row.scripts.front();
      const std::string place =
          row.scripts.size() == 1 ? script : "ymir work/*" + script.substr(folder_of(folder_of(script)).size());
      facts_.findings.push_back(listing_.missing(kMissingRace, Severity::Warning, "script of", {row.name, row.line},
                                                 {.searched = {place}}, package_));
    }
    return {};
  }

  const Client& client_;
  const Listing& listing_;
  std::string_view package_;
  FileFacts& facts_;
  std::set<std::string> reported_;
};

}  // namespace

Diagnostic as_finding(Diagnostic failure) {
  const Severity severity = failure.unsupported ? Severity::Warning : Severity::Error;
  return std::move(failure).as(severity);
}

FileFacts inspect(const Client& client, const Listing& listing, std::string_view package, bool with_hash) {
  FileFacts facts;
  const Inspector::Reader reader = Inspector::reader_for(package);
  if (reader == nullptr && !with_hash) return facts;
  const Result<> result = listing.read(package).and_then([&](const Bytes& bytes) {
    if (with_hash && !bytes.empty()) facts.hash = hash_bytes(bytes);
    Inspector inspector(client, listing, package, facts);
    return reader == nullptr ? Result<>() : (inspector.*reader)(bytes);
  });
  if (!result) facts.findings.push_back(as_finding(result.error()));
  for (Diagnostic& finding : facts.findings) {
    if (finding.file.empty()) finding.file = package;
  }
  return facts;
}

}  // namespace granary::content
