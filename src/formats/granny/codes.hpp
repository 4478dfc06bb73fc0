#pragma once

#include "base/diagnostic.hpp"

namespace granary::granny {

inline constexpr Code kNotGranny{"gr2-not-granny",
                                 "If the client encrypts its models, decrypt the file first; else replace it."};
inline constexpr Code kTruncated{"gr2-truncated", "Copy or unpack the file again."};
inline constexpr Code kBadChecksum{"gr2-checksum",
                                   "The file was changed after its export. Restore or export it again."};
inline constexpr Code kCorrupt{"gr2-corrupt", "Restore the file, or export it again."};
inline constexpr Code kTooLarge{"gr2-too-large", "If the file is not damaged, split its scene into several files."};
inline constexpr Code kUnsupportedVersion{"gr2-version", "Export it again with a Granny 2 exporter.", true};
inline constexpr Code kOodle0{"gr2-oodle0", "Save the file again uncompressed, or with Oodle1 or BitKnit.", true};
inline constexpr Code kStringDatabase{
    .id = "gr2-string-database", .remedy = "Save the file again with its strings inside it.", .unsupported = true};
inline constexpr Code kVertexLayout{
    .id = "gr2-vertex-layout", .remedy = "Export the mesh again with plain vertices.", .unsupported = true};
inline constexpr Code kCurvedTravel{"gr2-curved-travel",
                                    "If the curve matters, export the clip with its travel left in the root's track."};
inline constexpr Code kEmbeddedTexture{"gr2-embedded-texture",
                                       "Put the picture beside the model, under the name that the model gives it."};
inline constexpr Code kBadTrack{"gr2-bad-track", "Export the clip again. Until then the bone stays at rest."};
inline constexpr Code kCannotWrite{"gr2-cannot-write", "Fix the part that the message names."};
inline constexpr Code kRepaired{"gr2-repaired", "Export the file again, and look at the part that is named."};

// Writing for the game.
inline constexpr Code kUnknownPart{"gr2-unknown-part", "Give one of the names listed."};
inline constexpr Code kDroppedColours{"gr2-dropped-colours",
                                      "The game has no vertex colours. In Blender, bake them into the texture."};
inline constexpr Code kDroppedMorphs{
    "gr2-dropped-morphs", "The game has no shape keys. In Blender, apply them, or move the mesh with bones."};
inline constexpr Code kDroppedWeights{
    "gr2-dropped-weights", "In Blender, choose Weights > Limit Total with a limit of 4, and then look at the joints."};
inline constexpr Code kDroppedUvMap{"gr2-dropped-uv-map", "In Blender, keep one UV map on a mesh that bones move."};
inline constexpr Code kDroppedPicture{"gr2-dropped-picture",
                                      "The game reads textures from files. Put the picture at the path that is named."};
inline constexpr Code kSplitMesh{
    "gr2-split-mesh",
    "One mesh may have 65,535 vertices and 256 bones. In Blender, decimate it or separate its parts."};
inline constexpr Code kHeavyModel{"gr2-heavy-model",
                                  "Over 20,000 skinned vertices slow the game down. In Blender, decimate the model."};
inline constexpr Code kOtherAxes{"gr2-other-axes", "To turn and scale it, export it to glTF and import that file."};

}  // namespace granary::granny
