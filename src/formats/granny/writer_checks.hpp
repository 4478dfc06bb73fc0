#pragma once

// What the writer asks of its data. An error names the part that breaks a rule.

#include "asset/clip.hpp"
#include "asset/model.hpp"
#include "base/result.hpp"

namespace granary::granny::writing {

Result<> check_writable(const Model& model);
Result<> check_writable(const Clip& clip);

}  // namespace granary::granny::writing
