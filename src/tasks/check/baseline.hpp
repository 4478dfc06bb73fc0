#pragma once

// An earlier report, so that only what is new since then is listed.

#include <map>

#include "tasks/check/report.hpp"

namespace granary::tasks {

// A finding is known by its code, its file and the first clause of its message. Lines, counts and suggestions may
// change. It is new again once it is worse: an error that was a warning, used where it was not, or in more of a table's
// rows.
class Baseline {
 public:
  // From the output of `check --json`, of any release, in UTF-8 or UTF-16. Safe on any bytes.
  static Result<Baseline> read(ByteView json);
  static Baseline of(const CheckReport& report);

  // For each finding, whether this has it. Each of its own stands for one.
  std::vector<bool> knows(const CheckReport& report) const;
  // Takes those out, and counts them.
  void apply(CheckReport& report) const;

 private:
  struct Known {
    uint32_t line = 0;
    uint32_t users = 0;
    bool is_error = false;
    bool may_be_used = false;
  };

  std::map<std::string, std::vector<Known>> known_;  // By key.
};

}  // namespace granary::tasks
