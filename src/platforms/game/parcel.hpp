#pragma once

// What the game's recipes hand to its writer: a file, and a label that says where it goes. The writer compresses and
// encrypts, so no cache depends on a key.

#include "cook/recipe.hpp"

namespace granary::game {

// Puts a file into the packs under the package name `name`, which need not be that of the source being cooked. It
// goes to the pack that has that name already; else to the source's pack, the `pack` setting, or the default.
// A recipe that calls this has shipping_settings() among its own.
Result<> ship(cook::Context& context, std::string_view name, Bytes bytes);

inline constexpr cook::SettingSpec kPackSetting{.key = "pack", .text = true};
inline constexpr cook::SettingSpec kCodePageSetting{.key = "code_page", .least = 437, .most = 65001, .whole = true};
inline std::vector<cook::SettingSpec> shipping_settings() { return {kPackSetting, kCodePageSetting}; }

struct Label {
  std::string source;  // The package whose recipe made it.
  std::string name;
  std::string pack;
  // For entry_path, and only if the name is not ASCII.
  std::string on_disk;
  uint32_t code_page = 0;
};

struct Parcel {
  Label label;
  Bytes bytes;
};

// As the cook and its caches have it.
Bytes write_parcel(const Parcel& parcel);
Result<Parcel> read_parcel(ByteView bytes);

}  // namespace granary::game
