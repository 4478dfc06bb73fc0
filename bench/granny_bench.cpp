// The Granny reader beside the open ones, on one thread, with the corpus's files already in memory.
//
// Each peer is a shared library that an environment variable names. It exports some of these C functions, which give
// 0 on failure. Every buffer has 64 spare bytes after it, and a payload may be written to.
//
//   int peer_oodle1(uint8_t* payload, uint32_t size, uint32_t stop0, uint32_t stop1, uint8_t* out, uint32_t out_size);
//   int peer_bitknit(uint8_t* payload, uint32_t size, uint32_t stop0, uint32_t stop1, uint8_t* out, uint32_t out_size);
//   int peer_load(const uint8_t* file, size_t size);  // Loads the whole file, then frees it.
//
//   GRANARY_PEER_NWN2MDK  Arbos/nwn2mdk: peer_oodle1
//   GRANARY_PEER_OPENGR2  arves100/opengr2: peer_oodle1 and peer_load
//   GRANARY_PEER_PYBG3    eiz/pybg3: peer_bitknit

#include <algorithm>

#include <fmt/format.h>

#include "formats/granny/container.hpp"
#include "formats/granny/reader.hpp"
#include "support/bench.hpp"
#include "support/peer_load.hpp"

namespace granary::bench {
namespace {

using PeerDecode = int(uint8_t*, uint32_t, uint32_t, uint32_t, uint8_t*, uint32_t);

constexpr size_t kSpare = 64;

struct Peer {
  const char* name;
  const char* variable;
};

// Sections of one codec, each decoded `repeats` times in a round.
class Sections {
 public:
  Sections(const std::vector<Bytes>& files, granny::Codec codec, int repeats) : repeats_(repeats) {
    for (const Bytes& file : files) {
      for (const granny::SectionRecord& record : must(granny::read_header(file)).sections) {
        if (record.codec != codec || record.size == 0) continue;
        records_.push_back(record);
        payloads_.push_back(to_bytes(record.payload));
        payloads_.back().resize(record.payload.size() + kSpare);
        out_.resize(std::max(out_.size(), record.size + kSpare));
        megabytes_ += record.size * 1e-6 * repeats;
      }
    }
  }

  double megabytes() const { return megabytes_; }

  // With our decoder if `peer` is null.
  void decode_all(PeerDecode* peer) {
    for (size_t i = 0; i < records_.size() * repeats_; ++i) decode(i % records_.size(), peer);
  }

  void check_against(PeerDecode* peer) {
    for (size_t i = 0; i < records_.size(); ++i) {
      const Bytes ours = to_bytes(decode(i, nullptr));
      std::fill_n(out_.begin(), ours.size(), 0);
      if (!std::ranges::equal(ours, decode(i, peer))) abandon("a peer decodes a section to other bytes");
    }
  }

 private:
  ByteView decode(size_t index, PeerDecode* peer) {
    const granny::SectionRecord& record = records_[index];
    const std::span out(out_.data(), record.size);
    if (!peer) {
      must(granny::expand_section(record, std::endian::little, out));
    } else if (!peer(payloads_[index].data(), record.payload.size(), record.stop0, record.stop1, out.data(),
                     record.size)) {
      abandon("a peer failed on a section");
    }
    return out;
  }

  int repeats_;
  double megabytes_ = 0;
  std::vector<granny::SectionRecord> records_;
  std::vector<Bytes> payloads_;
  Bytes out_;
};

// Against the fastest of the peers.
void compare_codec(const char* name, Sections sections, const char* symbol, const std::vector<Peer>& peers,
                   double goal) {
  std::vector<std::function<void()>> runners{[&] { sections.decode_all(nullptr); }};
  std::vector<const char*> names{"ours"};
  for (const Peer& peer : peers) {
    auto* decode = peer_function<PeerDecode>(peer.variable, symbol);
    if (!decode) continue;
    sections.check_against(decode);
    runners.emplace_back([&sections, decode] { sections.decode_all(decode); });
    names.push_back(peer.name);
  }
  const std::vector<double> seconds = race(runners, 4);
  const double ours = sections.megabytes() / seconds[0];
  if (seconds.size() == 1) return note(fmt::format("{}: {:.0f} MB/s, with no peer", name, ours));
  const size_t fastest = std::min_element(seconds.begin() + 1, seconds.end()) - seconds.begin();
  report({name, ours, names[fastest], sections.megabytes() / seconds[fastest], "MB/s", at_least(goal)});
}

// Ours builds meshes, skeletons and curves, ready to use; opengr2 stops at a tree of raw elements.
void compare_loading(std::vector<Bytes> files) {
  auto* load = peer_function<PeerLoad>("GRANARY_PEER_OPENGR2", "peer_load");
  if (!load) return;
  const size_t all = files.size();
  keep_those_loaded(load, files);
  const auto ours = [&] {
    for (const Bytes& file : files) {
      Diagnostics warnings;
      granny::make_models(must(granny::read_document(file, warnings)), granny::Rules::Guess, warnings);
    }
  };
  const auto theirs = [&] {
    for (const Bytes& file : files) load(file.data(), file.size());
  };
  const std::vector<double> seconds = race({ours, theirs}, 3);
  const auto count = static_cast<double>(files.size());
  report({fmt::format("Whole files (the {} of {} that opengr2 opens)", files.size(), all), count / seconds[0],
          "opengr2", count / seconds[1], "files/s", at_least(3)});
}

}  // namespace
}  // namespace granary::bench

int main(int argc, char** argv) {
  using namespace granary;
  using namespace granary::bench;
  const std::optional<Path> folder = corpus();
  if (!folder) return 0;
  const std::vector<Bytes> files = granny_files_below(*folder);
  const auto wanted = [&](std::string_view part) { return argc < 2 || part == argv[1]; };
  if (wanted("oodle1")) {
    compare_codec("Oodle1", {files, granny::Codec::Oodle1, 1}, "peer_oodle1",
                  {{"nwn2mdk", "GRANARY_PEER_NWN2MDK"}, {"opengr2", "GRANARY_PEER_OPENGR2"}}, 3);
  }
  if (wanted("bitknit")) {
    compare_codec("BitKnit", {files, granny::Codec::BitKnit2, 50}, "peer_bitknit", {{"pybg3", "GRANARY_PEER_PYBG3"}},
                  1.4);
  }
  if (wanted("files")) compare_loading(files);
}
