#include "tasks/mod/mod.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/virtual_path.hpp"
#include "client/disk_folder.hpp"
#include "client/keys.hpp"
#include "client/root_layout.hpp"
#include "formats/metin2/codes.hpp"
#include "tasks/check/baseline.hpp"
#include "tasks/codes.hpp"
#include "tasks/mod/codes.hpp"
#include "tasks/mod/modded_client.hpp"
#include "tasks/mod/placing.hpp"
#include "tasks/silence.hpp"
#include "tasks/tables.hpp"

namespace granary::tasks {
namespace {

using ByPackage = std::map<std::string, const ModFile*>;

bool have_same_bytes(const Result<Bytes>& a, const Result<Bytes>& b) { return a && b && *a == *b; }

std::vector<std::string> missing_in(const CheckReport& report) {
  std::set<std::string> missing;
  for (const Trace& trace : report.traces) missing.insert(trace.missing);
  missing.erase("");
  return {missing.begin(), missing.end()};
}

// Fills in what it adds, replaces and ignores, and gives the files that are meant to be copied.
ByPackage sort_files(std::span<ModFile> files, const Merges& merges, const client::Client& client, ModReport& report,
                     Diagnostics& findings) {
  ByPackage placed;
  for (ModFile& file : files) {
    if (file.package.empty() && merges.has_fragment(file.path)) continue;
    if (file.package.empty() && !is_for_the_game(file.path)) {
      report.ignored.push_back(file.path);
      continue;
    }
    if (file.package.empty()) {
      file.package = file.path;
      findings.push_back(warning(kModUnplaced, "nothing says where in the client it belongs").in(file.path));
    }
    const auto [first, is_first] = placed.try_emplace(file.package, &file);
    if (is_first || merges.has_fragment(file.path) || have_same_bytes(first->second->read(), file.read())) continue;
    findings.push_back(warning(kModAlternatives, "it would be {}, and so would {}, which is the one that is examined",
                               file.package, first->second->path)
                           .in(file.path));
  }
  for (const auto& [package, file] : placed) {
    if (!client.contains(package) && !client.is_locked(package)) {
      report.adds.push_back(package);
    } else if (have_same_bytes(file->read(), client.read(package))) {
      report.same.push_back(package);
    } else {
      report.replaces.push_back(package);
    }
  }
  std::erase_if(placed, [&](const auto& entry) { return merges.has_fragment(entry.second->path); });
  return placed;
}

// A whole table of the server's has its names in Korean, unless the mod has the local ones too.
bool has_comparable_names(const Merges& merges, const kinds::Tables& client) {
  return std::ranges::all_of(merges.fragments, [&](const Fragment& fragment) {
    const bool is_items = fragment.target == "item_proto.txt";
    if (!is_items && fragment.target != "mob_proto.txt") return true;
    const bool is_whole = 2 * fragment.entries > (is_items ? client.items.size() : client.mobs.size());
    return !is_whole || merges.dumps.contains(is_items ? "item_names.txt" : "mob_names.txt");
  });
}

// Whether the finding is the mod's. One in a fragment is moved to its line there.
bool adopt(Diagnostic& finding, bool is_known, const ByPackage& copied, const Merges& merges) {
  for (const auto* texts : {&merges.files, &merges.dumps}) {
    const auto merged = texts->find(finding.file);
    if (merged == texts->end() || finding.line == 0) continue;
    const MergedText::Origin* origin = merged->second.origin_of(finding.line);
    // An index that is taken is a clash.
    if (origin == nullptr || finding.is(metin2::kRepeated)) return false;
    finding.file = origin->path;
    finding.line = origin->line;
    return true;
  }
  // A whole list or script is mostly a copy of the client's, old faults and all.
  const bool may_be_inherited =
      finding.file.ends_with(".txt") || finding.file.ends_with(".msm") || finding.file.ends_with("_proto");
  return !is_known || (copied.contains(finding.file) && !may_be_inherited);
}

void add_findings(CheckReport& report, Diagnostics more, const Silence& silence) {
  std::erase_if(more, [&](const Diagnostic& finding) { return silence.covers(finding); });
  report.findings.append_range(more);
  report.traces.resize(report.findings.size());
  std::vector<size_t> order(report.findings.size());
  std::iota(order.begin(), order.end(), size_t{0});
  std::ranges::stable_sort(order, {},
                           [&](size_t i) { return std::tie(report.findings[i].file, report.findings[i].line); });
  Diagnostics findings;
  std::vector<Trace> traces;
  for (const size_t i : order) {
    findings.push_back(std::move(report.findings[i]));
    traces.push_back(std::move(report.traces[i]));
  }
  report.findings = std::move(findings);
  report.traces = std::move(traces);
}

Result<CheckReport> check_with(const client::Client& client, const kinds::Tables& tables, Diagnostics table_problems,
                               const Diagnostics& unread_packs, const CheckOptions& options) {
  const auto give_tables = [&](const FileSource& /*files*/, Diagnostics& problems) -> Result<kinds::Tables> {
    append(problems, std::move(table_problems), {});
    return tables;
  };
  return check_open_client({.client = client, .unread_packs = unread_packs, .load_tables = give_tables}, options);
}

}  // namespace

Result<ModReport> examine_mod(const Path& mod, const client::ClientOptions& client_options, const CheckOptions& options,
                              Diagnostics& warnings) {
  GRANARY_TRY(const client::Keys keys, client::keys_for(client_options));
  Diagnostics own_findings;
  GRANARY_TRY(std::vector<ModFile> files, read_download(mod, keys.packs, own_findings));
  if (files.empty() && own_findings.empty()) {
    return Failure(error(kEmptyMod, "there are no files in it").in(to_text(mod)));
  }

  // A download is often unpacked within the client.
  client::ClientOptions without_mod = client_options;
  const auto is_mod = [&](const Path& root) { return client::normal_path(root) == client::normal_path(mod); };
  if (std::ranges::none_of(client_options.roots, is_mod)) without_mod.excluded.push_back(mod);
  Diagnostics unread_packs;
  GRANARY_TRY(const auto client, client::open_client(without_mod, unread_packs));
  GRANARY_TRY(const kinds::TableOptions wanted_tables, table_options(client_options, client_options.roots.front()));
  Diagnostics table_problems;
  GRANARY_TRY(const kinds::Tables tables, kinds::load_tables(*client, wanted_tables, table_problems));
  for (const Diagnostics* problems : {&unread_packs, &table_problems}) {
    for (const Diagnostic& problem : *problems) warnings.push_back(Diagnostic(problem).as(Severity::Warning));
  }
  GRANARY_TRY(const CheckReport before, check_with(*client, tables, std::move(table_problems), unread_packs, options));
  if (before.files == 0 && unread_packs.empty()) {
    return Failure(error(kEmptyClient, "there are no files in it").in(to_text(client_options.roots.front())));
  }

  Diagnostics reported_before;
  GRANARY_TRY(std::vector<FileEntry> entries, client->list("", reported_before));
  const kinds::NameIndex index(*client, std::move(entries));
  const Path top = client::normal_path(mod);
  const bool is_folder = status_of(top).kind == FileKind::Folder;
  place_files(files, client::name_of(is_folder ? top : top.parent_path()), index, missing_in(before));
  const Merges merges = merge_fragments(files, index, tables.files);
  own_findings.append_range(merges.findings);
  ModReport report{.fragments = merges.fragments};
  const ByPackage copied = sort_files(files, merges, *client, report, own_findings);

  const ModdedClient modded(*client, copied, merges);
  Diagnostics new_problems;
  GRANARY_TRY(const kinds::Tables new_tables, modded.load_tables(wanted_tables, new_problems));
  report.clashes = number_clashes(tables, new_tables, has_comparable_names(merges, tables));
  std::set<std::string> changed;
  for (const auto& [package, file] : copied) changed.insert(package);
  for (const auto& [package, text] : merges.files) changed.insert(package);
  report.clashes.append_range(file_clashes(index, modded, std::vector(changed.begin(), changed.end())));

  GRANARY_TRY(report.check, check_with(modded, new_tables, std::move(new_problems), unread_packs, options));
  const std::vector<bool> is_known = Baseline::of(before).knows(report.check);
  report.check.has_baseline = true;
  report.check.remove_if([&](size_t i) { return !adopt(report.check.findings[i], is_known[i], copied, merges); });
  report.needs = missing_in(report.check);
  add_findings(report.check, std::move(own_findings), Silence(options.silence));
  return report;
}

}  // namespace granary::tasks
