#pragma once

// Which files enter a pack, under what name and with what bytes. Names here are package names.

#include <string>

#include "base/bytes.hpp"
#include "base/result.hpp"

namespace granary::game {

// Settings, version control, artists' sources and logs: what players must not get in any form.
bool is_private(std::string_view name);
// Whether it holds pack keys, whatever it is called.
inline constexpr size_t kMaxKeyFileSize = 4096;
bool is_key_file(std::string_view name, ByteView bytes);

// What is private, and the client's programs and packs.
bool is_left_out(std::string_view name);
// Keys and programs, whatever they are called.
bool is_left_out(std::string_view name, ByteView bytes);
// Whether it lies in a folder that a client keeps beside its program. Packs may have folders of those names too.
bool is_beside_program(std::string_view name);

// The file as the game wants it, which for a property is with CRLF.
Bytes shipped_form(std::string_view name, Bytes bytes);

// For a file that comes from no pack: `root` for the top, else its first folder, not counting `ymir work/`.
std::string default_pack(std::string_view name);
// Whether a user may call a pack that.
bool is_pack_name(std::string_view pack);

// The name that the game asks for. `on_disk` is the file's Provenance::spelling, and `code_page` may be 0.
Result<std::string> entry_path(std::string_view name, std::string_view on_disk, int code_page);

}  // namespace granary::game
