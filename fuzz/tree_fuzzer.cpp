// .spt files: read, grown or else replaced, and cooked.
// Seeds: *.spt

#include "base/memory_source.hpp"
#include "formats/cooked/tree.hpp"
#include "formats/image/image.hpp"
#include "kinds/tree/load.hpp"
#include "support/fuzz.hpp"

namespace granary {
namespace {

// Small, so that the time goes to the tree. It has an odd size, and holes.
Bytes picture() {
  Image image{PixelFormat::Bc2, 18, 10, Bytes(image_size(PixelFormat::Bc2, 18, 10))};
  for (size_t i = 0; i < image.data.size(); ++i) image.data[i] = i * 37;
  return image::write_dds({.levels = {image}});
}

void grow(ByteView bytes) {
  MemorySource files;
  files.put("tree.spt", to_bytes(bytes));
  files.put("bark.dds", picture());
  files.put("foliage.dds", picture());
  Diagnostics warnings;
  const Result<kinds::Tree> tree = kinds::load_tree(kinds::source_library(files), "tree.spt", false, warnings);
  fuzz::require(tree && !tree->model.meshes.empty());
  // The runtime refuses an index out of range, and a float that is not finite.
  const Bytes cooked = cooked::write_tree(tree->model, tree->collision, cooked::VertexPrecision::Full);
  fuzz::require(cooked::open_file(cooked).has_value());

  if (const auto values = metin2::read_tree(bytes, warnings)) {
    fuzz::require(metin2::read_tree(metin2::write_tree(*values), warnings) == *values);
  }
}

}  // namespace
}  // namespace granary

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  granary::grow({data, size});
  return 0;
}
