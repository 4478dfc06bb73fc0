// The ETC2 encoder beside release 0.1.0 and etcpak, on one thread, over every third block-compressed texture of the
// corpus.
//
// GRANARY_RELEASED is the path of that release's program. Its encoding time is what a cook for `mobile` takes beyond
// one for `desktop`, which keeps the sources' blocks. That includes decoding them, so ours does too.
//
// GRANARY_PEER_ETCPAK is a shared library of wolfpld/etcpak that exports this C function:
//
//   void peer_etc2_rgb(const uint8_t* bgra, uint32_t width, uint32_t height, uint8_t* blocks);

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "asset/block_codec.hpp"
#include "asset/blocks/etc2_encoder/paths.hpp"
#include "asset/mips.hpp"
#include "asset/texture_alpha.hpp"
#include "base/parallel.hpp"
#include "formats/cooked/texture.hpp"
#include "formats/image/image.hpp"
#include "support/bench.hpp"

namespace granary::bench {
namespace {

using PeerEncode = void(const uint8_t*, uint32_t, uint32_t, uint8_t*);

constexpr uint32_t kLargestSide = 1024;  // As on `mobile`.
constexpr int kRounds = 2;

struct Source {
  Bytes file;
  Texture texture;  // With all its levels.
  Image top;        // Decoded.
};

std::vector<Source> sources_below(const Path& folder) {
  std::vector<Path> paths(std::filesystem::recursive_directory_iterator(folder), {});
  std::erase_if(paths, [](const Path& path) { return path.extension() != ".dds"; });
  std::ranges::sort(paths);
  std::vector<Source> sources;
  for (size_t i = 0; i < paths.size(); i += 3) {
    Diagnostics warnings;
    Bytes file = must(read_file(paths[i]));
    const Result<Texture> texture = image::read_image(file, warnings);
    if (!texture) continue;
    const Image& top = texture->levels.front();
    const bool whole_blocks = is_block_format(top.format) && top.width % 4 == 0 && top.height % 4 == 0;
    if (!whole_blocks || std::max(top.width, top.height) > kLargestSide) continue;
    sources.push_back({std::move(file), complete_mips(*texture), decode_image(top)});
  }
  return sources;
}

// Over red, green and blue. It stops at 60 dB, so that a few nearly exact textures do not rule a mean.
double psnr(const Image& encoded, const Image& pixels) {
  const Image decoded = decode_image(encoded);
  double squares = 0;
  for (size_t i = 0; i < pixels.data.size(); ++i) {
    const int miss = decoded.data[i] - pixels.data[i];
    if (i % 4 != 3) squares += miss * miss;
  }
  const double mean = squares / (3.0 * pixels.width * pixels.height);
  return 10 * std::log10(255 * 255 / std::max(mean, 255 * 255 * 1e-6));
}

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// Of processor time.
double cook_seconds(const Path& program, const Path& folder, const char* platform) {
  const Path client = folder / "client", output = folder / platform;
  std::filesystem::remove_all(output);
  const pid_t child = fork();
  if (child == 0) {
    if (!std::freopen("/dev/null", "w", stdout)) _exit(1);
    execl(program.c_str(), "granary", "cook", client.c_str(), "-o", output.c_str(), "--platform", platform, "--jobs",
          "1", nullptr);
    _exit(1);
  }
  int status = 1;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) abandon("the release's cook failed");
  const auto seconds = [](const timeval& time) { return static_cast<double>(time.tv_sec) + time.tv_usec * 1e-6; };
  return seconds(usage.ru_utime) + seconds(usage.ru_stime);
}

void compare_with_release(const std::vector<Source>& sources) {
  const std::optional<Path> program = peer_path("GRANARY_RELEASED");
  if (!program) return;
  const Path folder = std::filesystem::temp_directory_path() / fmt::format("granary-etc2-{}", getpid());
  double megapixels = 0;
  for (size_t i = 0; i < sources.size(); ++i) {
    must(write_file(folder / fmt::format("client/{}.dds", i), sources[i].file));
    for (const Image& level : sources[i].texture.levels) megapixels += level.width * level.height * 1e-6;
  }

  std::vector<Texture> results(sources.size());
  const auto encode_all = [&] {
    for (size_t i = 0; i < sources.size(); ++i) {
      const Texture& texture = sources[i].texture;
      results[i] = convert_texture(texture, is_opaque(texture) ? PixelFormat::Etc2Rgb : PixelFormat::Etc2Rgba);
    }
  };
  double ours = INFINITY, mobile = INFINITY, desktop = INFINITY;
  for (int round = 0; round < kRounds; ++round) {
    ours = std::min(ours, seconds_of(encode_all));
    mobile = std::min(mobile, cook_seconds(*program, folder, "mobile"));
    desktop = std::min(desktop, cook_seconds(*program, folder, "desktop"));
  }
  report({fmt::format("All levels of {} textures, from their own blocks", sources.size()), megapixels / ours,
          "release 0.1.0", megapixels / (mobile - desktop), "Mpixel/s", at_least(3)});

  std::vector<double> decibels, gains;
  for (size_t i = 0; i < sources.size(); ++i) {
    const Path file = folder / fmt::format("mobile/mobile/{}.dds{}", i, cooked::kSuffix);
    const Texture released = must(cooked::read_texture(must(read_file(file))));
    decibels.push_back(psnr(results[i].levels.front(), sources[i].top));
    gains.push_back(decibels.back() - psnr(released.levels.front(), sources[i].top));
  }
  std::filesystem::remove_all(folder);
  const double gain = mean_of(gains);
  note(fmt::format("Mean PSNR of the top levels: {:.2f} dB; release 0.1.0: {:.2f} dB; target within 0.1: {}",
                   mean_of(decibels), mean_of(decibels) - gain, gain >= -0.1 ? "met" : "MISSED"));
  note(fmt::format("Single textures differ from the release's by {:+.2f} to {:+.2f} dB", std::ranges::min(gains),
                   std::ranges::max(gains)));
}

void compare_with_etcpak(const std::vector<Source>& sources) {
  auto* encode = peer_function<PeerEncode>("GRANARY_PEER_ETCPAK", "peer_etc2_rgb");
  if (!encode) return;
  std::vector<Bytes> bgra;
  std::vector<Image> ours(sources.size()), theirs;
  bgra.reserve(sources.size());
  theirs.reserve(sources.size());
  double megapixels = 0;
  for (const Source& source : sources) {
    const auto& [format, width, height, pixels] = source.top;
    bgra.push_back(pixels);
    for (size_t i = 0; i < pixels.size(); i += 4) std::swap(bgra.back()[i], bgra.back()[i + 2]);
    theirs.push_back({PixelFormat::Etc2Rgb, width, height, Bytes(image_size(PixelFormat::Etc2Rgb, width, height))});
    megapixels += width * height * 1e-6;
  }
  const auto with_ours = [&] {
    for (size_t i = 0; i < sources.size(); ++i) ours[i] = encode_image(sources[i].top, PixelFormat::Etc2Rgb);
  };
  const auto with_theirs = [&] {
    for (size_t i = 0; i < sources.size(); ++i) {
      encode(bgra[i].data(), theirs[i].width, theirs[i].height, theirs[i].data.data());
    }
  };
  const std::vector<double> seconds = race({with_ours, with_theirs}, kRounds);
  report({"Top levels as RGB, from pixels", megapixels / seconds[0], "etcpak", megapixels / seconds[1], "Mpixel/s"});

  const auto mean_psnr = [&](const std::vector<Image>& encoded) {
    std::vector<double> decibels(sources.size());
    for (size_t i = 0; i < sources.size(); ++i) decibels[i] = psnr(encoded[i], sources[i].top);
    return mean_of(decibels);
  };
  note(fmt::format("Their mean PSNR: {:.2f} dB; etcpak: {:.2f} dB", mean_psnr(ours), mean_psnr(theirs)));
}

// On the middle row of blocks of each texture.
void compare_paths(const std::vector<Source>& sources) {
  std::vector<blocks::Texels> run;
  for (const Source& source : sources) {
    const Image& top = source.top;
    for (size_t left = 0; left < top.width; left += 4) {
      blocks::Texels& texels = run.emplace_back();
      for (size_t y = 0; y < 4; ++y) {
        std::memcpy(&texels[4 * y], &top.data[((top.height / 8 * 4 + y) * top.width + left) * 4], 16);
      }
    }
  }
  Bytes encoded(8 * run.size());
  const auto paths = blocks::etc2::encoder_paths();
  const auto runner = [&](const auto& path) { return [&] { path.encode_rgb(run, encoded.data()); }; };
  const std::vector<double> seconds = race({runner(paths.front()), runner(paths.back())});
  const double megapixels = 16e-6 * static_cast<double>(run.size());
  report({fmt::format("The {} path", paths.front().name), megapixels / seconds[0], std::string(paths.back().name),
          megapixels / seconds[1], "Mpixel/s"});
}

}  // namespace
}  // namespace granary::bench

int main() {
  using namespace granary;
  using namespace granary::bench;
  const std::optional<Path> folder = corpus();
  if (!folder) return 0;
  with_jobs(1, [&] {
    const std::vector<Source> sources = sources_below(*folder);
    compare_with_release(sources);
    compare_with_etcpak(sources);
    compare_paths(sources);
  });
}
