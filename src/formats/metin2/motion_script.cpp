#include "formats/metin2/motion_script.hpp"

#include "asset/actor_plan.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/spheres.hpp"

namespace granary::metin2 {
namespace {

Blow read_blow(const ScriptBlock& block) {
  return {.hitting_type = static_cast<int32_t>(block.integer("HittingType")),
          .hit_limit = static_cast<int32_t>(block.integer("HitLimitCount")),
          .force = block.real("ExternalForce"),
          .stiffen_time = block.real("StiffenTime"),
          .invisible_time = block.real("InvisibleTime"),
          .hit_process = block.integer("EnableHitProcess", 1) != 0};
}

HitWindow read_hit(const ScriptBlock& block) {
  HitWindow hit{.start = block.real("AttackingStartTime"),
                .end = block.real("AttackingEndTime"),
                .bone = std::string(block.text("AttackingBone")),
                .weapon_length = block.real("WeaponLength")};
  if (const ScriptBlock* rows = block.block("HitPosition")) {
    for (const ScriptLine& row : rows->lines) hit.samples.push_back({row.real(), row.vector(1), row.vector(4)});
  }
  return hit;
}

// Old files put their one hit in the group itself.
std::vector<HitWindow> read_hits(const ScriptBlock& group, Diagnostics& warnings) {
  std::vector<HitWindow> hits;
  for (const ScriptBlock* block : numbered_blocks(group, "HitData", "HitDataCount", warnings)) {
    hits.push_back(read_hit(*block));
  }
  if (hits.empty() && group.find("AttackingStartTime")) hits.push_back(read_hit(group));
  const Blow blow = read_blow(group);
  for (HitWindow& hit : hits) hit.blow = blow;
  return hits;
}

// The game's editor leaves the last bone's name in an event that is attached to none.
void read_anchor(const ScriptBlock& block, MotionEvent& event) {
  if (block.integer("IndependentFlag") != 0) {
    event.follows = false;
  } else if (block.integer("AttachingEnable", 1) != 0) {
    event.bone = block.text("AttachingBoneName");
    event.follows = block.integer("FollowingEnable", 1) != 0;
  }
}

MotionEvent read_event(const ScriptBlock& block, Diagnostics& warnings) {
  MotionEvent event{.type = static_cast<int32_t>(block.integer("MotionEventType")),
                    .time = block.real("StartingTime"),
                    .duration = block.real("DuringTime"),
                    .position = block.vector(block.find("FlyPosition") ? "FlyPosition" : "EffectPosition")};
  read_anchor(block, event);
  if (event.type == kSphereHitEvent) {
    event.blow = read_blow(block);
    event.spheres = read_spheres(block, warnings);
  }
  for (const std::string_view key : {"EffectFileName", "FlyFileName", "SoundFileName"}) {
    if (event.file.path.empty()) event.file = reference_in(block, key);
  }
  return event;
}

}  // namespace

Result<MotionScript> read_motion_script(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(const ScriptBlock root, parse_script(bytes, warnings));
  MotionScript script{.animation = reference_in(root, "MotionFileName"),
                      .duration = root.real("MotionDuration"),
                      .travel = root.vector("Accumulation")};
  if (script.animation.path.empty()) return fail(kIncomplete, "it has no MotionFileName");
  if (const ScriptBlock* loop = root.block("LoopData")) {
    script.loop = {static_cast<int32_t>(loop->integer("MotionLoopCount")), loop->real("LoopStartTime"),
                   loop->real("LoopEndTime")};
  }
  if (const ScriptBlock* combo = root.block("ComboInputData")) {
    script.combo = {combo->real("PreInputTime"), combo->real("DirectInputTime"), combo->real("InputLimitTime")};
  }
  if (const ScriptBlock* attack = root.block("AttackingData")) script.hits = read_hits(*attack, warnings);
  if (const ScriptBlock* events = root.block("MotionEventData")) {
    for (const ScriptBlock* block : numbered_blocks(*events, "Event", "MotionEventDataCount", warnings)) {
      script.events.push_back(read_event(*block, warnings));
    }
  }
  return script;
}

}  // namespace granary::metin2
