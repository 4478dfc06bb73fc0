#pragma once

// Runs programs as a user would. No shell is involved. Windows lacks `signal` and `has_program`.

#include <chrono>
#include <string>
#include <vector>

#include "support/paths.hpp"

namespace granary::test {

struct Outcome {
  int status = -1;  // The exit status, or 128 plus the signal that ended the program.
  std::string out;
  std::string err;
};

// A running program, killed with its children when this goes.
class Process {
 public:
  // The program is sought on PATH. `environment` has "NAME=value" to set and "NAME" to unset.
  explicit Process(const std::vector<std::string>& command, const std::vector<std::string>& environment = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  int id() const { return id_; }
  bool running();
  void signal(int number) const;
  // What it has printed so far.
  std::string out() const { return read_text(captured_ / "out"); }
  std::string err() const { return read_text(captured_ / "err"); }
  // Kills the program and fails the test once `limit` has passed.
  Outcome wait(std::chrono::seconds limit = std::chrono::seconds(600));

 private:
  TempFolder captured_;
  int id_ = 0;
  int status_ = -1;
};

Outcome run(const std::vector<std::string>& command, const std::vector<std::string>& environment = {});

Path granary_program();
Outcome run_granary(std::vector<std::string> arguments, const std::vector<std::string>& environment = {});

// Whether a program of that name is on PATH.
bool has_program(std::string_view name);

}  // namespace granary::test
