#include "tasks/export.hpp"

#include <algorithm>

#include "base/codes.hpp"
#include "base/text.hpp"
#include "client/root_layout.hpp"
#include "formats/gltf/collision.hpp"
#include "formats/gltf/effect.hpp"
#include "formats/gltf/world.hpp"
#include "formats/image/game_texture.hpp"
#include "formats/image/image.hpp"
#include "kinds/clip/animations.hpp"
#include "tasks/numbers.hpp"
#include "tasks/outputs.hpp"

namespace granary::tasks {
namespace {

const std::vector<std::string> kPictureEndings{".png", ".dds", ".tga"};

// Where one input goes.
struct Destination {
  Path path;
  bool has_extension = true;  // If not, it gets the one that suits the input.

  // The first extension is the default.
  Result<Path> ending_in(const std::vector<std::string>& extensions) const {
    if (!has_extension) return Path(path) += extensions[0];
    if (std::ranges::contains(extensions, extension_of_path(path))) return path;
    return fail(kUsage, "for this input, -o must name a folder or end in {}", join(extensions, " or "));
  }
};

// What the input plays if no clip is asked for. A Granny file can hold several animations.
std::vector<ClipEntry> default_clips(const kinds::Opened& opened) {
  std::vector<ClipEntry> clips = opened.clips;
  if (!opened.is_clip()) return clips;
  if (!opened.own_clips.empty()) {
    clips.resize(opened.own_clips.size());
  } else {
    std::erase_if(clips, [&](const ClipEntry& clip) { return clip.package != opened.package; });
  }
  return clips;
}

class Exporter {
 public:
  Exporter(Opener& opener, const ExportRequest& request, const BatchListener& listener)
      : opener_(opener), request_(request), batch_(opener, listener) {}

  Result<Exported> run() {
    const bool is_folder = batch_.add(request_.input).value_or(false);
    for (const client::Input& input : batch_.inputs()) outputs_.protect(input.path);
    if (is_folder) {
      GRANARY_CHECK(export_folder());
    } else if (!batch_.inputs().empty()) {
      export_single(batch_.inputs()[0]);
    }
    return Exported{.summary = batch_.summary(), .was_folder = is_folder, .is_misuse = is_misuse_};
  }

 private:
  Result<> export_folder() {
    const std::string extension = extension_of_path(request_.output);
    if (std::ranges::contains(std::array{".glb", ".gltf", ".png", ".dds", ".tga"}, extension)) {
      return fail(kUsage, "-o must name a folder, since {} is one", to_text(request_.input));
    }
    if (batch_.inputs().empty() && !batch_.summary().has_errors) {
      return Failure(error(kinds::kNothingToShow, "nothing in it can be exported").in(to_text(request_.input)));
    }
    batch_.run_all([&](const client::Input& input, Diagnostics& problems) {
      return export_one(input, {.path = request_.output / to_path(input.name), .has_extension = false}, problems);
    });
    return {};
  }

  void export_single(const client::Input& single) {
    Destination destination{.path = request_.output};
    if (names_folder(request_.output)) {
      const Path name = number_of(single) ? to_path(single.name) : client::normal_path(single.path).filename();
      destination = {.path = request_.output / name, .has_extension = false};
    }
    const Result<Outcome> outcome = batch_.run(single, [&](const client::Input& input, Diagnostics& problems) {
      return export_one(input, destination, problems);
    });
    is_misuse_ = !outcome && outcome.error().is(kUsage);
  }

  Result<Outcome> export_one(const client::Input& input, const Destination& destination, Diagnostics& problems) {
    const bool wants_picture = std::ranges::contains(kPictureEndings, extension_of_path(destination.path));
    const kinds::OpenOptions options{.alpha = request_.alpha,
                                     .allow_bare_skeleton = true,
                                     .trees = request_.trees,
                                     .wants_icon = wants_picture,
                                     .collision = request_.collision};
    GRANARY_TRY(const kinds::Opened opened, opener_.open(input, request_.outfit, options, problems));
    outputs_.protect(source_paths(opened));
    const auto write_it = [&](const auto& content) { return write(opened, content, destination, problems); };
    GRANARY_CHECK(std::visit(write_it, opened.content));
    return Outcome::Done;
  }

