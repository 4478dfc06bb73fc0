#pragma once

// The types of Granny 2.4. Files carry that release's tag, and a runtime may take objects with its own tag as they
// lie. So these must equal a stock file's, member by member, and all are written whether they are used or not.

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
  Type short_integer{{{"Int16", Int16}}};
  Type byte{{{"UInt8", UInt8}}};

  Type art_tool{{{"FromArtToolName", String}, {"ArtToolMajorRevision"}, {"ArtToolMinorRevision"},
                 {"UnitsPerMeter", Real32}, floats("Origin", 3), floats("RightVector", 3), floats("UpVector", 3),
                 floats("BackVector", 3)}};
  Type exporter{{{"ExporterName", String}, {"ExporterMajorRevision"}, {"ExporterMinorRevision"},
                 {"ExporterCustomization"}, {"ExporterBuildNumber"}}};

  Type pixel_layout{{{"BytesPerPixel"}, {"ShiftForComponent", Int32, nullptr, 4},
                     {"BitsForComponent", Int32, nullptr, 4}}};
  Type mip_level{{{"Stride"}, {"Pixels", Array, &byte}}};
  Type image{{{"MIPLevels", Array, &mip_level}}};
  Type texture{{{"FromFileName", String}, {"TextureType"}, {"Width"}, {"Height"}, {"Encoding"}, {"SubFormat"},
                {"Layout", Inline, &pixel_layout}, {"Images", Array, &image}, kExtendedData}};
  Type map{{{"Usage", String}, {"Map", Reference, &material}}};
  Type material{{kName, {"Maps", Array, &map}, {"Texture", Reference, &texture}, kExtendedData}};
  Type material_flags{{{"Two-sided"}}};

  Type light_info{{kExtendedData}};
  Type camera_info{{kExtendedData}};
  Type bone{{kName, {"ParentIndex"}, {"Transform", Transform}, floats("InverseWorldTransform", 16),
             {"LightInfo", Reference, &light_info}, {"CameraInfo", Reference, &camera_info}, kExtendedData}};
  Type skeleton{{kName, {"Bones", Array, &bone}}};

  // The game takes these three layouts on trust.
  Type rigid_vertex{{floats("Position", 3), floats("Normal", 3), floats("TextureCoordinates0", 2)}};
  Type lightmapped_vertex{{floats("Position", 3), floats("Normal", 3), floats("TextureCoordinates0", 2),
                           floats("TextureCoordinates1", 2)}};
  Type skinned_vertex{{floats("Position", 3), {"BoneWeights", Normal8, nullptr, 4}, {"BoneIndices", UInt8, nullptr, 4},
                       floats("Normal", 3), floats("TextureCoordinates0", 2)}};

  Type vertex_annotations{{kName, {"VertexAnnotations", VariantArray}, {"VertexAnnotationIndices", Array, &integer}}};
  Type vertex_data{{{"Vertices", VariantArray}, {"VertexAnnotationSets", Array, &vertex_annotations}}};
  Type group{{{"MaterialIndex"}, {"TriFirst"}, {"TriCount"}}};
  Type triangle_annotations{{kName, {"TriAnnotations", VariantArray}, {"TriAnnotationIndices", Array, &integer}}};
  Type topology{{{"Groups", Array, &group}, {"Indices", Array, &integer}, {"Indices16", Array, &short_integer},
                 {"VertexToVertexMap", Array, &integer}, {"VertexToTriangleMap", Array, &integer},
                 {"SideToNeighborMap", Array, &integer}, {"BonesForTriangle", Array, &integer},
                 {"TriangleToBoneIndices", Array, &integer}, {"TriAnnotationSets", Array, &triangle_annotations}}};
  Type morph_target{{{"ScalarName", String}, {"VertexData", Reference, &vertex_data}}};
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
  Type periodic_loop{{{"Radius", Real32}, {"dAngle", Real32}, {"dZ", Real32}, floats("BasisX", 3), floats("BasisY", 3),
                      floats("Axis", 3)}};
  Type track_group{{kName, {"ScalarTracks", Array, &scalar_track}, {"TransformTracks", Array, &transform_track},
                    {"TextTracks", Array, &text_track}, {"InitialPlacement", Transform}, {"AccumulationFlags"},
                    floats("LoopTranslation", 3), {"PeriodicLoop", Reference, &periodic_loop},
                    {"RootMotion", Reference, &transform_track}, kExtendedData}};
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
