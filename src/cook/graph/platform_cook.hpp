#pragma once

#include "cook/graph/graph.hpp"
#include "cook/store/ledger.hpp"
#include "cook/store/manifest.hpp"

namespace granary::cook {

// One platform's side of a cook: what comes before and after its graph is visited.
class PlatformCook {
 public:
  // A shard has no registry.
  PlatformCook(const Run& run, const Platform& platform, Registry* registry);

  Graph& graph() { return graph_; }

  // Finds out which files are the cook's own, and removes the outputs of sources that are gone.
  Result<> begin();
  // Removes what else is stale, and writes the manifest and the registry.
  Result<PlatformReport> finish();

 private:
  // A name that has a record before this cook, after it, or both.
  struct Row {
    std::string_view name;
    Node* node = nullptr;
    Record* before = nullptr;
    Record* after = nullptr;
    bool shipped_before = false;

    bool has_changed() const { return after != before || (after != nullptr && after->checksum == 0); }
  };

  bool selects(const Record& record) const;
  void gather_rows();
  void decide(Row& row);
  Record* bare_record(const Row& row, Kind kind, Hash content, uint64_t token);
  Omissions find_omissions() const;
  void find_spared();
  void report_row(const Row& row);
  void report_outcome(const Node& node);
  Result<> save(bool changed);

  // Outputs that stand in each other's way, in outputs.cpp.
  std::vector<OutputFile> list_outputs();
  void fail_clashes(std::span<const std::pair<std::string, std::string>> clashes);
  std::vector<OutputFile> ship_blocked(std::vector<OutputFile> shipped);

  // The platform's folder, in publishing.cpp.
  bool is_loose() const { return writer_kind_.name == kLooseWriter; }
  bool was_loose() const { return registry_->has_loose_files(); }
  Result<> adopt_files();
  Result<> check_same_folder(bool is_link);
  void remove_gone();
  bool has_unfinished_files() const;
  Result<> publish(std::span<const OutputFile> shipped);
  std::vector<std::string> files_of_records() const;
  Diagnostics remove_stale(std::span<const OutputFile> shipped);
  Result<> write_manifest_of(std::span<const OutputFile> shipped);

  const Run& run_;
  Registry* registry_;
  RegistryHeader header_;
  OutputFolder folder_;
  WriterKind writer_kind_;
  std::unique_ptr<PackageWriter> writer_;
  std::optional<Ledger> ledger_;         // Only in a cook that writes.
  std::vector<std::string> containers_;  // Sorted, once published.
  bool manifest_intact_ = false;
  OwnedFiles listed_;  // By the manifest, where that may know more than the registry.
  Graph graph_;
  std::vector<Record> scripts_;
  std::vector<Row> rows_;  // Sorted by name.
  std::deque<Record> bare_records_;
  PlatformReport report_;
};

// The script packages of a platform, sorted by name.
std::vector<Record> scripts_of(const Platform& platform);

}  // namespace granary::cook
