#include "content/subject.hpp"

#include <algorithm>
#include <set>

#include "asset/spline.hpp"
#include "base/codes.hpp"
#include "base/virtual_path.hpp"
#include "content/codes.hpp"
#include "content/cooked_subject.hpp"
#include "content/model_search.hpp"
#include "content/read.hpp"
#include "content/resolver.hpp"
#include "content/subject_parts.hpp"
#include "formats/cooked/file.hpp"
#include "formats/granny/reader.hpp"
#include "formats/image/image.hpp"

namespace granary::content {
namespace {

bool is_clip_file(std::string_view name) { return name.ends_with(".msa") || is_granny_name(name); }

bool has_meshes(const Actor& actor) {
  return std::ranges::any_of(actor.parts, [](const Part& part) { return !part.model->meshes.empty(); });
}

std::vector<ClipEntry> clips_around(const FileSource& files, std::string_view model, Diagnostics& warnings) {
  return race_clips(files, {.package = std::string(model), .script = {.base_model = {'/' + std::string(model)}}},
                    warnings);
}

// Serves --motion: a name from the subject's clips, or a file.
struct ClipFinder {
  Workspace* workspace;
  Input input;
  std::vector<ClipEntry> clips;
  std::shared_ptr<const std::vector<Clip>> own;  // The INPUT's own animations, which come first in `clips`.
  bool look_around = false;

  Result<SourceClip> operator()(std::string_view name, Diagnostics& warnings) const {
    if (!std::ranges::contains(clips, name, &ClipEntry::name)) {
      std::error_code ignored;
      if (is_clip_file(package_name(name)) || std::filesystem::is_regular_file(to_path(name), ignored)) {
        const Result<Input> file = locate_beside(*workspace, input, name, warnings);
        if (file) return load_clip(*file->files, file->package, warnings);
        if (!file.error().is(kFileNotFound)) return Failure(file.error());
      }
    }
    Result<ClipEntry> entry = find_clip(clips, name);
    if (!entry && look_around) {
      std::vector<ClipEntry> all = clips;
      std::ranges::move(clips_around(*input.files, input.package, warnings), std::back_inserter(all));
      entry = find_clip(all, name);
    }
    GRANARY_CHECK(in_file(input.package, entry));
    if (const size_t index = std::ranges::find(clips, *entry) - clips.begin(); own && index < own->size()) {
      return SourceClip{entry->name, entry->package, (*own)[index]};
    }
    return load_clip(*input.files, entry->package, warnings, entry->name);
  }
};

// Exporters name an animation after the artist's scene file, or not at all.
std::vector<ClipEntry> name_own_clips(const std::string& package, std::span<const Clip> clips) {
  std::vector<ClipEntry> entries;
  std::set<std::string> taken;
  for (const Clip& clip : clips) {
    const std::string own(clip.name.find_first_of("/\\") == std::string::npos
                              ? clip.name
                              : std::string(stem_of(package_name(clip.name))));
    std::string name = clips.size() == 1 || own.empty() ? std::string(stem_of(package)) : own;
    while (!taken.insert(name).second) name += '_' + std::to_string(entries.size() + 1);
    entries.push_back({std::move(name), package});
  }
  return entries;
}

class Opener {
 public:
  Opener(Workspace& workspace, Input input, const ActorOptions& options, Diagnostics& warnings)
      : workspace_(workspace),
        files_(*input.files),
        options_(options),
        warnings_(warnings),
        subject_{.package = input.package, .files = input.files},
        finder_{&workspace, std::move(input)} {}

  Result<Subject> open() && {
    GRANARY_CHECK(in_file(subject_.package, open_by_kind()));
    if (!options_.weapon.empty()) {
      GRANARY_TRY(const Input weapon, locate_weapon(workspace_, finder_.input, options_.weapon, warnings_));
      GRANARY_CHECK(add_weapon(subject_.actor, *weapon.files, weapon.package, options_, cache(), warnings_));
    }
    subject_.clips = finder_.clips;
    subject_.load_source_clip = finder_;
    subject_.load_motion = [finder = std::move(finder_), actor = subject_.actor](
                               std::string_view name, Diagnostics& warnings) -> Result<std::shared_ptr<const Motion>> {
      Result<SourceClip> found = finder(name, warnings);
      if (!found && found.error().is(kMissingClip)) {
        // The clip is known but its animation is gone, so the actor stays at rest.
        warnings.push_back(std::move(found.error()).as(Severity::Warning));
        return std::make_shared<const SplineMotion>(Clip());
      }
      GRANARY_TRY(SourceClip source, std::move(found));
      warn_of_misfit(source, actor, warnings);
      return std::make_shared<const SplineMotion>(std::move(source.clip));
    };
    return std::move(subject_);
  }

 private:
  TextureCache* cache() const { return &workspace_.textures(); }

  static void warn_of_misfit(const SourceClip& source, const Actor& actor, Diagnostics& warnings) {
    const auto fits = [&](const Part& part) {
      return part.attachment == Attachment::Body && clip_fit(source.clip, *part.model).fits();
    };
    if (std::ranges::any_of(actor.parts, fits)) return;
    const ClipFit fit = clip_fit(source.clip, *actor.parts[0].model);
    warnings.push_back(warning(kClipMisfit, "only {} of its {} tracks name a bone of {}", fit.matched, fit.tracks,
                               actor.parts[0].package)
                           .in(source.package));
  }

