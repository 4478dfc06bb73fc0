// Opening cooked files through the runtime, beside opengr2 loading their sources. Both start from bytes in memory.
// granary_open verifies the checksum and every offset and index, and leaves the file ready to use.
//
// GRANARY_PEER_OPENGR2 names the shared library that granny_bench.cpp describes.

#include <fmt/format.h>

#include "formats/cooked/clip_compressor.hpp"
#include "formats/granny/reader.hpp"
#include "support/peer_load.hpp"

namespace granary::bench {
namespace {

constexpr size_t kEvery = 5;  // Of the corpus's files, since cooking the clips takes longer than all the timing.
constexpr int kRepeats = 20;  // Ours is too quick to time in one pass.
constexpr float kTolerance = 0.001f;

struct Pairs {
  std::vector<Bytes> sources;
  std::vector<Bytes> cooked;
};

void compare(const char* kind, const Pairs& pairs, PeerLoad* load) {
  const auto ours = [&] {
    for (size_t i = 0; i < kRepeats * pairs.cooked.size(); ++i) {
      const Bytes& bytes = pairs.cooked[i % pairs.cooked.size()];
      granary_file file;
      if (granary_open(bytes.data(), bytes.size(), &file) != GRANARY_OK) abandon("a cooked file does not open");
    }
  };
  const auto theirs = [&] {
    for (const Bytes& file : pairs.sources) load(file.data(), file.size());
  };
  const std::vector<double> seconds = race({ours, theirs});
  const auto count = static_cast<double>(pairs.cooked.size());
  report({fmt::format("Opening {} cooked {}", pairs.cooked.size(), kind), kRepeats * count / seconds[0],
          "opengr2 on their sources", count / seconds[1], "files/s", at_least(30)});
}

}  // namespace
}  // namespace granary::bench

int main() {
  using namespace granary;
  using namespace granary::bench;
  const std::optional<Path> folder = corpus();
  auto* load = peer_function<PeerLoad>("GRANARY_PEER_OPENGR2", "peer_load");
  if (!folder || !load) return 0;
  std::vector<Bytes> files = granny_files_below(*folder / "metin2");
  keep_those_loaded(load, files);

  Pairs of_models;
  Pairs of_clips;
  for (size_t i = 0; i < files.size(); i += kEvery) {
    Diagnostics warnings;
    const granny::Document document = must(granny::read_document(files[i], warnings));
    const std::vector<Model> models = granny::make_models(document, granny::Rules::Metin2, warnings);
    std::vector<cooked::PackedClip> clips(document.clips.size());
    for (size_t k = 0; k < clips.size(); ++k)
      clips[k] = must(cooked::compress_clip(document.clips[k], models, kTolerance));
    Pairs& pairs = document.meshes.empty() ? of_clips : of_models;
    pairs.sources.push_back(files[i]);
    pairs.cooked.push_back(must(cooked::write_scene(models, clips)));
  }
  compare("models", of_models, load);
  compare("clips", of_clips, load);
}
