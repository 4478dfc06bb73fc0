// Effects, projectiles and sounds. Granary does not play these, but `check` follows the files that they name.

#include "kinds/kind.hpp"

#include "formats/metin2/references.hpp"
#include "kinds/checking.hpp"

namespace granary::kinds {
namespace {

bool is_effect_name(std::string_view package) { return package.ends_with(".mse") || package.ends_with(".msf"); }

Result<> check_script(Checking& checking, ByteView bytes) {
  GRANARY_TRY(const metin2::ScriptBlock script, metin2::parse_script(bytes, checking.findings));
  checking.follow_all(metin2::named_files(script), kNeedEffect);
  return {};
}

Result<> check_mesh(Checking& checking, ByteView bytes) {
  GRANARY_TRY(const std::vector<Reference> textures, metin2::read_effect_mesh_textures(bytes));
  checking.follow_all(textures, kNeedEffect);
  return {};
}

Result<> check_image_list(Checking& checking, ByteView bytes) {
  GRANARY_TRY(const std::vector<Reference> frames, metin2::read_image_list(bytes, checking.findings));
  checking.follow_all(frames, kNeedEffect);
  return {};
}

}  // namespace

void add_effect_kinds(KindTable& table) {
  table.rows.push_back({.name = "effect", .claims = is_effect_name, .check = check_script, .needs_referrer = true});
  table.rows.push_back({.name = "effect mesh",
                        .claims = [](std::string_view package) { return package.ends_with(".mde"); },
                        .check = check_mesh,
                        .needs_referrer = true});
  table.rows.push_back({.name = "image list",
                        .claims = [](std::string_view package) { return package.ends_with(".ifl"); },
                        .check = check_image_list,
                        .needs_referrer = true});
  table.rows.push_back({.name = "sound script",
                        .claims = [](std::string_view package) { return package.ends_with(".mss"); },
                        .check = check_script});
}

}  // namespace granary::kinds
