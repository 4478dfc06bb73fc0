#include "kinds/table/cooked.hpp"

#include "base/json_or_null.hpp"
#include "base/virtual_path.hpp"
#include "formats/cooked/builder.hpp"
#include "kinds/table/numbers.hpp"
#include "kinds/table/weapons.hpp"
#include "runtime/table_layout.hpp"

namespace granary::kinds {
namespace {

static_assert(static_cast<int>(ItemRole::Mount) == GRANARY_ROLE_MOUNT);
static_assert(kRaces.size() == GRANARY_RACE_COUNT);

constexpr int kTablesJsonVersion = 1;

bool can_be_named(const FileSource& files, std::string_view package) {
  return is_safe_name(package) && files.contains(package);
}

std::vector<vec3> scales_of(const Tables& tables, const Item& item) {
  std::vector<vec3> scales;
  if (item.role != ItemRole::Sash) return scales;
  scales.reserve(kRaces.size());
  for (const std::string_view race : kRaces) scales.push_back(sash_scale(tables, item.vnum, race));
  return scales;
}

std::string actor_called_by(ScriptSearch& scripts, const Tables& tables, const Item& item) {
  if (item.role != ItemRole::Mount) return {};
  const std::vector<std::string> called = scripts_called_by(scripts, tables, item);
  return called.empty() ? std::string() : called.front();
}

layout::Item item_record(cooked::Builder& builder, const Tables& tables, const FileSource& files, ScriptSearch& scripts,
                         const Item& item) {
  const std::optional<Hands> hands = hands_holding(item);
  const std::string model = package_name(item.model.path);
  std::vector<std::string> glows = glows_of(item);
  std::erase_if(glows, [&](const std::string& glow) { return !can_be_named(files, glow); });
  layout::Item record{
      .vnum = item.vnum,
      .last_vnum = item.last_vnum,
      .name = builder.text(item.name),
      .description = builder.text(item.description),
      .type = builder.text(item.type),
      .role = static_cast<uint16_t>(item.role),
      .in_right_hand = hands == Hands::Right || hands == Hands::Both,
      .in_left_hand = hands == Hands::Left || hands == Hands::Both,
      .wearers = static_cast<uint32_t>(item.wearers.to_ulong()),
      .shape = item.shape.value_or(GRANARY_NONE),
      .hair = item.hair.value_or(GRANARY_NONE),
      .level = item.level.value_or(GRANARY_NONE),
      .specular = item.specular,
      .cells = item.cells,
      .motions = builder.text(clip_folder_for(item.weapon)),
      .icon = builder.text(icon_of(files, item)),
      .model = builder.text(can_be_named(files, model) ? model : ""),
      .actor = builder.text(actor_called_by(scripts, tables, item)),
      .glows = builder.records(glows, [&](const std::string& glow) { return builder.text(glow); }),
      .scales = builder.records(scales_of(tables, item), [](vec3 axes) { return std::bit_cast<layout::Scale>(axes); })};
  std::ranges::copy(item.values, record.values);
  return record;
}

std::optional<int32_t> unless_none(int32_t number) {
  return number == GRANARY_NONE ? std::nullopt : std::optional(number);
}

void write_scales_json(JsonWriter& json, const granary_file& file, uint32_t index) {
  for (size_t race = 0; race < kRaces.size(); ++race) {
    std::array<float, 3> scale{};
    granary_tables_scale(&file, index, static_cast<granary_race>(race), scale.data());
    json.key(kRaces[race]).values(scale);
  }
}

void write_item_json(JsonWriter& json, const granary_file& file, uint32_t index) {
  const granary_item item = granary_tables_item(&file, index);
  json.field("vnum", item.vnum);
  json.field("last_vnum", item.last_vnum);
  json.field("name", item.name);
  json.field("description", item.description);
  json.field("type", item.type);
  json.field("role", to_string(static_cast<ItemRole>(item.role)));
  json.key("wearers").array([&] {
    for (size_t race = 0; race < kRaces.size(); ++race) {
      if ((item.wearers >> race & 1) != 0) json.value(kRaces[race]);
    }
  });
  write_or_null(json.key("shape"), unless_none(item.shape));
  write_or_null(json.key("hair"), unless_none(item.hair));
  write_or_null(json.key("level"), unless_none(item.level));
  json.field("specular", item.specular);
  json.field("cells", item.cells);
  json.key("values").values(item.values);
  json.field("in_right_hand", item.in_right_hand != 0);
  json.field("in_left_hand", item.in_left_hand != 0);
  json.field("motions", item.motions);
  json.field("icon", item.icon);
  json.field("model", item.model);
  json.field("actor", item.actor);
  json.key("glows").array([&] {
    for (uint32_t glow = 0; glow < item.glow_count; ++glow) json.value(granary_tables_glow(&file, index, glow));
  });
  if (item.role == GRANARY_ROLE_SASH) json.key("scales").object([&] { write_scales_json(json, file, index); });
}

void write_mob_json(JsonWriter& json, const granary_mob& mob) {
  json.field("vnum", mob.vnum);
  json.field("name", mob.name);
  json.field("type", mob.type);
  write_or_null(json.key("rank"), unless_none(mob.rank));
  write_or_null(json.key("level"), unless_none(mob.level));
  json.field("actor", mob.actor);
}

}  // namespace

Bytes write_cooked_tables(const Tables& tables, const FileSource& files) {
  cooked::Builder builder(sizeof(layout::Tables));
  ScriptSearch scripts(files);
  const auto mob_record = [&](const Mob& mob) {
    return layout::Mob{.vnum = mob.vnum,
                       .name = builder.text(mob.name),
                       .type = builder.text(mob.type),
                       .rank = mob.rank.value_or(GRANARY_NONE),
                       .level = mob.level.value_or(GRANARY_NONE),
                       .actor = builder.text(scripts.script_of(mob))};
  };
  const layout::Tables root{
      .items = builder.records(tables.items,
                               [&](const Item& item) { return item_record(builder, tables, files, scripts, item); }),
      .mobs = builder.records(tables.mobs, mob_record)};
  return builder.finish(GRANARY_KIND_TABLES, root);
}

std::string tables_as_json(const cooked::File& tables) {
  const granary_file& file = tables.view;
  const granary_tables counts = granary_file_tables(&file);
  JsonWriter json;
  json.object([&] {
    json.field("version", kTablesJsonVersion);
    json.key("items").object([&] {
      for (uint32_t i = 0; i < counts.item_count; ++i) {
        json.key(std::to_string(granary_tables_item(&file, i).vnum)).object([&] { write_item_json(json, file, i); });
      }
    });
    json.key("mobs").object([&] {
      for (uint32_t i = 0; i < counts.mob_count; ++i) {
        const granary_mob mob = granary_tables_mob(&file, i);
        json.key(std::to_string(mob.vnum)).object([&] { write_mob_json(json, mob); });
      }
    });
  });
  return json.text();
}

}  // namespace granary::kinds
