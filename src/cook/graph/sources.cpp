#include "cook/graph/sources.hpp"

#include <algorithm>

#include "base/codes.hpp"
#include "base/disk.hpp"

namespace granary::cook {
namespace {

// The upper half of a setting's answer. Registries and caches store these.
constexpr uint64_t kNumberMark = 1;
constexpr uint64_t kTextMark = 2;
// The answer to a look-up of a file that is there.
constexpr Hash kFound{.low = 1};

}  // namespace

Sources::Sources(const FileSource& source, std::span<const FileEntry> files, int64_t now_ns)
    : source_(source), files_(files), now_ns_(now_ns), slots_(files.size()) {}

void Sources::remember(std::span<const Record> records) {
  size_t index = 0;
  for (const Record& record : records) {
    if (record.source_token == 0) continue;
    while (index < files_.size() && files_[index].name < record.name) ++index;
    if (index == files_.size()) return;
    if (files_[index].version.token != record.source_token || files_[index].name != record.name) continue;
    Slot& slot = slots_[index++];
    slot.content = record.content;
    slot.token = record.source_token;
    slot.remembered = true;
  }
}

std::optional<size_t> Sources::find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(files_, name, std::less<>(), &FileEntry::name);
  if (found == files_.end() || found->name != name) return std::nullopt;
  return found - files_.begin();
}

std::span<const FileEntry> Sources::below(std::string_view folder) const {
  if (folder.empty()) return files_;
  const auto first_from = [&](char next) {
    return std::ranges::lower_bound(files_, std::string(folder) + next, {}, &FileEntry::name);
  };
  return {first_from('/'), first_from('/' + 1)};
}

const Sources::Slot& Sources::slot(size_t index) const {
  Slot& slot = slots_[index];
  if (slot.remembered) return slot;
  std::call_once(slot.hashed, [&] {
    const FileEntry& file = files_[index];
    const Result<Bytes> bytes = source_.read(file.name);
    slot.content = answer_of(bytes);
    if (bytes && is_settled(file.version, now_ns_)) slot.token = file.version.token;
  });
  return slot;
}

Hash Sources::answer(ReadKind kind, std::string_view name) const {
  if (kind == ReadKind::Listing) {
    std::string names;
    for (const FileEntry& file : below(name)) names.append(file.name).push_back('\0');
    return hash_text(names);
  }
  const std::optional<size_t> index = find(name);
  if (!index) return {};
  if (kind == ReadKind::Provenance) return answer_of(source_.provenance(name));
  return kind == ReadKind::File ? content(*index) : kFound;
}

Hash answer_of(const Result<Bytes>& file) {
  if (file) return hash_bytes(*file);
  if (file.error().is(kFileNotFound)) return {};
  return {.low = hash_text(file.error().code + file.error().message).low};
}

Hash answer_of(const Provenance& provenance) { return hash_text(provenance.spelling + '\0' + provenance.pack); }

Hash answer_of(const SettingValue* setting) {
  if (setting == nullptr) return {};
  if (const double* number = std::get_if<double>(setting)) {
    return {.high = kNumberMark, .low = std::bit_cast<uint64_t>(*number)};
  }
  return {.high = kTextMark, .low = hash_text(std::get<std::string>(*setting)).low};
}

std::optional<double> number_of(Hash answer) {
  if (answer.high != kNumberMark) return std::nullopt;
  return std::bit_cast<double>(answer.low);
}

}  // namespace granary::cook
