#include "formats/granny/stock.hpp"

#include <algorithm>
#include <cmath>

#include "asset/spline.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/granny/codes.hpp"
#include "formats/granny/reader.hpp"
#include "formats/granny/split_mesh.hpp"
#include "formats/granny/writer_checks.hpp"
#include "formats/granny/writer_forms.hpp"

namespace granary::granny {
namespace {

// The game skins on the processor. No hard limit is known, and the largest stock model has under 6,000.
constexpr size_t kManySkinnedVertices = 20'000;

// Gives the number of vertices that had more.
size_t keep_four_weights(Mesh& mesh) {
  size_t cut = 0;
  for (size_t vertex = 0; vertex < mesh.more_influences.size(); ++vertex) {
    std::vector<std::pair<float, uint16_t>> all;
    for (const Influences& four : {mesh.influences[vertex], mesh.more_influences[vertex]}) {
      for (int i = 0; i < 4; ++i) all.emplace_back(four.weights[i], four.bindings[i]);
    }
    std::ranges::stable_sort(all, std::greater(), &std::pair<float, uint16_t>::first);
    if (all[4].first > 0) ++cut;
    const float sum = all[0].first + all[1].first + all[2].first + all[3].first;
    for (int i = 0; i < 4; ++i) {
      mesh.influences[vertex].weights[i] = all[i].first / sum;
      mesh.influences[vertex].bindings[i] = all[i].second;
    }
  }
  mesh.more_influences.clear();
  return cut;
}

void drop_streams(Mesh& mesh, Diagnostics& warnings) {
  if (!std::exchange(mesh.colours, {}).empty()) {
    warnings.push_back(warning(kDroppedColours, "mesh \"{}\" loses its vertex colours", mesh.name));
  }
  if (const size_t count = std::exchange(mesh.morph_targets, {}).size(); count > 0) {
    warnings.push_back(warning(kDroppedMorphs, "mesh \"{}\" loses {}", mesh.name, count_of(count, "morph target")));
  }
  if (const size_t count = keep_four_weights(mesh); count > 0) {
    warnings.push_back(warning(kDroppedWeights, "mesh \"{}\" has over four weights on {}; the four greatest stay",
                               mesh.name, count_of(count, "vertex", "vertices")));
  }
  if (writing::is_skinned(mesh) && !std::exchange(mesh.uv1, {}).empty()) {
    warnings.push_back(warning(kDroppedUvMap, "mesh \"{}\" is skinned, and so loses its second UV map", mesh.name));
  }
}

void fit_model(Model& model, Diagnostics& warnings) {
  size_t skinned_vertices = 0;
  for (Mesh& mesh : std::exchange(model.meshes, {})) {
    drop_streams(mesh, warnings);
    if (writing::is_skinned(mesh)) skinned_vertices += mesh.positions.size();
    const size_t bones = writing::is_skinned(mesh) ? mesh.bindings.size() : 0;
    if (mesh.positions.size() <= kMaxMeshVertices && bones <= kMaxMeshBones) {
      model.meshes.push_back(std::move(mesh));
      continue;
    }
    writing::give_group(mesh, model.materials);
    std::vector<Mesh> pieces = split_mesh(mesh, kMaxMeshVertices, kMaxMeshBones);
    if (pieces.size() > 1) {
      warnings.push_back(warning(kSplitMesh, "mesh \"{}\" has {} vertices and {}, and becomes {} meshes", mesh.name,
                                 mesh.positions.size(), count_of(mesh.bindings.size(), "bone"), pieces.size()));
    }
    std::ranges::move(pieces, std::back_inserter(model.meshes));
  }
  if (skinned_vertices > kManySkinnedVertices) {
    warnings.push_back(warning(kHeavyModel, "model \"{}\" has {} skinned vertices", model.name, skinned_vertices));
  }
  for (const TextureSlot& slot : model.textures) {
    if (!slot.image || !slot.package.empty()) continue;
    warnings.push_back(warning(kDroppedPicture, "the picture {} is no longer inside the file", slot.path));
  }
}

// Traces a curve with straight keys, halving each span until its middle and quarters lie on the line.
class Tracer {
 public:
  Tracer(const Curve& source, size_t dimension, float tolerance)
      : source_(source), dimension_(dimension), tolerance_(tolerance) {}

  Curve trace() && {
    add_key(source_.knots.front());
    for (const float knot : source_.knots) {
      if (knot > traced_.knots.back()) trace_to(knot, 0);
    }
    return std::move(traced_);
  }

 private:
  using Value = std::array<float, 9>;
  static constexpr int kMaxHalvings = 6;

  Value value_at(float time) const {
    Value value{};
    sample_curve(source_, time, std::span(value).first(dimension_));
    return value;
  }

  void add_key(float time) {
    const Value value = value_at(time);
    traced_.knots.push_back(time);
    traced_.controls.insert(traced_.controls.end(), value.begin(), value.begin() + static_cast<ptrdiff_t>(dimension_));
  }

