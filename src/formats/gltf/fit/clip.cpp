// Errors add up along a limb, but seldom all at once and in one direction, so dividing the tolerance between the
// bones wastes keys. Each bone starts with a generous share, and the result is played through the whole skeleton.
// Where a point strays, the bones above it get less, and are fitted again for that block of time alone.

#include "formats/gltf/fit/clip.hpp"

#include "base/bytes.hpp"
#include "formats/gltf/fit/bone.hpp"
#include "formats/gltf/fit/measure.hpp"

namespace granary::gltf {
namespace {

constexpr float kTightening = 0.8f;
constexpr float kMargin = 0.8f;  // For the moments between those that are measured.
constexpr int kMaxRounds = 10;
constexpr int kRoundsWithShorts = 6;

// Errors peak at keys and between them. So each part of a block is measured at a few moments, and at more if it is
// crowded with keys.
constexpr size_t kPartsOfABlock = 4;
constexpr size_t kFewestMoments = 8;
constexpr size_t kMostMoments = 64;
constexpr size_t kMomentsForAKey = 2;
constexpr float kBlocksPerSecond = 211.0f / (kPartsOfABlock * kFewestMoments);  // In step with no frame rate.
constexpr float kShortestClip = 1e-6f;                                          // In seconds. It keeps rates finite.
// A clip that would have more blocks gets longer ones.
constexpr size_t kMaxBlocks = 1 << 11;
constexpr size_t kMaxBlocksTimesBones = 1 << 16;

// The share of the tolerance for each bone's channels. It falls with the number that move in the bone's longest chain.
std::vector<float> first_shares(std::span<const RigBone> bones, std::span<const BoneSplines> splines) {
  std::vector<float> chains(bones.size());
  for (size_t i = 0; i < bones.size(); ++i) {
    chains[i] = bones[i].parent == kNoBone ? 0 : chains[bones[i].parent];
    for (const bool moves : {splines[i].position.moves(), splines[i].orientation.moves(), splines[i].scale_moves()}) {
      if (moves) ++chains[i];
    }
  }
  std::vector<float> shares(bones.size());
  for (size_t i = bones.size(); i-- > 0;) {
    const int32_t parent = bones[i].parent;
    if (parent != kNoBone) chains[parent] = std::max(chains[parent], chains[i]);
    // The power of 3/8, and the factor, gave real clips the fewest keys that seldom need a second round.
    const float count = std::max(chains[i], 2.0f);
    shares[i] = 0.38f / std::sqrt(std::sqrt(count * std::sqrt(count)));
  }
  return shares;
}

// For each of so many equal parts of the clip, the most keys that one channel has there.
std::vector<uint32_t> most_keys(std::span<const BoneKeys> bones, size_t parts, float duration) {
  std::vector<uint32_t> most(parts);
  const float parts_per_second = static_cast<float>(parts) / std::max(duration, kShortestClip);
  const auto last_part = static_cast<float>(parts - 1);
  for (const BoneKeys& keys : bones) {
    for (const BoneChannel* channel : {&keys.translation, &keys.rotation, &keys.scale}) {
      uint32_t part_before = 0;
      uint32_t count = 0;
      for (const float time : channel->times) {
        const auto part = static_cast<uint32_t>(std::min(time * parts_per_second, last_part));
        count = part == part_before ? count + 1 : 1;
        part_before = part;
        most[part] = std::max(most[part], count);
      }
    }
  }
  return most;
}

class ClipFitter {
 public:
  ClipFitter(std::span<const RigBone> bones, std::span<const BoneCurve> curves, float duration, float tolerance)
      : bones_(bones), duration_(duration), limit_(kMargin * tolerance), keys_(bones.size()) {
    const size_t most_blocks = std::clamp<size_t>(kMaxBlocksTimesBones / bones.size(), 1, kMaxBlocks);
    errors_.resize(static_cast<size_t>(std::min(duration * kBlocksPerSecond + 1, static_cast<float>(most_blocks))));
    const float blocks_per_second = static_cast<float>(errors_.size()) / std::max(duration, kShortestClip);

    splines_.reserve(curves.size());
    for (const BoneCurve& curve : curves) splines_.push_back(curve.splines());
    const std::vector<Levers> levers = levers_of(bones, splines_, duration);
    const std::vector<float> shares = first_shares(bones, splines_);
    allowances_.reserve(bones.size());
    fitters_.reserve(bones.size());
    for (size_t i = 0; i < bones.size(); ++i) {
      const float allowance = shares[i] * tolerance;
      allowances_.push_back(
          {.by_block = std::vector(errors_.size(), allowance), .blocks_per_second = blocks_per_second});
      fitters_.emplace_back(bones[i], curves[i], splines_[i], levers[i], duration, allowance);
    }
  }

