#include "recipes/scene.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <meshoptimizer.h>

#include "base/text.hpp"
#include "content/clips.hpp"
#include "content/model_search.hpp"
#include "content/models.hpp"
#include "content/resolver.hpp"
#include "formats/cooked/clip_compressor.hpp"
#include "formats/cooked/codes.hpp"

namespace granary::recipes {
namespace {

constexpr double kDefaultToleranceInMillimetres = 1;

struct Decoded {
  Diagnostics warnings;
  Result<granny::Document> document;
};

Result<> publish_parts(cook::Context& context, std::span<const Model> models) {
  std::vector<Model> rigs(models.size());
  std::ranges::transform(models, rigs.begin(), cooked::rig_of);
  GRANARY_TRY(Bytes bytes, cooked::write_scene(rigs, {}));
  context.publish(kRigPart, std::move(bytes));

  std::vector<std::string> paths;
  for (const Model& model : models)
    std::ranges::transform(model.textures, std::back_inserter(paths), &TextureSlot::path);
  context.publish(kSlotsPart, to_bytes(join(paths, "\n")));

  const Model& figure = *std::ranges::max_element(models, {}, [](const Model& m) { return m.skeleton.bones.size(); });
  std::vector<std::string> bones(figure.skeleton.bones.size());
  std::ranges::transform(figure.skeleton.bones, bones.begin(), &Bone::name);
  context.publish(kBonesPart, to_bytes(join(bones, "\n")));
  return {};
}

// Metin2's clips hold no skeleton, and their error is measured through one.
std::vector<Model> rigs_nearby(cook::Context& context) {
  const std::vector<std::string> candidates = content::models_near(context, context.name());
  // A clip that is named like a model would wait for itself.
  if (std::ranges::contains(candidates, context.name())) return {};
  std::vector<Model> rigs;
  for (const std::string& candidate : candidates) {
    const Result<cooked::File> file =
        context.result(candidate, kRigPart).and_then([](Bytes bytes) { return cooked::open_file(std::move(bytes)); });
    if (file) std::ranges::move(cooked::read_models(*file), std::back_inserter(rigs));
  }
  return rigs;
}

Result<std::vector<cooked::PackedClip>> pack_clips(cook::Context& context, std::span<const Clip> clips,
                                                   std::span<const Model> own_models) {
  std::vector<cooked::PackedClip> packed;
  if (clips.empty()) return packed;
  const auto tolerance =
      static_cast<float>(context.setting("clip_tolerance").value_or(kDefaultToleranceInMillimetres) / 1000);
  const std::vector<Model> nearby =
      content::needs_other_model(clips, own_models) ? rigs_nearby(context) : std::vector<Model>();
  for (const Clip& clip : clips) {
    GRANARY_TRY(packed.emplace_back(), cooked::compress_clip(clip, nearby.empty() ? own_models : nearby, tolerance));
    if (const float error = packed.back().error; error > tolerance) {
      context.diagnostics().push_back(warning(cooked::kClipInexact, "the cooked clip may stray {:.2f} mm, not {:g} mm",
                                              error * 1000, tolerance * 1000));
    }
  }
  return packed;
}

Result<> cook_scene(cook::Context& context, cooked::VertexPrecision precision) {
  GRANARY_TRY(const auto decoded, decode_granny(context));
  const granny::Document& document = *decoded;
  GRANARY_TRY(const std::vector<Model> models, content::load_models(context, context.name(), document,
                                                                    {.decode_textures = false}, context.diagnostics()));
  for (const Model& model : models) {
    for (const TextureSlot& slot : model.textures) {
      if (!slot.package.empty()) context.needs(slot.package);
    }
  }
  if (!models.empty()) GRANARY_CHECK(publish_parts(context, models));
  GRANARY_TRY(const std::vector<cooked::PackedClip> clips, pack_clips(context, document.clips, models));
  GRANARY_TRY(Bytes scene, cooked::write_scene(models, clips, precision));
  context.write(cooked::kSuffix, std::move(scene));
  return {};
}

}  // namespace

Result<std::shared_ptr<const granny::Document>> decode_granny(cook::Context& context) {
  GRANARY_TRY(const Bytes bytes, context.read(context.name()));
  const auto decoded = context.decode_once("granny", bytes, [&] {
    Decoded result;
    result.document = granny::read_document(bytes, result.warnings);
    return result;
  });
  append(context.diagnostics(), decoded->warnings, context.name());
  if (!decoded->document) return Failure(decoded->document.error());
  return std::shared_ptr<const granny::Document>(decoded, &*decoded->document);
}

cook::Recipe scene_recipe(cooked::VertexPrecision precision) {
  return {.name = "model",
          .version = 1,
          .libraries = fmt::format("meshoptimizer {}", MESHOPTIMIZER_VERSION),
          .claims = content::is_granny_name,
          .cook = [precision](cook::Context& context) { return cook_scene(context, precision); },
          .settings = {{.key = "clip_tolerance", .least = 0.001, .most = 1000}}};
}

}  // namespace granary::recipes
