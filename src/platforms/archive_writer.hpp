#pragma once

#include "cook/writer.hpp"

namespace granary::platforms {

// Puts all of a platform's outputs in OUT/<platform>/granary.archive (see formats/archive). The archive is replaced
// in one step when the cook ends; what is kept is copied from the old one as it is stored.
cook::WriterKind archive_writer();

}  // namespace granary::platforms
