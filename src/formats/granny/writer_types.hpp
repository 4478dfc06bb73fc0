#pragma once

// The types that the writer describes in its files. Members have the names and order that exporters give them.

#include "formats/granny/writer_tree.hpp"

namespace granary::granny::writing {

// Types point at each other, so this is never copied.
struct Types {
  using enum Kind;

  Types() = default;
  Types(const Types&) = delete;
  Types& operator=(const Types&) = delete;

  static constexpr Member kName{"Name", String};
  static constexpr Member kExtendedData{"ExtendedData", Variant};
  static constexpr Member floats(std::string_view name, uint32_t count) { return {name, Real32, nullptr, count}; }

  // clang-format off
  Type real{{{"Real32", Real32}}};
  Type integer{{{"Int32"}}};

  Type art_tool{{{"FromArtToolName", String}, {"ArtToolMajorRevision"}, {"ArtToolMinorRevision"},
                 {"UnitsPerMeter", Real32}, floats("Origin", 3), floats("RightVector", 3), floats("UpVector", 3),
                 floats("BackVector", 3), kExtendedData}};
  Type exporter{{{"ExporterName", String}, {"ExporterMajorRevision"}, {"ExporterMinorRevision"},
                 {"ExporterCustomization"}, {"ExporterBuildNumber"}, kExtendedData}};

  Type texture{{{"FromFileName", String}, {"TextureType"}, {"Width"}, {"Height"}, {"Encoding"}, {"SubFormat"},
                kExtendedData}};
  Type map{{{"Usage", String}, {"Map", Reference, &material}}};
  Type material{{kName, {"Maps", Array, &map}, {"Texture", Reference, &texture}, kExtendedData}};
  Type material_flags{{{"Two-sided"}}};

  Type bone{{kName, {"ParentIndex"}, {"Transform", Transform}, floats("InverseWorldTransform", 16), kExtendedData}};
  Type skeleton{{kName, {"Bones", Array, &bone}}};

  Type vertex_data{{{"Vertices", VariantArray}}};
  Type group{{{"MaterialIndex"}, {"TriFirst"}, {"TriCount"}}};
  Type topology{{{"Groups", Array, &group}, {"Indices", Array, &integer}}};
  Type morph_target{{{"ScalarName", String}, {"VertexData", Reference, &vertex_data}, {"DataIsDeltas"}}};
  Type material_binding{{{"Material", Reference, &material}}};
  Type bone_binding{{{"BoneName", String}, floats("OBBMin", 3), floats("OBBMax", 3),
                     {"TriangleIndices", Array, &integer}}};
  Type mesh{{kName, {"PrimaryVertexData", Reference, &vertex_data}, {"MorphTargets", Array, &morph_target},
             {"PrimaryTopology", Reference, &topology}, {"MaterialBindings", Array, &material_binding},
             {"BoneBindings", Array, &bone_binding}, kExtendedData}};
  Type mesh_binding{{{"Mesh", Reference, &mesh}}};
  Type model{{kName, {"Skeleton", Reference, &skeleton}, {"InitialPlacement", Transform},
              {"MeshBindings", Array, &mesh_binding}}};

  Type curve{{{"Degree"}, {"Knots", Array, &real}, {"Controls", Array, &real}}};
  Type scalar_track{{kName, {"ValueCurve", Inline, &curve}}};
  Type transform_track{{kName, {"PositionCurve", Inline, &curve}, {"OrientationCurve", Inline, &curve},
                        {"ScaleShearCurve", Inline, &curve}}};
  Type text_entry{{{"TimeStamp", Real32}, {"Text", String}}};
  Type text_track{{kName, {"Entries", Array, &text_entry}}};
  Type track_group{{kName, {"ScalarTracks", Array, &scalar_track}, {"TransformTracks", Array, &transform_track},
                    {"TextTracks", Array, &text_track}, {"InitialPlacement", Transform}, {"AccumulationFlags"},
                    floats("LoopTranslation", 3), kExtendedData}};
  Type animation{{kName, {"Duration", Real32}, {"TimeStep", Real32}, {"TrackGroups", ReferenceArray, &track_group}}};

  Type root{{{"ArtToolInfo", Reference, &art_tool}, {"ExporterInfo", Reference, &exporter}, {"FromFileName", String},
             {"Textures", ReferenceArray, &texture}, {"Materials", ReferenceArray, &material},
             {"Skeletons", ReferenceArray, &skeleton}, {"VertexDatas", ReferenceArray, &vertex_data},
             {"TriTopologies", ReferenceArray, &topology}, {"Meshes", ReferenceArray, &mesh},
             {"Models", ReferenceArray, &model}, {"TrackGroups", ReferenceArray, &track_group},
             {"Animations", ReferenceArray, &animation}, kExtendedData}};
  // clang-format on
};

}  // namespace granary::granny::writing
