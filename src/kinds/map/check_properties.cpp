#include "kinds/map/check_properties.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/metin2/references.hpp"
#include "kinds/game_folders.hpp"
#include "kinds/map/codes.hpp"

namespace granary::kinds {
namespace {

// What `check` keeps of a property file.
struct PropertyFacts {
  uint32_t id = 0;
  Hash meaning;
  bool is_ambience = false;
};

// "1.000000" is "1", and D:\A.GR2 is a.gr2.
std::string plain_value(std::string_view value) {
  const bool is_number = value.find_first_not_of("0123456789.-") == std::string_view::npos;
  if (const auto number = metin2::leading_number(value); is_number && number) return fmt::format("{}", *number);
  return package_name(value);
}

void check_twins(CrossChecking& checking, uint32_t id, std::span<const size_t> files) {
  constexpr uint32_t kLineOfId = 2;
  constexpr size_t kMostNamed = 5;
  const size_t first = files.front();
  std::set<Hash> meanings{checking.kept<PropertyFacts>(first)->meaning};
  std::vector<std::string> others;
  for (const size_t other : files.subspan(1)) {
    // Which of them the game takes is not known.
    checking.graph.may_link(first, other);
    const bool differs = meanings.insert(checking.kept<PropertyFacts>(other)->meaning).second;
    if (differs && others.size() < kMostNamed) others.push_back(checking.name(other));
  }
  if (others.empty()) return;
  Diagnostic clash = warning(kDuplicateProperty, "its id {} is also that of {}", id, join(others, " and "));
  checking.report({.diagnostic = std::move(clash).in(checking.name(first)).at_line(kLineOfId),
                   .subjects = {files.begin(), files.end()}});
}

}  // namespace

Hash meaning_of(const metin2::Property& property) {
  std::vector<std::string> fields;
  for (const metin2::ScriptLine& line : property.fields.lines) {
    if (line.key == "propertyname") continue;
    std::string& field = fields.emplace_back(line.key);
    for (const std::string& value : line.values) field += '\t' + plain_value(trim(value));
  }
  std::ranges::sort(fields);
  return hash_text(join(fields, "\n"));
}

Result<> check_property(Checking& checking, ByteView bytes) {
  GRANARY_TRY(const metin2::Property property, metin2::read_property(bytes, checking.findings));
  checking.keep(PropertyFacts{.id = property.id,
                              .meaning = meaning_of(property),
                              .is_ambience = property.kind == metin2::PropertyKind::Ambience});
  checking.follow(property.file, need_of(property));
  for (const Reference& file : metin2::named_files(property.fields)) {
    const Need need = need_by_extension(file, kNeedFile);
    if (need.code.id == kMissingSound.id) checking.follow(file, need);
  }
  return {};
}

void cross_check_properties(CrossChecking& checking) {
  std::map<uint32_t, std::vector<size_t>> by_id;
  checking.for_each_kept<PropertyFacts>(
      [&](size_t file, const PropertyFacts& facts) { by_id[facts.id].push_back(file); });
  for (auto& [id, files] : by_id) {
    // The first is then the one that maps place.
    std::ranges::stable_partition(files, [&](size_t file) { return checking.name(file).starts_with(kPropertyFolder); });
    check_twins(checking, id, files);
  }
}

PropertyIndex kept_properties(const CrossChecking& checking) {
  PropertyIndex index;
  checking.for_each_kept<PropertyFacts>([&](size_t file, const PropertyFacts& facts) {
    if (checking.name(file).starts_with(kPropertyFolder)) index.try_emplace(facts.id, checking.name(file));
  });
  return index;
}

void require_placements(CrossChecking& checking) {
  checking.for_each_kept<PropertyFacts>([&](size_t file, const PropertyFacts& facts) {
    // Where maps place their sounds is not read.
    if (!facts.is_ambience) checking.require_link(file);
  });
}

}  // namespace granary::kinds
