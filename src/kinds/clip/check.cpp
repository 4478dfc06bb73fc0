#include "kinds/clip/check.hpp"

#include "base/virtual_path.hpp"
#include "formats/metin2/sound_script.hpp"
#include "formats/metin2/tables.hpp"
#include "kinds/clip/fit.hpp"
#include "kinds/clip/lists.hpp"
#include "kinds/game_folders.hpp"
#include "kinds/model/check.hpp"

namespace granary::kinds {
namespace {

// What `check` keeps of an .msa whose animation is there.
struct MotionFacts {
  size_t animation = 0;  // Its place in the index,
  uint32_t line = 0;     // and the line that names it.
};

ClipFit best_fit(const GrannyFacts& clip, const GrannyFacts& model) {
  std::optional<ClipFit> best;
  for (const NameSet& tracks : clip.track_groups) {
    for (const NameSet& bones : model.skeletons) {
      NameSet shared;
      std::ranges::set_intersection(tracks, bones, std::back_inserter(shared));
      const ClipFit fit{.matched = shared.size(), .tracks = tracks.size(), .bones = bones.size()};
      if (!best || std::pair(fit.fits(), fit.matched) > std::pair(best->fits(), best->matched)) best = fit;
    }
  }
  return best.value_or(ClipFit());
}

}  // namespace

Result<> check_motion_script(Checking& checking, ByteView bytes) {
  GRANARY_TRY(const metin2::MotionScript script, metin2::read_motion_script(bytes, checking.findings));
  if (const auto animation = checking.follow(script.animation, kNeedAnimation)) {
    checking.keep(MotionFacts{.animation = *animation, .line = script.animation.line});
  }
  for (const metin2::MotionEvent& event : script.events) {
    checking.follow(event.file, need_by_extension(event.file, kNeedEffect));
  }
  if (const std::string sounds = sound_script_of(checking.package); !sounds.empty()) checking.use(sounds);
  return {};
}

Result<> check_sound_script(Checking& checking, ByteView bytes) {
  GRANARY_TRY(const std::vector<metin2::TimedSound> sounds, metin2::read_sound_script(bytes, checking.findings));
  for (const metin2::TimedSound& sound : sounds) checking.follow(sound.file, kNeedSound);
  return {};
}

Result<> check_motion_list(Checking& checking, ByteView bytes) {
  GRANARY_TRY(const std::vector<metin2::MotionRow> rows, metin2::read_motion_list(bytes, checking.findings));
  for (const metin2::MotionRow& row : rows) checking.follow(row.file, kNeedClip);
  return {};
}

void cross_check_motion_scripts(CrossChecking& checking) {
  // A motion list is found through the script beside it.
  for (const std::string_view list : checking.files.namesakes(kMotionListFile)) {
    if (list.starts_with(kAssetFolder)) checking.require_link(*checking.files.index_of(list));
  }
  checking.for_each_kept<MotionFacts>([&](size_t script, const MotionFacts& motion) {
    const GrannyFacts* animation = checking.kept<GrannyFacts>(motion.animation);
    if (animation == nullptr || animation->has_clips) return;
    checking.findings.push_back(error(kNoAnimation, "{} holds no animation", checking.name(motion.animation))
                                    .in(checking.name(script))
                                    .at_line(motion.line));
  });
}

std::optional<Diagnostic> find_misfit(const CrossChecking& checking, size_t clip, size_t model) {
  const MotionFacts* script = checking.kept<MotionFacts>(clip);
  const MotionFacts motion = script != nullptr ? *script : MotionFacts{.animation = clip};
  const GrannyFacts* animation = checking.kept<GrannyFacts>(motion.animation);
  if (animation == nullptr) return std::nullopt;
  const ClipFit fit = best_fit(*animation, *checking.kept<GrannyFacts>(model));
  if (fit.fits()) return std::nullopt;
  return misfit(fit, checking.name(motion.animation), checking.name(model))
      .in(checking.name(clip))
      .at_line(motion.line);
}

}  // namespace granary::kinds
