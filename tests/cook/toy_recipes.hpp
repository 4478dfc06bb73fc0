#pragma once

// Recipes for three toy formats. Each package writes `<name>.out`.
//
// A .tex is copied, along with its setting "size". A .map generates `<stem>/<word>` for each of its words, from the
// file `<stem>/<word>.area`, which is read as a .toy. A .toy has one command on each line:
//
//   # anything          a comment
//   include FILE        copies that file's bytes
//   name FILE...        refers to the first that exists; the platform "export" copies its bytes instead
//   use PACKAGE [PART]  copies that package's output, or a part
//   skeleton TEXT       publishes the part "skeleton"
//   list FOLDER         copies the names in a folder
//   also SUFFIX         writes a second output
//   hidden              copies an input that the engine cannot see
//   warn, error, unsupported
//
// Any other line is copied.

#include <atomic>

#include "cook/recipe.hpp"

namespace granary::test {

inline constexpr Code kToyMissing{"toy-missing", ""};
inline constexpr Code kToyWarning{"toy-warning", ""};
inline constexpr Code kToyBroken{"toy-broken", ""};
inline constexpr Code kToyUnsupported{"toy-unsupported", "", true};

struct Toys {
  uint32_t texture_version = 1;
  uint32_t toy_version = 1;
  std::string hidden;
  std::function<void(const std::string& package)> before_recipe;
  std::vector<cook::Recipe> more_recipes;
  std::shared_ptr<const cook::WriterKind> writer;  // Of every platform.
  std::atomic<int> runs = 0;
  std::atomic<int> decodes = 0;

  // Its recipes refer to this object.
  cook::Platform platform(const std::string& name);
};

}  // namespace granary::test
