#include "base/os/signals.hpp"

#include <csignal>

#include "base/os/windows.hpp"

namespace granary::os {
namespace {

std::atomic<bool> stop_requested = false;
std::atomic<int> stop_signal = 0;

#ifdef _WIN32

// Runs on a thread of its own. Whether the program goes on.
BOOL WINAPI request_stop(DWORD event) {
  const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  stop_signal = is_key ? SIGINT : SIGTERM;
  if (stop_requested.exchange(true)) return FALSE;
  // When the window closes, the program ends as soon as this returns, and otherwise after five seconds.
  if (!is_key) Sleep(INFINITE);
  return TRUE;
}

void install_handlers() {
  SetConsoleCtrlHandler(request_stop, FALSE);
  SetConsoleCtrlHandler(request_stop, TRUE);
}

#else

void request_stop(int number) {
  stop_signal = number;
  stop_requested = true;
  std::signal(number, SIG_DFL);
}

void install_handlers() {
  std::signal(SIGINT, request_stop);
  std::signal(SIGTERM, request_stop);
}

#endif

}  // namespace

const std::atomic<bool>& catch_stop_signals() {
  install_handlers();
  return stop_requested;
}

int stopped_status() { return 128 + stop_signal; }

}  // namespace granary::os
