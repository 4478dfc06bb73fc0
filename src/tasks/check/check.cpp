#include "tasks/check/check.hpp"

#include <algorithm>
#include <atomic>
#include <map>

#include "base/codes.hpp"
#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "client/pack_file.hpp"
#include "kinds/checking.hpp"
#include "kinds/kind.hpp"
#include "tasks/check/likely_cause.hpp"
#include "tasks/check/strays.hpp"
#include "tasks/codes.hpp"
#include "tasks/known_codes.hpp"

namespace granary::tasks {
namespace {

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
    pass.files[i] = {.findings = {error(kOutOfMemory, "there is not enough memory to check it").in(package)}};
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

void report_identical(kinds::CrossChecking& checking, std::span<const std::optional<Hash>> hashes) {
  std::map<Hash, size_t> firsts;
  for (size_t i = 0; i < hashes.size(); ++i) {
    if (!hashes[i]) continue;
    const size_t first = firsts.try_emplace(*hashes[i], i).first->second;
    if (first == i) continue;
    checking.findings.push_back(
        warning(kIdenticalFile, "it has the same bytes as {}", checking.name(first)).in(checking.name(i)));
  }
}

void report_unused(kinds::CrossChecking& checking, const kinds::KindTable& kinds) {
  for (size_t i = 0; i < checking.files.entries().size(); ++i) {
    const std::string& package = checking.name(i);
    if (checking.is_used(i) || is_loaded_by_name(package)) continue;
    const kinds::Kind* kind = kinds.claiming(package);
    if (kind == nullptr || !kind->needs_referrer) continue;
    checking.findings.push_back(warning(kUnusedFile, "no file names it").in(package));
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

// Maps with one parent share its sectors, and so their faults: each finding is kept once.
void sort_findings(Diagnostics& findings) {
  std::ranges::sort(findings, {}, [](const Diagnostic& d) { return std::tie(d.file, d.line, d.code, d.message); });
  findings.erase(std::ranges::unique(findings).begin(), findings.end());
}

void apply_silence(CheckReport& report, std::span<const std::string> silence) {
  for (const std::string& code : silence) {
    if (std::ranges::contains(known_codes(), code)) continue;
    if (std::ranges::contains(report.findings, code, &Diagnostic::code)) continue;
    const std::string hint = did_you_mean(nearest_match(code, known_codes()));
    report.findings.push_back(warning(kUnknownCode, "no finding has the code {}{}", code, hint).in("granary.toml"));
  }
  report.silenced =
      std::erase_if(report.findings, [&](const Diagnostic& d) { return std::ranges::contains(silence, d.code); });
}

}  // namespace

size_t CheckReport::count(Severity severity) const {
  return std::ranges::count(findings, severity, &Diagnostic::severity);
}

Result<CheckReport> check_client(const client::ClientOptions& client_options, const CheckOptions& options) {
  CheckReport report;
  Diagnostics& findings = report.findings;
  client::ClientOptions noting = client_options;
  noting.on_root = [&](const client::RootSummary& root) {
    report.roots.push_back(root);
    if (client_options.on_root) client_options.on_root(root);
  };
  GRANARY_TRY(const auto client, client::open_client(noting, findings));
  const bool has_unread_packs = !findings.empty();
  GRANARY_TRY(std::vector<FileEntry> entries, client->list("", findings));
  if (entries.empty() && findings.empty()) {
    return Failure(error(kEmptyClient, "there are no files in it").in(to_text(client_options.roots.front())));
  }
  for (Diagnostic& finding : findings) {
    if (finding.file.empty()) finding.file = ".";
  }
  const auto is_locked = [&](std::string_view name) { return client->is_locked(name); };
  const kinds::NameIndex index(*client, std::move(entries), is_locked);
  report.files = index.entries().size();

  FirstPass pass = check_each(index, options);
  for (kinds::CheckedFile& file : pass.files) append(findings, std::move(file.findings), {});

  kinds::CrossChecking checking(index, pass.files, findings);
  for (const kinds::Kind& kind : options.kinds->rows) {
    if (kind.cross_check != nullptr) kind.cross_check(checking);
  }
  excuse_strays(checking, *options.kinds);
  report_unread_packs(index, findings);
  report.likely_cause = likely_cause(index, pass.files, has_unread_packs);
  if (options.identical) report_identical(checking, pass.hashes);
  if (options.unused) report_unused(checking, *options.kinds);
  GRANARY_CHECK(report_shadowed(*client, findings));
  sort_findings(findings);
  apply_silence(report, options.silence);
  return report;
}

}  // namespace granary::tasks
