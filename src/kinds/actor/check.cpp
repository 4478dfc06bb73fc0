#include "kinds/actor/check.hpp"

#include <algorithm>

#include "base/virtual_path.hpp"
#include "kinds/actor/plan.hpp"
#include "kinds/clip/check.hpp"
#include "kinds/clip/lists.hpp"
#include "kinds/kind.hpp"
#include "kinds/model/check.hpp"
#include "kinds/model/remaps.hpp"
#include "kinds/table/tables.hpp"

namespace granary::kinds {
namespace {

constexpr Need kNeedListBeside{kMissingMotionList, "motion list", Severity::Warning};

class RaceChecker {
 public:
  explicit RaceChecker(CrossChecking& checking) : checking_(checking), files_(checking.files) {}

  void check(size_t script, const Race& race) {
    for (const VariantList* list : {&kShapes, &kHair}) {
      for (const metin2::Variant& variant : race.script.*list->variants) {
        link_variant(script, race, variant);
        check_skins(race, variant);
      }
    }

    Diagnostics reported_already;
    const ActorPlan plan = plan_actor(files_, race, reported_already);
    const std::optional<size_t> model = readable_model(plan.model);
    if (model && !checking_.kept<GrannyFacts>(*model)->has_meshes) {
      checking_.findings.push_back(warning(kNothingToShow, "{} holds no mesh", plan.model)
                                       .in(race.package)
                                       .at_line(race.script.base_model.line));
    }
    checking_.link(script, find_motion_list(files_, race));
    if (model) checking_.may_link(script, join_name(folder_of(plan.model), kMotionListFile));
    const bool is_player = std::ranges::contains(kRaces, stem_of(race.package));
    for (const ClipEntry& clip : plan.clips) {
      // The game plays a player's clips by their folders, and those of others only through their list.
      if (is_player) {
        checking_.link(script, clip.package);
      } else {
        checking_.may_link(script, clip.package);
      }
      if (model) check_fit(script, *files_.index_of(clip.package), *model);
    }
    check_motion_list_is_there(race, plan.clips);
  }

 private:
  // Nothing if it is missing or broken, which the first pass has reported.
  std::optional<size_t> readable_model(std::string_view package) const {
    const std::optional<size_t> index = files_.index_of(package);
    return index && checking_.kept<GrannyFacts>(*index) != nullptr ? index : std::nullopt;
  }

  void link_variant(size_t script, const Race& race, const metin2::Variant& variant) {
    UseGraph& graph = checking_.graph;
    const UseGraph::Node node = node_of(checking_, script, variant);
    if (variant.index == 0) graph.link(script, node);
    for (const Reference& file : metin2::files_of(variant)) {
      if (file == race.script.base_model) {
        checking_.link(node, find_figure(files_, race));
      } else {
        graph.link(node, graph.set_apart(script, file.line));
      }
    }
  }

  // Those who use another script with the same clip do not meet a misfit.
  void check_fit(size_t script, size_t clip, size_t model) {
    const auto [place, is_new] = misfits_.try_emplace({clip, model});
    if (is_new) place->second = find_misfit(checking_, clip, model);
    if (place->second) checking_.report({.diagnostic = *place->second, .subjects = {script}});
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
  std::map<std::pair<size_t, size_t>, std::optional<Diagnostic>> misfits_;  // By clip and model.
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
  checking.for_each_kept<Race>([&](size_t script, const Race& race) { checker.check(script, race); });
}

UseGraph::Node node_of(CrossChecking& checking, size_t script, const metin2::Variant& variant) {
  return checking.graph.set_apart(script, variant.line);
}

}  // namespace granary::kinds
