#pragma once

// The viewer's look, and widgets that show names from files as they are: ImGui's own give `##` and `%` a meaning.

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include <imgui.h>

#include "asset/math.hpp"
#include "base/diagnostic.hpp"
#include "base/files.hpp"

namespace granary::viewer {

inline constexpr ImVec4 kWarningColour{0.96f, 0.76f, 0.35f, 1};
inline constexpr ImVec4 kErrorColour{1, 0.48f, 0.42f, 1};

void apply_theme();
// Gives the current ImGui context its own font, with those behind it.
void add_fonts(std::span<const Path> fallbacks);

void text(std::string_view line);
void dim_text(std::string_view line);
// Wraps at the panel's edge.
void paragraph(std::string_view words, std::optional<ImVec4> colour = {});
void dim_paragraph(std::string_view words);
// For the item just shown, while the pointer is on it.
void tooltip(std::string_view words);
void show_diagnostic(const Diagnostic& diagnostic);

// A line of a list; true when it is clicked. `id` tells it from its siblings. `note` is a dim second line.
bool list_row(int id, std::string_view label, bool selected, std::optional<std::string_view> note = {});
// A tick box for a run of `hidden`, ticked while any of them shows. `note` is dim.
void show_switch(std::vector<bool>& hidden, size_t first, size_t count, std::string_view label, std::string_view note,
                 std::optional<vec3> tint = {});
// A part of a panel that folds away, with a count beside its title; true while it is open.
bool section(const char* title, std::optional<size_t> count, bool open_at_first = true);
// Puts `label` in a narrow column, and makes the next item fill the rest of the line.
void field_label(const char* label);
// A drop-down list that shows `current`; gives the entry that was clicked.
std::optional<size_t> picker(const char* label, std::string_view current, size_t count,
                             const std::function<std::string(size_t)>& name_of);

class SearchBox {
 public:
  // True when the text has changed.
  bool show(const char* hint);
  bool empty() const { return text_[0] == '\0'; }
  std::string_view text() const { return text_.data(); }
  // Whether `name` has every word of the text, in any case and with either slash.
  bool matches(std::string_view name) const;

 private:
  std::array<char, 256> text_{};
};

}  // namespace granary::viewer
