#include "cook/store/ledger.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cook/store/serial.hpp"

namespace granary::cook {
namespace {

constexpr std::string_view kMagic = "granary files 1\n";

}  // namespace

Ledger::Ledger(Disk& disk, const std::string& state_folder, std::string_view platform)
    : disk_(disk),
      path_(fmt::format("{}/{}.files", state_folder, platform)),
      staged_(fmt::format("{}/staging/{}.files", state_folder, platform)) {
  if (unseal(disk.read(path_).value_or(Bytes{}), kMagic, open_, files_)) return;
  files_.clear();
  open_ = false;
}

Result<> Ledger::add(std::span<const std::string> files) {
  const size_t before = files_.size();
  files_.insert(files_.end(), files.begin(), files.end());
  std::ranges::sort(files_);
  files_.erase(std::ranges::unique(files_).begin(), files_.end());
  if (files_.size() == before) return {};
  open_ = true;
  return store();
}

Result<> Ledger::close(std::vector<std::string> files) {
  if (!open_ && files == files_) return {};
  files_ = std::move(files);
  open_ = false;
  return store();
}

Result<> Ledger::store() {
  if (files_.empty()) return disk_.remove_file(path_);
  return disk_.replace(path_, seal(kMagic, open_, files_), staged_);
}

}  // namespace granary::cook
