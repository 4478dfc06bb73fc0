#include "platforms/game/parcel.hpp"

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "cook/codes.hpp"
#include "platforms/game/codes.hpp"
#include "platforms/game/notes.hpp"
#include "platforms/game/rules.hpp"

namespace granary::game {
namespace {

Result<std::string> pack_for_new_file(cook::Context& context, std::string_view name) {
  const std::optional<std::string> chosen = context.text_setting(kPackSetting.key);
  if (!chosen) return default_pack(name);
  if (!is_pack_name(*chosen)) return fail(kBadPackName, "granary.toml sends it to a pack called '{}'", *chosen);
  return *chosen;
}

}  // namespace

Result<> ship(cook::Context& context, std::string_view name, Bytes bytes) {
  const bool keeps_name = name == context.name();
  const Provenance provenance = context.provenance(name);
  Label label{.source = context.name(), .name = std::string(name), .pack = provenance.pack};
  if (label.pack.empty() && !keeps_name) label.pack = context.provenance(context.source_name()).pack;
  if (label.pack.empty()) {
    if (is_beside_program(name)) return {};
    GRANARY_TRY(label.pack, pack_for_new_file(context, name));
  }
  if (!is_ascii(name)) {
    label.on_disk = provenance.spelling;
    label.code_page = static_cast<uint32_t>(context.setting(kCodePageSetting.key).value_or(0));
  }
  const std::string suffix = keeps_name ? "" : "+" + label.name;
  context.write(suffix, write_parcel({.label = std::move(label), .bytes = shipped_form(name, std::move(bytes))}));
  return {};
}

Bytes write_parcel(const Parcel& parcel) {
  Bytes bytes;
  cook::Encoder{bytes}(parcel.label, parcel.bytes);
  return bytes;
}

Result<Parcel> read_parcel(ByteView bytes) {
  Parcel parcel;
  cook::Decoder decoder(bytes);
  decoder(parcel.label, parcel.bytes);
  // It may come from a shared cache, and its pack becomes the name of a file.
  const Label& label = parcel.label;
  if (!decoder.finished() || !is_safe_name(label.name) || !is_safe_name(label.pack) || label.pack.contains('/')) {
    return fail(cook::kUnsafeName, "'{}' cannot go into a pack called '{}'", label.name, label.pack);
  }
  return parcel;
}

}  // namespace granary::game
