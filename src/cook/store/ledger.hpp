#pragma once

// OUT/.granary/<platform>.files names the containers that writers have put in a platform's folder, such as packs.
// No record accounts for those, and a later cook with another writer could not tell them from the user's files.
//
// A name enters before its file does, and leaves after the file has gone, so a kill leaves no container without an
// owner. The manifest names them too, in case this file is lost. With loose files there is no ledger.

#include <span>

#include "base/disk.hpp"

namespace granary::cook {

class Ledger {
 public:
  Ledger(Disk& disk, const std::string& state_folder, std::string_view platform);

  // Sorted. Empty if the ledger is absent or damaged.
  const std::vector<std::string>& files() const { return files_; }
  // Whether a cook added to it and did not end.
  bool is_open() const { return open_; }

  // Call before any of `files` is written.
  Result<> add(std::span<const std::string> files);
  // Call once all other containers are gone. `files` is sorted.
  Result<> close(std::vector<std::string> files);

 private:
  Result<> store();

  Disk& disk_;
  std::string path_;
  std::string staged_;
  std::vector<std::string> files_;
  bool open_ = false;
};

}  // namespace granary::cook