  FittedClip fit() && {
    const Period whole{.end = duration_};
    std::vector<Period> changed{whole};
    for (size_t i = 0; i < bones_.size(); ++i) fitters_[i].fit(keys_[i], whole, 0, allowances_[i], changed);
    for (int round = 1;; ++round) {
      const std::vector<std::vector<size_t>> tightened = measure(std::exchange(changed, {}));
      if (round == kMaxRounds || std::ranges::max(errors_) <= limit_) break;
      for (size_t i = 0; i < bones_.size(); ++i) refit(i, tightened[i], round, changed);
    }
    return {.bones = std::move(keys_), .error = std::ranges::max(errors_)};
  }

 private:
  // `blocks` need not be whole.
  float time_after(float blocks) const { return duration_ * (blocks / static_cast<float>(errors_.size())); }

  Period period_of(size_t first_block, size_t last_block) const {
    return {.start = time_after(static_cast<float>(first_block)),
            .end = time_after(static_cast<float>(last_block + 1))};
  }

  // `keys` is from most_keys.
  std::vector<float> moments_of(size_t block, std::span<const uint32_t> keys) const {
    std::vector<float> moments;
    for (size_t part = 0; part < kPartsOfABlock; ++part) {
      const size_t wanted = kMomentsForAKey * keys[block * kPartsOfABlock + part];
      const size_t count = std::clamp(wanted, kFewestMoments, kMostMoments);
      for (size_t i = 0; i < count; ++i) {
        const float parts = static_cast<float>(part) + (static_cast<float>(i) + 0.5f) / static_cast<float>(count);
        moments.push_back(time_after(static_cast<float>(block) + parts / kPartsOfABlock));
      }
    }
    const float last = moments.back();
    moments.resize(round_up(moments.size(), 4), last);
    return moments;
  }

  // Measures the blocks that those periods touch, and those that strayed. Gives, for each bone, the blocks where its
  // allowance was cut.
  std::vector<std::vector<size_t>> measure(std::span<const Period> changed) {
    std::vector<bool> is_due(errors_.size());
    for (const Period& period : changed) {
      const size_t last = allowances_[0].block_at(period.end);
      for (size_t block = allowances_[0].block_at(period.start); block <= last; ++block) is_due[block] = true;
    }
    const std::vector<uint32_t> crowds = most_keys(keys_, errors_.size() * kPartsOfABlock, duration_);
    ErrorMeter meter(bones_, splines_, keys_);
    std::vector<std::vector<size_t>> tightened(bones_.size());
    for (size_t block = 0; block < errors_.size(); ++block) {
      if (!is_due[block] && errors_[block] <= limit_) continue;
      std::vector<float> errors = meter.measure(moments_of(block, crowds));
      errors_[block] = std::ranges::max(errors);
      for (size_t i = bones_.size(); i-- > 0;) {
        if (errors[i] <= limit_) continue;
        allowances_[i].by_block[block] *= kTightening * std::max(limit_ / errors[i], 0.5f);
        tightened[i].push_back(block);
        const int32_t parent = bones_[i].parent;
        if (parent != kNoBone) errors[parent] = std::max(errors[parent], errors[i]);
      }
    }
    return tightened;
  }

  void refit(size_t bone, std::span<const size_t> blocks, int round, std::vector<Period>& changed) {
    if (round == kRoundsWithShorts && !blocks.empty() && keys_[bone].has_short_rotation) {
      fitters_[bone].stop_rounding();
      fitters_[bone].fit(keys_[bone], {.end = duration_}, 0, allowances_[bone], changed);
      return;
    }
    // A long line, or a key just outside the block, may be what strays. Later rounds take those too.
    const size_t margin = round / 3;
    for (size_t next = 0; next < blocks.size(); ++next) {
      const size_t first = blocks[next];
      while (next + 1 < blocks.size() && blocks[next + 1] == blocks[next] + 1) ++next;
      const Period run = period_of(first, blocks[next]);
      fitters_[bone].fit(keys_[bone], run, margin, allowances_[bone], changed);
    }
  }

  std::span<const RigBone> bones_;
  float duration_;
  float limit_;
  std::vector<float> errors_;  // For each block.
  // For each bone.
  std::vector<BoneSplines> splines_;
  std::vector<Allowance> allowances_;
  std::vector<BoneFitter> fitters_;
  std::vector<BoneKeys> keys_;
};

}  // namespace

FittedClip fit_clip(std::span<const RigBone> bones, std::span<const BoneCurve> curves, float duration,
                    float tolerance) {
  if (bones.empty()) return {};
  return ClipFitter(bones, curves, duration, tolerance).fit();
}

}  // namespace granary::gltf
