#include "cli/input_options.hpp"

#include <fmt/format.h>

#include "cli/output.hpp"
#include "tasks/project.hpp"

namespace granary::cli {
namespace {

void mention_layout(const client::RootSummary& root) {
  print_note(fmt::format("layout: {} is read as {}", to_text(root.path), root.description));
}

// A command that can do without the settings goes on if they are faulty.
void apply_silence(const std::string& root, const std::string& config) {
  Result<std::vector<std::string>> codes = tasks::silenced_codes(root, config);
  if (codes) {
    silence(root, *codes);
  } else {
    report_once({std::move(codes.error()).as(Severity::Warning)});
  }
}

}  // namespace

void ClientFlags::add_to(Command& command) {
  command.options.push_back({"--root", &roots, "A client folder to search; may repeat, and the first wins", "DIR"});
  command.options.push_back(keys_option(keys));
  command.options.push_back({"-v,--verbose", &verbose, "Say how each root is read, and what a picture is made with"});
}

void ClientFlags::add_table_flags_to(Command& command) {
  command.options.push_back({"--locale", &locale, "Whose tables to read: a folder of locale/, such as de", "NAME"});
  command.options.push_back({"--tables", &tables, "A folder with a server's item_proto.txt and mob_proto.txt", "DIR"});
}

client::ClientOptions ClientFlags::options() const {
  client::ClientOptions options{.keys = to_path(keys), .locale = locale, .tables = to_path(tables)};
  for (const std::string& root : roots) options.roots.push_back(to_path(root));
  options.on_root = [verbose = verbose](const client::RootSummary& root) {
    if (verbose) mention_layout(root);
    apply_silence(to_text(root.path), {});
  };
  options.keys_named_in = [](const Path& root) { return tasks::keys_named_in(to_text(root), {}); };
  return options;
}

client::ClientOptions ClientFlags::options(const std::string& root, const std::string& config) const {
  client::ClientOptions all = options();
  all.roots.insert(all.roots.begin(), to_path(root));
  if (all.keys.empty()) all.keys = tasks::keys_named_in(root, config);
  all.on_root = [verbose = verbose, root, config](const client::RootSummary& opened) {
    if (verbose) mention_layout(opened);
    apply_silence(root, config);
  };
  return all;
}

void ActorFlags::add_to(Command& command) {
  std::vector<Option>& options = command.options;
  options.push_back({"--model", &worn.model, "One of a file's several models", "NAME"});
  options.push_back({"--shape", &worn.shape, "The ShapeIndex to wear (default 0)", "N"});
  options.push_back({"--hair", &worn.hair, "The HairIndex to wear (default 0)", "N"});
  options.push_back({"--weapon", &worn.weapon, "A weapon to hold: a file, or a virtual path", "FILE"});
  options.push_back({.names = "--hand",
                     .target = &hand,
                     .help = "Which hand holds it (default: by the kind of weapon)",
                     .value_name = "HAND",
                     .choices = {"right", "left", "both"}});
  options.push_back({.names = "--lod",
                     .target = &worn.lod,
                     .help = "The level of detail; 0 is the full model",
                     .value_name = "N",
                     .range = {{0, 99}}});
  options.push_back(
      {"--race", &worn.race, "Who wears an item:, such as warrior_m (default: the first who may)", "NAME"});
  options.push_back({.names = "--wear",
                     .target = &worn.items,
                     .help = "An armour, costume, hair, weapon or sash, by its number; may repeat",
                     .value_name = "VNUM",
                     .range = {{0, INT32_MAX}}});
  options.push_back({.names = "--mount",
                     .target = &worn.mount,
                     .help = "A mount to ride, by its number or that of its item",
                     .value_name = "VNUM",
                     .range = {{0, INT32_MAX}}});
}

void ActorFlags::add_material_flags_to(Command& command) {
  command.options.push_back({.names = "--shine",
                             .target = &shine,
                             .help = "The shine of upgraded armour and weapons (default: each item's own)",
                             .value_name = "0..100",
                             .range = {{0, 100}}});
  command.options.push_back({.names = "--alpha",
                             .target = &alpha,
                             .help = "What makes alpha transparent (default: material in Metin2, else histogram)",
                             .value_name = "RULE",
                             .choices = {"material", "histogram"}});
  command.options.push_back({"--no-trees", &no_trees, "Leave out a map's trees, bushes and grass"});
  command.options.push_back(
      {"--collision", &collision, "Add the shapes and floors that buildings and trees have for collision"});
  command.options.push_back(
      {"--effect", &worn.effects, "An effect to play on the actor, or on one of its bones; may repeat", "FILE[@BONE]"});
}

kinds::Outfit ActorFlags::outfit() const {
  kinds::Outfit outfit = worn;
  outfit.shine = shine.value_or(0);
  outfit.overrides_shine = shine.has_value();
  if (hand == "right") outfit.hands = kinds::Hands::Right;
  if (hand == "left") outfit.hands = kinds::Hands::Left;
  if (hand == "both") outfit.hands = kinds::Hands::Both;
  return outfit;
}

kinds::OpenOptions ActorFlags::options() const {
  kinds::OpenOptions options;
  options.trees = !no_trees;
  options.collision = collision;
  if (alpha == "material") options.alpha = kinds::AlphaRule::Material;
  if (alpha == "histogram") options.alpha = kinds::AlphaRule::Histogram;
  return options;
}

Option keys_option(std::string& file) {
  return {"--keys", &file, "A TOML file with the keys of encrypted packs and tables", "FILE"};
}

Option motion_option(Target target) {
  return {"--motion", target, "A clip: its name, or an .msa or .gr2 file", "CLIP"};
}

}  // namespace granary::cli
