#pragma once

// What the benchmarks share. A speed is only ever shown as a ratio to a rival that was timed in the same run.
//
//   const auto seconds = bench::race({ours, theirs});
//   bench::report({"Oodle1", megabytes / seconds[0], "nwn2mdk", megabytes / seconds[1], "MB/s", bench::at_least(3)});

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace granary::bench {

enum class Clock : uint8_t {
  Cpu,  // Of all the process's threads; other programs disturb it least.
  Wall,
};

double seconds_of(const std::function<void()>& work, Clock clock = Clock::Cpu);

// The best time of each, in seconds. They take turns, so that a noisy spell falls on all alike.
std::vector<double> race(const std::vector<std::function<void()>>& runners, int rounds = 5, Clock clock = Clock::Cpu);

struct Goal {
  double ratio = 0;  // None if 0.
  bool is_ceiling = false;
};

// `ours / theirs` must reach the ratio, or stay within it.
constexpr Goal at_least(double ratio) { return {ratio, false}; }
constexpr Goal at_most(double ratio) { return {ratio, true}; }

struct Comparison {
  std::string name;
  double ours = 0;
  std::string rival;
  double theirs = 0;
  std::string unit;
  Goal goal;
};

// One line: both figures, their ratio, the goal, and "met" or "MISSED".
void report(const Comparison& comparison);
void note(std::string_view line);

// The folder of real files below GRANARY_SHARED, or nothing, with a note.
std::optional<Path> corpus();

// The file that an environment variable names, or nothing, with a note.
std::optional<Path> peer_path(const char* variable);

// A C function of the shared library that `variable` names, or null, with a note.
void* peer_symbol(const char* variable, const char* symbol);

template <class Function>
Function* peer_function(const char* variable, const char* symbol) {
  return reinterpret_cast<Function*>(peer_symbol(variable, symbol));
}

// Ends the benchmark as failed: a wrong result has no speed.
[[noreturn]] void abandon(std::string_view reason);

template <class T>
T must(Result<T> result) {
  if (!result) abandon(to_string(result.error()));
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace granary::bench
