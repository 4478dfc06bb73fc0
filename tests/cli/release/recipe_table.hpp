#pragma once

#include <nlohmann/json.hpp>

namespace granary::test {

// {platform: {recipe: {"version": number, "libraries": text}}}. No command prints versions, so this is the suite's only
// look inside the program.
nlohmann::json recipe_table();

}  // namespace granary::test
