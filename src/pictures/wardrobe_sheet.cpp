#include "pictures/wardrobe_sheet.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/parallel.hpp"
#include "base/virtual_path.hpp"
#include "kinds/actor/script.hpp"

namespace granary::pictures {
namespace {

// From here both the face and what hangs behind it show.
constexpr float kHairYaw = 25;

std::vector<SheetCell> cells_of(const kinds::Offer& offer, const Appearance& appearance, const DrawFrames& draw,
                                Diagnostics& warnings) {
  if (!offer.present) return {};
  Result<std::vector<Image>> frames = draw(appearance, warnings);
  if (!frames) {
    warnings.push_back(std::move(frames.error()).as(Severity::Warning));
    return {{.label = fmt::format("{}: {}", offer.id, warnings.back().code)}};
  }
  std::vector<SheetCell> cells;
  // A label that is too long loses its start.
  const std::string label = fmt::format("{} #{}", stem_of(offer.model), offer.id);
  for (Image& frame : *frames) cells.push_back({.label = label, .picture = std::move(frame)});
  return cells;
}

}  // namespace

Result<std::vector<SheetCell>> wardrobe_cells(tasks::Opener& opener, const client::Input& input, Appearance appearance,
                                              Every every, const DrawFrames& draw, Diagnostics& warnings) {
  const bool is_hair = every == Every::Hair;
  const kinds::VariantList& list = is_hair ? kinds::kHair : kinds::kShapes;
  GRANARY_TRY(const kinds::Opened opened, opener.open(input, appearance.outfit, {.decode_textures = false}, warnings));
  std::vector<kinds::Offer> offers = is_hair ? opened.wardrobe.hairs : opened.wardrobe.shapes;
  if (offers.empty()) return fail(kinds::kNothingToShow, "it has no {} to choose; name a script that has", list.noun);
  std::ranges::sort(offers, {}, &kinds::Offer::id);
  if (is_hair) {
    appearance.shot.portrait = true;
    appearance.shot.yaw = appearance.shot.yaw.value_or(kHairYaw);
  }

  std::vector<std::vector<SheetCell>> drawn(offers.size());
  std::vector<Diagnostics> found(offers.size());
  parallel_for(offers.size(), [&](size_t i) {
    Appearance worn = appearance;
    std::optional<int>& choice = is_hair ? worn.outfit.hair : worn.outfit.shape;
    choice = offers[i].id;
    drawn[i] = cells_of(offers[i], worn, draw, found[i]);
  });

  std::vector<SheetCell> cells;
  std::vector<int> missing;
  for (size_t i = 0; i < offers.size(); ++i) {
    std::ranges::move(drawn[i], std::back_inserter(cells));
    append(warnings, std::move(found[i]), opened.package);
    if (!offers[i].present) missing.push_back(offers[i].id);
  }
  if (!missing.empty()) {
    warnings.push_back(warning(list.need.code, "there is no model for {} {}", list.noun, fmt::join(missing, ", "))
                           .in(opened.library.file_of(opened.package)));
  }
  // With nothing drawn, the cause is most likely one that they share, such as an unknown clip.
  const auto is_drawn = [](const SheetCell& cell) { return !cell.picture.data.empty(); };
  if (std::ranges::none_of(cells, is_drawn)) return fail(kinds::kNothingToShow, "no {} of it can be drawn", list.noun);
  return cells;
}

}  // namespace granary::pictures
