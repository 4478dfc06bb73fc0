#include "gpu/panics.hpp"

#ifdef __linux__
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

#include "base/text.hpp"
#include "gpu/codes.hpp"

namespace granary::gpu {

Diagnostic device_failure(std::string_view message) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(message, '\n')) {
    if (!trim(line).empty()) lines.emplace_back(trim(line));
  }
  return error(kGpuFailed, "the graphics device failed: {}", join(lines, " "));
}

#ifdef __linux__
namespace {

// Leads standard error into a file in memory, and back. That file only grows, so a write that is under way when it is
// led back is not lost: it comes out with the next.
class HeldErrors {
 public:
  HeldErrors() { fcntl(memory_, F_SETFL, O_APPEND); }

  void hold() {
    if (memory_ <= STDERR_FILENO) return;
    real_ = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    if (real_ >= 0) dup2(memory_, STDERR_FILENO);
  }

  // Gives what was printed.
  std::string release() {
    if (real_ < 0) return {};
    dup2(real_, STDERR_FILENO);
    close(std::exchange(real_, -1));
    std::string text;
    std::array<char, 4096> piece{};
    while (true) {
      const ssize_t count = pread(memory_, piece.data(), piece.size(), taken_);
      if (count <= 0) return text;
      text.append(piece.data(), count);
      taken_ += count;
    }
  }

 private:
  int memory_ = memfd_create("standard error", MFD_CLOEXEC);
  int real_ = -1;
  off_t taken_ = 0;
};

HeldErrors& held_errors() {
  static HeldErrors errors;
  return errors;
}

void print(std::string_view text) {
  if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stderr);
}

// Set while this thread is watched.
thread_local const LastWords* watched_words = nullptr;

// A panic reads "\nthread 'NAME' panicked at PLACE:\nMESSAGE\n", and then come notes for Rust's programmers. The
// signal is the thread's own call of abort, so it interrupts nothing, and ordinary code may run.
void on_abort(int /*signal*/) {
  const std::string printed = held_errors().release();
  const std::string_view text = printed;
  const size_t panic = text.find(" panicked at ");
  if (watched_words == nullptr || panic == std::string_view::npos) {
    print(text);
    return;  // And abort goes on.
  }
  const size_t line_start = text.rfind('\n', panic);
  if (line_start != std::string_view::npos) print(text.substr(0, line_start));
  std::string_view message = text.substr(std::min(text.find('\n', panic), text.size()));
  for (const char* note : {"\nnote: ", "\nstack backtrace:", "\nthread '"}) {
    message = message.substr(0, message.find(note));
  }
  (*watched_words)(device_failure(message));
  std::_Exit(1);
}

}  // namespace

void watch_for_panic(const LastWords& last_words, const std::function<void()>& calls) {
  if (!last_words || watched_words != nullptr) {
    calls();
    return;
  }

  class Watch {
   public:
    explicit Watch(const LastWords& words) : earlier_handler_(std::signal(SIGABRT, on_abort)) {
      watched_words = &words;
      held_errors().hold();
    }
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch() {
      print(held_errors().release());
      watched_words = nullptr;
      std::signal(SIGABRT, earlier_handler_);
    }

   private:
    void (*earlier_handler_)(int);
  };

  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  const Watch watch(last_words);
  calls();
}

#else

void watch_for_panic(const LastWords& /*last_words*/, const std::function<void()>& calls) { calls(); }

#endif

}  // namespace granary::gpu
