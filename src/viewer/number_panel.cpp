#include "viewer/number_panel.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "asset/mips.hpp"
#include "base/text.hpp"
#include "kinds/texture/load.hpp"
#include "pictures/icon.hpp"
#include "tasks/table_cache.hpp"
#include "viewer/ui_renderer.hpp"

namespace granary::viewer {
namespace {

using kinds::ItemRole;
using kinds::Number;

constexpr float kIconSide = 32;
constexpr float kButtonWidth = 46;

// A square tile with no alpha, since the panels draw none.
kinds::SharedTexture read_icon(const Numbers& numbers, uint32_t vnum) {
  constexpr gpu::Size kTile{64, 64};
  constexpr vec3 kPaper{0.2f, 0.21f, 0.25f};
  const std::string package = kinds::icon_of(*numbers.library.files, *numbers.tables->item(vnum));
  if (package.empty()) return nullptr;
  Diagnostics ignored;
  const auto texture = kinds::load_texture(numbers.library, package, ignored);
  if (!texture) return nullptr;

  const Image& top = (*texture)->levels[0];
  Image tile =
      pictures::flattened(pictures::scaled_into(resize_image(top, top.width, top.height), kTile, vec4(0)), kPaper);
  return std::make_shared<const Texture>(Texture{.levels = {std::move(tile)}});
}

std::string_view name_of(const kinds::Item& item) { return item.name; }
std::string_view name_of(const kinds::Mob& mob) { return mob.name.empty() ? mob.race : mob.name; }

template <class Row>
std::string short_label(const Row* row, int vnum) {
  return row == nullptr ? std::to_string(vnum) : fmt::format("{}  {}", vnum, name_of(*row));
}

// True when its button is clicked.
bool show_removable(int id, std::string_view label) {
  ImGui::PushID(id);
  const bool clicked = ImGui::SmallButton("x");
  ImGui::PopID();
  tooltip("Take it off");
  ImGui::SameLine();
  text(label);
  return clicked;
}

}  // namespace

std::shared_ptr<const Numbers> read_numbers(tasks::Opener& opener, const client::Input& input) {
  Diagnostics warnings;
  const auto tables = opener.tables().around(input, warnings);
  if (!tables || ((*tables)->items.empty() && (*tables)->mobs.empty())) return nullptr;
  Numbers numbers{.library = {.files = input.files},
                  .tables = *tables,
                  .search = kinds::TableSearch(**tables),
                  .races = kinds::races_in(*input.files),
                  .warnings = std::move(warnings)};
  return std::make_shared<const Numbers>(std::move(numbers));
}

void put_on(kinds::Outfit& outfit, const kinds::Tables& tables, const kinds::Item& item) {
  const ItemRole place = place_of(item.role);
  std::erase_if(outfit.items, [&](int vnum) {
    const kinds::Item* worn = tables.item(static_cast<uint32_t>(vnum));
    return worn == nullptr || place_of(worn->role) == place;
  });
  outfit.items.push_back(static_cast<int>(item.vnum));
  if (place == ItemRole::Armour) outfit.shape.reset();
  if (place == ItemRole::Hair) outfit.hair.reset();
  if (place == ItemRole::Weapon) outfit.weapon.clear();
  if (place == ItemRole::Mount) outfit.mount.reset();
}

void NumberPanel::set_numbers(std::shared_ptr<const Numbers> numbers) {
  numbers_ = std::move(numbers);
  matches_ = numbers_ ? numbers_->search.find(search_.text()) : kinds::Matches();
  icons_.clear();
  icons_wanted_.clear();
}

bool NumberPanel::update() {
  const bool has_news = reading_.is_ready();
  if (has_news) {
    Icons read = reading_.take();
    if (reading_from_ == numbers_) icons_.merge(read);
  }
  std::erase_if(icons_wanted_, [&](uint32_t vnum) { return icons_.contains(vnum); });
  if (reading_.is_busy() || icons_wanted_.empty()) return has_news;

  reading_from_ = numbers_;
  const auto read_all = [numbers = numbers_, vnums = std::exchange(icons_wanted_, {})] {
    Icons icons;
    for (const uint32_t vnum : vnums) icons[vnum] = read_icon(*numbers, vnum);
    return icons;
  };
  reading_.start(read_all, wake_);
  return has_news;
}

std::string NumberPanel::show(PanelContext& context, const Path& input, const std::optional<std::string>& wearer) {
  context_ = &context;
  wearer_ = wearer;
  open_ = to_lower(to_text(input));
  icons_wanted_.clear();

  if (search_.show("Search items and monsters")) matches_ = numbers_->search.find(search_.text());
  if (!numbers_->warnings.empty()) {
    paragraph("Some tables could not be read", kWarningColour);
    tooltip(numbers_->warnings.front().message + "\n" + numbers_->warnings.front().remedy);
  }
  if (ImGui::BeginChild("matches", {0, -worn_height_})) {
    const size_t items = matches_.items.size();
    if (items + matches_.mobs.size() == 0) dim_text("Nothing matches.");
    ImGuiListClipper rows;
    rows.Begin(static_cast<int>(items + matches_.mobs.size()));
    while (rows.Step()) {
      for (auto i = static_cast<size_t>(rows.DisplayStart); std::cmp_less(i, rows.DisplayEnd); ++i) {
        if (i < items) {
          show_item(*matches_.items[i]);
        } else {
          show_mob(*matches_.mobs[i - items]);
        }
      }
    }
  }
  ImGui::EndChild();

  const float top = ImGui::GetCursorPosY();
  show_race();
  show_worn();
  worn_height_ = ImGui::GetCursorPosY() - top;
  return std::exchange(clicked_, {});
}

void NumberPanel::show_race() {
  if (!open_.starts_with("item:")) return;
  const Result<Number> number = kinds::parse_number(open_);
  const kinds::Item* item = number ? numbers_->tables->item(number->vnum) : nullptr;
  if (item == nullptr || item->role == ItemRole::None) return;
  std::vector<std::string> races = numbers_->races;
  std::erase_if(races, [&](const std::string& race) { return !kinds::may_wear(race, *item); });
  const auto picked = picker("Wearer", wearer_.value_or("none"), races.size(), [&](size_t i) { return races[i]; });
  if (!picked) return;

  kinds::Outfit& outfit = context_->appearance.outfit;
  outfit.race = races[*picked];
  outfit.shape.reset();
  outfit.hair.reset();
  std::erase_if(outfit.items, [&](int vnum) {
    const kinds::Item* worn = numbers_->tables->item(static_cast<uint32_t>(vnum));
    return worn == nullptr || !kinds::may_wear(outfit.race, *worn);
  });
  outfit_changed();
}

void NumberPanel::show_worn() {
  kinds::Outfit& outfit = context_->appearance.outfit;
  const kinds::Tables& tables = *numbers_->tables;
  for (const int vnum : std::vector(outfit.items)) {
    if (!show_removable(vnum, short_label(tables.item(static_cast<uint32_t>(vnum)), vnum))) continue;
    std::erase(outfit.items, vnum);
    outfit_changed();
  }
  if (outfit.mount &&
      show_removable(-1, short_label(tables.mob(static_cast<uint32_t>(*outfit.mount)), *outfit.mount))) {
    outfit.mount.reset();
    outfit_changed();
  }
}

void NumberPanel::show_item(const kinds::Item& item) {
  const bool shows = item.role != ItemRole::None;
  const char* action = item.role == ItemRole::Mount ? "Ride" : "Wear";
  const bool fits = shows && wearer_ && kinds::may_wear(*wearer_, item);
  const Number number{.of = Number::Of::Item, .vnum = item.vnum};
  if (!show_row(number, item.name, shows ? to_string(item.role) : "item", fits ? action : nullptr)) return;
  put_on(context_->appearance.outfit, *numbers_->tables, item);
  outfit_changed();
}

// Only its model tells whether it has a saddle, but the game's mounts are all NPCs.
void NumberPanel::show_mob(const kinds::Mob& mob) {
  const bool may_be_mount = wearer_ && !mob.scripts.empty() && (!mob.has_record || mob.type == "NPC");
  const Number number{.of = Number::Of::Mob, .vnum = mob.vnum};
  const std::string kind = mob.type.empty() ? "monster" : to_lower(mob.type);
  if (!show_row(number, name_of(mob), kind, may_be_mount ? "Ride" : nullptr)) return;
  context_->appearance.outfit.mount = static_cast<int>(mob.vnum);
  outfit_changed();
}

bool NumberPanel::show_row(Number number, std::string_view name, std::string_view kind, const char* button) {
  const std::string input = to_string(number);
  ImGui::PushID(input.c_str());
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const float room = ImGui::GetContentRegionAvail().x;
  const float width = std::max(button != nullptr ? room - kButtonWidth - ImGui::GetStyle().ItemSpacing.x : room, 1.0f);
  if (ImGui::Selectable("##row", input == open_, 0, {width, kIconSide})) clicked_ = input;
  if (!name.empty()) tooltip(name);

  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(start, {start.x + width, start.y + kIconSide}, true);
  if (const kinds::SharedTexture tile = number.of == Number::Of::Item ? icon(number.vnum) : nullptr) {
    const ImTextureID image = context_->ui.image(context_->renderer.textures().upload(tile)->texture);
    list.AddImage(image, start, {start.x + kIconSide, start.y + kIconSide});
  }
  const float left = start.x + kIconSide + ImGui::GetStyle().ItemSpacing.x;
  list.AddText({left, start.y + 1}, ImGui::GetColorU32(ImGuiCol_Text), printable(name.empty() ? input : name).c_str());
  list.AddText({left, start.y + kIconSide / 2}, ImGui::GetColorU32(ImGuiCol_TextDisabled),
               printable(fmt::format("{}  {}", number.vnum, kind)).c_str());
  list.PopClipRect();

  bool is_pressed = false;
  if (button != nullptr) {
    ImGui::SameLine();
    is_pressed = ImGui::Button(button, {kButtonWidth, kIconSide});
  }
  ImGui::PopID();
  return is_pressed;
}

kinds::SharedTexture NumberPanel::icon(uint32_t vnum) {
  if (const auto known = icons_.find(vnum); known != icons_.end()) return known->second;
  icons_wanted_.push_back(vnum);
  return nullptr;
}

// The clip that played may not suit another weapon or a mount.
void NumberPanel::outfit_changed() {
  pictures::Appearance& appearance = context_->appearance;
  if (appearance.outfit.race.empty()) appearance.outfit.race = wearer_.value_or("");
  appearance.motion.clear();
  appearance.idle.reset();
  context_->reopen = true;
}

}  // namespace granary::viewer
