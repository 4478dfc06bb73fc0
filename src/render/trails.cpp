#include "render/trails.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace granary::render {
namespace {

bool is_hand(std::string_view bone) { return to_lower(bone).starts_with("equip_"); }

}  // namespace

std::vector<Trail> trails_of(const Actor& actor, std::span<const Cue> cues, Anchors& anchors) {
  // A hit names one hand where both strike, and some misspell it. So any hand's length serves for each.
  float length = 0;
  for (const Cue& cue : cues) {
    if (cue.event.type == kHitEvent && is_hand(cue.event.bone)) length = std::max(length, cue.event.weapon_length);
  }
  std::set<std::string> hands;
  for (const Part& part : actor.parts) {
    if (length > 0 && part.attachment == Attachment::ToBone && is_hand(part.bone)) hands.insert(part.bone);
  }
  std::vector<Trail> trails;
  trails.reserve(hands.size());
  for (const std::string& hand : hands) {
    trails.push_back({.hand = anchors.following(0, hand, vec3(0)), .length = length});
  }
  return trails;
}

std::vector<RibbonVertex> trail_at(const Trail& trail, float time, float since) {
  constexpr int kPieces = 48;  // A blade turns by up to half a turn in a thirtieth of a second.
  constexpr vec3 kColour{0.78f, 0.86f, 1};
  constexpr float kAlphaAtTip = 0.55f;
  std::vector<RibbonVertex> strip;
  for (int piece = 0; piece <= kPieces; ++piece) {
    const float age = static_cast<float>(piece) / kPieces;
    const float then = time - age * kTrailSeconds;
    if (then <= since) break;
    const mat4 hand = trail.hand(then);
    strip.push_back({.position = hand[3], .colour = {kColour, 0}});
    strip.push_back(
        {.position = transform_point(hand, {0, 0, trail.length}), .colour = {kColour, kAlphaAtTip * (1 - age)}});
  }
  return strip;
}

}  // namespace granary::render
