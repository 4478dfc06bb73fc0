#include "cook/graph/platform_cook.hpp"

#include <algorithm>

#include "base/codes.hpp"
#include "base/parallel.hpp"
#include "base/virtual_path.hpp"
#include "cook/codes.hpp"
#include "cook/graph/unclaimed.hpp"

namespace granary::cook {
namespace {

WriterKind writer_for(const Platform& platform, const CookOptions& options) {
  if (platform.writer && platform.writer->replaces_client) return *platform.writer;
  if (options.writer) return *options.writer;
  return platform.writer ? *platform.writer : loose_writer();
}

// Changes a field of a record, which then needs storing.
template <class T>
void update(Record& record, T& field, T value) {
  if (std::exchange(field, value) != value) record.checksum = 0;
}

}  // namespace

std::vector<Record> scripts_of(const Platform& platform) {
  std::vector<Record> scripts;
  scripts.reserve(platform.recipes.size());
  for (const Recipe& recipe : platform.recipes) {
    scripts.push_back(
        {.name = std::string(kScriptPrefix) + recipe.name, .kind = Kind::Script, .content = hash_of(recipe)});
  }
  std::ranges::sort(scripts, {}, &Record::name);
  return scripts;
}

PlatformCook::PlatformCook(const Run& run, const Platform& platform, Registry* registry)
    : run_(run),
      registry_(registry),
      header_(registry != nullptr ? registry->header() : RegistryHeader{}),
      folder_(*run.project.disk, run.project.folder_of(platform), run.project.state_folder() + "/staging"),
      writer_kind_(writer_for(platform, run.options)),
      writer_(registry != nullptr ? writer_kind_.open(folder_, header_.container) : nullptr),
      graph_(run, platform, registry, writer_.get(), is_loose() ? &folder_ : nullptr),
      scripts_(scripts_of(platform)),
      report_{.platform = platform.name} {
  if (run.writes()) ledger_.emplace(*run.project.disk, run.project.state_folder(), platform.name);
  if (registry != nullptr && registry->records().empty()) report_.full_because = registry->problem();
  if (registry == nullptr) report_.full_because = "a shard keeps no registry";
  if (run.options.full) report_.full_because = "--full was given";
}

bool PlatformCook::selects(const Record& record) const {
  // What could not be listed is not known to be gone.
  const auto holds_it = [&](const std::string& folder) {
    return (record.name + '/').starts_with(join_name(folder, ""));
  };
  if (std::ranges::any_of(run_.unlisted, holds_it)) return false;
  return run_.selects(record.name) || (!record.generator.empty() && run_.selects(record.generator));
}

Result<> PlatformCook::begin() {
  if (!run_.options.only.empty() && !header_.writer.empty() && header_.writer != writer_kind_.name) {
    return fail(kUsage, "--only cannot change how outputs are stored ({} to {}); cook everything once", header_.writer,
                writer_kind_.name);
  }
  if (!run_.writes()) return {};
  GRANARY_CHECK(adopt_files());
  GRANARY_CHECK(folder_.clear_staging());
  if (was_loose()) remove_gone();
  return {};
}

void PlatformCook::gather_rows() {
  std::vector<Row> others;
  others.reserve(graph_.generated().size() + scripts_.size());
  for (Node& node : graph_.generated()) others.push_back({.name = node.name, .node = &node});
  for (Record& script : scripts_) others.push_back({.name = script.name, .after = &script});
  std::ranges::sort(others, {}, &Row::name);

  std::span<Record> records = registry_ != nullptr ? registry_->records() : std::span<Record>();
  const auto add_with_next_record = [&](Row row) {
    row.before = &records.front();
    row.shipped_before = is_shipped(row.before);
    records = records.subspan(1);
    rows_.push_back(row);
  };
  const auto add = [&](const Row& row) {
    // A node knows its record, which saves comparing the names.
    const auto is_its = [&](const Record& r) {
      return row.node != nullptr ? row.node->previous == &r : row.name == r.name;
    };
    while (!records.empty() && !is_its(records.front()) && records.front().name < row.name) {
      add_with_next_record({.name = records.front().name});
    }
    if (!records.empty() && is_its(records.front())) {
      add_with_next_record(row);
    } else {
      rows_.push_back(row);
    }
  };

  rows_.reserve(graph_.sources().size() + others.size());
  auto other = others.begin();
  for (Node& node : graph_.sources()) {
    for (; other != others.end() && other->name < node.name; ++other) add(*other);
    add({.name = node.name, .node = &node});
  }
  std::for_each(other, others.end(), add);
  while (!records.empty()) add_with_next_record({.name = records.front().name});
}

// The record of a package for which no recipe's work is to be remembered.
Record* PlatformCook::bare_record(const Row& row, Kind kind, Hash content, uint64_t token) {
  const Node* generator = row.node != nullptr ? row.node->generator : nullptr;
  const std::string_view generator_name = generator != nullptr ? generator->name : "";
  Record* before = row.before;
  if (before != nullptr && before->recipe.empty() && before->kind == kind && before->content == content &&
      before->generator == generator_name) {
    update(*before, before->source_token, token);
    return before;
  }
  return &bare_records_.emplace_back(Record{.name = std::string(row.name),
                                            .kind = kind,
                                            .content = content,
                                            .source_token = token,
                                            .generator = std::string(generator_name)});
}

void PlatformCook::decide(Row& row) {
  Node* node = row.node;
  if (node == nullptr) {
    const bool partial = !run_.options.only.empty();
    if (row.after != nullptr) {
      row.after = partial && row.before != nullptr ? row.before : bare_record(row, Kind::Script, row.after->content, 0);
    } else if (!selects(*row.before)) {
      row.after = row.before;
    }
    return;
  }
  if (!node->selected || (run_.options.shard && !node->queued)) {
    row.after = row.before;
    return;
  }

  const bool is_source = node->generator == nullptr;
  const uint64_t token = is_source ? run_.sources.token(node->file) : 0;
  const Kind idle = node->never_cook ? Kind::NeverCookPlaceholder : Kind::Uncooked;
  if (node->record == nullptr || node->trouble) {
    row.after = bare_record(row, idle, is_source ? run_.sources.content(node->file) : Hash{}, token);
    return;
  }
  row.after = node->record;
  update(*row.after, row.after->source_token, token);
  update(*row.after, row.after->kind, node->wanted && row.after->work.ships() ? Kind::Cooked : idle);
}

Omissions PlatformCook::find_omissions() const {
  Omissions omissions;
  for (const Diagnostic& problem : run_.scan_problems) {
    if (problem.severity == Severity::Error) omissions.faulty.push_back(problem.file);
  }
  for (const Row& row : rows_) {
    if (row.node == nullptr || row.after == nullptr || is_shipped(row.after)) continue;
    const bool failed = row.node->obstacle || row.node->trouble || row.after->work.failed();
    std::vector<std::string>& names = failed ? omissions.faulty : omissions.unused;
    names.emplace_back(row.name);
  }
  std::ranges::sort(omissions.faulty);
  return omissions;
}

void PlatformCook::find_spared() {
  std::vector<CurrentPackage> current;
  current.reserve(rows_.size());
  for (const Row& row : rows_) {
    if (row.after != nullptr && row.after->generator.empty()) current.push_back({row.name, row.after->content});
  }
  const Differences differences = compute_differences(registry_->records(), current, true);
  const auto is_modified = [&](std::string_view name) {
    const State* state = differences.find(name);
    return state != nullptr && state->change == Change::Modified;
  };
  const auto spare = [&](std::string_view name) {
    const Row& row = *std::ranges::lower_bound(rows_, name, {}, &Row::name);
    if (row.node == nullptr || !row.node->wanted || row.after != row.before || !is_shipped(row.after)) return;
    row.after->history.spared_in = graph_.cook_number();
  };
  for (const PackageState& package : differences.packages) {
    if (package.state.change == Change::Modified) spare(package.name);
  }
  // Generated packages have no state of their own.
  for (const auto& [generator, parts] : differences.generated) {
    const bool all = is_modified(generator);
    for (const std::string_view part : parts) {
      if (all || std::ranges::any_of(registry_->find(part)->work.hard_edges, is_modified)) spare(part);
    }
  }
}

void PlatformCook::report_row(const Row& row) {
  const Node* node = row.node;
  if (node != nullptr && node->predicted && node->progress != Node::Progress::Evaluated) {
    report_.cooked.emplace_back(row.name);
    return;
  }
  bool failed = false;
  if (node != nullptr && (node->selected || node->trouble)) {
    const Diagnostic* trouble = node->obstacle ? node->obstacle.get() : node->trouble.get();
    if (node->record != nullptr) append(report_.diagnostics, node->record->work.diagnostics, row.name);
    if (trouble != nullptr) report_.diagnostics.push_back(Diagnostic(*trouble).in(row.name));
    if (node->seconds > 0) report_.timings.push_back({.package = std::string(row.name), .seconds = node->seconds});
    failed = trouble != nullptr || (node->record != nullptr && node->record->work.failed());
  }
  if (failed || (report_.writer && std::ranges::binary_search(report_.writer->refused, row.name))) {
    report_.failed.emplace_back(row.name);
  } else if (row.shipped_before && !is_shipped(row.after)) {
    report_.removed.emplace_back(row.name);
  } else if (node != nullptr && node->record != nullptr && node->selected) {
    report_outcome(*node);
  }
}

void PlatformCook::report_outcome(const Node& node) {
  const Record& record = *node.record;
  if (!record.work.ships() && record.work.parts.empty()) {
    ++report_.skipped;
  } else if (node.outcome == Outcome::Cooked) {
    report_.cooked.emplace_back(node.name);
  } else if (node.outcome == Outcome::FromCache) {
    report_.from_cache.emplace_back(node.name);
  } else if (node.outcome == Outcome::Restored) {
    report_.restored.emplace_back(node.name);
  } else if (record.history.spared_in == graph_.cook_number()) {
    report_.spared.emplace_back(node.name);
  } else {
    ++report_.unchanged;
  }
}

Result<> PlatformCook::save(bool changed) {
  const int64_t now = folder_.disk().now_ns();
  settle(header_.manifest.stamp, now);
  settle(header_.container, now);
  if (run_.options.only.empty()) {
    header_.roots.clear();
    for (const Glob& root : graph_.roots()) header_.roots.push_back(root.text());
  }
  if (!changed && !header_.worked && header_ == registry_->header() && !registry_->is_outdated()) return {};

  header_.cook = graph_.cook_number();
  header_.worked = false;
  std::vector<Record*> all;
  std::vector<std::string_view> gone;
  all.reserve(rows_.size());
  for (const Row& row : rows_) {
    if (row.after == nullptr && row.before != nullptr) gone.push_back(row.name);
    if (row.after == nullptr) continue;
    all.push_back(row.after);
    header_.worked |= std::max(row.after->history.cook, row.after->history.spared_in) == header_.cook;
    if (row.after->checksum != 0) continue;
    for (Artifact& output : row.after->work.outputs) settle(output.stamp, now);
  }
  return registry_->save({.header = header_, .all = all, .gone = gone});
}

Result<PlatformReport> PlatformCook::finish() {
  report_.diagnostics = std::move(graph_.problems());
  gather_rows();
  bool changed = false;
  for (Row& row : rows_) {
    decide(row);
    changed = changed || (registry_ != nullptr && row.has_changed());
  }
  const bool publishes = run_.writes() && (changed || !manifest_intact_ || has_unfinished_files());
  const std::vector<OutputFile> shipped = publishes ? ship_blocked(list_outputs()) : std::vector<OutputFile>();

  if (publishes && writer_kind_.replaces_client) GRANARY_CHECK(writer_->prepare(shipped, find_omissions()));

  // Sparing writes only the records' histories, which publishing does not read.
  Result<> published;
  parallel_for(2, [&](size_t task) {
    if (task == 0 && publishes) published = publish(shipped);
    if (task == 1 && changed) find_spared();
  });
  GRANARY_CHECK(published);
  if (run_.writes()) GRANARY_CHECK(save(changed));
  // Only here, since the registry has to know of any container that could not be removed.
  if (publishes) GRANARY_CHECK(ledger_->close(containers_));
  if (publishes && writer_kind_.replaces_client) report_.writer = writer_->report();
  for (const Row& row : rows_) report_row(row);
  // A writer that replaces the client names what it leaves out.
  if (run_.writes() && run_.options.only.empty() && !writer_kind_.replaces_client) {
    report_.unclaimed = count_unclaimed(graph_);
  }
  if (report_.writer) append(report_.diagnostics, std::move(report_.writer->diagnostics), {});
  std::ranges::stable_sort(report_.timings, std::greater<>(), &Timing::seconds);
  return std::move(report_);
}

}  // namespace granary::cook
