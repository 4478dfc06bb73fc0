#include "render/actor_effects.hpp"

#include <algorithm>

#include "render/effect_drawable.hpp"

namespace granary::render {
namespace {

constexpr int64_t kEarlierPlays = 3;  // How many plays of a clip its effects may outlive.
constexpr size_t kMostMomentsFramed = 16;
// How far the camera gives way to an effect on each side, as a share of the body's largest side.
constexpr float kLastingReach = 0.2f;
constexpr float kEventReach = 0.6f;

// Keeps the seeds of lasting effects apart from those of events.
constexpr uint64_t kLastingSeeds = ~uint64_t{0};

void add_within(std::vector<vec3>& all, std::span<const vec3> points, const Bounds& body, float reach) {
  const vec3 size = body.max - body.min;
  const float margin = reach * std::max({size.x, size.y, size.z});
  for (const vec3 point : points) {
    if (!std::isfinite(glm::dot(point, point))) continue;
    all.push_back(body.empty() ? point : glm::clamp(point, body.min - margin, body.max + margin));
  }
}

float fullest_time(const SharedEffect& effect, uint64_t seed) {
  return EffectDrawable(effect, seed).start_time(std::nullopt, 1);
}

}  // namespace

uint64_t event_seed(uint64_t seed, uint32_t number, uint64_t play) { return seed_for(seed_for(seed, number), play); }

ActorEffects::ActorEffects(const Actor& actor, const std::shared_ptr<const Motion>& motion, std::vector<Cue> cues,
                           uint64_t seed)
    : anchors_(std::make_shared<Anchors>(actor, motion)),
      duration_(motion ? motion->duration() : 0),
      seed_(seed),
      has_body_(!actor.parts[0].model->meshes.empty() || !actor.parts[0].model->skeleton.bones.empty()),
      trails_(trails_of(actor, cues, *anchors_)),
      cues_(std::move(cues)) {
  std::map<const Effect*, float> head_starts;
  for (size_t i = 0; i < actor.effects.size(); ++i) {
    const AttachedEffect& attached = actor.effects[i];
    if (!attached.effect) continue;
    const bool ends = length_of(*attached.effect).has_value();
    if (ends && !first_that_ends_) first_that_ends_ = attached.effect;
    const uint64_t own_seed = seed_for(seed_for(seed, kLastingSeeds), i);
    // An endless effect is at its fullest at time 0, which most pictures show. The game's glows come in bursts.
    const auto [head_start, is_new] = head_starts.try_emplace(attached.effect.get());
    if (is_new && !ends) head_start->second = fullest_time(attached.effect, own_seed);
    lasting_.emplace_back(attached.effect,
                          Playing{.seed = own_seed,
                                  .start = -head_start->second,
                                  .repeats = true,
                                  .matrix = anchors_->following(attached.part, attached.bone, attached.position)});
  }
  // A clip never comes to an event after its end. Scripts round their times, and cooked clips their durations.
  constexpr float kRounding = 0.001f;
  std::erase_if(cues_, [&](const Cue& cue) {
    return (!cue.effect && !cue.projectile) || cue.event.start > duration_ + kRounding;
  });
}

// The clip's duration itself still belongs to its first play.
int64_t ActorEffects::play_at(float time) const {
  constexpr float kMostPlays = 1e12f;
  if (duration_ <= 0 || time <= duration_) return 0;
  return static_cast<int64_t>(std::min(time / duration_, kMostPlays));
}

std::vector<RibbonVertex> ActorEffects::strip_of(const Trail& trail, float time) const {
  return trail_at(trail, time, static_cast<float>(play_at(time)) * duration_);
}

ActorEffects::Fired ActorEffects::fire(const Cue& cue, int64_t play) {
  const float in_clip = std::max(cue.event.start, 0.0f);
  Fired fired{.start = static_cast<float>(play) * duration_ + in_clip};
  std::optional<MatrixAt> matrix = anchors_->of_event(cue.event);
  if (!matrix) return fired;
  const uint64_t seed = event_seed(seed_, cue.number, play);
  if (cue.projectile) {
    const vec3 from = (*matrix)(in_clip)[3];
    if (!std::isfinite(glm::dot(from, from))) return fired;
    Flight flight(*cue.projectile, {.from = from, .start = fired.start, .seed = seed});
    fired.length = flight.length();
    fired.shown.emplace(std::move(flight));
    return fired;
  }
  // One that never ends gives way to its next playing, or they would pile up.
  fired.length = length_of(*cue.effect).value_or(duration_ > 0 ? duration_ : std::numeric_limits<float>::max());
  fired.shown.emplace(EffectInstance(cue.effect, {.seed = seed, .start = fired.start, .matrix = std::move(*matrix)}));
  return fired;
}

std::vector<std::variant<EffectInstance, Flight>*> ActorEffects::fired_at(float time) {
  const int64_t last = play_at(time);
  const int64_t first = std::max(last - kEarlierPlays, int64_t{0});
  std::erase_if(fired_, [&](const auto& entry) {
    const auto [play, place] = entry.first;
    return play < first || play > last;
  });
  std::vector<std::variant<EffectInstance, Flight>*> shown;
  for (int64_t play = first; play <= last; ++play) {
    for (size_t i = 0; i < cues_.size(); ++i) {
      const auto [entry, is_new] = fired_.try_emplace({play, i});
      Fired& fired = entry->second;
      if (is_new) fired = fire(cues_[i], play);
      if (fired.shown && time >= fired.start && time - fired.start <= fired.length) shown.push_back(&*fired.shown);
    }
  }
  return shown;
}

bool ActorEffects::run_on() {
  if (!run_on_) {
    run_on_ = !lasting_.empty() || std::ranges::any_of(cues_, [&](const Cue& cue) {
      const Fired fired = fire(cue, 0);
      return fired.start + fired.length > duration_ || (cue.effect && !length_of(*cue.effect));
    });
  }
  return *run_on_;
}

float ActorEffects::start_time(std::optional<float> asked, uint32_t frames) {
  if (asked && *asked <= kLatestEffectTime) return *asked;
  if (asked && duration_ <= 0) return kLatestEffectTime;
  if (asked) {
    // Whole plays are taken off, so that the pose is the one that was asked for.
    const float in_clip = std::fmod(*asked, duration_);
    return in_clip + duration_ * std::floor(std::max(kLatestEffectTime - in_clip, 0.0f) / duration_);
  }

  if (!has_body_ && frames == 1 && !cues_.empty()) {
    const Fired shot = fire(cues_[0], 0);
    if (const Flight* flight = shot.shown ? std::get_if<Flight>(&*shot.shown) : nullptr) {
      return std::min(flight->time_in_air() / 2, 1.0f);
    }
  }
  if (duration_ > 0 || !first_that_ends_) return 0;
  return fullest_time(first_that_ends_, seed_);
}

std::vector<vec3> ActorEffects::points_to_frame(std::span<const Moment> moments, const Camera& camera,
                                                const Bounds& body) {
  std::vector<vec3> points;
  const size_t stride = (moments.size() + kMostMomentsFramed - 1) / kMostMomentsFramed;
  for (size_t i = 0; i < moments.size(); i += stride) {
    const float time = moments[i].time;
    if (i > 0 && time == moments[i - stride].time) continue;
    for (EffectInstance& instance : lasting_) add_within(points, instance.points_at(time, camera), body, kLastingReach);
    for (const Trail& trail : trails_) {
      std::vector<vec3> swept;
      for (const RibbonVertex& vertex : strip_of(trail, time)) {
        swept.push_back(transform_point(kMetin2Basis, vertex.position));
      }
      add_within(points, swept, body, kLastingReach);
    }
    for (auto* shown : fired_at(time)) {
      std::visit([&](auto& one) { add_within(points, one.points_at(time, camera), body, kEventReach); }, *shown);
    }
  }
  return points;
}

void ActorEffects::add_to(Scene& scene, Renderer& renderer) {
  for (const Trail& trail : trails_) {
    const std::vector<RibbonVertex> strip = strip_of(trail, scene.time);
    if (!strip.empty()) add_ribbon(scene, strip, {});
  }
  for (EffectInstance& instance : lasting_) instance.add_to(scene, renderer);
  for (auto* shown : fired_at(scene.time)) std::visit([&](auto& one) { one.add_to(scene, renderer); }, *shown);
}

}  // namespace granary::render
