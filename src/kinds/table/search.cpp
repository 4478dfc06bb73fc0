#include <algorithm>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "formats/metin2/rows.hpp"
#include "kinds/table/tables.hpp"

namespace granary::kinds {
namespace {

template <class Entry>
std::vector<const Entry*> matching(const std::vector<Entry>& entries, const std::vector<std::string>& names,
                                   const Entry* numbered, std::span<const std::string_view> words) {
  std::vector<const Entry*> found;
  if (numbered != nullptr) found.push_back(numbered);
  for (size_t i = 0; i < entries.size(); ++i) {
    const auto is_in_name = [&](std::string_view word) { return names[i].contains(word); };
    if (&entries[i] != numbered && std::ranges::all_of(words, is_in_name)) found.push_back(&entries[i]);
  }
  return found;
}

}  // namespace

TableSearch::TableSearch(const Tables& tables) : tables_(&tables) {
  for (const Item& item : tables.items) item_names_.push_back(to_folded(item.name));
  // With no mob_proto, the name of its script is all that a monster has.
  for (const Mob& mob : tables.mobs) mob_names_.push_back(to_folded(mob.name.empty() ? mob.race : mob.name));
}

Matches TableSearch::find(std::string_view text) const {
  const std::string folded = to_folded(trim(text));
  const std::vector<std::string_view> words = split(folded, ' ');
  const std::optional<uint32_t> vnum = metin2::vnum_from(folded);
  return {.items = matching(tables_->items, item_names_, vnum ? tables_->item(*vnum) : nullptr, words),
          .mobs = matching(tables_->mobs, mob_names_, vnum ? tables_->mob(*vnum) : nullptr, words)};
}

}  // namespace granary::kinds
