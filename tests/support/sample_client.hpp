#pragma once

#include <gtest/gtest.h>

#include "base/virtual_path.hpp"
#include "sample/sample.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace granary::test {

// The sample in a folder, to be spoiled.
class SampleClient : public testing::Test {
 protected:
  SampleClient() {
    for (const sample::File& file : sample::files()) write_bytes(at(file.path), file.bytes);
  }

  Path root() const { return folder_ / "client"; }
  Path at(std::string_view package) const { return root() / to_path(package); }
  Path outside(std::string_view name) const { return folder_ / name; }
  static std::string keeper(std::string_view name) { return join_name(folder_of(sample::kKeeperModel), name); }

  // Replaces the last `from` in a script.
  void edit(std::string_view package, std::string_view from, std::string_view to) const {
    std::string text = read_text(at(package));
    const size_t place = text.rfind(from);
    ASSERT_NE(place, std::string::npos) << from;
    write_text(at(package), text.replace(place, from.size(), to));
  }

 private:
  TempFolder folder_;
};

}  // namespace granary::test
