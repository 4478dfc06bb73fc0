// What a building blocks, and where one can walk on it: .mdatr files. By itself one opens as a model of its shapes.

#include "kinds/kind.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/cooked/collision.hpp"
#include "formats/gltf/collision.hpp"
#include "formats/metin2/collision.hpp"
#include "formats/metin2/map_codes.hpp"
#include "kinds/checking.hpp"
#include "kinds/collision/describe.hpp"
#include "kinds/collision/load.hpp"
#include "kinds/cooking.hpp"
#include "kinds/target.hpp"

namespace granary::kinds {
namespace {

bool is_collision_file_name(std::string_view package) { return package.ends_with(".mdatr"); }

Result<> open_collision(Opened& opened, const Outfit& /*outfit*/, const OpenOptions& /*options*/,
                        Diagnostics& warnings) {
  GRANARY_TRY(const Collision collision, load_collision_file(opened.library, opened.package, warnings));
  if (collision.empty()) return fail(kNothingToShow, "it holds no shape and no floor");
  const Part part{.model = std::make_shared<const Model>(collision_model(collision)), .package = opened.package};
  opened.content = Actor{.name = std::string(stem_of(opened.package)), .parts = {part}};
  return {};
}

Result<> check_collision_file(Checking& checking, ByteView bytes) {
  GRANARY_CHECK(metin2::read_collision(bytes, checking.findings));
  return {};
}

void describe_collision(Description& out, const Collision& collision) {
  out.json.field("floor_triangles", collision.floors.size());
  out.lines.push_back("Floors: " + count_of(collision.floors.size(), "triangle"));
  describe_solids(out, collision.solids);
}

Result<> describe_collision_file(Description& out, const Describing& input) {
  GRANARY_TRY(const metin2::CollisionFile file, metin2::read_collision(input.bytes, input.warnings));
  out.json.field("kind", "collision");
  out.lines.push_back(fmt::format("Collision; {} bytes", input.bytes.size()));
  describe_collision(out, metin2::to_collision(file));
  return {};
}

void describe_cooked_collision(Description& out, const cooked::File& file) {
  describe_collision(out, cooked::read_collision(file));
}

Result<> cook_collision(cook::Context& context, OutputFormat format) {
  // Real clients have broken ones, and a building can do without.
  Result<Collision> loaded = load_collision_file(source_library(context), context.name(), context.diagnostics());
  if (!loaded && loaded.error().is(metin2::kBadCollision)) {
    context.diagnostics().push_back(std::move(loaded.error()).as(Severity::Warning));
    return {};
  }
  GRANARY_TRY(const Collision collision, std::move(loaded));
  if (format == OutputFormat::Runtime) {
    context.write(cooked::kSuffix, cooked::write_collision(collision));
    return {};
  }
  gltf::Builder builder;
  builder.add_node(gltf::collision_node(builder, collision));
  return write_glb(context, builder);
}

std::vector<cook::Recipe> collision_recipes(const Target& target) {
  return {{.name = "collision",
           .version = 1,
           .claims = is_collision_file_name,
           .cook = [format = target.format](cook::Context& context) { return cook_collision(context, format); }}};
}

}  // namespace

void add_collision_kinds(KindTable& table) {
  table.rows.push_back({.name = "collision",
                        .claims = is_collision_file_name,
                        .cooked_as = GRANARY_KIND_COLLISION,
                        .open = open_collision,
                        .check = check_collision_file,
                        .needs_referrer = true,
                        .describe = describe_collision_file,
                        .describe_cooked = describe_cooked_collision,
                        .recipes = collision_recipes});
}

}  // namespace granary::kinds
