// The part of Opener that puts effects on an actor.

#include "base/virtual_path.hpp"
#include "kinds/actor/effects.hpp"
#include "kinds/codes.hpp"
#include "kinds/effect/load.hpp"
#include "tasks/open.hpp"

namespace granary::tasks {
namespace {

struct WantedEffect {
  std::string_view file;
  std::string_view bone;
};

// A path may hold an @ of its own.
WantedEffect parse_effect(std::string_view text) {
  const size_t at = text.rfind('@');
  if (at == std::string_view::npos || kinds::is_effect_name(kinds::source_name(package_name(text)))) {
    return {.file = text};
  }
  return {.file = text.substr(0, at), .bone = text.substr(at + 1)};
}

}  // namespace

Result<> Opener::attach_effects(kinds::Opened& opened, const kinds::Outfit& outfit, const kinds::OpenOptions& options,
                                Diagnostics& warnings) {
  auto& actor = std::get<Actor>(opened.content);
  if (options.effects == kinds::EffectUse::Hide) {
    actor.effects.clear();
    return {};
  }
  const bool plays = options.effects == kinds::EffectUse::Play;
  if (plays) kinds::load_attached_effects(opened.library, opened.package, actor, warnings);

  for (const std::string& text : outfit.effects) {
    const WantedEffect wanted = parse_effect(text);
    GRANARY_TRY(kinds::LibraryFile file, find_beside(opened, wanted.file, warnings));
    if (!kinds::is_effect_name(file.package)) {
      return Failure(error(kinds::kUnknownInput, "--effect takes an .mse file, and this is not one").in(file.package));
    }
    if (file.library.files != opened.library.files) {
      opened.effect_sources.push_back(std::make_shared<const NotingSource>(file.library.files));
      file.library.files = opened.effect_sources.back();
    }
    AttachedEffect attached{.file = file.package};
    if (!wanted.bone.empty()) {
      GRANARY_TRY(attached.bone, in_file(actor.parts[0].package, kinds::choose_bone(actor, wanted.bone)));
    }
    if (plays) {
      GRANARY_TRY(attached.effect, kinds::load_effect(file.library, file.package, warnings));
    }
    actor.effects.push_back(std::move(attached));
  }
  return {};
}

}  // namespace granary::tasks
