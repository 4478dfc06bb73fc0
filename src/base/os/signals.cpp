#include "base/os/signals.hpp"

#include <csignal>

namespace granary::os {
namespace {

std::atomic<bool> stop_requested = false;
std::atomic<int> stop_signal = 0;

void request_stop(int number) {
  stop_signal = number;
  stop_requested = true;
  std::signal(number, SIG_DFL);
}

}  // namespace

const std::atomic<bool>& catch_stop_signals() {
  std::signal(SIGINT, request_stop);
  std::signal(SIGTERM, request_stop);
  return stop_requested;
}

int stopped_status() { return 128 + stop_signal; }

}  // namespace granary::os
