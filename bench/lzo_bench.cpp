// The LZO1X compressor beside liblzo's lzo1x_1, on the files of the corpus's client that a pack compresses.

#include <lzo/lzo1x.h>

#include "base/folder_source.hpp"
#include "formats/metin2/compress.hpp"
#include "formats/metin2/pack_writer.hpp"
#include "platforms/game/rules.hpp"
#include "support/bench.hpp"

namespace granary::bench {
namespace {

void check_decodes(const Bytes& file) {
  const Bytes stream = metin2::compress_lzo(file);
  Bytes decoded(file.size());
  lzo_uint size = decoded.size();
  const int status = lzo1x_decompress_safe(stream.data(), stream.size(), decoded.data(), &size, nullptr);
  if (status != LZO_E_OK || size != file.size() || decoded != file) abandon("liblzo does not decode a stream");
}

// liblzo is given its buffers, whereas Granary's time includes making them.
void compare(const std::string& name, const std::vector<Bytes>& files) {
  double megabytes = 0;
  size_t largest = 0;
  for (const Bytes& file : files) {
    check_decodes(file);
    megabytes += static_cast<double>(file.size()) / 1e6;
    largest = std::max(largest, file.size());
  }
  size_t our_size = 0;
  const auto ours = [&] {
    our_size = 0;
    for (const Bytes& file : files) our_size += metin2::compress_lzo(file).size();
  };
  Bytes memory(LZO1X_1_MEM_COMPRESS);
  Bytes stream(2 * largest + 100);
  size_t their_size = 0;
  const auto theirs = [&] {
    their_size = 0;
    for (const Bytes& file : files) {
      lzo_uint size = stream.size();
      lzo1x_1_compress(file.data(), file.size(), stream.data(), &size, memory.data());
      their_size += size;
    }
  };
  const std::vector<double> seconds = race({ours, theirs});
  report({name + ", size", static_cast<double>(our_size) / 1e6, "lzo1x_1", static_cast<double>(their_size) / 1e6, "MB",
          at_most(1.03)});
  report({name + ", speed", megabytes / seconds[0], "lzo1x_1", megabytes / seconds[1], "MB/s", at_least(0.8)});
}

void run(const Path& root) {
  const FolderSource client(to_text(root));
  Diagnostics ignored;
  std::vector<Bytes> all;
  std::vector<Bytes> scripts;
  for (const FileEntry& file : must(client.list("", ignored))) {
    const metin2::Storage storage = metin2::usual_storage(file.name);
    if (game::is_left_out(file.name) || storage == metin2::Storage::Plain) continue;
    all.push_back(must(client.read(file.name)));
    if (storage == metin2::Storage::Encrypted) scripts.push_back(all.back());
  }
  compare("all files", all);
  compare("scripts alone", scripts);
}

}  // namespace
}  // namespace granary::bench

int main() {
  if (const auto corpus = granary::bench::corpus()) granary::bench::run(*corpus / "metin2");
}
