#include "kinds/checking.hpp"

#include <algorithm>

namespace granary::kinds {

std::optional<size_t> Checking::follow(const Reference& reference, const Need& need) {
  if (reference.path.empty()) return std::nullopt;
  const Resolved found = resolve(files, reference, need, package);
  const std::optional<size_t> index = found ? files.index_of(found.package) : std::nullopt;
  if (index) result_.uses.push_back({.file = *index, .line = reference.line});

  const auto is_locked = [&](const std::string& name) { return files.is_locked(name); };
  const bool is_fault = found.how != Found::AsNamed && std::ranges::none_of(found.searched, is_locked);
  ++result_.references;
  if (!is_fault) return index;
  if (!found.searched.empty()) result_.missed.push_back(found.searched.front());
  const auto [place, is_first] = misses_.try_emplace(reference.path, result_.misses.size());
  if (is_first) {
    result_.misses.push_back(
        {.finding = files.fault(need, reference, found, package), .missing = missing_package(found)});
  }
  result_.misses[place->second].lines.push_back(reference.line);
  return index;
}

void Checking::follow_all(std::span<const Reference> references, const Need& otherwise) {
  for (const Reference& reference : references) follow(reference, need_by_extension(reference, otherwise));
}

void Checking::use(std::string_view name) {
  if (const auto index = files.index_of(name)) result_.uses.push_back({.file = *index});
}

void Checking::check_other(const std::string& other, Check check) {
  CheckedFile checked = check_file(files, kinds, other, check);
  append(findings, std::move(checked.findings), other);
  result_.misses.append_range(checked.misses);
  for (const NamedFile& named : checked.uses) result_.uses.push_back({.file = named.file});
}

CheckedFile check_file(const NameIndex& files, const KindTable& kinds, std::string_view package, Checking::Check check,
                       const std::function<void(ByteView)>& on_bytes) {
  CheckedFile checked;
  const Result<> result = files.read(package).and_then([&](const Bytes& bytes) -> Result<> {
    if (on_bytes) on_bytes(bytes);
    if (check == nullptr) return {};
    Checking checking(files, kinds, package, checked);
    return check(checking, bytes);
  });
  if (!result) {
    const Severity severity = result.error().unsupported ? Severity::Warning : Severity::Error;
    checked.findings.push_back(Diagnostic(result.error()).as(severity));
    checked.has_failed = true;
  }
  for (Diagnostic& finding : checked.findings) {
    if (finding.file.empty()) finding.file = package;
  }
  return checked;
}

std::string missing_package(const Resolved& resolved) {
  return resolved || resolved.searched.empty() ? "" : resolved.searched.front();
}

CrossChecking::CrossChecking(const NameIndex& files, std::span<const CheckedFile> checked, const Tables& tables,
                             bool has_unread_parts)
    : files(files),
      tables(tables),
      has_unread_parts(has_unread_parts),
      graph(checked.size()),
      checked_(checked),
      used_(checked.size()),
      requires_link_(checked.size()) {
  for (const CheckedFile& file : checked) {
    for (const NamedFile& named : file.uses) used_[named.file] = true;
  }
}

void CrossChecking::link(Node from, std::string_view name, uint32_t times) {
  const std::optional<size_t> index = files.index_of(name);
  if (!index) return;
  used_[*index] = true;
  graph.link(from, *index, times);
}

void CrossChecking::may_link(Node from, std::string_view name) {
  const std::optional<size_t> index = files.index_of(name);
  if (!index) return;
  used_[*index] = true;
  graph.may_link(from, *index);
}

std::vector<Finding> CrossChecking::finish() {
  std::vector<Finding> all = std::move(reported_);
  for (Diagnostic& finding : findings) all.push_back({.diagnostic = std::move(finding)});
  for (size_t index = 0; index < checked_.size(); ++index) {
    const CheckedFile& file = checked_[index];
    for (const NamedFile& named : file.uses) graph.link(graph.node_at(index, named.line), named.file);
    for (const Diagnostic& finding : file.findings) all.push_back({.diagnostic = finding});
    for (const Miss& miss : file.misses) {
      all.push_back({.diagnostic = miss.finding, .missing = miss.missing});
      if (miss.finding.file != name(index)) continue;
      for (const uint32_t line : miss.lines) all.back().subjects.push_back(graph.node_at(index, line));
    }
  }
  return all;
}

}  // namespace granary::kinds
