#pragma once

// Every clip of a figure needs the same model, so the last few that were decoded are kept.

#include <memory>

#include "base/file_source.hpp"
#include "formats/granny/reader.hpp"

namespace granary::kinds {

// Null if the file cannot be read or holds no mesh. Files are known by their contents, and are read every time, which
// keeps a recipe's record whole. Any thread may call it.
std::shared_ptr<const granny::Document> recent_model_file(const FileSource& files, std::string_view package);

}  // namespace granary::kinds
