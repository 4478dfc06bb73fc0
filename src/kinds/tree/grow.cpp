#include "kinds/tree/grow.hpp"

#include <algorithm>
#include <numeric>

#include "asset/portable_math.hpp"
#include "kinds/tree/codes.hpp"
#include "runtime/effect_math.hpp"

namespace granary::kinds {
namespace {

using metin2::TreeCurve;
using metin2::TreeLevel;
using metin2::TreeValues;

// Steps of this angle spread any number of children evenly round their parent.
constexpr float kGoldenAngle = 2.39996323f;

// These two were chosen to fit the billboards of real trees.
constexpr float kFullBend = 90;  // In degrees for each segment.
constexpr float kCrookedness = 0.5f;

constexpr float kThickestChild = 0.85f;  // Of its parent's radius.
constexpr float kLongest = 10;           // Of a branch, in tree sizes.
constexpr int32_t kMaxSegments = 32;
// Most places are too near to another leaf, so real trees ask for a hundred times the leaves that they get.
constexpr double kMaxLeafTries = 50'000;
constexpr double kMaxLeafTriesOnTwig = 256;
constexpr double kTooManyLeafTries = 1'000'000;

class Random {
 public:
  explicit Random(uint64_t seed) : dice_(seed) {}

  // From 0 to just below 1.
  float share() {
    constexpr uint32_t kSteps = 1 << 24;
    return static_cast<float>(dice_.of(draws_++).below(kSteps)) / kSteps;
  }

  float within(float reach) { return (2 * share() - 1) * reach; }
  size_t below(size_t count) { return static_cast<size_t>(double{share()} * static_cast<double>(count)); }

 private:
  runtime::effects::Dice dice_;
  uint64_t draws_ = 0;
};

// Keeps products of a file's numbers finite.
template <class T>
T tamed(T value) {
  return glm::clamp(value, -10'000.0f, 10'000.0f);
}

// A curve in straight pieces, whose x never falls.
class Curve {
 public:
  explicit Curve(const TreeCurve& curve)
      : low_(tamed(curve.low)), high_(tamed(curve.high)), variance_(tamed(curve.variance)) {
    constexpr int kPieces = 32;
    points_.push_back(tamed(curve.knots[0].at));
    for (size_t i = 1; i < curve.knots.size(); ++i) {
      const vec2 a = tamed(curve.knots[i - 1].at);
      const vec2 d = tamed(curve.knots[i].at);
      const vec2 b = a + tamed(curve.knots[i - 1].tangent * curve.knots[i - 1].weight);
      const vec2 c = d - tamed(curve.knots[i].tangent * curve.knots[i].weight);
      for (int piece = 1; piece <= kPieces; ++piece) {
        const float t = static_cast<float>(piece) / kPieces;
        const float s = 1 - t;
        const vec2 point = a * (s * s * s) + b * (3 * s * s * t) + c * (3 * s * t * t) + d * (t * t * t);
        points_.emplace_back(std::max(point.x, points_.back().x), point.y);
      }
    }
  }

  float shape(float x) const {
    const auto after = std::ranges::partition_point(points_, [x](vec2 point) { return point.x <= x; });
    if (after == points_.begin()) return after->y;
    if (after == points_.end()) return points_.back().y;
    return glm::mix(after[-1].y, after->y, (x - after[-1].x) / (after->x - after[-1].x));
  }

  float value(float x, Random& random) const {
    return tamed(low_ + (high_ - low_) * shape(x) + random.within(variance_));
  }

  float spread(float x) const { return tamed(variance_ * shape(x)); }

 private:
  float low_;
  float high_;
  float variance_;
  std::vector<vec2> points_;
};

struct Level {
  explicit Level(const TreeLevel& level)
      : length(level.length),
        radius(level.radius),
        angle(level.angle),
        bending(level.bending),
        radius_profile(level.radius_profile),
        bending_profile(level.bending_profile),
        crookedness(level.crookedness),
        segments(std::clamp(level.segments, 1, kMaxSegments)) {}

  Curve length;
  Curve radius;
  Curve angle;
  Curve bending;
  Curve radius_profile;
  Curve bending_profile;
  Curve crookedness;
  int32_t segments;
};

// Leans away from the way that `turn` points, towards the side at `bearing`.
quat tilted(quat turn, float degrees, float bearing) {
  const vec3 axis(portable::cos(bearing), portable::sin(bearing), 0);
  return turn * portable::angle_axis(glm::radians(degrees), axis);
}

// Rises, or droops if `degrees` is negative: by all of them when level, and never past straight up or down.
quat bent(quat turn, float degrees) {
  const vec3 way = turn * kUp;
  const float level = glm::length(vec2(way));
  if (level < 1e-4f) return turn;
  const auto elevation = static_cast<float>(portable::atan(way.z / level));
  const float angle = std::clamp(glm::radians(degrees) * level, -kPi / 2 - elevation, kPi / 2 - elevation);
  return portable::angle_axis(angle, vec3(way.y, -way.x, 0) / level) * turn;
}

// Scales the counts down evenly, if need be, so that they sum to at most `room`.
std::vector<size_t> share_out(std::span<const double> wanted, double room) {
  const double total = std::accumulate(wanted.begin(), wanted.end(), 0.0);
  const double scale = total > room ? room / total : 1;
  std::vector<size_t> counts;
  double owed = 0;
  for (const double count : wanted) {
    owed += count * scale;
    counts.push_back(static_cast<size_t>(owed));
    owed -= static_cast<double>(counts.back());
  }
  return counts;
}

class Grower {
 public:
  explicit Grower(const TreeValues& tree)
      : tree_(tree), levels_(tree.levels.begin(), tree.levels.end()), random_(static_cast<uint32_t>(tree.seed)) {}

