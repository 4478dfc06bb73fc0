#include <algorithm>
#include <atomic>

#include <fmt/format.h>

#include "base/codes.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cli/input_options.hpp"
#include "cli/output.hpp"
#include "cli/overwrite.hpp"
#include "content/codes.hpp"
#include "content/gltf_export.hpp"
#include "content/worlds.hpp"
#include "formats/gltf/world.hpp"
#include "formats/image/image.hpp"

namespace granary::cli {
namespace {

struct ExportFlags {
  std::string input;
  std::string output;
  std::string format;
  std::vector<std::string> motions;
  bool no_motions = false;
  bool root_motion = false;
  float tolerance = gltf::kDefaultTolerance * 1000;
  ClientFlags client;
  ActorFlags actor;
};

// Where one input goes.
struct Destination {
  Path path;
  bool has_extension = true;  // If not, it gets the one that suits the input.
};

// Also of "map/" and ".".
Path name_of(const Path& input) {
  std::error_code ignored;
  const Path whole = std::filesystem::absolute(input, ignored).lexically_normal();
  return (whole.has_filename() ? whole : whole.parent_path()).filename();
}

class Exporter {
 public:
  explicit Exporter(const ExportFlags& flags) : flags_(flags), workspace_(flags.client.options()) {}

  Exit run() {
    const Path input = to_path(flags_.input);
    const Path output = to_path(flags_.output);
    Diagnostics problems;
    const Result<content::Input> located = workspace_.locate(input, problems);
    report(problems);
    if (!located) return give_up(located.error());
    const std::optional<content::MapInput> map = content::find_map(*located);
    if (located->is_folder && !map) return export_folder(input, output);

    std::error_code ignored;
    const bool into_folder = !output.has_filename() || std::filesystem::is_directory(output, ignored);
    inputs_.push_back(input);
    problems.clear();
    const Destination destination{into_folder ? output / name_of(input) : output, !into_folder};
    const Result<> done = map ? export_map(*map, destination, problems) : export_one(input, destination, problems);
    report(problems);
    if (!done) return give_up(Diagnostic(done.error()).in(flags_.input));
    return has_errors(problems) ? Exit::Failed : Exit::Done;
  }

 private:
  Exit export_folder(const Path& folder, const Path& output) {
    const std::string extension = to_lower(to_text(output.extension()));
    if (extension == ".glb" || extension == ".gltf" || extension == ".png") {
      return give_up(error(kUsage, "-o must name a folder, since {} is one", flags_.input));
    }
    Diagnostics problems;
    const auto listed = content::list_inputs(workspace_, folder, problems);
    report(problems);
    if (!listed) return give_up(listed.error());
    if (listed->empty())
      return give_up(error(content::kNothingToShow, "nothing in it can be exported").in(flags_.input));
    for (const content::BatchInput& input : *listed) {
      if (image::has_image_extension(input.name)) inputs_.push_back(input.path);
    }

    std::atomic<size_t> exported = 0;
    std::atomic<size_t> skipped = 0;
    std::atomic<size_t> failed = 0;
    {
      ProgressBar progress("Exporting");
      parallel_for(listed->size(), [&](size_t i) {
        const auto& [path, name] = (*listed)[i];
        Diagnostics found;
        const Result<> done = in_file(name, export_one(path, {output / to_path(name), false}, found));
        const bool is_skipped = !done && (done.error().unsupported || done.error().is(content::kNothingToShow));
        if (!done) found.push_back(Diagnostic(done.error()).as(is_skipped ? Severity::Warning : Severity::Error));
        report_once(found);
        ++(done ? exported : is_skipped ? skipped : failed);
        progress.update(exported + skipped + failed, listed->size());
      });
    }
    print_note(fmt::format("{} exported, {} skipped, {} failed", exported.load(), skipped.load(), failed.load()));
    const bool is_whole = failed == 0 && !has_errors(problems);
    return is_whole && exported > 0 ? Exit::Done : Exit::Failed;
  }

