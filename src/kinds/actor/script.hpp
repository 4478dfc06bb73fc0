#pragma once

// An .msm, and what its entries mean.

#include "formats/metin2/race_script.hpp"
#include "kinds/actor/codes.hpp"
#include "kinds/clip/codes.hpp"
#include "kinds/opened.hpp"
#include "kinds/resolver.hpp"

namespace granary::kinds {

inline bool is_script_name(std::string_view package) { return package.ends_with(".msm"); }

inline constexpr Need kNeedMotionList{kMissingClip, "motion list", Severity::Error};

// What each of a script's two lists of variants is called, and what it means if one is unknown or missing.
struct VariantList {
  std::string_view noun;
  std::vector<metin2::Variant> metin2::RaceScript::* variants;
  Code unknown;
  Need need;
};
inline constexpr VariantList kShapes{
    "shape", &metin2::RaceScript::shapes, kUnknownShape, {kMissingCostume, "costume file", Severity::Warning}};
inline constexpr VariantList kHair{
    "hair", &metin2::RaceScript::hair, kUnknownHair, {kMissingHair, "hair file", Severity::Warning}};

// Of its model. Shape 0 is no costume: it is what a monster looks like.
inline Need need_of(const VariantList& list, const metin2::Variant& variant) {
  return &list == &kShapes && variant.index == 0 ? kNeedModel : list.need;
}

// A script, and the package that its paths start from. Each shape names a model: the base model, if the file gives it
// no other.
struct Race {
  std::string package;
  metin2::RaceScript script;
};

Race race_of(std::string_view package, metin2::RaceScript script);
Result<Race> load_race(const FileSource& files, std::string_view package, Diagnostics& warnings);

// A shape's or a hair's skins, with their targets not yet sought.
std::vector<Remap> remaps_of(const metin2::Variant& variant);

// The package of its base model, or if it names none, of its first shape's. Empty if that is missing.
std::string find_figure(const FileSource& files, const Race& race);

// The package of its motion list; empty if it has none.
std::string find_motion_list(const FileSource& files, const Race& race);

// From its motion list; if it has none, those around its model.
std::vector<ClipEntry> race_clips(const FileSource& files, const Race& race, Diagnostics& warnings);

}  // namespace granary::kinds
