#include "support/process.hpp"

#include <csignal>
#include <cstdlib>
#include <thread>

#ifndef _WIN32
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern "C" char** environ;
#endif

#include "base/os/windows.hpp"
#include "base/text.hpp"

namespace granary::test {
namespace {

std::vector<std::string> edited_environment(const std::vector<std::string>& edits) {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) variables.emplace_back(*variable);
  for (const std::string& edit : edits) {
    const std::string prefix = edit.substr(0, edit.find('=')) + "=";
    std::erase_if(variables, [&](const std::string& variable) { return variable.starts_with(prefix); });
    if (edit.contains('=')) variables.push_back(edit);
  }
  return variables;
}

}  // namespace

#ifdef _WIN32

// No word may hold a double quote, or end in a backslash.
Process::Process(const std::vector<std::string>& command, const std::vector<std::string>& environment) {
  const auto capture = [&](std::string_view name) {
    os::Handle file = os::open_handle(to_text(captured_ / name), GENERIC_WRITE, CREATE_ALWAYS, 0);
    SetHandleInformation(file.get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return file;
  };
  const os::Handle output = capture("out");
  const os::Handle errors = capture("err");
  STARTUPINFOW start{
      .cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = output.get(), .hStdError = errors.get()};
  std::wstring line = os::widen('"' + join(command, "\" \"") + '"');
  std::wstring variables = os::widen(join(edited_environment(environment), {"\0", 1}) + '\0');
  PROCESS_INFORMATION made{};
  if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, CREATE_UNICODE_ENVIRONMENT, variables.data(),
                      nullptr, &start, &made)) {
    throw std::runtime_error("cannot start " + command[0]);
  }
  CloseHandle(made.hThread);
  id_ = HandleToLong(made.hProcess);
}

Process::~Process() {
  TerminateProcess(LongToHandle(id_), 1);
  CloseHandle(LongToHandle(id_));
}

bool Process::running() {
  DWORD status = STILL_ACTIVE;
  if (GetExitCodeProcess(LongToHandle(id_), &status) && status != STILL_ACTIVE) status_ = status & 0xFF;
  return status_ < 0;
}

#else

namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) pointers[i] = const_cast<char*>(words[i].c_str());
  return pointers;
}

}  // namespace

Process::Process(const std::vector<std::string>& command, const std::vector<std::string>& environment) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, (captured_ / "out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, 2, (captured_ / "err").c_str(), O_WRONLY | O_CREAT, 0600);
  // A shell starts background jobs with SIGINT ignored, and the program would inherit that.
  sigset_t restored;
  sigemptyset(&restored);
  sigaddset(&restored, SIGINT);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &restored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  const int problem = posix_spawnp(&id_, command[0].c_str(), &files, &attributes, pointers_to(command).data(),
                                   pointers_to(edited_environment(environment)).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (problem != 0) throw std::system_error(problem, std::generic_category(), "cannot start " + command[0]);
}

Process::~Process() {
  if (!running()) return;
  kill(-id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool Process::running() {
  int status = 0;
  if (status_ < 0 && waitpid(id_, &status, WNOHANG) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return status_ < 0;
}

void Process::signal(int number) const {
  if (status_ < 0) kill(id_, number);
}

bool has_program(std::string_view name) {
  const char* path = std::getenv("PATH");
  for (const std::string_view folder : split(path != nullptr ? path : "", ':')) {
    if (access((to_path(folder) / name).c_str(), X_OK) == 0) return true;
  }
  return false;
}

#endif

Outcome Process::wait(std::chrono::seconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (running()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("the program hangs; it said: " + err());
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return {status_, out(), err()};
}

Outcome run(const std::vector<std::string>& command, const std::vector<std::string>& environment) {
  return Process(command, environment).wait();
}

Path granary_program() { return build_folder() / "bin" / "granary"; }

Outcome run_granary(std::vector<std::string> arguments, const std::vector<std::string>& environment) {
  arguments.insert(arguments.begin(), to_text(granary_program()));
  return run(arguments, environment);
}

}  // namespace granary::test
