#pragma once

// A Linux program, even for a suite that runs under Wine.

#include <csignal>
#include <thread>

#include "base/os/windows.hpp"
#include "base/text.hpp"
#include "support/process.hpp"

namespace granary::test {

// Wine's drive Z: is Linux's root, and `./dev` puts its temporary files there.
inline std::string linux_path(const Path& path) { return to_text("/" / path.relative_path()); }

#ifdef _WIN32

inline constexpr int kStopSignal = 19;

// Wine starts a Linux program but gives no handle to it, so a shell reports through files.
class LinuxProcess {
 public:
  explicit LinuxProcess(const std::vector<std::string>& command) {
    start("'" + join(command, "' '") + "' 2>err & echo $! >id; wait; : >ended");
  }
  // A killed nginx would leave its socket behind, which Wine cannot remove.
  ~LinuxProcess() {
    constexpr int kContinueSignal = 18;
    for (signal(kContinueSignal); running(); pause()) signal(SIGTERM);
  }

  bool running() const { return !std::filesystem::exists(folder_ / "ended"); }
  void signal(int number) const {
    start(fmt::format("[ -e ended ] || kill -{} $(cat id); : >sent", number));
    while (!std::filesystem::remove(folder_ / "sent")) pause();
  }
  std::string err() const { return read_text(folder_ / "err"); }
  void wait() const {
    while (running()) pause();
  }

 private:
  static void pause() { std::this_thread::sleep_for(std::chrono::milliseconds(5)); }

  void start(const std::string& script) const {
    std::wstring line = os::widen("sh -c \"PATH=/usr/bin:/bin; exec 2>/dev/null; " + script + '"');
    STARTUPINFOW start{.cb = sizeof start};
    PROCESS_INFORMATION made{};
    if (!CreateProcessW(L"Z:\\bin\\sh", line.data(), nullptr, nullptr, FALSE, 0, nullptr, folder_.path().c_str(),
                        &start, &made)) {
      throw std::runtime_error("cannot start Linux's shell; this test needs Wine");
    }
  }

  TempFolder folder_;
};

#else

inline constexpr int kStopSignal = SIGSTOP;
using LinuxProcess = Process;

#endif

}  // namespace granary::test
