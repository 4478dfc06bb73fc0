// Projectiles (.msf).

#include "kinds/kind.hpp"

#include <fmt/format.h>

#include "base/encoding.hpp"
#include "formats/cooked/file.hpp"
#include "formats/metin2/projectile_script.hpp"
#include "formats/metin2/references.hpp"
#include "kinds/checking.hpp"
#include "kinds/cooking.hpp"
#include "kinds/description.hpp"
#include "kinds/projectile/load.hpp"
#include "kinds/target.hpp"

namespace granary::kinds {
namespace {

Result<> open_projectile(Opened& opened, const Outfit& /*outfit*/, const OpenOptions& /*options*/,
                         Diagnostics& warnings) {
  GRANARY_TRY(opened.content, load_projectile(opened.library, opened.package, warnings));
  return {};
}

// Files are followed under any key, since mods add their own.
Result<> check_projectile(Checking& checking, ByteView bytes) {
  GRANARY_CHECK(metin2::read_projectile_script(bytes, checking.findings));
  Diagnostics told_already;
  GRANARY_TRY(const metin2::ScriptBlock script, metin2::parse_script(bytes, told_already));
  checking.follow_all(metin2::named_files(script), kNeedEffect);
  return {};
}

std::string describe_payload(Description& out, const granary_payload& payload) {
  constexpr std::array<std::string_view, 4> kWeaves{"none", "fixed", "wave", "arc"};
  const std::string effect = to_utf8(payload.effect);
  const std::string_view weave = kWeaves[payload.path->weave];
  out.json.field("effect", effect);
  out.json.field("offset", weave);
  out.json.field("tail", payload.tail->seconds);
  std::string line = effect.empty() ? "no effect" : effect;
  if (payload.path->weave != GRANARY_WEAVE_NONE) line += fmt::format("; offset: {}", weave);
  if (payload.tail->seconds > 0) line += fmt::format("; a tail of {:g} s", payload.tail->seconds);
  return line;
}

void describe_cooked_projectile(Description& out, const cooked::File& file) {
  const granary_projectile view = granary_file_projectile(&file.view);
  const granary_ballistics& ballistics = *view.ballistics;
  const std::string impact = to_utf8(view.impact_effect);
  out.json.field("speed", ballistics.speed);
  out.json.field("range", ballistics.range);
  out.json.field("homing", ballistics.homes != 0);
  out.json.field("impact", impact);
  out.lines.push_back(fmt::format("Starts at {:g} cm/s, and flies up to {:g} cm{}", ballistics.speed, ballistics.range,
                                  ballistics.homes != 0 ? "; it turns to its target" : ""));
  if (!impact.empty()) out.lines.push_back("Where it hits: " + impact);
  std::vector<granary_payload> payloads(view.payload_count);
  for (uint32_t i = 0; i < payloads.size(); ++i) payloads[i] = granary_projectile_payload(&view, i);
  out.list("payloads", "Flying along", payloads,
           [&](const granary_payload& payload) { return describe_payload(out, payload); });
}

Result<> describe_projectile(Description& out, const Describing& input) {
  GRANARY_TRY(const LibraryFile source, input.locate());
  GRANARY_TRY(Bytes bytes, compile_projectile(*source.library.files, source.package, input.warnings));
  GRANARY_TRY(const cooked::File file, cooked::open_file(std::move(bytes)));
  out.json.field("kind", "projectile");
  out.lines.emplace_back("Projectile");
  describe_cooked_projectile(out, file);
  return {};
}

Result<> cook_projectile(cook::Context& context) {
  GRANARY_TRY(Bytes bytes, compile_projectile(context, context.name(), context.diagnostics()));
  const ProjectileEffects effects = effects_of_projectile(bytes);
  for (const std::string& effect : effects.payloads) ship_too(context, effect);
  ship_too(context, effects.impact);
  context.write(cooked::kSuffix, std::move(bytes));
  return {};
}

// glTF has nothing to hold one.
std::vector<cook::Recipe> projectile_recipes(const Target& target) {
  if (target.format != OutputFormat::Runtime) return {};
  return {{.name = "projectile", .version = 1, .claims = is_projectile_name, .cook = cook_projectile}};
}

}  // namespace

void add_projectile_kinds(KindTable& table) {
  table.rows.push_back({.name = "projectile",
                        .claims = is_projectile_name,
                        .cooked_as = GRANARY_KIND_PROJECTILE,
                        .open = open_projectile,
                        .check = check_projectile,
                        .needs_referrer = true,
                        .describe = describe_projectile,
                        .describe_cooked = describe_cooked_projectile,
                        .recipes = projectile_recipes});
}

}  // namespace granary::kinds