  Growth grow(size_t leaf_maps) {
    std::vector<Branch> outermost;
    add_branch(outermost, 0, Joint(), 0, random_.share() * 2 * kPi);
    for (uint32_t level = 1; level + 1 < levels_.size(); ++level) {
      growth_.branches.append_range(outermost);
      outermost = grow_children(outermost, level);
    }
    if (leaf_maps > 0) place_leaves(outermost, std::span(tree_.leaves.maps).first(leaf_maps));
    growth_.branches.append_range(outermost);
    const Curve fold(tree_.fronds.fold);
    growth_.fold = std::clamp((fold.shape(0) - fold.shape(1)) / 4, -1.0f, 1.0f);
    return std::move(growth_);
  }

  bool was_cut_short() const { return was_cut_short_; }

 private:
  float length_of(const Curve& curve, float x) {
    return std::clamp(curve.value(x, random_), -kLongest, kLongest) * tree_.size;
  }

  // `place` is where it starts within its parent's range.
  void add_branch(std::vector<Branch>& branches, uint32_t number, const Joint& base, float place, float bearing) {
    const Level& level = levels_[number];
    Branch branch{.level = number, .length = length_of(level.length, place)};
    if (branch.length <= 0) return;
    branch.roll = glm::radians(random_.within(tamed(tree_.fronds.roll)));
    float radius = length_of(level.radius, place);
    if (base.radius > 0) radius = std::min(radius, kThickestChild * base.radius);
    const float bending = level.bending.value(place, random_);
    const float angle = level.angle.value(place, random_);
    quat turn = tilted(base.turn, number == 0 ? angle + 90 : angle, bearing);

    vec3 position = base.position;
    for (int32_t i = 0; i <= level.segments; ++i) {
      const float along = static_cast<float>(i) / static_cast<float>(level.segments);
      const quat before = turn;
      if (i < level.segments) turn = steer(turn, level, bending, along);
      const float profile = std::clamp(level.radius_profile.value(along, random_), 0.0f, kLongest);
      branch.joints.push_back({.position = position,
                               .turn = i == 0 ? turn : portable::slerp(before, turn, 0.5f),
                               .radius = std::max(radius, 0.0f) * profile});
      position += turn * kUp * (branch.length / static_cast<float>(level.segments));
    }
    joint_count_ += branch.joints.size();
    branches.push_back(std::move(branch));
  }

  quat steer(quat turn, const Level& level, float bending, float along) {
    turn = bent(turn, kFullBend * bending * (2 * level.bending_profile.value(along, random_) - 1));
    for (const vec3 axis : {vec3(1, 0, 0), vec3(0, 1, 0)}) {
      const float degrees = random_.within(kCrookedness * level.crookedness.spread(along));
      turn *= portable::angle_axis(glm::radians(degrees), axis);
    }
    return glm::normalize(turn);
  }

  std::vector<double> children_wanted(std::span<const Branch> parents) const {
    std::vector<double> wanted;
    for (const Branch& parent : parents) {
      // A count that is whole on paper must not be lost to a float's rounding.
      const double count = double{tree_.levels[parent.level].child_density} * parent.length / tree_.size + 1e-4;
      wanted.push_back(std::floor(std::max(count, 0.0)));
    }
    return wanted;
  }

  float along_parent(const Branch& parent, float place) const {
    const TreeLevel& level = tree_.levels[parent.level];
    return std::clamp(glm::mix(tamed(level.first_child), tamed(level.last_child), place), 0.0f, 1.0f);
  }

  std::vector<Branch> grow_children(std::span<const Branch> parents, uint32_t level) {
    // Half of what is left is kept for the levels that follow.
    size_t room =
        std::min(kMaxBranches - growth_.branches.size(), (kMaxJoints - joint_count_) / (levels_[level].segments + 1));
    if (level + 2 < levels_.size()) room /= 2;
    const std::vector<double> wanted = children_wanted(parents);
    if (std::accumulate(wanted.begin(), wanted.end(), 0.0) > static_cast<double>(room)) was_cut_short_ = true;
    const std::vector<size_t> counts = share_out(wanted, static_cast<double>(room));

    std::vector<Branch> children;
    for (size_t i = 0; i < parents.size(); ++i) {
      float bearing = random_.share() * 2 * kPi;
      for (size_t child = 0; child < counts[i]; ++child) {
        const float place = (static_cast<float>(child) + random_.share()) / static_cast<float>(counts[i]);
        bearing += kGoldenAngle + random_.within(0.3f);
        add_branch(children, level, parents[i].at(along_parent(parents[i], place)), place, bearing);
      }
    }
    return children;
  }

