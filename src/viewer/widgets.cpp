#include "viewer/widgets.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"

namespace granary::viewer {
namespace {

constexpr ImVec4 rgb(uint32_t hex, float alpha = 1) {
  return {static_cast<float>(hex >> 16) / 255, static_cast<float>((hex >> 8) & 255) / 255,
          static_cast<float>(hex & 255) / 255, alpha};
}

void paint(std::initializer_list<ImGuiCol> parts, ImVec4 colour) {
  for (const ImGuiCol part : parts) ImGui::GetStyle().Colors[part] = colour;
}

}  // namespace

void apply_theme() {
  ImGuiStyle& style = ImGui::GetStyle();
  style.FontSizeBase = 14;
  style.WindowPadding = {10, 8};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 5};
  style.IndentSpacing = 14;
  style.ScrollbarSize = 10;
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;

  paint({ImGuiCol_Text}, rgb(0xdfe2e8));
  paint({ImGuiCol_TextDisabled}, rgb(0x8b919e));
  paint({ImGuiCol_WindowBg}, rgb(0x1e2025));
  paint({ImGuiCol_PopupBg}, rgb(0x262930));
  paint({ImGuiCol_ScrollbarBg}, rgb(0, 0));
  paint({ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong}, rgb(0x141518));
  paint({ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_CheckboxSelectedBg}, rgb(0x2e323a));
  paint({ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab},
        rgb(0x3d424d));
  paint({ImGuiCol_FrameBgActive, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrabHovered}, rgb(0x4a505d));
  paint({ImGuiCol_Header, ImGuiCol_ButtonActive, ImGuiCol_TextSelectedBg}, rgb(0x7a5c22));
  paint({ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive}, rgb(0x94702a));
  paint({ImGuiCol_CheckMark, ImGuiCol_SeparatorHovered, ImGuiCol_SeparatorActive}, rgb(0xe3ad45));
}

void add_fonts(std::span<const Path> fallbacks) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.AddFontDefaultVector();
  ImFontConfig merged;
  merged.MergeMode = true;
  merged.Flags = ImFontFlags_NoLoadError;
  for (const Path& path : fallbacks) atlas.AddFontFromFileTTF(to_text(path).c_str(), 0, &merged);
}

void text(std::string_view line) { ImGui::TextUnformatted(printable(line).c_str()); }

void dim_text(std::string_view line) { ImGui::TextDisabled("%s", printable(line).c_str()); }

void paragraph(std::string_view words, std::optional<ImVec4> colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour.value_or(ImGui::GetStyleColorVec4(ImGuiCol_Text)));
  ImGui::TextWrapped("%s", printable(words).c_str());
  ImGui::PopStyleColor();
}

void dim_paragraph(std::string_view words) { paragraph(words, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled)); }

void tooltip(std::string_view words) {
  if (ImGui::IsItemHovered() && !ImGui::IsAnyMouseDown()) ImGui::SetTooltip("%s", printable(words).c_str());
}

void show_diagnostic(const Diagnostic& diagnostic) {
  const std::string line = diagnostic.line > 0 ? fmt::format(":{}", diagnostic.line) : "";
  paragraph(fmt::format("{}{} [{}]", diagnostic.file, line, diagnostic.code),
            diagnostic.severity == Severity::Error ? kErrorColour : kWarningColour);
  paragraph(diagnostic.message);
  dim_paragraph(diagnostic.remedy);
}

bool list_row(int id, std::string_view label, bool selected, std::optional<std::string_view> note) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const float line = ImGui::GetTextLineHeight();
  ImGui::PushID(id);
  const bool clicked = ImGui::Selectable("##row", selected, 0, {0, note ? 2 * line : line});
  ImGui::PopID();
  if (!ImGui::IsItemVisible()) return clicked;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddText(start, ImGui::GetColorU32(ImGuiCol_Text), printable(label).c_str());
  if (note)
    list.AddText({start.x, start.y + line}, ImGui::GetColorU32(ImGuiCol_TextDisabled), printable(*note).c_str());
  return clicked;
}

void show_switch(std::vector<bool>& hidden, size_t first, size_t count, std::string_view label, std::string_view note,
                 std::optional<vec3> tint) {
  const auto begin = hidden.begin() + static_cast<ptrdiff_t>(first);
  const auto end = begin + static_cast<ptrdiff_t>(count);
  bool shown = std::find(begin, end, false) != end;
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, 1);
  if (tint) ImGui::PushStyleColor(ImGuiCol_CheckMark, {tint->r, tint->g, tint->b, 1});
  if (ImGui::Checkbox(fmt::format("##{} {}", first, count).c_str(), &shown)) std::fill(begin, end, !shown);
  if (tint) ImGui::PopStyleColor();
  ImGui::SameLine();
  text(label.empty() ? "(no name)" : label);
  ImGui::SameLine();
  dim_text(note);
  ImGui::PopStyleVar();
}

bool section(const char* title, std::optional<size_t> count, bool open_at_first) {
  const std::string label = fmt::format("{}{}###{}", title, count ? fmt::format(" ({})", *count) : "", title);
  ImGui::PushStyleColor(ImGuiCol_Header, rgb(0x292c33));
  const bool open = ImGui::CollapsingHeader(label.c_str(), open_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0);
  ImGui::PopStyleColor();
  return open;
}

void field_label(const char* label) {
  ImGui::AlignTextToFramePadding();
  dim_text(label);
  ImGui::SameLine(70);
  ImGui::SetNextItemWidth(-FLT_MIN);
}

std::optional<size_t> picker(const char* label, std::string_view current, size_t count,
                             const std::function<std::string(size_t)>& name_of) {
  std::optional<size_t> picked;
  field_label(label);
  if (ImGui::BeginCombo(fmt::format("##{}", label).c_str(), printable(current).c_str(), ImGuiComboFlags_HeightLarge)) {
    for (size_t i = 0; i < count; ++i) {
      const std::string name = name_of(i);
      if (list_row(static_cast<int>(i), name, name == current)) picked = i;
      if (name == current) ImGui::SetItemDefaultFocus();
    }
    ImGui::EndCombo();
  }
  return picked;
}

bool SearchBox::show(const char* hint) {
  ImGui::SetNextItemWidth(-FLT_MIN);
  return ImGui::InputTextWithHint(fmt::format("##{}", hint).c_str(), hint, text_.data(), text_.size(),
                                  ImGuiInputTextFlags_EscapeClearsAll);
}

bool SearchBox::matches(std::string_view name) const {
  const auto fold = [](char c) { return c == '\\' ? '/' : to_lower(c); };
  return std::ranges::all_of(split(text_.data(), ' '), [&](std::string_view word) {
    return std::ranges::contains_subrange(name, word, {}, fold, fold);
  });
}

}  // namespace granary::viewer
