#include "tasks/batch.hpp"

#include <algorithm>
#include <set>

#include "base/codes.hpp"
#include "base/disk.hpp"
#include "base/parallel.hpp"
#include "base/virtual_path.hpp"
#include "kinds/codes.hpp"

namespace granary::tasks {
namespace {

// The names that are only a part of another of the files. A cooked file's source stands for it.
std::set<std::string> parts_among(Opener& opener, const client::Input& folder, std::span<const FileEntry> entries) {
  const kinds::Library sources = opener.file_of(folder).library;
  const kinds::Library cooked = kinds::cooked_library(sources);
  std::set<std::string> parts;
  for (const FileEntry& entry : entries) {
    const std::string_view package = kinds::source_name(entry.name);
    const kinds::Kind* kind = opener.kinds().claiming(package);
    if (kind == nullptr || kind->parts == nullptr) continue;
    const kinds::Library& library = kinds::is_cooked_name(entry.name) ? cooked : sources;
    for (const std::string& part : kind->parts(library, package)) parts.insert(library.file_of(part));
  }
  return parts;
}

Result<Outcome> run_if_it_fits(const Batch::Job& job, const client::Input& input, Diagnostics& problems) {
  try {
    return job(input, problems);
  } catch (const std::bad_alloc&) {
    return fail(kOutOfMemory, "there is not enough memory for it");
  }
}

// Whether it is a whole client, or a folder that only packs hold.
bool may_reach_into_packs(const client::Input& folder) {
  return folder.package.empty() || real_disk().status(to_text(folder.path)).kind == FileKind::Absent;
}

}  // namespace

Result<std::vector<client::Input>> list_inputs(Opener& opener, const client::Input& folder, Diagnostics& problems) {
  GRANARY_TRY(const std::vector<FileEntry> entries, folder.files->list(folder.package, problems));
  const std::set<std::string> parts = parts_among(opener, folder, entries);
  std::vector<std::string> always;
  std::vector<std::string> if_no_others;
  bool has_others = false;
  for (const FileEntry& entry : entries) {
    const std::string_view package = kinds::source_name(entry.name);
    const kinds::Kind* kind = opener.kinds().claiming(package);
    if (kind == nullptr || kind->in_batch == nullptr) continue;
    if (parts.contains(entry.name) || !is_safe_name(entry.name.substr(join_name(folder.package, "").size()))) continue;
    const kinds::InBatch taken = kind->in_batch(package);
    has_others = has_others || taken == kinds::InBatch::Always;
    if (taken == kinds::InBatch::Always || taken == kinds::InBatch::Besides) always.push_back(entry.name);
    if (taken == kinds::InBatch::IfNoOthers || taken == kinds::InBatch::Besides) if_no_others.push_back(entry.name);
  }

  std::vector<client::Input> inputs;
  for (const std::string& package : has_others ? always : if_no_others) {
    Result<client::Input> input = opener.locator().locate_below(folder, package, problems);
    if (input) {
      inputs.push_back(std::move(*input));
    } else {
      problems.push_back(std::move(input.error()));
    }
  }
  return inputs;
}

Result<bool> Batch::add(const Path& path) {
  Diagnostics problems;
  Result<client::Input> input = opener_.locate(path, problems);
  const bool is_collection = input && opener_.is_collection(*input);
  Result<std::vector<client::Input>> found =
      is_collection ? list_inputs(opener_, *input, problems)
                    : input.transform([](const client::Input& one) { return std::vector{one}; });
  if (is_collection && (may_reach_into_packs(*input) || (found && found->empty()))) {
    opener_.locator().mention_packs(problems);
  }
  if (found) {
    inputs_.append_range(*found);
  } else {
    problems.push_back(std::move(found.error()).in(to_text(path)));
  }
  const std::scoped_lock lock(mutex_);
  report(problems);
  if (found) return is_collection;
  summary_.failed.push_back(to_text(path));
  return Failure(std::move(problems.back()));
}

Result<Outcome> Batch::run(const client::Input& input, const Job& job) {
  Diagnostics problems;
  Result<Outcome> outcome = in_file(input.name, opener_.explained(run_if_it_fits(job, input, problems), problems));
  if (!outcome) {
    const bool has_nothing = outcome.error().unsupported || outcome.error().is(kinds::kNothingToShow);
    if (input.is_listed && has_nothing) {
      problems.push_back(std::move(outcome.error()).as(Severity::Warning));
      outcome = Outcome::Skipped;
    } else {
      problems.push_back(Diagnostic(outcome.error()).as(Severity::Error));
    }
  }

  const std::scoped_lock lock(mutex_);
  report(problems);
  if (outcome == Outcome::Done) ++summary_.done;
  if (outcome == Outcome::Skipped) ++summary_.skipped;
  if (has_errors(problems)) summary_.failed.push_back(input.name);
  ++finished_;
  if (listener_.on_progress) listener_.on_progress(finished_, inputs_.size());
  return outcome;
}

void Batch::run_all(const Job& job) {
  parallel_for(inputs_.size(), [&](size_t i) { std::ignore = run(inputs_[i], job); });
}

void Batch::used(std::span<const Path> sources) {
  if (!listener_.on_source) return;
  const std::scoped_lock lock(mutex_);
  for (const Path& source : sources) listener_.on_source(source);
}

void Batch::wrote(const Path& path) {
  const std::scoped_lock lock(mutex_);
  if (listener_.on_written) listener_.on_written(path);
}

BatchSummary Batch::summary() const {
  const std::scoped_lock lock(mutex_);
  BatchSummary summary = summary_;
  std::ranges::sort(summary.failed);
  return summary;
}

// The caller holds the mutex.
void Batch::report(const Diagnostics& problems) {
  if (has_errors(problems)) summary_.has_errors = true;
  if (listener_.on_problems) listener_.on_problems(problems);
}

}  // namespace granary::tasks
