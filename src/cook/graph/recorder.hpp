#pragma once

// Runs one recipe on one package, and records all that it asks.

#include <atomic>
#include <map>

#include "cook/config.hpp"
#include "cook/graph/sources.hpp"
#include "cook/recipe.hpp"

namespace granary::cook {

// What Context::decode_once has made for one package. It lives while that package is cooked for each platform.
struct Decoded {
  std::mutex mutex;
  std::map<std::pair<std::string, Hash>, std::shared_ptr<const void>> items;
};

struct Surroundings {
  const std::string& platform;
  const Sources& sources;
  const Config& config;
  const std::atomic<bool>& stop;
  Decoded& decoded;
  // kNoResult is an answer like any other. Any other error ends the recipe with it.
  std::function<Result<Bytes>(std::string_view package, std::string_view part)> result;
};

// `record` gives the package's name, generator and content. Bad content is a product too, with an error among its
// diagnostics. An error is returned only when the content is not to blame, so that it must not be remembered.
Result<Product> run_recipe(const Recipe& recipe, const Record& record, const Surroundings& surroundings);

// For a catch block: the exception as a failure of one package, for which its content is not to blame.
Diagnostic describe_exception();

// Whether every name that the work would write to or generate stays inside the output folder.
Result<> check_names(std::string_view package, const Work& work);

// The content hash of a recipe's script package.
Hash hash_of(const Recipe& recipe);

}  // namespace granary::cook