  // The twigs take turns, so that each gets its share if the leaves run out.
  void place_leaves(std::span<const Branch> twigs, std::span<const metin2::LeafMap> maps) {
    std::vector<double> wanted = children_wanted(twigs);
    if (std::accumulate(wanted.begin(), wanted.end(), 0.0) > kTooManyLeafTries) was_cut_short_ = true;
    for (double& count : wanted) count = std::min(count, kMaxLeafTriesOnTwig);
    const std::vector<size_t> tries = share_out(wanted, kMaxLeafTries);

    float gap = 0;
    for (const metin2::LeafMap& map : maps) {
      const vec2 size = card_size(tree_, map);
      if (tree_.leaves.spacing != metin2::kLeavesOverlap) gap = std::max({gap, size.x, size.y});
    }
    gap *= tamed(tree_.leaves.gap);
    const bool is_by_twig = tree_.leaves.spacing == metin2::kSpacedOnTwig;
    std::vector<std::vector<vec3>> taken(is_by_twig ? twigs.size() : 1);

    for (size_t turn = 0; turn < static_cast<size_t>(kMaxLeafTriesOnTwig); ++turn) {
      for (size_t i = 0; i < twigs.size(); ++i) {
        if (turn < tries[i]) try_leaf(twigs[i], maps, gap, taken[is_by_twig ? i : 0]);
        if (growth_.leaves.size() < kMaxLeaves) continue;
        was_cut_short_ = true;
        return;
      }
    }
  }

  void try_leaf(const Branch& twig, std::span<const metin2::LeafMap> maps, float gap, std::vector<vec3>& taken) {
    const float place = random_.share();
    const float along = along_parent(twig, place);
    const Joint joint = twig.at(along);
    const float angle = levels_.back().angle.value(place, random_);
    const vec3 way = tilted(joint.turn, angle, random_.share() * 2 * kPi) * kUp;
    const vec3 position = joint.position + way * length_of(levels_.back().length, place);
    const auto is_near = [&](vec3 other) { return glm::all(glm::lessThan(glm::abs(other - position), vec3(gap))); };
    if (gap > 0 && std::ranges::any_of(taken, is_near)) return;
    taken.push_back(position);

    Leaf leaf{.position = position, .map = choose_map(maps, along)};
    leaf.mirrored = random_.share() < 0.5f;
    leaf.brightness = 1 - std::clamp(maps[leaf.map].brightness_variance, 0.0f, 1.0f) * random_.share() / 2;
    growth_.leaves.push_back(leaf);
  }

  uint32_t choose_map(std::span<const metin2::LeafMap> maps, float along) {
    const bool blooms = random_.share() < tree_.leaves.blossom_chance && along >= tree_.leaves.first_blossom;
    std::vector<uint32_t> fitting;
    for (uint32_t i = 0; i < maps.size(); ++i) {
      if (maps[i].is_blossom == blooms) fitting.push_back(i);
    }
    return fitting.empty() ? random_.below(maps.size()) : fitting[random_.below(fitting.size())];
  }

  const TreeValues& tree_;
  std::vector<Level> levels_;
  Random random_;
  Growth growth_;
  size_t joint_count_ = 0;
  bool was_cut_short_ = false;
};

}  // namespace

Joint Branch::at(float along) const {
  const float steps = along * static_cast<float>(joints.size() - 1);
  const size_t first = std::min(static_cast<size_t>(steps), joints.size() - 2);
  const float share = steps - static_cast<float>(first);
  const Joint& from = joints[first];
  const Joint& to = joints[first + 1];
  return {.position = glm::mix(from.position, to.position, share),
          .turn = portable::slerp(from.turn, to.turn, share),
          .radius = glm::mix(from.radius, to.radius, share)};
}

vec2 card_size(const TreeValues& tree, const metin2::LeafMap& map) {
  return glm::clamp(vec2(map.size), 0.0f, kLongest) * tree.size;
}

Result<Growth> grow_tree(const TreeValues& tree, size_t leaf_maps, Diagnostics& warnings) {
  assert(leaf_maps <= tree.leaves.maps.size());
  if (tree.size < 0.01f || tree.size > kMaxTreeSize) {
    return fail(kTreeNotGrown, "its size is {:g} cm, not from 0.01 to {:g}", tree.size, kMaxTreeSize);
  }
  if (tree.levels.size() < 2) return fail(kTreeNotGrown, "it lacks the level of its trunk or of its leaves");
  Grower grower(tree);
  Growth growth = grower.grow(leaf_maps);
  if (growth.branches.empty()) return fail(kTreeNotGrown, "its trunk has no length");
  if (grower.was_cut_short()) {
    warnings.push_back(warning(kTreeCutShort,
                               "it asks for more than a tree may have, and got {} branches and {} leaves",
                               growth.branches.size(), growth.leaves.size()));
  }
  return growth;
}

}  // namespace granary::kinds
