#include "support/bench.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <limits>

#include <dlfcn.h>
#include <fmt/format.h>

namespace granary::bench {
namespace {

double now(Clock clock) {
  if (clock == Clock::Cpu) return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::string figure(double value) { return value >= 1000 ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value); }

}  // namespace

double seconds_of(const std::function<void()>& work, Clock clock) {
  const double start = now(clock);
  work();
  return now(clock) - start;
}

std::vector<double> race(const std::vector<std::function<void()>>& runners, int rounds, Clock clock) {
  std::vector<double> best(runners.size(), std::numeric_limits<double>::infinity());
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < runners.size(); ++i) best[i] = std::min(best[i], seconds_of(runners[i], clock));
  }
  return best;
}

void report(const Comparison& comparison) {
  const auto& [name, ours, rival, theirs, unit, goal] = comparison;
  const double ratio = ours / theirs;
  std::string line =
      fmt::format("{}: {} {}; {}: {} {}; ratio {:.3g}", name, figure(ours), unit, rival, figure(theirs), unit, ratio);
  if (goal.ratio != 0) {
    const bool met = goal.is_ceiling ? ratio <= goal.ratio : ratio >= goal.ratio;
    line += fmt::format("; target {} {}: {}", goal.is_ceiling ? "<=" : ">=", goal.ratio, met ? "met" : "MISSED");
  }
  note(line);
}

void note(std::string_view line) {
  fmt::println("{}", line);
  std::fflush(stdout);
}

std::optional<Path> corpus() {
  const char* shared = std::getenv("GRANARY_SHARED");
  Path folder = to_path(shared ? shared : "../shared") / "corpus";
  if (std::filesystem::is_directory(folder)) return folder;
  note("skipped: no corpus; set GRANARY_SHARED to the folder that holds it");
  return std::nullopt;
}

std::optional<Path> peer_path(const char* variable) {
  const char* value = std::getenv(variable);
  if (!value || !*value) {
    note(fmt::format("skipped a peer: {} is not set", variable));
    return std::nullopt;
  }
  if (!std::filesystem::exists(to_path(value)))
    abandon(fmt::format("{} names {}, which is not there", variable, value));
  return to_path(value);
}

void* peer_symbol(const char* variable, const char* symbol) {
  const std::optional<Path> path = peer_path(variable);
  if (!path) return nullptr;
  void* library = dlopen(std::filesystem::absolute(*path).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* function = library ? dlsym(library, symbol) : nullptr;
  if (!function) abandon(dlerror());
  return function;
}

void abandon(std::string_view reason) {
  fmt::println(stderr, "benchmark failed: {}", reason);
  std::exit(1);
}

}  // namespace granary::bench
