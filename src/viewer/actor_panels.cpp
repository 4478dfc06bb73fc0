// The panels and the timeline of an ActorView.

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "asset/block_codec.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "viewer/actor_view.hpp"
#include "viewer/ui_renderer.hpp"

namespace granary::viewer {
namespace {

constexpr float kThumbnail = 48;
constexpr float kPreview = 256;

std::string_view name_or(std::string_view name, std::string_view otherwise) { return name.empty() ? otherwise : name; }

std::string describe(const kinds::Offer& entry) {
  return fmt::format("{}  {}{}", entry.id, stem_of(entry.model), entry.present ? "" : " (missing)");
}

bool pick_variant(const char* label, std::span<const kinds::Offer> entries, std::optional<int> worn,
                  std::optional<int>& wanted) {
  if (entries.empty()) return false;
  const auto current = std::ranges::find(entries, worn, &kinds::Offer::id);
  const auto picked = picker(label, current == entries.end() ? "default" : describe(*current), entries.size(),
                             [&](size_t i) { return describe(entries[i]); });
  if (picked) wanted = entries[*picked].id;
  return picked.has_value();
}

// Calls `show` for each part, under its file's name if there are several.
void for_each_part(const Actor& actor, const std::function<void(size_t, const Model&)>& show) {
  for (size_t i = 0; i < actor.parts.size(); ++i) {
    const Part& part = actor.parts[i];
    ImGui::PushID(static_cast<int>(i));
    if (actor.parts.size() > 1) dim_text(fmt::format("{}: {}", file_name_of(part.package), part.model->name));
    show(i, *part.model);
    ImGui::PopID();
  }
}

std::string describe(const Material& material) {
  constexpr std::array<std::string_view, 3> kAlphaNames{"opaque", "cut out", "blended"};
  return fmt::format("{}{}", kAlphaNames.at(std::to_underlying(material.alpha)),
                     material.two_sided ? ", two-sided" : "");
}

void show_texture(PanelContext& context, const TextureSlot& slot, const FileSource& files) {
  const ImTextureID image = context.ui.image(context.renderer.textures().upload(slot.image)->texture);
  ImGui::BeginGroup();
  ImGui::Image(image, {kThumbnail, kThumbnail});
  ImGui::SameLine();
  ImGui::BeginGroup();
  if (slot.image) {
    const Image& top = slot.image->levels[0];
    text(name_or(file_name_of(slot.package), "not from a file of its own"));
    dim_text(folder_of(slot.package));
    dim_text(fmt::format("{}x{} {}, {}", top.width, top.height, to_string(top.format),
                         count_of(slot.image->levels.size(), "level")));
  } else {
    paragraph(name_or(slot.package, slot.path));
    paragraph(slot.package.empty() ? "not found" : "cannot be read", kWarningColour);
  }
  ImGui::EndGroup();
  ImGui::EndGroup();

  if (!ImGui::IsItemHovered() || !ImGui::BeginTooltip()) return;
  text("Named as " + slot.path);
  if (!slot.package.empty()) text("Found in " + files.origin(slot.package));
  if (slot.image) {
    const vec2 size(slot.image->levels[0].width, slot.image->levels[0].height);
    const vec2 shown = size * kPreview / std::max(size.x, size.y);
    ImGui::Image(image, {shown.x, shown.y});
  }
  ImGui::EndTooltip();
}

// Each bone with its depth, parents before their children and each subtree in one run.
std::vector<std::pair<int32_t, size_t>> outline_of(const Skeleton& skeleton) {
  std::vector<std::vector<int32_t>> children(skeleton.bones.size());
  std::vector<std::pair<int32_t, size_t>> waiting;
  for (auto bone = static_cast<int32_t>(skeleton.bones.size()); bone-- > 0;) {
    const int32_t parent = skeleton.bones[bone].parent;
    if (parent == kNoBone) {
      waiting.emplace_back(bone, 0);
    } else {
      children[parent].push_back(bone);
    }
  }
  std::vector<std::pair<int32_t, size_t>> outline;
  while (!waiting.empty()) {
    const auto [bone, depth] = outline.emplace_back(waiting.back());
    waiting.pop_back();
    for (const int32_t child : children[bone]) waiting.emplace_back(child, depth + 1);
  }
  return outline;
}

}  // namespace

void ActorView::show_panels(PanelContext& context) {
  if (is_projectile_) {
    dim_paragraph("A projectile, fired at a point 10 m ahead.");
    return;
  }
  if (actor().collision) ImGui::Checkbox("Collision (C)", &context.style.collision);
  if (!is_texture_) {
    show_outfit(context);
    show_clips(context);
    show_meshes(context);
  }
  show_materials(context);
  show_skeleton(context);
}

void ActorView::show_outfit(PanelContext& context) {
  if (!section("Outfit", std::nullopt)) return;
  kinds::Outfit& wanted = context.appearance.outfit;
  context.reopen |= pick_variant("Shape", wardrobe_.shapes, wardrobe_.shape, wanted.shape);
  context.reopen |= pick_variant("Hair", wardrobe_.hairs, wardrobe_.hair, wanted.hair);

  const auto weapon_name = [](std::string_view path) { return std::string(name_or(file_name_of(path), "none")); };
  const auto weapon = [&](size_t i) { return i == 0 ? std::string() : weapons_[i - 1]; };
  if (!weapons_.empty()) {
    const std::string current = wanted.weapon.empty() && is_by_number_ ? "by item" : weapon_name(wanted.weapon);
    if (const auto picked =
            picker("Weapon", current, weapons_.size() + 1, [&](size_t i) { return weapon_name(weapon(i)); })) {
      wanted.weapon = weapon(*picked);
      context.reopen = true;
    }
  }

  const auto lod_name = [](size_t lod) { return lod == 0 ? "full" : fmt::format("LOD {}", lod); };
  if (wardrobe_.lod_count > 1) {
    if (const auto picked = picker("Detail", lod_name(wanted.lod), wardrobe_.lod_count, lod_name)) {
      wanted.lod = static_cast<int>(*picked);
      context.reopen = true;
    }
  }

  constexpr std::array kRuleNames{"default", "material", "histogram"};
  const auto rule_name = [&](size_t rule) { return kRuleNames.at(rule); };
  kinds::AlphaRule& alpha = context.appearance.options.alpha;
  if (const auto picked = picker("Alpha", rule_name(std::to_underlying(alpha)), kRuleNames.size(), rule_name)) {
    alpha = static_cast<kinds::AlphaRule>(*picked);
    context.reopen = true;
  }
  field_label("Shine");
  const bool is_by_item = !wanted.overrides_shine && wanted.shine == 0 && is_by_number_;
  if (ImGui::SliderInt("##shine", &wanted.shine, 0, 100, is_by_item ? "by item" : "%d", ImGuiSliderFlags_AlwaysClamp)) {
    wanted.overrides_shine = true;
    context.reopen = true;
  }
}

void ActorView::show_clips(PanelContext& context) {
  constexpr size_t kMostRows = 9;
  if (clips_.empty() || !section("Clips", clips_.size())) return;
  if (clips_.size() >= kMostRows) clip_search_.show("Search clips");

  const auto offer = [&](int id, std::string_view label, const std::string& name) {
    if (!list_row(id, label, name == clip_)) return;
    context.appearance.motion = name;
    context.appearance.idle = false;
    context.reopen = true;
  };
  const auto rows = static_cast<float>(std::min(clips_.size() + (can_rest_ ? 1 : 0), kMostRows));
  if (ImGui::BeginChild("clips", {0, rows * ImGui::GetTextLineHeightWithSpacing()})) {
    if (can_rest_) offer(-1, "(rest pose)", "");
    for (size_t i = 0; i < clips_.size(); ++i) {
      if (!clip_search_.matches(clips_[i].name)) continue;
      offer(static_cast<int>(i), clips_[i].name, clips_[i].name);
      if (clips_[i].name == clip_ && ImGui::IsWindowAppearing()) ImGui::SetScrollHereY();
    }
  }
  ImGui::EndChild();
}

void ActorView::show_meshes(const PanelContext& context) {
  size_t count = 0;
  for (const Part& part : actor().parts) count += part.model->meshes.size();
  if (!section("Meshes", count)) return;

  for_each_part(actor(), [&](size_t part, const Model& model) {
    std::vector<bool>& hidden = drawable_.hidden(part);
    uint32_t number = 0;
    for (const Mesh& mesh : model.meshes) {
      if (mesh.groups.empty()) continue;
      const auto colour_of = [&](uint32_t group) {
        return context.style.mode == render::Mode::Groups ? std::optional(render::group_colour(group)) : std::nullopt;
      };
      const size_t groups = mesh.groups.size();
      show_switch(hidden, number, groups, mesh.name, count_of(mesh.indices.size() / 3, "triangle"),
                  groups == 1 ? colour_of(number) : std::nullopt);
      ImGui::Indent();
      for (const TriangleGroup& group : mesh.groups) {
        const std::string& material = model.materials[group.material].name;
        if (groups > 1)
          show_switch(hidden, number, 1, material, count_of(group.triangle_count, "triangle"), colour_of(number));
        ++number;
      }
      ImGui::Unindent();
    }
  });
}

void ActorView::show_materials(PanelContext& context) {
  if (!section("Materials", std::nullopt)) return;
  for_each_part(actor(), [&](size_t, const Model& model) {
    std::set<uint32_t> used;
    for (const Mesh& mesh : model.meshes) {
      for (const TriangleGroup& group : mesh.groups) used.insert(group.material);
    }
    for (const uint32_t index : used) {
      const Material& material = model.materials[index];
      text(name_or(material.name, "(no name)"));
      ImGui::SameLine();
      dim_text(describe(material));
      for (const TextureStage& stage : material.stages) {
        if (stage.texture != kNoTexture) show_texture(context, model.textures[stage.texture], *library_.files);
      }
    }
  });
}

void ActorView::show_skeleton(PanelContext& context) {
  constexpr size_t kDeepestIndent = 16;
  const size_t count = actor().parts[0].model->skeleton.bones.size();
  if (!drawable_.has_bones() || !section("Skeleton", count, /*open_at_first=*/false)) return;
  ImGui::PushID("bones");
  for_each_part(actor(), [&](size_t part, const Model& model) {
    for (const auto& [bone, depth] : outline_of(model.skeleton)) {
      const std::string label = std::string(std::min(depth, kDeepestIndent), ' ') + model.skeleton.bones[bone].name;
      if (!list_row(bone, label, chosen_bone_ == std::pair(part, bone))) continue;
      chosen_bone_ = {part, bone};
      context.style.skeleton = true;
    }
  });
  ImGui::PopID();
}

}  // namespace granary::viewer
