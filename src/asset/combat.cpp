#include "asset/combat.hpp"

#include "base/virtual_path.hpp"

namespace granary {

std::string_view action_of(std::string_view clip_name) {
  const std::string_view name = file_name_of(clip_name);
  return name.substr(0, name.find_last_not_of("0123456789_") + 1);
}

bool clip_repeats(std::string_view clip_name) {
  const std::string_view action = action_of(clip_name);
  const std::string_view last_word = action.substr(action.find_last_of('_') + 1);
  return last_word == "wait" || last_word == "walk" || last_word == "run";
}

}  // namespace granary