  bool is_straight(float start, float end) const {
    const Value from = value_at(start);
    const Value to = value_at(end);
    for (const float share : {0.25f, 0.5f, 0.75f}) {
      const Value real = value_at(glm::mix(start, end, share));
      for (size_t i = 0; i < dimension_; ++i) {
        if (std::abs(glm::mix(from[i], to[i], share) - real[i]) > tolerance_) return false;
      }
    }
    return true;
  }

  void trace_to(float end, int halvings) {
    const float start = traced_.knots.back();
    if (halvings == kMaxHalvings || is_straight(start, end)) {
      add_key(end);
      return;
    }
    trace_to((start + end) / 2, halvings + 1);
    trace_to(end, halvings + 1);
  }

  const Curve& source_;
  size_t dimension_;
  float tolerance_;
  Curve traced_{.degree = 1};
};

void fit_curve(Curve& curve, size_t dimension, float tolerance) {
  if (curve.degree > kMaxStockDegree && curve.knots.size() > 1) curve = Tracer(curve, dimension, tolerance).trace();
}

void fit_clip(Clip& clip) {
  constexpr float kCentimetres = 0.002f;
  constexpr float kUnitless = 0.00002f;  // A turn or a scale by this much moves a hand by about as far.
  for (TrackGroup& group : clip.groups) {
    for (Track& track : group.tracks) {
      fit_curve(track.position, 3, kCentimetres);
      fit_curve(track.orientation, 4, kUnitless);
      fit_curve(track.scale_shear, 9, kUnitless);
    }
    for (ScalarTrack& track : group.scalars) fit_curve(track.value, 1, kCentimetres);
  }
}

Result<Clip> choose_clip(std::vector<Clip> clips, const std::string& wanted) {
  std::vector<std::string> names;
  for (Clip& clip : clips) {
    // Exporters name an animation after the artist's scene file.
    const bool is_it =
        equal_ignoring_case(clip.name, wanted) || stem_of(package_name(clip.name)) == package_name(wanted);
    if (is_it) return std::move(clip);
    names.push_back(clip.name);
  }
  return fail(kUnknownPart, "it has no animation {}; it has {}", wanted, names.empty() ? "none" : join(names, ", "));
}

void warn_of_other_axes(const Document& document, Diagnostics& warnings) {
  const ArtTool& tool = document.art_tool;
  const ArtTool stock;
  if (looks_like_metin2(document) || (tool.right == stock.right && tool.up == stock.up && tool.back == stock.back))
    return;
  warnings.push_back(warning(kOtherAxes, "it claims that up is ({:g}, {:g}, {:g}), and the game takes Z for up",
                             tool.up.x, tool.up.y, tool.up.z));
}

}  // namespace

Result<Bytes> write_stock(std::vector<Model> models, std::vector<Clip> clips, std::string_view scene_path,
                          Diagnostics& warnings) {
  for (Model& model : models) {
    GRANARY_CHECK(writing::check_sound(model));
    fit_model(model, warnings);
  }
  for (Clip& clip : clips) {
    GRANARY_CHECK(writing::check_sound(clip));
    fit_clip(clip);
  }
  return write_granny(models, clips, scene_path);
}

Result<> change_textures(std::span<Model> models, const TextureChanges& changes) {
  // All are matched against the paths as they were, so that two can swap.
  std::vector<TextureSlot*> slots;
  std::vector<std::string> paths;
  for (Model& model : models) {
    for (TextureSlot& slot : model.textures) {
      slots.push_back(&slot);
      paths.push_back(slot.path);
    }
  }
  for (const auto& [old_path, new_path] : changes) {
    const std::string wanted = package_name(old_path);
    bool applies = false;
    for (size_t i = 0; i < slots.size(); ++i) {
      const std::string name = package_name(paths[i]);
      if (name != wanted && file_name_of(name) != wanted) continue;
      *slots[i] = {.path = new_path};
      applies = true;
    }
    if (!applies) {
      return fail(kUnknownPart, "it has no texture {}; it has {}", old_path,
                  paths.empty() ? "none" : join(paths, ", "));
    }
  }
  return {};
}

Result<Bytes> convert_to_stock(ByteView file, const ConvertOptions& options, Diagnostics& warnings) {
  GRANARY_TRY(Document document, read_document(file, warnings));
  warn_of_other_axes(document, warnings);
  std::vector<Model> models;
  if (options.clip.empty()) {
    models = make_models(document, Rules::Metin2, warnings);
  } else {
    GRANARY_TRY(Clip chosen, choose_clip(std::move(document.clips), options.clip));
    document.clips = {std::move(chosen)};
  }
  GRANARY_CHECK(change_textures(models, options.textures));
  return write_stock(std::move(models), std::move(document.clips), document.source_path, warnings);
}

}  // namespace granary::granny
