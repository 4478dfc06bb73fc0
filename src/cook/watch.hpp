#pragma once

#include "base/watcher.hpp"
#include "cook/cook.hpp"

namespace granary::cook {

// The side of a watch that knows where the project comes from.
class WatchHost {
 public:
  virtual ~WatchHost() = default;

  // The project stays valid until the next call.
  virtual Result<const Project*> open() = 0;
  // Whether it must be opened again, say for a changed setting. Asked several times a second; `touched` says
  // whether anything happened in the watched folders.
  virtual bool is_stale(bool touched) = 0;
  // Gets the outcome of each cook. No error ends the watch, since the next save may mend it.
  virtual void report(const Result<CookReport>& outcome) = 0;
};

// Cooks, and again after every change until `options.stop`, which must be given, is set. The sources are scanned
// once; after that only the paths that the watcher names are looked at. The output is locked only while cooking.
void watch(WatchHost& host, Watcher& watcher, CookOptions options);

}  // namespace granary::cook