  Result<> open_by_kind() {
    const std::string& package = subject_.package;
    if (finder_.input.is_folder) return fail(kUnknownInput, "it is a folder");
    if (package.ends_with(".msm")) return open_script(package);
    if (package.ends_with(".msa")) return open_motion_script();
    if (is_granny_name(package)) return open_granny();
    if (is_texture_name(package)) return open_texture();
    GRANARY_TRY(const Bytes bytes, files_.read(package));
    if (granny::is_granny(bytes)) return open_granny();
    if (image::is_image(bytes)) return open_texture();
    return fail(kUnknownInput, "it is no model, script, clip or texture");
  }

  void wear(DressedActor dressed) {
    subject_.actor = std::move(dressed.actor);
    subject_.shape = dressed.shape;
    subject_.hair = dressed.hair;
    subject_.lod_count = dressed.lod_count;
  }

  Result<> open_script(const std::string& package) {
    GRANARY_TRY(const Race race, load_race(files_, package, warnings_));
    GRANARY_TRY(DressedActor dressed, dress_race(files_, race, options_, cache(), warnings_));
    wear(std::move(dressed));
    subject_.kind = SubjectKind::Actor;
    subject_.shapes = list_variants(files_, race, race.script.shapes);
    subject_.hairs = list_variants(files_, race, race.script.hair);
    std::ranges::move(race_clips(files_, race, warnings_), std::back_inserter(finder_.clips));
    return {};
  }

  Result<> open_texture() {
    GRANARY_TRY(SharedTexture texture, cache()->load(files_, subject_.package, warnings_));
    subject_.kind = SubjectKind::Texture;
    subject_.actor = picture_actor(subject_.package, std::move(texture), options_.alpha);
    return {};
  }

  Result<> open_granny() {
    const std::string& package = subject_.package;
    GRANARY_TRY(granny::Document document, read_with(granny::read_document, files_, package, warnings_));
    finder_.clips = name_own_clips(package, document.clips);
    finder_.own = std::make_shared<const std::vector<Clip>>(std::move(document.clips));
    if (document.meshes.empty() && !finder_.own->empty()) {
      subject_.default_clip = finder_.clips[0].name;
      const std::string model = find_model_for(files_, package, finder_.own->front());
      if (!model.empty()) return open_for_motion(model);
    }
    GRANARY_TRY(DressedActor dressed, dress_model(files_, package, document, options_, cache(), warnings_));
    wear(std::move(dressed));
    if (!subject_.default_clip.empty()) subject_.kind = SubjectKind::Motion;
    if (subject_.actor.parts.empty() || (!has_meshes(subject_.actor) && !options_.allow_bare_skeleton)) {
      return fail(kNothingToShow, "{}", finder_.own->empty() ? "it holds no mesh" : kNoModelFound);
    }
    finder_.look_around = !options_.nearby_clips;
    if (options_.nearby_clips) add_clips(clips_around(files_, package, warnings_));
    return {};
  }

  Result<> open_motion_script() {
    const std::string& package = subject_.package;
    Diagnostics repeated_when_played;
    GRANARY_TRY(const SourceClip source, load_clip(files_, package, repeated_when_played));
    std::string model = find_model_for(files_, package, source.clip);
    if (model.empty()) model = find_model_for(files_, source.package, source.clip);
    if (model.empty()) return fail(kNothingToShow, "{}", kNoModelFound);
    GRANARY_CHECK(open_for_motion(model));
    if (!std::ranges::contains(finder_.clips, package, &ClipEntry::package)) add_clips({{source.name, package}});
    subject_.default_clip = std::ranges::find(finder_.clips, package, &ClipEntry::package)->name;
    return {};
  }

  Result<> open_for_motion(const std::string& model) {
    if (model.ends_with(".msm")) {
      std::vector<ClipEntry> own = std::exchange(finder_.clips, {});
      GRANARY_CHECK(open_script(model));
      add_clips(std::exchange(finder_.clips, std::move(own)));
    } else {
      GRANARY_TRY(const granny::Document document, read_with(granny::read_document, files_, model, warnings_));
      GRANARY_TRY(DressedActor dressed, dress_model(files_, model, document, options_, cache(), warnings_));
      wear(std::move(dressed));
    }
    subject_.kind = SubjectKind::Motion;
    return {};
  }

  // Keeps names unique.
  void add_clips(std::vector<ClipEntry> clips) {
    for (ClipEntry& clip : clips) {
      while (std::ranges::contains(finder_.clips, clip.name, &ClipEntry::name)) clip.name += "_2";
      finder_.clips.push_back(std::move(clip));
    }
  }

  static constexpr std::string_view kNoModelFound =
      "it is a clip, and no model near it fits its tracks; open the model, and give this file to --motion";

  Workspace& workspace_;
  const FileSource& files_;
  const ActorOptions& options_;
  Diagnostics& warnings_;
  Subject subject_;
  ClipFinder finder_;
};

}  // namespace

Result<Subject> open_subject(Workspace& workspace, const Path& input, const ActorOptions& options,
                             Diagnostics& warnings) {
  GRANARY_TRY(Input located, workspace.locate(input, warnings));
  if (located.package.ends_with(cooked::kSuffix)) return open_cooked(workspace, std::move(located), options, warnings);
  return Opener(workspace, std::move(located), options, warnings).open();
}

}  // namespace granary::content
