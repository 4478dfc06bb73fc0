#include "kinds/actor/effects.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "kinds/actor/codes.hpp"
#include "kinds/actor/dress.hpp"
#include "kinds/effect/named.hpp"
#include "kinds/projectile/load.hpp"

namespace granary::kinds {
namespace {

Diagnostic too_many(const Library& library, std::string_view referrer) {
  return warning(kTooManyEffects, "only the first {} of its effects play", kMaxAttachedEffects)
      .in(library.file_of(referrer));
}

bool names_something_to_show(const ClipEvent& event) {
  const bool can_show =
      event.type == kEffectEvent || event.type == kTargetEffectEvent || event.type == kProjectileEvent;
  return can_show && !event.file.empty();
}

}  // namespace

void load_attached_effects(const Library& library, std::string_view referrer, Actor& actor, Diagnostics& warnings) {
  if (actor.effects.size() > kMaxAttachedEffects) {
    warnings.push_back(too_many(library, referrer));
    actor.effects.resize(kMaxAttachedEffects);
  }
  NamedEffects named(library, referrer, warnings);
  for (AttachedEffect& attached : actor.effects) {
    if (!attached.effect) attached.effect = named.load(attached.file);
  }
}

std::vector<Cue> load_cues(const Library& library, std::string_view referrer, std::span<const ClipEvent> events,
                           Diagnostics& warnings) {
  NamedEffects named(library, referrer, warnings);
  std::map<std::string, SharedProjectile> projectiles;
  const auto projectile_in = [&](const std::string& package) {
    const auto [known, is_new] = projectiles.try_emplace(package);
    if (is_new && named.find(package)) {
      known->second = or_warn(load_projectile(library, package, warnings), warnings).value_or(nullptr);
    }
    return known->second;
  };

  std::vector<Cue> cues;
  size_t shown = 0;
  for (uint32_t number = 0; number < events.size(); ++number) {
    Cue cue{.event = events[number], .number = number};
    if (cue.event.type == kHitEvent) {
      cues.push_back(std::move(cue));
      continue;
    }
    if (!names_something_to_show(cue.event)) continue;
    if (cue.event.type == kProjectileEvent) {
      cue.projectile = projectile_in(cue.event.file);
    } else {
      cue.effect = named.load(cue.event.file);
    }
    shown += cue.projectile ? std::max<size_t>(cue.projectile->payloads.size(), 1) : 1;
    if (shown > kMaxAttachedEffects) {
      warnings.push_back(too_many(library, referrer));
      break;
    }
    if (cue.effect || cue.projectile) cues.push_back(std::move(cue));
  }
  return cues;
}

Result<std::string> choose_bone(const Actor& actor, std::string_view name) {
  const Skeleton& skeleton = actor.parts[0].model->skeleton;
  if (const int32_t bone = find_bone_in_any_case(skeleton, name); bone != kNoBone) return skeleton.bones[bone].name;
  const std::vector<std::string> bones = bone_names(skeleton);
  if (bones.empty()) return fail(kUnknownBone, "it has no bone {}, nor any other to choose", name);
  const std::string_view match = nearest_match(name, std::vector<std::string_view>(bones.begin(), bones.end()));
  return fail(kUnknownBone, "it has no bone {}; it has {}{}", name, join(bones, ", "), did_you_mean(match));
}

}  // namespace granary::kinds
