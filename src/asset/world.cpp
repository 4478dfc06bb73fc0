#include "asset/world.hpp"

#include <utility>

#include <fmt/format.h>

namespace granary {

std::string sector_name(SectorPlace place) { return fmt::format("{:03}{:03}", place.column, place.row); }

std::optional<SectorPlace> parse_sector_name(std::string_view name) {
  if (name.size() != 6 || name.find_first_not_of("0123456789") != std::string_view::npos) return std::nullopt;
  uint32_t digits = 0;
  for (const char digit : name) digits = digits * 10 + (digit - '0');
  return SectorPlace{digits / 1000, digits % 1000};
}

std::string_view to_string(PropKind kind) {
  constexpr std::array<std::string_view, 5> kNames{"building", "dungeon block", "tree", "effect", "other"};
  return kNames.at(std::to_underlying(kind));
}

}  // namespace granary
