#pragma once

#include "base/files.hpp"

namespace granary::sample {

// The sample, in a folder of its own among the system's temporary files, which goes with this object.
class TemporaryClient {
 public:
  TemporaryClient() = default;
  TemporaryClient(const TemporaryClient&) = delete;
  TemporaryClient& operator=(const TemporaryClient&) = delete;
  ~TemporaryClient();

  // Gives the folder. Call it once at most.
  Result<Path> write();

 private:
  Path root_;
};

}  // namespace granary::sample
