#pragma once

// The small text files that give items their names and files. Rows come in the file's order, repeats too. One that
// cannot be read is skipped with a warning.

#include "formats/metin2/script.hpp"

namespace granary::metin2 {

// Of item_list.txt.
struct ItemListRow {
  uint32_t vnum = 0;
  uint32_t line = 0;
  std::string kind;  // In lower case: "weapon", "armor", "etc", or a mod's "wing" or "aura".
  Reference icon;    // These three are virtual paths, and may be empty.
  Reference model;
  Reference sphere_map;

  bool operator==(const ItemListRow&) const = default;
};
Result<std::vector<ItemListRow>> read_item_list(ByteView bytes, Diagnostics& warnings);

// Of item_names.txt, mob_names.txt and itemdesc.txt.
struct NameRow {
  uint32_t vnum = 0;
  uint32_t line = 0;
  std::string name;
  std::string description;  // Only itemdesc.txt has it.

  bool operator==(const NameRow&) const = default;
};
Result<std::vector<NameRow>> read_names(ByteView bytes, int code_page, Diagnostics& warnings);

// Of item_scale.txt: how large a sash is on one kind of wearer.
struct ScaleRow {
  uint32_t vnum = 0;
  std::string race;  // "warrior_m"
  vec3 scale{1};     // Factors.

  bool operator==(const ScaleRow&) const = default;
};
Result<std::vector<ScaleRow>> read_item_scales(ByteView bytes, Diagnostics& warnings);

// Of shiningtable.txt: the effects that a mod puts on a worn item.
struct GlowRow {
  uint32_t vnum = 0;
  std::vector<Reference> effects;

  bool operator==(const GlowRow&) const = default;
};
Result<std::vector<GlowRow>> read_glow_list(ByteView bytes, Diagnostics& warnings);

// A .sub file: a rectangle of a picture, in pixels. It leaves out `right` and `bottom`, and may reach past the picture.
struct SubImage {
  Reference image;  // As a path that resolves from the .sub, whichever version it has.
  uint32_t left = 0;
  uint32_t top = 0;
  uint32_t right = 0;  // Above `left`.
  uint32_t bottom = 0;

  bool operator==(const SubImage&) const = default;
};
Result<SubImage> read_sub_image(ByteView bytes, Diagnostics& warnings);

// Of locale.cfg.
struct LocaleConfig {
  int code_page = 0;
  std::string folder;  // "hu"

  bool operator==(const LocaleConfig&) const = default;
};
Result<LocaleConfig> read_locale_config(ByteView bytes, Diagnostics& warnings);

}  // namespace granary::metin2
