#include "kinds/actor/check.hpp"

#include <algorithm>

#include "base/virtual_path.hpp"
#include "kinds/actor/plan.hpp"
#include "kinds/clip/check.hpp"
#include "kinds/clip/lists.hpp"
#include "kinds/kind.hpp"
#include "kinds/model/check.hpp"
#include "kinds/model/remaps.hpp"

namespace granary::kinds {
namespace {

constexpr Need kNeedListBeside{kMissingMotionList, "motion list", Severity::Warning};

class RaceChecker {
 public:
  explicit RaceChecker(CrossChecking& checking) : checking_(checking), files_(checking.files) {}

  void check(const Race& race) {
    for (const metin2::Variant& shape : race.script.shapes) check_skins(race, shape);
    for (const metin2::Variant& hair : race.script.hair) check_skins(race, hair);

    Diagnostics reported_already;
    const ActorPlan plan = plan_actor(files_, race, reported_already);
    const std::optional<size_t> model = readable_model(plan.model);
    if (model && !checking_.kept<GrannyFacts>(*model)->has_meshes) {
      checking_.findings.push_back(warning(kNothingToShow, "{} holds no mesh", plan.model)
                                       .in(race.package)
                                       .at_line(race.script.base_model.line));
    }
    for (const ClipEntry& clip : plan.clips) {
      checking_.use(clip.package);
      const size_t place = *files_.index_of(clip.package);
      if (model && fitted_.emplace(place, *model).second) check_fit(checking_, place, *model);
    }
    check_motion_list_is_there(race, plan.clips);
  }

 private:
  // Nothing if it is missing or broken, which the first pass has reported.
  std::optional<size_t> readable_model(std::string_view package) const {
    const std::optional<size_t> index = files_.index_of(package);
    return index && checking_.kept<GrannyFacts>(*index) != nullptr ? index : std::nullopt;
  }

  void check_skins(const Race& race, const metin2::Variant& variant) {
    if (variant.skins.empty()) return;
    const std::optional<size_t> model = readable_model(resolve_file(files_, variant.model.path, race.package).package);
    if (!model) return;
    const std::vector<std::string>& paths = checking_.kept<GrannyFacts>(*model)->slot_paths;
    append(checking_.findings, unmatched_remaps(checking_.name(*model), paths, remaps_of(variant)), race.package);
  }

  // Players keep their clips in folders, and need no list.
  void check_motion_list_is_there(const Race& race, std::span<const ClipEntry> clips) {
    if (!race.script.motion_list.path.empty() || !find_motion_list(files_, race).empty()) return;
    const std::string_view folder = folder_of(race.package);
    if (std::ranges::none_of(clips, [&](const ClipEntry& clip) { return folder_of(clip.package) == folder; })) return;
    const Resolved missed{.searched = {join_name(folder, kMotionListFile)}};
    checking_.findings.push_back(files_.fault(kNeedListBeside, {std::string(kMotionListFile)}, missed, race.package));
  }

  CrossChecking& checking_;
  const NameIndex& files_;
  std::set<std::pair<size_t, size_t>> fitted_;  // Clips and models.
};

}  // namespace

Result<> check_race_script(Checking& checking, ByteView bytes) {
  GRANARY_TRY(metin2::RaceScript script, metin2::read_race_script(bytes, checking.findings));
  checking.follow(script.base_model, kNeedModel);
  if (const auto list = checking.follow(script.motion_list, kNeedMotionList)) {
    const std::string& name = checking.files.entries()[*list].name;
    const Kind* kind = checking.kinds.claiming(name);
    if (kind == nullptr || kind->check == nullptr) checking.check_other(name, check_motion_list);
  }
  // Shape 0 comes first, since a path is reported at its first use and matters most there.
  for (const metin2::Variant& shape : script.shapes) {
    if (shape.index != 0) continue;
    checking.follow(shape.model, need_of(kShapes, shape));
    for (const metin2::SkinRemap& skin : shape.skins) checking.follow(skin.target, kNeedTexture);
  }
  for (const VariantList* list : {&kShapes, &kHair}) {
    for (const metin2::Variant& variant : script.*list->variants) {
      checking.follow_all(metin2::files_of(variant), list->need);
    }
  }
  checking.follow_all(script.extras, kNeedFile);
  checking.keep(race_of(checking.package, std::move(script)));
  return {};
}

void cross_check_races(CrossChecking& checking) {
  RaceChecker checker(checking);
  checking.for_each_kept<Race>([&](size_t /*index*/, const Race& race) { checker.check(race); });
}

}  // namespace granary::kinds
