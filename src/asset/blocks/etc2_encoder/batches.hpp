#pragma once

// Deals a run of blocks out to the lanes. A search that only some blocks need is a pass of its own over those, so that
// no lane is idle.

#include <algorithm>
#include <span>
#include <vector>

#include "asset/blocks/etc2_encoder/alpha.hpp"
#include "asset/blocks/etc2_encoder/halves.hpp"
#include "asset/blocks/etc2_encoder/pairs.hpp"
#include "asset/blocks/etc2_encoder/planar.hpp"
#include "base/bytes.hpp"

namespace granary::blocks::etc2::GRANARY_ETC2_PATH {

struct Job {
  const Texels* texels;
  uint8_t* block;
  uint16_t error = kWorst;  // Of what has been written there.
};

// The jobs that share a vector: those from `first` on.
inline std::span<Job> batch_at(std::vector<Job>& jobs, size_t first) {
  return std::span(jobs).subspan(first, std::min(kLanes, jobs.size() - first));
}

// Two channels of each texel, column by column, as its two bytes. Spare lanes repeat the last block.
inline std::array<Lanes, 16> load_channels(std::span<const Job> jobs, int first_channel) {
  std::array<std::array<int16_t, kLanes>, 16> columns;
  for (size_t lane = 0; lane < kLanes; ++lane) {
    const Texels& texels = *jobs[std::min(lane, jobs.size() - 1)].texels;
    for (int i = 0; i < 16; ++i) columns[i][lane] = load<int16_t>(&texels[transposed(i)][first_channel]);
  }
  std::array<Lanes, 16> channels;
  std::memcpy(channels.data(), columns.data(), sizeof channels);
  return channels;
}

inline Batch load_colours(std::span<const Job> jobs, int error_shift) {
  const auto red_green = load_channels(jobs, 0), blue_alpha = load_channels(jobs, 2);
  Batch batch;
  batch.error_shift = error_shift;
  for (int i = 0; i < 16; ++i) batch.texels[i] = {red_green[i] & 255, red_green[i] >> 8 & 255, blue_alpha[i] & 255};
  return batch;
}

inline void write(Job& job, const Candidate& best, size_t lane) {
  store(job.block, std::byteswap(best.words.of_lane(lane)));
  job.error = best.error[lane];
}

// Leaves the jobs whose error is high.
inline void search_colours(std::vector<Job>& jobs, int error_shift) {
  for (size_t first = 0; first < jobs.size(); first += kLanes) {
    const std::span<Job> lanes = batch_at(jobs, first);
    const Batch batch = load_colours(lanes, error_shift);
    Candidate best = fit_planar(batch);
    try_halves(batch, false, best);
    try_halves(batch, true, best);
    for (size_t lane = 0; lane < lanes.size(); ++lane) write(lanes[lane], best, lane);
  }

  // The 4-bit colours of modes T and H cost about this much anyway.
  constexpr int kPairFloor = 500;
  std::erase_if(jobs, [](const Job& job) { return job.error <= kPairFloor; });
  for (size_t first = 0; first < jobs.size(); first += kLanes) {
    const std::span<Job> lanes = batch_at(jobs, first);
    Candidate best;
    for (size_t lane = 0; lane < kLanes; ++lane) best.error[lane] = lane < lanes.size() ? lanes[lane].error : 0;
    try_pairs(load_colours(lanes, error_shift), best);
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
      if (best.error[lane] < lanes[lane].error) write(lanes[lane], best, lane);
    }
  }
}

inline void encode_colours(std::span<const Texels> run, uint8_t* blocks, size_t stride) {
  std::vector<Job> jobs(run.size());
  for (size_t i = 0; i < run.size(); ++i) jobs[i] = {&run[i], blocks + i * stride};
  search_colours(jobs, 0);
  // In noise, every mode's error can pass 16 bits.
  std::erase_if(jobs, [](const Job& job) { return job.error < kWorst; });
  search_colours(jobs, 4);
}

inline void encode_alphas(std::span<const Texels> run, uint8_t* blocks, size_t stride) {
  std::vector<Job> jobs;
  for (size_t i = 0; i < run.size(); ++i) {
    const uint8_t alpha = run[i][0][3];
    if (std::ranges::all_of(run[i], [alpha](const Texel& texel) { return texel[3] == alpha; })) {
      store(blocks + i * stride, std::byteswap(flat_alpha_word(alpha)));
    } else {
      jobs.push_back({&run[i], blocks + i * stride});
    }
  }
  for (size_t first = 0; first < jobs.size(); first += kLanes) {
    const std::span<Job> lanes = batch_at(jobs, first);
    Alphas alphas = load_channels(lanes, 2);
    for (Lanes& alpha : alphas) alpha = alpha >> 8 & 255;
    const Words words = fit_alpha(alphas);
    for (size_t lane = 0; lane < lanes.size(); ++lane) store(lanes[lane].block, std::byteswap(words.of_lane(lane)));
  }
}

inline void encode_rgb(std::span<const Texels> run, uint8_t* blocks) { encode_colours(run, blocks, 8); }

inline void encode_rgba(std::span<const Texels> run, uint8_t* blocks) {
  encode_alphas(run, blocks, 16);
  encode_colours(run, blocks + 8, 16);
}

}  // namespace granary::blocks::etc2::GRANARY_ETC2_PATH
