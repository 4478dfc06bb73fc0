#pragma once

// Runs a Python script in the real Blender, with its factory settings and no window.

#include <nlohmann/json.hpp>

#include "support/process.hpp"

namespace granary::test {

// `script` is relative to the project. It may import in_blender.py, whose `request()` gives it `request`, and whose
// `reply()` sets what this returns. An exception in the script ends the test. Blender is slow to start, so let one
// run do several things.
nlohmann::json run_blender(std::string_view script, const nlohmann::json& request);

}  // namespace granary::test

#define REQUIRE_BLENDER() \
  if (!::granary::test::has_program("blender")) GTEST_SKIP() << "no blender; install it with python3-numpy"
