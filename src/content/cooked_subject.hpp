#pragma once

// Opens cooked output as a subject. It reads nothing but cooked files, so the sources may be gone.

#include "content/subject.hpp"

namespace granary::content {

// For open_subject. `input` is a cooked scene, actor, variant or texture.
Result<Subject> open_cooked(Workspace& workspace, Input input, const ActorOptions& options, Diagnostics& warnings);

// The models of the cooked file for `package`, which has no ".cooked", with their textures loaded. A texture that is
// missing or damaged is a warning, and draws white.
Result<std::vector<Model>> load_cooked_models(const FileSource& files, std::string_view package, Diagnostics& warnings);

}  // namespace granary::content