  Result<> write(const kinds::Opened& opened, const kinds::SharedTexture& texture, const Destination& destination,
                 Diagnostics& problems) {
    Result<Path> named = destination.ending_in(kPictureEndings);
    if (!named && opened.numbered.is_icon) {
      return fail(kinds::kNothingToShow, "it has no model to export; end -o in .png for its icon");
    }
    GRANARY_TRY(const Path path, std::move(named));
    if (extension_of_path(path) == ".tga") return write_result(path, image::write_game_tga(texture->levels[0]));
    if (extension_of_path(path) == ".dds") {
      Diagnostics found;
      const Bytes file = image::write_game_dds(*texture, true, found);
      append(problems, std::move(found), opened.library.file_of(opened.package));
      return write_result(path, file);
    }
    return write_result(path, image::write_png(texture->levels[0]));
  }

  Result<> write(const kinds::Opened& /*opened*/, const World& world, const Destination& destination,
                 Diagnostics& /*problems*/) {
    GRANARY_TRY(const Path path, gltf_path_for(destination));
    gltf::Builder builder({.bakes_light = request_.bakes_light});
    gltf::describe_map(builder, world.map);
    gltf::add_world(builder, world);
    return write_gltf(builder, path);
  }

  Result<> write(const kinds::Opened& /*opened*/, const SharedProjectile& projectile, const Destination& destination,
                 Diagnostics& /*problems*/) {
    return write_empty_node(projectile->package, destination);
  }

  Result<> write(const kinds::Opened& /*opened*/, const SharedEffect& effect, const Destination& destination,
                 Diagnostics& /*problems*/) {
    return write_empty_node(effect->package, destination);
  }

  Result<> write_empty_node(std::string_view package, const Destination& destination) {
    GRANARY_TRY(const Path path, gltf_path_for(destination));
    gltf::Builder builder;
    gltf::add_effect(builder, package);
    return write_gltf(builder, path);
  }

  Result<> write(const kinds::Opened& opened, const Actor& actor, const Destination& destination,
                 Diagnostics& problems) {
    GRANARY_TRY(const Path path, gltf_path_for(destination));
    GRANARY_TRY(const std::vector<gltf::Animation> animations, choose_animations(opened, actor, problems));
    Diagnostics found;
    gltf::Builder builder({.bakes_light = request_.bakes_light});
    gltf::add_actor(builder, actor, animations, request_.animation, found);
    gltf::add_collision(builder, actor);
    append(problems, std::move(found), opened.library.file_of(opened.package));
    return write_gltf(builder, path);
  }

  // A clip that was asked for and cannot be read is an error; one of the defaults is a warning.
  Result<std::vector<gltf::Animation>> choose_animations(const kinds::Opened& opened, const Actor& actor,
                                                         Diagnostics& warnings) {
    const Playback playback = request_.animation.playback;
    std::vector<gltf::Animation> animations;
    if (request_.no_motions) return animations;
    if (request_.motions.empty()) {
      const auto load = [&](const ClipEntry& clip, Diagnostics& found) {
        return opener_.clip(opened, clip.name, found);
      };
      return kinds::load_animations(default_clips(opened), load, actor, playback, warnings);
    }
    for (const std::string& name : request_.motions) {
      GRANARY_TRY(kinds::LoadedClip clip, opener_.clip(opened, name, warnings));
      animations.push_back(kinds::to_animation(std::move(clip), actor, playback));
    }
    return animations;
  }

  Result<Path> gltf_path_for(const Destination& destination) const {
    if (!request_.format.empty()) return destination.ending_in({"." + request_.format});
    return destination.ending_in({".glb", ".gltf"});
  }

  Result<> write_gltf(const gltf::Builder& builder, const Path& path) {
    if (extension_of_path(path) == ".glb") {
      GRANARY_TRY(const Bytes file, builder.glb());
      return write_result(path, file);
    }
    // The .gltf is last, after the files that it names.
    const std::vector<gltf::NamedFile> files = builder.gltf(to_text(path.stem()));
    for (const gltf::NamedFile& file : std::span(files).first(files.size() - 1)) {
      GRANARY_CHECK(outputs_.write(path.parent_path() / to_path(file.name), file.bytes));
    }
    return write_result(path, files.back().bytes);
  }

  Result<> write_result(const Path& path, ByteView bytes) {
    GRANARY_CHECK(outputs_.write(path, bytes));
    batch_.wrote(path);
    return {};
  }

  Opener& opener_;
  const ExportRequest& request_;
  Batch batch_;
  Outputs outputs_;
  bool is_misuse_ = false;
};

}  // namespace

Result<Exported> export_input(Opener& opener, const ExportRequest& request, const BatchListener& listener) {
  return Exporter(opener, request, listener).run();
}

}  // namespace granary::tasks
