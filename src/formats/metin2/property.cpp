#include "formats/metin2/property.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/metin2/codes.hpp"

namespace granary::metin2 {
namespace {

struct KindNames {
  PropertyKind kind;
  std::string_view extension;
  std::string_view type;
  std::string_view file_key;
};

constexpr std::array<KindNames, 5> kKinds{{
    {PropertyKind::Building, ".prb", "Building", "buildingfile"},
    {PropertyKind::DungeonBlock, ".prd", "DungeonBlock", "dungeonblockfile"},
    {PropertyKind::Tree, ".prt", "Tree", "treefile"},
    {PropertyKind::Effect, ".pre", "Effect", "effectfile"},
    {PropertyKind::Ambience, ".pra", "Ambience", ""},
}};

}  // namespace

bool is_property_name(std::string_view name) {
  return std::ranges::contains(kKinds, extension_of(name), &KindNames::extension);
}

Result<Property> read_property(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(ScriptBlock script, parse_script(bytes, warnings));
  if (script.lines.empty() || script.lines[0].key != "yprt") {
    return Failure(error(kBadProperty, "it does not start with YPRT").at_line(1));
  }
  // Some tools write the upper half of the ids as negative numbers.
  const std::optional<double> id = script.lines.size() < 2 ? std::nullopt : leading_number(script.lines[1].key);
  if (!id || *id < -0x1p31 || *id >= 0x1p32) {
    return Failure(error(kBadProperty, "YPRT is not followed by a 32-bit id").at_line(script.lines[0].number + 1));
  }
  script.lines.erase(script.lines.begin(), script.lines.begin() + 2);

  Property property{.id = static_cast<uint32_t>(static_cast<int64_t>(*id)),
                    .name = std::string(script.text("propertyname"))};
  for (const KindNames& names : kKinds) {
    if (!equal_ignoring_case(script.text("propertytype"), names.type)) continue;
    property.kind = names.kind;
    if (names.file_key.empty()) continue;
    property.file = reference_in(script, names.file_key);
    if (property.file.path.empty()) warnings.push_back(warning(kIncomplete, "it has no {}", names.file_key));
  }
  if (property.kind == PropertyKind::Unknown) warnings.push_back(warning(kIncomplete, "it has no known propertytype"));
  property.fields = std::move(script);
  return property;
}

}  // namespace granary::metin2
