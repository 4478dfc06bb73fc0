#include "tasks/check/check.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

#include "base/codes.hpp"
#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "client/pack_file.hpp"
#include "kinds/checking.hpp"
#include "kinds/kind.hpp"
#include "tasks/check/likely_cause.hpp"
#include "tasks/check/mentions.hpp"
#include "tasks/check/strays.hpp"
#include "tasks/check/tracing.hpp"
#include "tasks/codes.hpp"
#include "tasks/known_codes.hpp"
#include "tasks/silence.hpp"
#include "tasks/tables.hpp"

namespace granary::tasks {
namespace {

using Findings = std::vector<kinds::Finding>;

struct FirstPass {
  std::vector<kinds::CheckedFile> files;
  std::vector<std::optional<Hash>> hashes;  // With `identical`, of each file that is not empty.
};

// Files that no kind checks are not even read, unless their hashes are wanted.
void check_one(const kinds::NameIndex& index, size_t i, const CheckOptions& options, FirstPass& pass) {
  const std::string& package = index.entries()[i].name;
  const kinds::Kind* kind = options.kinds->claiming(package);
  const auto check = kind != nullptr ? kind->check : nullptr;
  if (check == nullptr && !options.identical) return;
  try {
    pass.files[i] = kinds::check_file(index, *options.kinds, package, check, [&](ByteView bytes) {
      if (options.identical && !bytes.empty()) pass.hashes[i] = hash_bytes(bytes);
    });
  } catch (const std::bad_alloc&) {
    pass.files[i] = {.findings = {error(kOutOfMemory, "there is not enough memory to check it").in(package)},
                     .has_failed = true};
  }
}

FirstPass check_each(const kinds::NameIndex& index, const CheckOptions& options) {
  const size_t count = index.entries().size();
  FirstPass pass{.files = std::vector<kinds::CheckedFile>(count), .hashes = std::vector<std::optional<Hash>>(count)};
  std::atomic<size_t> done = 0;
  parallel_for(count, [&](size_t i) {
    check_one(index, i, options, pass);
    if (options.progress) options.progress(++done, count);
  });
  // The memory may have gone to another thread's file.
  for (size_t i = 0; i < count && job_count() > 1; ++i) {
    if (std::ranges::contains(pass.files[i].findings, kOutOfMemory.id, &Diagnostic::code)) {
      check_one(index, i, options, pass);
    }
  }
  return pass;
}

// The client hides the packs that it reads, so these lie where none is looked for.
void report_unread_packs(const kinds::NameIndex& index, Diagnostics& findings) {
  for (const FileEntry& entry : index.entries()) {
    if (!entry.name.ends_with(".eix") && !client::is_unsupported_pack_name(entry.name)) continue;
    findings.push_back(
        warning(kPackNotRead, "it is a pack outside the client's pack/, and is not read").in(entry.name));
  }
}

// What a player's script names lies all over the client.
bool has_broken_player(const kinds::NameIndex& index, const FirstPass& pass) {
  return std::ranges::any_of(kinds::kRaces, [&](std::string_view race) {
    const std::optional<size_t> script = index.index_of(kinds::script_of_race(index, race));
    return script && pass.files[*script].has_failed;
  });
}

void report_identical(const kinds::NameIndex& index, std::span<const std::optional<Hash>> hashes, Findings& findings) {
  std::map<Hash, size_t> firsts;
  for (size_t i = 0; i < hashes.size(); ++i) {
    if (!hashes[i]) continue;
    const size_t first = firsts.try_emplace(*hashes[i], i).first->second;
    const FileEntry& copy = index.entries()[i];
    if (first == i || is_found_by_place(index, copy.name)) continue;
    findings.push_back({warning(kIdenticalFile, "it has the same bytes as {}; it takes {}", index.entries()[first].name,
                                size_text(copy.version.size))
                            .in(copy.name)});
  }
}

void report_unused(const kinds::CrossChecking& checking, Tracer& tracer, Findings& findings) {
  const std::string_view doubt = checking.has_unread_parts ? "; something that could not be read may name it" : "";
  // The file that a misspelled path means is the cure for it.
  std::set<std::string> meant;
  for (const kinds::Finding& finding : findings) meant.emplace(kinds::suggestion_in(finding.diagnostic));
  for (size_t i = 0; i < checking.files.entries().size(); ++i) {
    const FileEntry& file = checking.files.entries()[i];
    if (!tracer.is_unnamed(i) || meant.contains(file.name)) continue;
    findings.push_back(
        {warning(kUnusedFile, "{}; it takes {}{}", kUnnamed, size_text(file.version.size), doubt).in(file.name)});
  }
}

Result<> report_shadowed(const client::Client& client, Diagnostics& findings) {
  GRANARY_TRY(const std::vector<client::ShadowedFile> shadowed, client.shadowed());
  for (const client::ShadowedFile& file : shadowed) {
    findings.push_back(
        warning(kShadowedFile, "the copy in {} hides that in {}", file.winner, join(file.hidden, ", ")).in(file.name));
  }
  return {};
}

// Maps with one parent share its sectors, and so their faults: each finding is kept once, with all its subjects.
Findings sorted_and_merged(Findings findings) {
  std::ranges::stable_sort(findings, {}, [](const kinds::Finding& finding) {
    const Diagnostic& d = finding.diagnostic;
    return std::tie(d.file, d.line, d.code, d.message);
  });
  Findings merged;
  for (kinds::Finding& finding : findings) {
    if (!merged.empty() && merged.back().diagnostic == finding.diagnostic) {
      merged.back().subjects.append_range(finding.subjects);
    } else {
      merged.push_back(std::move(finding));
    }
  }
  return merged;
}

void apply_silence(CheckReport& report, const Silence& silence) {
  for (const std::string& code : silence.codes()) {
    if (std::ranges::contains(known_codes(), code)) continue;
    if (std::ranges::contains(report.findings, code, &Diagnostic::code)) continue;
    const std::string hint = did_you_mean(nearest_match(code, known_codes()));
    report.findings.push_back(warning(kUnknownCode, "no finding has the code {}{}", code, hint).in("granary.toml"));
    report.traces.emplace_back();
  }
  report.silenced =
      report.remove_if([&](size_t i) { return silence.covers(report.findings[i], report.traces[i].missing); });
}

void note_tables(CheckReport& report, const kinds::TableFiles& files) {
  report.tables = {files.items, files.mobs, files.item_list, files.race_list, files.glows};
  std::erase(report.tables, "");
  report.lacks_records = files.items.empty() && !files.item_list.empty();
}

}  // namespace

Result<CheckReport> check_open_client(const CheckInput& input, const CheckOptions& options) {
  Diagnostics problems = input.unread_packs;
  GRANARY_TRY(std::vector<FileEntry> entries, input.client.list("", problems));
  for (Diagnostic& problem : problems) {
    if (problem.file.empty()) problem.file = ".";
  }
  const auto is_locked = [&](std::string_view name) { return input.client.is_locked(name); };
  const kinds::NameIndex index(input.client, std::move(entries), is_locked);
  report_unread_packs(index, problems);
  Diagnostics table_problems;
  GRANARY_TRY(const kinds::Tables tables, input.load_tables(index, table_problems));
  const FirstPass pass = check_each(index, options);
  const auto hides_files = [](const Diagnostic& d) { return d.is(kFileUnreadable) || d.is(kPackNotRead); };
  const bool has_unread_parts = !input.unread_packs.empty() || std::ranges::any_of(problems, hides_files) ||
                                has_errors(table_problems) || has_broken_player(index, pass);
  problems.append_range(table_problems);

  kinds::CrossChecking checking(index, pass.files, tables, has_unread_parts);
  checking.findings = std::move(problems);
  for (const kinds::Kind& kind : options.kinds->rows) {
    if (kind.cross_check != nullptr) kind.cross_check(checking);
  }
  GRANARY_CHECK(report_shadowed(input.client, checking.findings));
  Findings findings = checking.finish();
  excuse_strays(findings, checking, *options.kinds);
  Tracer tracer(checking, pass.files, *options.kinds);
  if (options.identical) report_identical(index, pass.hashes, findings);
  if (options.unused) report_unused(checking, tracer, findings);

  CheckReport report{.users = checking.graph.users(),
                     .files = index.entries().size(),
                     .likely_cause = likely_cause(index, pass.files, !input.unread_packs.empty())};
  note_tables(report, tables.files);
  for (kinds::Finding& finding : sorted_and_merged(std::move(findings))) {
    report.traces.push_back(tracer.trace(finding));
    report.traces.back().size = index.version(finding.diagnostic.file).value_or(FileVersion()).size;
    report.findings.push_back(std::move(finding.diagnostic));
  }
  apply_silence(report, Silence(options.silence));
  return report;
}

Result<CheckReport> check_client(const client::ClientOptions& client_options, const CheckOptions& options) {
  std::vector<client::RootSummary> roots;
  client::ClientOptions noting = client_options;
  noting.on_root = [&](const client::RootSummary& root) {
    roots.push_back(root);
    if (client_options.on_root) client_options.on_root(root);
  };
  Diagnostics unread_packs;
  GRANARY_TRY(const auto client, client::open_client(noting, unread_packs));
  GRANARY_TRY(const kinds::TableOptions tables, table_options(client_options, client_options.roots.front()));
  const auto load_tables = [&](const FileSource& files, Diagnostics& problems) {
    return kinds::load_tables(files, tables, problems);
  };
  GRANARY_TRY(CheckReport report, check_open_client({*client, std::move(unread_packs), load_tables}, options));
  if (report.files == 0 && report.findings.empty() && report.silenced == 0) {
    return Failure(error(kEmptyClient, "there are no files in it").in(to_text(client_options.roots.front())));
  }
  report.roots = std::move(roots);
  return report;
}

}  // namespace granary::tasks
