#include <algorithm>

#include <fmt/format.h>

#include "base/codes.hpp"
#include "base/virtual_path.hpp"
#include "cli/info/description.hpp"
#include "cli/info/map.hpp"
#include "cli/input_options.hpp"
#include "cli/output.hpp"
#include "cli/overwrite.hpp"
#include "content/codes.hpp"
#include "content/resolver.hpp"
#include "content/worlds.hpp"
#include "formats/cooked/file.hpp"
#include "formats/granny/container.hpp"
#include "formats/granny/reader.hpp"
#include "formats/granny/tree_text.hpp"
#include "formats/image/image.hpp"

namespace granary::cli {
namespace {

struct InfoFlags {
  std::string input;
  std::string dump_folder;
  bool tree = false;
  bool json = false;
  ClientFlags client;
  ActorFlags actor;
};

Result<> dump_sections(ByteView file, const Path& folder, const Path& source) {
  GRANARY_TRY(const granny::Container container, granny::read_container(file));
  for (size_t i = 0; i < container.sections.size(); ++i) {
    GRANARY_CHECK(write_result(folder / fmt::format("{}.bin", i), container.sections[i].bytes, std::span(&source, 1)));
  }
  return {};
}

// As text it is printed as it goes, so that a damaged file shows all that comes before the damage.
Result<> describe_tree(Description& out, ByteView file, bool json) {
  if (!json) return granny::print_tree(file, print_line);
  Result<> status;
  out.json.key("tree").array(
      [&] { status = granny::print_tree(file, [&](std::string_view line) { out.json.value(line); }); });
  return status;
}

Result<> describe_file(Description& out, const InfoFlags& flags, std::string_view package, Bytes file,
                       Diagnostics& warnings) {
  if (!flags.dump_folder.empty()) GRANARY_CHECK(dump_sections(file, to_path(flags.dump_folder), to_path(flags.input)));
  if (flags.tree) {
    GRANARY_CHECK(describe_tree(out, file, flags.json));
    if (!flags.json) return {};
  }
  if (cooked::is_cooked(file) || package.ends_with(cooked::kSuffix)) return describe_cooked(out, std::move(file));
  if (granny::is_granny(file) || content::is_granny_name(package)) return describe_granny(out, file, warnings);
  if (image::is_image(file) || content::is_texture_name(package)) return describe_image(out, file);
  return fail(content::kUnknownInput, "it is no model, script, clip or texture");
}

Result<> describe(Description& out, const InfoFlags& flags, Diagnostics& warnings) {
  const Path path = to_path(flags.input);
  const std::string name = package_name(flags.input);
  const bool is_script = name.ends_with(".msm") || name.ends_with(".msa");
  const bool wants_granny = flags.tree || !flags.dump_folder.empty();
  if (is_script && wants_granny) return fail(kUsage, "--tree and --dump-sections are for Granny files");
  // Such a file says all by itself, so no client is opened for it.
  if (std::error_code ignored;
      !is_script && file_name_of(name) != content::kMapSettingFile && std::filesystem::is_regular_file(path, ignored)) {
    GRANARY_TRY(Bytes file, read_file(path));
    return describe_file(out, flags, name, std::move(file), warnings);
  }

  content::Workspace workspace(flags.client.options());
  GRANARY_TRY(const content::Input input, workspace.locate(path, warnings));
  if (const auto map = wants_granny ? std::nullopt : content::find_map(input)) {
    GRANARY_TRY(const World world, content::load_world(*map, {.decode_model_textures = false}, warnings));
    describe_world(out, world);
    return {};
  }
  if (input.is_folder) return fail(content::kUnknownInput, "it is a folder, and no map's");
  if (name.ends_with(".msa")) return describe_motion_script(out, input, warnings);
  if (!is_script) {
    GRANARY_TRY(Bytes file, input.files->read(input.package));
    return describe_file(out, flags, name, std::move(file), warnings);
  }
  content::ActorOptions options = flags.actor.options();
  options.decode_textures = false;
  GRANARY_TRY(const content::Subject subject, content::open_subject(workspace, path, options, warnings));
  describe_actor(out, subject);
  return {};
}

Exit run_info(const InfoFlags& flags) {
  Description description;
  Diagnostics found;
  Result<> status;
  description.json.object([&] { status = in_file(flags.input, describe(description, flags, found)); });
  Diagnostics warnings;
  append(warnings, std::move(found), flags.input);
  report(warnings);
  if (!status) return give_up(status.error(), flags.json);
  if (flags.json) {
    print_json(description.json);
  } else {
    for (const std::string& line : description.lines) print_line(line);
  }
  return has_errors(warnings) ? Exit::Failed : Exit::Done;
}

}  // namespace

void add_info_command(Command& program) {
  const auto flags = std::make_shared<InfoFlags>();
  Command command{
      .name = "info",
      .summary = "Describe a model, clip, actor, texture, map or cooked file",
      .examples = {"granary info wolf.gr2", "granary info warrior_m.msm --json", "granary info wolf.gr2 --tree"},
      .options = {{"FILE", &flags->input, "A .gr2, .msm, .msa, texture, map or cooked file", "", true},
                  {"--json", &flags->json, "Print the result as JSON"},
                  {"--tree", &flags->tree, "Print a Granny file's raw object tree"},
                  {"--dump-sections", &flags->dump_folder,
                   "Write a Granny file's sections, decompressed, as 0.bin, 1.bin, ...", "DIR"}},
      .run = [flags] { return run_info(*flags); }};
  flags->actor.add_to(command);
  flags->client.add_to(command);
  program.subcommands.push_back(std::move(command));
}

}  // namespace granary::cli
