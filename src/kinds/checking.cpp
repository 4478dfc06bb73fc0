#include "kinds/checking.hpp"

#include <algorithm>

namespace granary::kinds {

std::optional<size_t> Checking::follow(const Reference& reference, const Need& need) {
  if (reference.path.empty()) return std::nullopt;
  const Resolved found = resolve(files, reference, need, package);
  const std::optional<size_t> index = found ? files.index_of(found.package) : std::nullopt;
  if (index) result_.uses.push_back(*index);

  const auto is_locked = [&](const std::string& name) { return files.is_locked(name); };
  const bool is_fault = found.how != Found::AsNamed && std::ranges::none_of(found.searched, is_locked);
  ++result_.references;
  if (is_fault && !found.searched.empty()) result_.missed.push_back(found.searched.front());
  if (is_fault && is_first_mention(reference.path)) findings.push_back(files.fault(need, reference, found, package));
  return index;
}

void Checking::follow_all(std::span<const Reference> references, const Need& otherwise) {
  for (const Reference& reference : references) follow(reference, need_by_extension(reference, otherwise));
}

void Checking::use(std::string_view name) {
  if (const auto index = files.index_of(name)) result_.uses.push_back(*index);
}

void Checking::check_other(const std::string& other, Check check) {
  CheckedFile checked = check_file(files, kinds, other, check);
  append(findings, std::move(checked.findings), other);
  result_.uses.append_range(checked.uses);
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
  }
  for (Diagnostic& finding : checked.findings) {
    if (finding.file.empty()) finding.file = package;
  }
  return checked;
}

CrossChecking::CrossChecking(const NameIndex& files, std::span<const CheckedFile> checked, Diagnostics& findings)
    : files(files), findings(findings), checked_(checked), used_(checked.size()) {
  for (const CheckedFile& file : checked) {
    for (const size_t index : file.uses) used_[index] = true;
  }
}

void CrossChecking::use(std::string_view name) {
  if (const auto index = files.index_of(name)) used_[*index] = true;
}

}  // namespace granary::kinds
