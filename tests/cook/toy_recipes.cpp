#include "cook/toy_recipes.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/virtual_path.hpp"

namespace granary::test {
namespace {

using cook::Context;
using Words = std::span<const std::string_view>;

std::string include(Context& context, const std::string& file) {
  const Result<Bytes> bytes = context.read(file);
  if (!bytes) context.diagnostics().push_back(warning(kToyMissing, "cannot include {}", file));
  return bytes ? std::string(as_text(*bytes)) : "";
}

std::string refer(Context& context, Words choices) {
  for (const std::string_view choice : choices) {
    std::string file = package_name(choice);
    if (!context.contains(file)) continue;
    if (context.platform() == "export") return include(context, file);
    context.needs(file);
    return file;
  }
  context.diagnostics().push_back(warning(kToyMissing, "cannot find {}", choices.front()));
  return "";
}

Result<std::string> run_line(Context& context, std::string_view line, const Toys& toys) {
  const std::vector<std::string_view> words = split(line, ' ');
  const std::string_view command = words[0];
  if (command == "#") return "";
  if (command == "hidden") return toys.hidden;
  if (command == "error") return fail(kToyBroken, "it is broken");
  if (command == "unsupported") return fail(kToyUnsupported, "it is of another kind");
  if (command == "warn") context.diagnostics().push_back(warning(kToyWarning, "it is odd"));
  if (words.size() == 1) return std::string(line);

  if (command == "include") return include(context, package_name(words[1]));
  if (command == "name") return refer(context, Words(words).subspan(1));
  if (command == "skeleton") context.publish("skeleton", to_bytes(words[1]));
  if (command == "also") context.write(words[1], to_bytes(context.name()));
  if (command == "use") {
    GRANARY_TRY(const Bytes bytes, context.result(words[1], words.size() > 2 ? words[2] : ".out"));
    return std::string(as_text(bytes));
  }
  std::string text(line);
  if (command == "list") {
    GRANARY_TRY(const auto files, context.list(words[1], context.diagnostics()));
    for (const FileEntry& file : files) text += ' ' + file.name;
  }
  return text;
}

Result<> cook_toy(Context& context, std::string_view text, const Toys& toys) {
  std::string output = fmt::format("toy {}", toys.toy_version);
  for (const std::string_view line : split(text, '\n')) {
    GRANARY_TRY(const std::string piece, run_line(context, line, toys));
    if (!piece.empty()) output += '|' + piece;
  }
  context.write(".out", to_bytes(output));
  return {};
}

Result<> cook_texture(Context& context, ByteView bytes, Toys& toys) {
  const auto pixels = context.decode_once("texture", bytes, [&] {
    ++toys.decodes;
    return std::string(as_text(bytes));
  });
  const double size = context.setting("size").value_or(0);
  context.write(".out", to_bytes(fmt::format("{} {} {} {}", context.platform(), toys.texture_version, size, *pixels)));
  return {};
}

Result<> cook_map(Context& context, ByteView bytes) {
  for (const std::string_view word : split(as_text(bytes), ' ')) {
    if (word == "error") return fail(kToyBroken, "it is broken");
    const std::string tile = join_name(without_extension(context.name()), word);
    context.generate(tile, "tile");
    context.owns(tile + ".area");
  }
  context.write(".out", to_bytes(bytes));
  return {};
}

}  // namespace

cook::Platform Toys::platform(const std::string& name) {
  const auto ending = [](std::string_view suffix) {
    return [suffix](std::string_view file) { return file.ends_with(suffix); };
  };
  const auto reading = [this](const std::function<Result<>(Context&, ByteView)>& cook) {
    return [this, cook](Context& context) -> Result<> {
      ++runs;
      if (before_recipe) before_recipe(context.name());
      const bool is_tile = context.name() != context.source_name();
      GRANARY_TRY(const Bytes bytes,
                  is_tile ? context.read(context.name() + ".area").value_or(Bytes{}) : context.read(context.name()));
      return cook(context, bytes);
    };
  };
  const auto toy =
      reading([this](Context& context, ByteView bytes) { return cook_toy(context, as_text(bytes), *this); });
  const auto texture =
      reading([this](Context& context, ByteView bytes) { return cook_texture(context, bytes, *this); });
  cook::Platform made{.name = name, .writer = writer};
  made.recipes = {
      {.name = "texture",
       .version = texture_version,
       .claims = ending(".tex"),
       .cook = texture,
       .settings = {{.key = "size", .least = 1, .most = 1000}, {.key = "unread", .least = 1, .most = 1000}}},
      {.name = "toy", .version = toy_version, .claims = ending(".toy"), .cook = toy},
      {.name = "map", .claims = ending(".map"), .generates = true, .cook = reading(cook_map)},
      {.name = "tile", .version = toy_version, .cook = toy}};
  made.recipes.append_range(more_recipes);
  return made;
}

}  // namespace granary::test
