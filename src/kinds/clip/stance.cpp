#include "kinds/clip/stance.hpp"

#include "base/text.hpp"
#include "kinds/clip/lists.hpp"

namespace granary::kinds {

bool is_riding_clip(std::string_view name) { return name.starts_with("horse/") || name.starts_with("horse_"); }

std::string in_stance(const Opened& opened, std::string_view name) {
  const std::string& weapon = opened.numbered.weapon_folder;
  std::vector<std::string> folders;
  if (opened.riding) folders = {"horse_" + weapon, "horse"};
  folders.push_back(weapon);
  for (const std::string& folder : folders) {
    const std::string wanted = folder + '/' + std::string(name);
    for (const ClipEntry& clip : opened.clips) {
      if (equal_ignoring_case(clip.name, wanted)) return clip.name;
    }
  }
  return std::string(name);
}

std::string idle_clip(const Opened& opened) {
  if (opened.is_clip()) return {};
  std::vector<ClipEntry> clips = opened.clips;
  Diagnostics ignored;
  if (!opened.clips_around.empty()) clips.append_range(clips_around(opened.library, opened.clips_around, ignored));
  for (const std::string_view name : {"wait", "wait1", "idle"}) {
    if (const Result<ClipEntry> clip = find_clip(clips, in_stance(opened, name))) return clip->name;
  }
  return {};
}

}  // namespace granary::kinds
