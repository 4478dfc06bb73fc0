#pragma once

// What the writer asks of its data. An error names the part that breaks a rule.

#include "asset/clip.hpp"
#include "asset/model.hpp"
#include "base/result.hpp"

namespace granary::granny::writing {

// The rules of asset/.
Result<> check_sound(const Model& model);
Result<> check_sound(const Clip& clip);

// Those, and the limits of the stock format.
Result<> check_stock(const Model& model);
Result<> check_stock(const Clip& clip);

// A mesh whose weights all name its one bone is written as rigid.
inline bool is_skinned(const Mesh& mesh) { return !mesh.influences.empty() && mesh.bindings.size() > 1; }

}  // namespace granary::granny::writing
