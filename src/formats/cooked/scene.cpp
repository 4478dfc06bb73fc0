#include "formats/cooked/scene.hpp"

#include "base/encoding.hpp"
#include "base/files.hpp"
#include "formats/cooked/codes.hpp"
#include "formats/cooked/mesh.hpp"
#include "formats/cooked/texture.hpp"

namespace granary::cooked {
namespace {

static_assert(static_cast<int>(StageOp::ModulateAlphaAddColor) == GRANARY_OP_MODULATE_ALPHA_ADD_COLOUR);
static_assert(static_cast<int>(StageArg::Factor) == GRANARY_ARG_FACTOR);
static_assert(static_cast<int>(UvSource::Reflection) == GRANARY_FROM_REFLECTION);
static_assert(static_cast<int>(AlphaMode::Blend) == GRANARY_ALPHA_BLEND);

granary_stage stage_record(const TextureStage& stage) {
  granary_stage record{stage.texture, static_cast<uint16_t>(stage.uv)};
  static_assert(sizeof stage.colour == sizeof record.colour);
  store(record.colour, stage.colour);
  store(record.alpha, stage.alpha);
  return record;
}

layout::Material write_material(Builder& builder, const Material& material) {
  return {.name = builder.text(material.name),
          .stages = builder.records(material.stages, stage_record),
          .factor = {material.factor.r, material.factor.g, material.factor.b, material.factor.a},
          .alpha_cutoff = material.alpha_cutoff,
          .alpha_mode = static_cast<uint8_t>(material.alpha),
          .two_sided = material.two_sided,
          .has_opacity_map = material.has_opacity_map};
}

layout::TextureSlot write_slot(Builder& builder, const TextureSlot& slot) {
  return {builder.text(slot.package), builder.text(slot.path),
          builder.buffer(slot.image && slot.package.empty() ? write_texture(*slot.image) : Bytes())};
}

layout::Clip write_clip(Builder& builder, const PackedClip& clip) {
  const auto group_record = [&](const PackedGroup& group) {
    return layout::TrackGroup{
        .name = builder.text(group.name),
        .placement = to_runtime(group.placement),
        .loop_translation = {group.loop_translation.x, group.loop_translation.y, group.loop_translation.z},
        .track_count = group.track_count,
        .tracks = builder.array(group.tracks)};
  };
  const auto mark_record = [&](const TextMark& mark) { return layout::Mark{mark.time, builder.text(mark.text)}; };
  return {builder.text(clip.name), clip.duration, clip.error, builder.records(clip.groups, group_record),
          builder.records(clip.marks, mark_record)};
}

Material read_material(const granary_material& view) {
  Material material{.name = to_utf8(view.name),
                    .stages = {},
                    .factor = {view.factor[0], view.factor[1], view.factor[2], view.factor[3]},
                    .has_opacity_map = view.has_opacity_map != 0,
                    .alpha = static_cast<AlphaMode>(view.alpha_mode),
                    .alpha_cutoff = view.alpha_cutoff,
                    .two_sided = view.two_sided != 0};
  for (const granary_stage& stage : std::span(view.stages, view.stage_count)) {
    material.stages.push_back({stage.texture, static_cast<UvSource>(stage.uv_source), load<StageFunction>(stage.colour),
                               load<StageFunction>(stage.alpha)});
  }
  return material;
}

}  // namespace

layout::Model write_model(Builder& builder, const Model& model, VertexPrecision precision) {
  const std::vector<Bone>& bones = model.skeleton.bones;
  return {
      .name = builder.text(model.name),
      .skeleton_name = builder.text(model.skeleton.name),
      .is_metin2 = model.is_metin2,
      .basis = to_runtime(model.basis),
      .placement = to_runtime(model.placement),
      .bone_names = builder.records(bones, [&](const Bone& bone) { return builder.text(bone.name); }),
      .parents = builder.records(bones, [](const Bone& bone) { return bone.parent; }),
      .rest = builder.records(bones, [](const Bone& bone) { return to_runtime(bone.rest); }),
      .inverse_bind =
          builder.records(bones, [](const Bone& bone) { return to_runtime(mat4(glm::mat4x3(bone.inverse_bind))); }),
      .meshes =
          builder.records(model.meshes, [&](const Mesh& mesh) { return write_mesh(builder, mesh, model, precision); }),
      .materials =
          builder.records(model.materials, [&](const Material& each) { return write_material(builder, each); }),
      .textures = builder.records(model.textures, [&](const TextureSlot& slot) { return write_slot(builder, slot); })};
}

Model read_model(const granary_model& view) {
  Model model{.name = to_utf8(view.name),
              .skeleton = {.name = to_utf8(view.skeleton_name)},
              .placement = from_runtime(*view.placement),
              .basis = from_runtime(*view.basis),
              .is_metin2 = view.is_metin2 != 0};
  for (uint32_t i = 0; i < view.bone_count; ++i) {
    model.skeleton.bones.push_back({to_utf8(granary_model_bone_name(&view, i)), view.parents[i],
                                    from_runtime(view.rest[i]), from_runtime(view.inverse_bind[i])});
  }
  for (uint32_t i = 0; i < view.mesh_count; ++i) {
    const granary_mesh mesh = granary_model_mesh(&view, i);
    if (mesh.vertex_count > 0) model.meshes.push_back(read_mesh(mesh, model.skeleton));
  }
  for (uint32_t i = 0; i < view.material_count; ++i) {
    model.materials.push_back(read_material(granary_model_material(&view, i)));
  }
  for (uint32_t i = 0; i < view.texture_count; ++i) {
    const granary_texture_slot slot = granary_model_texture(&view, i);
    model.textures.push_back({to_utf8(slot.source_path), to_utf8(slot.package)});
    if (slot.embedded.level_count > 0) {
      model.textures.back().image = std::make_shared<Texture>(read_texture(slot.embedded));
    }
  }
  return model;
}

Result<> check_bone_count(size_t count) {
  if (count <= layout::kMaxBones) return {};
  return fail(kCookedTooLarge, "it has a skeleton of {} bones; the limit is {}", count, layout::kMaxBones);
}

Result<Bytes> write_scene(std::span<const Model> models, std::span<const PackedClip> clips, VertexPrecision precision) {
  for (const Model& model : models) GRANARY_CHECK(check_bone_count(model.skeleton.bones.size()));
  for (const PackedClip& clip : clips) {
    for (const PackedGroup& group : clip.groups) GRANARY_CHECK(check_bone_count(group.track_count));
  }

  Builder builder(sizeof(layout::Scene));
  const layout::Scene scene{
      builder.records(models, [&](const Model& model) { return write_model(builder, model, precision); }),
      builder.records(clips, [&](const PackedClip& clip) { return write_clip(builder, clip); })};
  Bytes file = builder.finish(GRANARY_KIND_SCENE, scene);
  if (file.size() > kMaxFileSize) {
    return fail(kCookedTooLarge, "it would cook to {} bytes; the limit is {}", file.size(), kMaxFileSize);
  }
  return file;
}

std::vector<Model> read_models(const File& scene) {
  std::vector<Model> models;
  models.reserve(scene.view.model_count);
  for (uint32_t i = 0; i < scene.view.model_count; ++i) {
    models.push_back(read_model(granary_file_model(&scene.view, i)));
  }
  return models;
}

Model rig_of(const Model& model) {
  return {.name = model.name,
          .skeleton = model.skeleton,
          .placement = model.placement,
          .basis = model.basis,
          .is_metin2 = model.is_metin2};
}

}  // namespace granary::cooked
