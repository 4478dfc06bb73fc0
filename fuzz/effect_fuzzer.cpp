// Effect scripts, their meshes and their lists of images. Whatever compiles must open as a cooked file, and play.
// Seeds: *.mse *.mde *.ifl

#include "base/memory_source.hpp"
#include "formats/cooked/file.hpp"
#include "kinds/effect/compile.hpp"
#include "support/play_effect.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace granary;
  MemorySource files;
  // The textures that the seeds name. They are looked for, but not read.
  files.put("first.dds", "");
  files.put("second.tga", "");
  for (const char* package : {"a.mde", "a.ifl", "a.mse"}) {
    files.put(package, Bytes(data, data + size));
    Diagnostics warnings;
    Result<Bytes> compiled = kinds::compile_effect(files, package, warnings);
    if (!compiled) continue;
    const Result<cooked::File> file = cooked::open_file(std::move(*compiled));
    fuzz::require(file.has_value());
    fuzz::play_effect(file->view);
  }
  return 0;
}
