#pragma once

#include "base/diagnostic.hpp"

namespace granary::metin2 {

inline constexpr Code kNotText{"script-not-text", "If the client encrypts it, decrypt it first; else replace it."};
inline constexpr Code kScriptTooLarge{"script-too-large", "Split the script, and close each Group with a brace."};
inline constexpr Code kLostQuote{"script-quote", "Put a double quote at both ends of the value."};
inline constexpr Code kStrayBrace{"script-brace", "Give each Group and List one { and one }, on lines of their own."};
inline constexpr Code kWrongCount{"script-count", "Set the count to the number of blocks, numbered from 00."};
inline constexpr Code kRepeated{"script-repeat", "Give each block a name, and each entry an index, of its own."};
inline constexpr Code kIncomplete{"script-incomplete", "Add the key or the field that is named."};
inline constexpr Code kTooManyPayloads{"msf-too-many", "Remove some AttachData groups."};
inline constexpr Code kBadProperty{"property-header", "Start the file with a line YPRT, then a line with its id."};
inline constexpr Code kBadEffectMesh{"mde-corrupt", "Restore the file, or export it again."};
inline constexpr Code kEffectValue{"effect-value", "Set the key to one of the known numbers."};
inline constexpr Code kEffectBlock{"effect-block",
                                   "Remove the block, or ignore this: only Particle and Mesh blocks play."};
inline constexpr Code kEffectCapped{"effect-capped",
                                    "Lower MaxEmissionCount or the lifetime, or split the effect into several."};

inline constexpr Code kPackCorrupt{"pack-corrupt", "Copy the pack's two files again, or pack them again."};
inline constexpr Code kPackNoKey{"pack-no-key",
                                 "Give the client's keys with --keys FILE. `granary keys find` finds them.", true};
inline constexpr Code kPackWrongKey{
    "pack-wrong-key", "Correct that key in the file given to --keys. `granary keys find` finds it.", true};
inline constexpr Code kPackServerKey{"pack-server-key", "Use an unpacked copy: only the game server has this key.",
                                     true};
inline constexpr Code kPackUnsafeName{"pack-unsafe-name", "Pack the file again under a plain relative name."};
inline constexpr Code kPackNameTooLong{"pack-name-too-long", "Give the file or its folders shorter names."};
inline constexpr Code kPackNameSpelling{"pack-name-spelling",
                                        "Rename it in ASCII, or give the code page that other files name it in."};
inline constexpr Code kPackNameClash{"pack-name-clash", "Rename or remove one of the two."};
inline constexpr Code kPackTooLarge{"pack-too-large", "Put some of its files into another pack."};

inline constexpr Code kTableCorrupt{"table-corrupt",
                                    "Restore the table, or give the server's text tables with --tables DIR."};
inline constexpr Code kTableNoKey{
    "table-no-key", "Give the key with --keys FILE (`granary keys find` finds it), or text tables with --tables DIR.",
    true};
inline constexpr Code kTableLayout{"table-layout", "Give the server's text tables with --tables DIR.", true};
inline constexpr Code kTableRow{"table-row", "Correct the row, and put one tab between its columns."};

inline constexpr Code kPatchName{"patch-name", "Rename the file, or choose another --format."};

}  // namespace granary::metin2
