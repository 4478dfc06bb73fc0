#include "tasks/import.hpp"

#include <fmt/format.h>

#include "base/codes.hpp"
#include "base/text.hpp"
#include "cli/output.hpp"

namespace granary::cli {
namespace {

struct ImportFlags {
  std::string input;
  std::string output;
  std::string like;
  std::string clip;
  std::string texture_folder;
  std::vector<std::string> textures;
  bool json = false;
};

Result<tasks::ImportRequest> request_of(const ImportFlags& flags) {
  tasks::ImportRequest request{.input = to_path(flags.input),
                               .output = to_path(flags.output),
                               .like = to_path(flags.like),
                               .clip = flags.clip,
                               .texture_folder = flags.texture_folder};
  for (const std::string& pair : flags.textures) {
    const size_t sign = pair.find('=');
    if (sign == 0 || sign == std::string::npos || sign + 1 == pair.size()) {
      return fail(kUsage, "--texture takes OLD=NEW, not '{}'", pair);
    }
    request.textures.emplace_back(pair.substr(0, sign), pair.substr(sign + 1));
  }
  return request;
}

void print_as_json(const tasks::Imported& imported, const Diagnostics& warnings) {
  JsonWriter json;
  json.object([&] {
    json.key("files").array([&] {
      for (const Path& file : imported.files) json.value(to_text(file));
    });
    json.key("models").array([&] {
      for (const tasks::Imported::Model& model : imported.models) {
        json.object([&] {
          json.field("name", model.name);
          json.field("bones", model.bones);
          json.field("meshes", model.meshes);
          json.field("vertices", model.vertices);
          json.field("triangles", model.triangles);
        });
      }
    });
    json.key("clips").array([&] {
      for (const tasks::Imported::Clip& clip : imported.clips) {
        json.object([&] {
          json.field("name", clip.name);
          json.field("duration", clip.duration);
          json.key("travel").values(std::array{clip.travel.x, clip.travel.y, clip.travel.z});
        });
      }
    });
    json.key("textures").values(imported.textures);
    json.key("other_clips").values(imported.other_clips);
    json.key("findings").values(warnings);
  });
  print_json(json);
}

void print_as_text(const tasks::Imported& imported) {
  for (const Path& file : imported.files) print_line(to_text(file));
  for (const tasks::Imported::Model& model : imported.models) {
    print_note(fmt::format("model '{}': {}, {}, {}", model.name, count_of(model.bones, "bone"),
                           count_of(model.meshes, "mesh", "meshes"), count_of(model.triangles, "triangle")));
  }
  for (const std::string& texture : imported.textures) print_note(fmt::format("the game will look for {}", texture));
  for (const tasks::Imported::Clip& clip : imported.clips) {
    print_note(fmt::format("clip '{}': its .msa needs MotionDuration {:f} and Accumulation {:.2f} {:.2f} {:.2f}",
                           clip.name, clip.duration, clip.travel.x, clip.travel.y, clip.travel.z));
  }
  if (imported.other_clips.empty()) return;
  print_note(
      fmt::format("each clip needs a file of its own; give --clip one of: {}", join(imported.other_clips, ", ")));
}

Exit run_import(const ImportFlags& flags) {
  const Result<tasks::ImportRequest> request = request_of(flags);
  if (!request) return give_up(request.error(), flags.json);
  Diagnostics warnings;
  const Result<tasks::Imported> imported = tasks::import_file(*request, warnings);
  report(warnings);
  if (!imported) return give_up(imported.error(), flags.json);
  if (flags.json) {
    print_as_json(*imported, warnings);
  } else {
    print_as_text(*imported);
  }
  return Exit::Done;
}

}  // namespace

void add_import_command(Command& program) {
  const auto flags = std::make_shared<ImportFlags>();
  program.subcommands.push_back(
      {.name = "import",
       .summary = "Write a model or a clip for the game, from glTF or from any .gr2",
       .examples = {"granary import sword.glb -o 00010.gr2 --texture-folder \"d:/ymir work/item/weapon\"",
                    "granary import armour.glb -o armour.gr2 --like warrior_novice.gr2",
                    "granary import dance.glb -o dance.gr2 --like warrior_novice.gr2 --clip dance",
                    "granary import mod.gr2 -o stock.gr2 --texture \"old.dds=d:/ymir work/pc/warrior/new.dds\""},
       .options = {{"FILE", &flags->input, "A .glb, .gltf or .gr2", "", true},
                   {"-o,--output", &flags->output, "The .gr2 to write; pictures go beside it", "PATH", true},
                   {"--like", &flags->like, "Take the skeleton, names and texture paths from this model", "ORIGINAL"},
                   {"--clip", &flags->clip, "Write this clip in place of the model", "NAME"},
                   {"--texture-folder", &flags->texture_folder, "Where the game finds the pictures", "FOLDER"},
                   {"--texture", &flags->textures, "Change a texture's path; may repeat", "OLD=NEW"},
                   {"--json", &flags->json, "Print JSON"}},
       .run = [flags] { return run_import(*flags); }});
}

}  // namespace granary::cli
