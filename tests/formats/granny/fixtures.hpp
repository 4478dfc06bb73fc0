#pragma once

#include <cstdlib>

#include "support/paths.hpp"

namespace granary::granny {

// The files in fixtures/ seed the fuzzers. Set GRANARY_UPDATE_FIXTURES to write them again.
inline void expect_fixture(std::string_view name, const Bytes& bytes) {
  const Path path = test::project_folder() / "tests/formats/granny/fixtures" / name;
  if (std::getenv("GRANARY_UPDATE_FIXTURES")) test::write_bytes(path, bytes);
  EXPECT_TRUE(test::read_bytes(path) == bytes) << name << " is out of date";
}

}  // namespace granary::granny
