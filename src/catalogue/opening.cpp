#include "catalogue/opening.hpp"

#include "base/virtual_path.hpp"
#include "kinds/actor/dress.hpp"
#include "kinds/map/source.hpp"
#include "tasks/open.hpp"

namespace granary::catalogue {
namespace {

constexpr std::string_view kGripBone = "grip";

kinds::OpenOptions options_for(Pixels pixels) {
  return {.decode_textures = pixels == Pixels::Decoded, .effects = kinds::EffectUse::Hide};
}

kinds::Outfit outfit_of(const Look& look) { return {.shine = look.shines ? 100 : 0}; }

Result<kinds::Opened> open_file(const kinds::Library& library, const std::string& package, const kinds::Outfit& outfit,
                                const kinds::OpenOptions& options, Diagnostics& warnings) {
  tasks::Opener opener;
  const client::Input input{.files = library.files, .package = package};
  GRANARY_TRY(kinds::Opened opened, opener.open(input, outfit, options, warnings));
  opened.library = library;  // The opener's own has a cache, which ends here.
  return opened;
}

// As a script would, that had just this shape and this hair.
Result<Actor> dress_in(const kinds::Library& library, const Look& body, const Look& hair, Pixels pixels,
                       Diagnostics& warnings) {
  kinds::Figure figure{.package = body.file, .plan = {.shapes = {Choice()}, .hair = {Choice()}}, .has_script = true};
  figure.variant = [&](const kinds::VariantList& list, const Choice& /*choice*/, Diagnostics& /*found*/) {
    const Look& look = &list == &kinds::kShapes ? body : hair;
    return VariantPlan{.model = look.file, .remaps = look.skins};
  };
  GRANARY_TRY(kinds::Dressed dressed, kinds::dress(library, figure, outfit_of(body), options_for(pixels), warnings));
  return std::move(dressed.actor);
}

Result<Actor> hang_from_grip(const kinds::Library& library, const Look& look, Pixels pixels, Diagnostics& warnings) {
  const kinds::LibraryFile file{.library = library, .package = look.file};
  GRANARY_TRY(kinds::Carried weapon, kinds::load_carried(file, outfit_of(look), options_for(pixels), warnings));
  Actor actor;
  kinds::add_parts(actor, {Model{.skeleton = {.bones = {{.name = std::string(kGripBone)}}}}}, look.file);
  kinds::add_parts(actor, std::move(weapon.models), look.file, Attachment::ToBone);
  for (Part& part : std::span(actor.parts).subspan(1)) part.bone = kGripBone;
  return actor;
}

Result<kinds::Opened> open_dressed(const kinds::Library& library, const Look& body, const Look& hair, Pixels pixels,
                                   Diagnostics& warnings) {
  if (body.is_scripted || body.is_held) {
    GRANARY_TRY(Actor actor, body.is_held ? hang_from_grip(library, body, pixels, warnings)
                                          : dress_in(library, body, hair, pixels, warnings));
    return kinds::Opened{.library = library, .package = body.file, .content = std::move(actor)};
  }
  GRANARY_TRY(kinds::Opened opened, open_file(library, body.file, outfit_of(body), options_for(pixels), warnings));
  if (!std::holds_alternative<Actor>(opened.content)) return fail(kinds::kUnknownInput, "it is not a model");
  return opened;
}

}  // namespace

Result<kinds::Opened> open_look(const kinds::Library& library, const Look& look, Pixels pixels, Diagnostics& warnings) {
  return open_dressed(library, look, {}, pixels, warnings);
}

Result<kinds::Opened> open_portrait(const kinds::Library& library, const Portrait& portrait, Diagnostics& warnings) {
  GRANARY_TRY(kinds::Opened opened, open_dressed(library, portrait.body, portrait.hair, Pixels::Decoded, warnings));
  if (!portrait.idle.empty()) opened.clips = {{.name = "wait", .package = portrait.idle}};
  return opened;
}

Result<kinds::Opened> open_map(const kinds::Library& library, std::string_view folder, Pixels pixels,
                               Diagnostics& warnings) {
  return open_file(library, join_name(folder, kinds::kMapSettingFile), {}, options_for(pixels), warnings);
}

Result<kinds::Opened> open_effect(const kinds::Library& library, const std::string& file, Diagnostics& warnings) {
  return open_file(library, file, {}, {.effects = kinds::EffectUse::Play}, warnings);
}

}  // namespace granary::catalogue
