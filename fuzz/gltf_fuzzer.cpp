// The glTF reader, and the import of all that it accepts.
// Seeds: *.gltf *.glb

#include <cmath>

#include "base/codes.hpp"
#include "base/virtual_path.hpp"
#include "formats/granny/reader.hpp"
#include "kinds/gltf/import.hpp"
#include "support/fuzz.hpp"

namespace granary {
namespace {

// Larger scenes and longer clips show nothing more, and are slow under the sanitizers.
constexpr size_t kMaxVertices = 5000;
constexpr float kMaxSeconds = 3;

bool is_small(const gltf::read::Document& document) {
  size_t vertices = 0;
  for (const gltf::read::Node& node : document.nodes) {
    if (node.mesh) vertices += document.shapes.at(*node.mesh).mesh.positions.size();
  }
  for (const gltf::read::Animation& animation : document.animations) {
    for (const gltf::read::Channel& channel : animation.channels) {
      const float time = std::max(std::abs(channel.times.at(0)), std::abs(channel.times.back()));
      if (time > kMaxSeconds && time < 2 * kinds::kMaxImportedSeconds) return false;
    }
  }
  return vertices <= kMaxVertices;
}

// What is written reads back. Gives its models.
std::vector<Model> import(const gltf::read::Document& document, const kinds::ImportOptions& options) {
  Diagnostics warnings;
  const Result<kinds::ImportedFiles> files = kinds::import_gltf(document, options, "fuzz.glb", warnings);
  if (!files) return {};
  const Result<granny::Document> written = granny::read_document(files->gr2, warnings);
  fuzz::require(written.has_value());
  return granny::make_models(*written, granny::Rules::Metin2, warnings);
}

void exercise(ByteView bytes) {
  const auto side_files = [](std::string_view name) -> Result<Bytes> {
    fuzz::require(is_safe_name(name));
    return fail(kFileNotFound, "there is no such file");
  };
  const Result<gltf::read::Document> document = gltf::read::read_document(bytes, side_files);
  if (!document || !is_small(*document)) return;
  kinds::ImportOptions options{.name = "fuzz"};
  std::vector<Model> models = import(*document, options);
  if (bytes.size() % 2 == 0 && !models.empty()) {
    options.like = std::move(models);
    import(*document, options);
  }
  if (document->animations.empty()) return;
  options.clip = kinds::clip_names(*document)[0];
  import(*document, options);
}

}  // namespace
}  // namespace granary

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  granary::exercise({data, size});
  return 0;
}
