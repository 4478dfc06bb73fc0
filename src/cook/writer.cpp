#include "cook/writer.hpp"

#include <algorithm>

namespace granary::cook {
namespace {

class LooseWriter final : public PackageWriter {
 public:
  explicit LooseWriter(OutputFolder& folder) : folder_(folder) {}

  bool holds(const std::string& name, Artifact& output) override { return folder_.is_intact(name, output); }
  Result<Bytes> read(const std::string& name) override { return folder_.disk().read(folder_.path_of(name)); }

  Result<> commit(const std::string& name, Artifact& output, ByteView bytes) override {
    GRANARY_CHECK(folder_.write(name, bytes));
    output.stamp = folder_.stamp_of(name);
    return {};
  }

  bool is_unfinished() const override { return false; }
  std::vector<std::string> containers(std::span<const OutputFile> /*shipped*/) const override { return {}; }
  Result<> finish(std::span<const OutputFile> /*shipped*/) override { return {}; }

 private:
  OutputFolder& folder_;
};

}  // namespace

bool is_reserved(std::string_view name) { return std::ranges::contains(kReservedNames, name); }

void settle(Stamp& stamp, int64_t now_ns) {
  if (stamp.written_ns != 0 && !is_settled({.changed_ns = stamp.written_ns}, now_ns)) stamp = {};
  stamp.written_ns = 0;
}

WriterKind loose_writer() {
  const auto open = [](OutputFolder& folder, Stamp& /*containers*/) { return std::make_unique<LooseWriter>(folder); };
  return {.name = std::string(kLooseWriter), .open = open};
}

}  // namespace granary::cook
