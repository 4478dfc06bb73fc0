#include "tasks/mod/script_blocks.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "base/text.hpp"

namespace granary::tasks {
namespace {

constexpr std::array<std::string_view, 3> kKinds{"shape", "hair", "acce"};

// A line's first word in lower case, and all that follows it.
struct KeyAndRest {
  std::string key;
  std::string_view rest;
};

KeyAndRest split_key(std::string_view line) {
  const size_t end = std::min(line.find_first_of(" \t"), line.size());
  return {.key = to_lower(line.substr(0, end)), .rest = trim(line.substr(end))};
}

// "shapedata03" for "Group ShapeData03"; empty for any other line.
std::string group_name(std::string_view line) {
  const auto [key, rest] = split_key(line);
  return key == "group" ? split_key(rest).key : "";
}

// Of a block within a group; else empty.
std::string_view kind_of_entry(std::string_view line) {
  const std::string name = group_name(line);
  for (const std::string_view kind : kKinds) {
    if (const std::string group = fmt::format("{}data", kind); name.starts_with(group) && name != group) return kind;
  }
  return {};
}

void add_blocks(MergedText& text, std::string_view kind, std::span<const ScriptEntry> entries) {
  size_t number = 100'000;  // Beyond those of any script.
  for (const ScriptEntry& entry : entries) {
    if (entry.kind != kind) continue;
    text.add(fmt::format("Group {}data{}", kind, number++), {entry.path, entry.line});
    text.add("{", {});
    for (const TextLine& line : entry.body) text.add(line.text, {entry.path, line.number});
    text.add("}", {});
  }
}

}  // namespace

std::vector<ScriptEntry> entries_of(std::span<const TextLine> lines, std::string_view path) {
  std::vector<ScriptEntry> entries;
  std::string heading;
  std::optional<TextLine> folder;  // The group's PathName, as a line for each of its blocks.
  bool is_open = false;
  for (const TextLine& line : lines) {
    const auto [key, rest] = split_key(line.text);
    if (const std::string_view kind = kind_of_entry(line.text); !kind.empty()) {
      entries.push_back(
          {.kind = std::string(kind), .path = std::string(path), .line = line.number, .heading = heading});
      is_open = true;
    } else if (is_open && key.starts_with('}')) {
      if (folder) entries.back().body.push_back(*folder);
      is_open = false;
    } else if (is_open) {
      if (key == entries.back().kind + "index") entries.back().index = split_key(rest).key;
      if (key != "{") entries.back().body.push_back(line);
    } else if (key == "pathname") {
      folder = TextLine{.number = line.number, .text = fmt::format("SpecialPath {}", rest)};
    } else if (key == "group") {
      folder.reset();
    } else if (to_lower(line.text).contains(".msm")) {
      heading = line.text;
      folder.reset();
    }
  }
  return entries;
}

bool names_a_base_model(std::span<const TextLine> lines) {
  return std::ranges::any_of(lines,
                             [](const TextLine& line) { return split_key(line.text).key.ends_with("modelfilename"); });
}

MergedText with_entries(std::span<const TextLine> script, std::span<const ScriptEntry> entries) {
  MergedText text;
  std::vector<std::string_view> waiting(kKinds.begin(), kKinds.end());
  std::string group;
  for (const TextLine& line : script) {
    text.add(line.text, {});
    if (std::string name = group_name(line.text); !name.empty()) group = std::move(name);
    if (!line.text.ends_with('{')) continue;
    const auto kind =
        std::ranges::find_if(waiting, [&](std::string_view k) { return group == fmt::format("{}data", k); });
    if (kind == waiting.end()) continue;
    add_blocks(text, *kind, entries);
    waiting.erase(kind);
  }
  for (const std::string_view kind : waiting) {
    if (!std::ranges::contains(entries, kind, &ScriptEntry::kind)) continue;
    text.add(fmt::format("Group {}data", kind), {});
    text.add("{", {});
    add_blocks(text, kind, entries);
    text.add("}", {});
  }
  return text;
}

}  // namespace granary::tasks
