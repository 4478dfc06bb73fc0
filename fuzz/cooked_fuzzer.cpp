// The runtime: granary_open, and then every view of a file that it accepts. Each input is tried as it is, and again
// with its size and checksum mended, so that mutations reach the checks behind them.
// Seeds: *.cooked

#include <granary_runtime_combat.h>
#include <granary_runtime_dress.h>
#include <granary_runtime_table.h>

#include "asset/pose.hpp"
#include "asset/water.hpp"
#include "formats/cooked/actor.hpp"
#include "formats/cooked/builder.hpp"
#include "formats/cooked/collision.hpp"
#include "formats/cooked/map.hpp"
#include "formats/cooked/scene.hpp"
#include "formats/cooked/texture.hpp"
#include "formats/cooked/tree.hpp"
#include "kinds/table/cooked.hpp"
#include "support/ask_world.hpp"
#include "support/fuzz.hpp"
#include "support/play_effect.hpp"

namespace granary::cooked {
namespace {

void play(const granary_clip& clip, const granary_model& model) {
  Bytes memory(granary_sampler_size(&clip, &model));
  granary_sampler* sampler = granary_sampler_init(memory.data(), memory.size(), &clip, &model);
  std::vector<granary_transform> pose(model.bone_count), rest(model.bone_count);
  std::vector<granary_matrix> bones(model.bone_count);
  granary_rest_pose(&model, rest.data());
  for (const float share : {0.0f, 0.01f, 0.5f, 1.0f, 0.3f, -7.7f}) {
    granary_sample(sampler, share * clip.duration, pose.data());
    granary_blend(pose.data(), rest.data(), 0.5f, nullptr, model.bone_count, pose.data());
    granary_local_to_model(&model, pose.data(), bones.data());
  }
  for (uint32_t i = 0; i < model.mesh_count; ++i) {
    const granary_mesh mesh = granary_model_mesh(&model, i);
    std::vector<granary_matrix> skin(mesh.joint_count);
    granary_skin_matrices(&model, &mesh, bones.data(), skin.data());
    std::vector<float> positions(size_t{3} * mesh.vertex_count);
    granary_skin_positions(&mesh, skin.data(), positions.data());
    if (mesh.index_count > 0) fuzz::require(granary_mesh_index(&mesh, mesh.index_count - 1) < mesh.vertex_count);
  }
}

// As hair that matches no bone, and as a weapon.
void wear(const granary_model& model) {
  const std::vector<int32_t> matches(model.bone_count, GRANARY_NONE);
  std::vector<granary_matrix> bones(model.bone_count);
  granary_hair_bones(&model, matches.data(), nullptr, bones.data());
  granary_weapon_bones(&model, model.basis, bones.data());
}

void use_actor(const granary_actor& view) {
  read_actor(view);
  granary_actor_find_motion(&view, "Wait");
  const granary_segment before{.to = {0, 0, 100}};
  const granary_segment after{.to = {0, -100, 0}};
  for (uint32_t i = 0; i < granary_actor_sphere_count(&view); ++i) {
    const granary_body_sphere body = granary_actor_sphere(&view, i);
    granary_swing_hits(&before, &after, &body.sphere);
  }
}

// Finding a name steps over the tracks before it, so of a long list only the first few and the last are asked for.
void name_tracks(const granary_clip& clip) {
  const uint32_t count = granary_clip_track_count(&clip);
  for (uint32_t i = 0; i < std::min(count, 64u); ++i) to_bytes(granary_clip_track_name(&clip, i));
  if (count > 0) to_bytes(granary_clip_track_name(&clip, count - 1));
}

void use_scene(const File& file) {
  for (const Model& model : read_models(file)) posed_bounds(model, rest_pose(model));
  const int32_t body = granary_file_find_body(&file.view);
  if (body != GRANARY_NONE) wear(granary_file_model(&file.view, body));
  for (uint32_t i = 0; i < file.view.clip_count; ++i) {
    const granary_clip clip = granary_file_clip(&file.view, i);
    for (uint32_t mark = 0; mark < clip.mark_count; ++mark) to_bytes(granary_clip_mark(&clip, mark).text);
    name_tracks(clip);
    if (file.view.model_count > 0) play(clip, granary_file_model(&file.view, 0));
  }
}

void use_sector(const granary_sector& view) {
  Bytes weights(round_up(view.layer_count, 4) * kSectorTiles * kSectorTiles);
  granary_blend_layers(view.tiles, view.layers, view.layer_count, weights.data());
  water_model(read_sector(view));
  fuzz::ask_sector(view);
}

void use_projectile(const granary_projectile& view) {
  to_bytes(view.impact_effect);
  granary_flight flight =
      granary_flight_start(view.ballistics, view.ballistics->spin, view.ballistics->acceleration, 1);
  granary_flight_step(&flight, view.ballistics);
  for (uint32_t i = 0; i < view.payload_count; ++i) {
    const granary_payload payload = granary_projectile_payload(&view, i);
    to_bytes(payload.effect);
    granary_flight_matrix(&flight, view.ballistics, payload.path);
  }
}

void use_tables(const File& file) {
  kinds::tables_as_json(file);
  const granary_tables tables = granary_file_tables(&file.view);
  for (uint32_t i = 0; i < tables.item_count; ++i) {
    fuzz::require(std::cmp_equal(granary_tables_find_item(&file.view, granary_tables_item(&file.view, i).vnum), i));
  }
  for (uint32_t i = 0; i < tables.mob_count; ++i) {
    fuzz::require(std::cmp_equal(granary_tables_find_mob(&file.view, granary_tables_mob(&file.view, i).vnum), i));
  }
}

void use(Bytes bytes) {
  const Result<File> file = open_file(std::move(bytes));
  if (!file) return;
  switch (file->view.kind) {
    case GRANARY_KIND_SCENE: use_scene(*file); break;
    case GRANARY_KIND_TEXTURE: read_texture(granary_file_texture(&file->view)); break;
    case GRANARY_KIND_SUB_IMAGE: to_bytes(granary_file_sub_image(&file->view).texture); break;
    case GRANARY_KIND_TABLES: use_tables(*file); break;
    case GRANARY_KIND_ACTOR: use_actor(granary_file_actor(&file->view)); break;
    case GRANARY_KIND_VARIANT: read_variant(granary_file_variant(&file->view)); break;
    case GRANARY_KIND_EFFECT: fuzz::play_effect(file->view); break;
    case GRANARY_KIND_PROJECTILE: use_projectile(granary_file_projectile(&file->view)); break;
    case GRANARY_KIND_MAP: read_map(granary_file_map(&file->view)); break;
    case GRANARY_KIND_SECTOR: use_sector(granary_file_sector(&file->view)); break;
    case GRANARY_KIND_TREE:
      posed_bounds(read_tree_model(*file), {});
      read_tree_collision(*file);
      fuzz::ask_prop(file->view);
      break;
    case GRANARY_KIND_COLLISION:
      collision_model(read_collision(*file));
      fuzz::ask_prop(file->view);
      break;
    case GRANARY_KIND_NONE: fuzz::require(false);
  }
}

}  // namespace
}  // namespace granary::cooked

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace granary;
  granary_file file;
  granary_open(data, size, &file);
  // Mending rounds the size down, so a large file cut at every length would be tried the same way many times over.
  constexpr size_t kLarge = 8192;
  if (size < sizeof(layout::Header) || (size > kLarge && size % layout::kSizeMultiple != 0)) return 0;
  Bytes mended(data, data + size / layout::kSizeMultiple * layout::kSizeMultiple);
  cooked::seal(mended, load<layout::Header>(data).kind);
  if (data[0] == 1) mended[0] = 1;  // The checksum leaves the header out.
  cooked::use(std::move(mended));
  return 0;
}
