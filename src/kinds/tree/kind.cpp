// Trees, bushes and grass: .spt files. One opens as an actor with a single model.

#include "kinds/kind.hpp"

#include <fmt/format.h>

#include "asset/pose.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/cooked/tree.hpp"
#include "formats/gltf/collision.hpp"
#include "formats/gltf/mesh.hpp"
#include "formats/image/libraries.hpp"
#include "kinds/checking.hpp"
#include "kinds/collision/describe.hpp"
#include "kinds/cooking.hpp"
#include "kinds/model/describe.hpp"
#include "kinds/model/load.hpp"
#include "kinds/texture/recipes.hpp"
#include "kinds/tree/grow.hpp"
#include "kinds/tree/load.hpp"

namespace granary::kinds {
namespace {

bool is_tree_name(std::string_view package) { return package.ends_with(".spt"); }

Result<> open_tree(Opened& opened, const Outfit& /*outfit*/, const OpenOptions& options, Diagnostics& warnings) {
  // A stand-in keeps a map whole, but says nothing of an input that is no tree at all.
  if (!opened.library.is_cooked) {
    GRANARY_TRY(const Bytes bytes, opened.library.files->read(opened.package));
    if (!metin2::is_tree(bytes)) return Failure(metin2::read_tree(bytes, warnings).error());
  }
  GRANARY_TRY(Tree tree, load_tree(opened.library, opened.package, options.decode_textures, warnings));
  const auto model = std::make_shared<const Model>(std::move(tree.model));
  opened.content = Actor{.name = model->name, .parts = {{.model = model, .package = opened.package}}};
  return {};
}

Result<std::vector<Model>> tree_models(const Library& library, std::string_view package, const ModelOptions& options,
                                       Diagnostics& warnings) {
  GRANARY_TRY(Tree tree, load_tree(library, package, options.decode_textures, warnings));
  return std::vector{std::move(tree.model)};
}

Result<> check_tree(Checking& checking, ByteView bytes) {
  GRANARY_TRY(const metin2::TreeValues tree, metin2::read_tree(bytes, checking.findings));
  for (const Reference& picture : tree_pictures(tree)) checking.follow(picture, kNeedTexture);
  // The game shades branches with it. Granary does not.
  checking.use(join_name(folder_of(checking.package), tree_picture(tree.shadows).path));
  or_warn(grow_tree(tree, count_leaf_maps(tree), checking.findings), checking.findings);
  return {};
}

void describe_grown(Description& out, const Model& model, std::span<const metin2::CollisionShape> collision) {
  const Bounds bounds = posed_bounds(model, {});
  const float height = bounds.empty() ? 0 : bounds.max.z;
  size_t leaves = 0;
  for (const Mesh& mesh : model.meshes) leaves += mesh.faces_camera ? mesh.indices.size() / 6 : 0;
  out.json.field("height", height);
  out.json.field("leaves", leaves);
  out.lines.push_back(fmt::format("{:.0f} cm tall, with {}", height, count_of(leaves, "leaf card")));
  describe_meshes(out, {&model});
  for (const std::string_view none : {"skeletons", "animations"}) out.json.key(none).array([] {});
  describe_solids(out, tree_collision(collision).solids);
}

Result<> describe_tree(Description& out, const Describing& input) {
  GRANARY_TRY(const metin2::TreeValues values, metin2::read_tree(input.bytes, input.warnings));
  GRANARY_TRY(const Opened opened, input.open());
  std::vector<std::string> pictures;
  for (const Reference& picture : tree_pictures(values)) pictures.push_back(picture.path);
  out.json.field("kind", "tree");
  out.json.field("size", values.size);
  out.json.field("levels", values.levels.size());
  out.json.key("pictures").values(pictures);
  out.lines.push_back(fmt::format("Tree of size {:g} cm, in {}; {} bytes", values.size,
                                  count_of(values.levels.size(), "level"), input.bytes.size()));
  if (!pictures.empty()) out.lines.push_back("Pictures: " + join(pictures, ", "));
  describe_grown(out, *std::get<Actor>(opened.content).parts[0].model, values.collision);
  return {};
}

void describe_cooked_tree(Description& out, const cooked::File& file) {
  describe_grown(out, cooked::read_tree_model(file), cooked::read_tree_collision(file));
}

Result<> cook_tree(cook::Context& context, const Target& target) {
  GRANARY_TRY(Tree tree,
              load_tree(source_library(context, *target.kinds), context.name(), false, context.diagnostics()));
  for (TextureSlot& slot : tree.model.textures) {
    ship_too(context, slot.package);
    if (slot.image) slot.image = std::make_shared<const Texture>(fit_texture(context, target, *slot.image));
  }
  if (target.format == OutputFormat::Runtime) {
    context.write(cooked::kSuffix, cooked::write_tree(tree.model, tree.collision, target.precision));
    return {};
  }
  gltf::Builder builder = linking_builder(context);
  builder.add_node({.name = tree.model.name,
                    .mesh = gltf::add_still_model(builder, tree.model, {}, kMetin2Basis),
                    .extras = gltf::describe_solids(tree_collision(tree.collision).solids)});
  return write_glb(context, builder);
}

std::vector<cook::Recipe> tree_recipes(const Target& target) {
  return {{.name = "tree",
           .version = 3,
           .libraries = image::library_versions(),
           .claims = is_tree_name,
           .cook = [target](cook::Context& context) { return cook_tree(context, target); },
           .settings = {kMaxSize, kLossless}}};
}

}  // namespace

void add_tree_kinds(KindTable& table) {
  table.rows.push_back({.name = "tree",
                        .claims = is_tree_name,
                        .cooked_as = GRANARY_KIND_TREE,
                        .open = open_tree,
                        .models = tree_models,
                        .collision = load_tree_collision,
                        .in_batch = [](std::string_view) { return InBatch::Always; },
                        .check = check_tree,
                        .needs_referrer = true,
                        .describe = describe_tree,
                        .describe_cooked = describe_cooked_tree,
                        .recipes = tree_recipes});
}

}  // namespace granary::kinds
