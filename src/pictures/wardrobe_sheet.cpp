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
constexpr size_t kOffersAtOnce = 32;

std::vector<SheetCell> cells_of(const kinds::Offer& offer, const Appearance& appearance, const DrawFrames& draw,
                                Diagnostics& warnings) {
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

void drop_missing(std::vector<kinds::Offer>& offers, const kinds::VariantList& list, std::string_view script,
                  Diagnostics& warnings) {
  std::vector<int> missing;
  for (const kinds::Offer& offer : offers) {
    if (!offer.present) missing.push_back(offer.id);
  }
  if (missing.empty()) return;
  std::erase_if(offers, [](const kinds::Offer& offer) { return !offer.present; });
  warnings.push_back(
      warning(list.need.code, "there is no model for {} {}", list.noun, fmt::join(missing, ", ")).in(script));
}

}  // namespace

Result<> draw_wardrobe_cells(tasks::Opener& opener, const client::Input& input, Appearance appearance, Every every,
                             const DrawFrames& draw, const TakeCells& take, Diagnostics& warnings) {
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

  drop_missing(offers, list, opened.library.file_of(opened.package), warnings);

  bool has_picture = false;
  for (size_t first = 0; first < offers.size(); first += kOffersAtOnce) {
    std::vector<std::vector<SheetCell>> drawn(std::min(kOffersAtOnce, offers.size() - first));
    std::vector<Diagnostics> found(drawn.size());
    parallel_for(drawn.size(), [&](size_t i) {
      Appearance worn = appearance;
      std::optional<int>& choice = is_hair ? worn.outfit.hair : worn.outfit.shape;
      choice = offers[first + i].id;
      drawn[i] = cells_of(offers[first + i], worn, draw, found[i]);
    });
    for (size_t i = 0; i < drawn.size(); ++i) {
      has_picture = has_picture || !drawn[i].front().picture.data.empty();
      append(warnings, std::move(found[i]), opened.package);
      GRANARY_CHECK(take(std::move(drawn[i])));
    }
  }
  if (!has_picture) return fail(kinds::kNothingToShow, "no {} of it can be drawn", list.noun);
  return {};
}

}  // namespace granary::pictures