  Result<> export_one(const Path& input, const Destination& destination, Diagnostics& problems) {
    content::ActorOptions options = flags_.actor.options();
    options.allow_bare_skeleton = true;
    GRANARY_TRY(const content::Subject subject, content::open_subject(workspace_, input, options, problems));
    std::vector<Path> sources = inputs_;
    for (const Part& part : subject.actor.parts) {
      for (const TextureSlot& slot : part.model->textures)
        sources.push_back(to_path(subject.files->origin(slot.package)));
    }

    if (subject.kind == content::SubjectKind::Texture) {
      GRANARY_TRY(const Path path, path_for(destination, {".png"}));
      return write(path, image::write_png(subject.actor.parts[0].model->textures[0].image->levels[0]), sources);
    }
    GRANARY_TRY(const Path path, gltf_path_for(destination));
    const gltf::AnimationOptions animation{flags_.root_motion ? Playback::WithRootMotion : Playback::InPlace,
                                           flags_.tolerance / 1000};
    std::vector<gltf::Animation> clips;
    if (!flags_.no_motions) {
      GRANARY_TRY(clips, content::choose_animations(subject, flags_.motions, animation.playback, problems));
    }
    Diagnostics found;
    content::check_fit(subject.actor, clips, found);
    gltf::Builder builder;
    gltf::add_actor(builder, subject.actor, clips, animation, found);
    append(problems, std::move(found), subject.package);
    return write_gltf(builder, path, sources);
  }

  Result<> export_map(const content::MapInput& map, const Destination& destination, Diagnostics& problems) {
    GRANARY_TRY(const Path path, gltf_path_for(destination));
    std::vector<std::string> packages;
    GRANARY_TRY(const World world,
                content::load_world(map, {flags_.actor.options().alpha, nullptr, &packages}, problems));
    for (const std::string& package : packages) inputs_.push_back(to_path(map.files->origin(package)));
    gltf::Builder builder;
    gltf::describe_map(builder, world.map);
    gltf::add_world(builder, world);
    return write_gltf(builder, path, inputs_);
  }

  // The first extension is the default.
  static Result<Path> path_for(const Destination& destination, const std::vector<std::string>& extensions) {
    if (!destination.has_extension) return Path(destination.path) += extensions[0];
    if (std::ranges::contains(extensions, to_lower(to_text(destination.path.extension())))) return destination.path;
    return fail(kUsage, "for this input, -o must name a folder or end in {}", join(extensions, " or "));
  }

  Result<Path> gltf_path_for(const Destination& destination) const {
    if (!flags_.format.empty()) return path_for(destination, {"." + flags_.format});
    return path_for(destination, {".glb", ".gltf"});
  }

  static Result<> write_gltf(const gltf::Builder& builder, const Path& path, std::span<const Path> sources) {
    if (equal_ignoring_case(to_text(path.extension()), ".glb")) {
      GRANARY_TRY(const Bytes file, builder.glb());
      return write(path, file, sources);
    }
    const std::vector<gltf::NamedFile> files = builder.gltf(to_text(path.stem()));
    for (const gltf::NamedFile& file : std::span(files).first(files.size() - 1)) {
      GRANARY_CHECK(write_result(path.parent_path() / to_path(file.name), file.bytes, sources));
    }
    return write(path, files.back().bytes, sources);
  }

  static Result<> write(const Path& path, ByteView bytes, std::span<const Path> sources) {
    GRANARY_CHECK(write_result(path, bytes, sources));
    print_line(to_text(path));
    return {};
  }

  const ExportFlags& flags_;
  content::Workspace workspace_;
  std::vector<Path> inputs_;  // Those that a result could be mistaken for.
};

}  // namespace

void add_export_command(Command& program) {
  const auto flags = std::make_shared<ExportFlags>();
  Command command{
      .name = "export",
      .summary = "Write actors, models or maps as glTF, and textures as PNG",
      .examples = {"granary export wolf.msm -o wolf.glb",
                   "granary export warrior_m.msm -o warrior.gltf --shape 9 --weapon 00010 --motion general/run",
                   "granary export \"client/ymir work/monster\" -o monsters"},
      .options = {{"INPUT", &flags->input, "A .gr2, .msm, .msa, texture, map, cooked file, or folder of them", "",
                   true},
                  {"-o,--output", &flags->output, "A .glb, .gltf or .png; for a folder, a folder", "PATH", true},
                  {.names = "--format",
                   .target = &flags->format,
                   .help = "What to write into a folder (default glb)",
                   .value_name = "FORMAT",
                   .choices = {"glb", "gltf"}},
                  motion_option(&flags->motions),
                  {"--no-motions", &flags->no_motions, "Leave out every clip"},
                  {"--root-motion", &flags->root_motion, "Let clips travel; by default they play in place"},
                  {.names = "--tolerance",
                   .target = &flags->tolerance,
                   .help = "How far keys may move a vertex from the source's curves (default 0.5)",
                   .value_name = "MM",
                   .range = {{0.01, 1000}}}},
      .run = [flags] {
        if (flags->no_motions && !flags->motions.empty())
          return give_up(error(kUsage, "--no-motions rules out --motion"));
        return Exporter(*flags).run();
      }};
  flags->actor.add_to(command);
  flags->actor.add_material_flags_to(command);
  flags->client.add_to(command);
  program.subcommands.push_back(std::move(command));
}

}  // namespace granary::cli
