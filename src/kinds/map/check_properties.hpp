#pragma once

#include "base/hash.hpp"
#include "kinds/checking.hpp"
#include "kinds/map/source.hpp"

namespace granary::kinds {

// Equal for two files that place the same thing in the same way, however they are spelled and whatever they call it.
Hash meaning_of(const metin2::Property& property);

Result<> check_property(Checking& checking, ByteView bytes);
// Reports each id that files with different meanings share.
void cross_check_properties(CrossChecking& checking);

// As index_properties, from what the first pass has read already.
PropertyIndex kept_properties(const CrossChecking& checking);
// For when every map has been read: a property that none places has no use.
void require_placements(CrossChecking& checking);

}  // namespace granary::kinds
