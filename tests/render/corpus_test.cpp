// Every model of the corpus, LOD files included.

#include "asset/pose.hpp"
#include "base/text.hpp"
#include "drawing.hpp"
#include "kinds/model/load.hpp"
#include "pictures/photographer.hpp"
#include "tasks/open.hpp"

namespace granary::test {
namespace {

using namespace render;

constexpr gpu::Size kGlanceSize{48, 48};

// Calls `visit` for each file that has triangles of its own.
void for_each_model(const std::function<void(const std::string&, const Actor&)>& visit) {
  tasks::Opener opener;
  for (const Path& path : files_below(corpus())) {
    const std::string name = to_text(path.lexically_relative(corpus()));
    if (!kinds::is_granny_name(to_lower(name))) continue;
    Diagnostics warnings;
    const kinds::LibraryFile file = opener.file_of(must(opener.locator().locate(path, warnings)));
    const auto models = kinds::load_models(file.library, file.package, {}, warnings);
    if (!models) {
      EXPECT_TRUE(models.error().message.contains("Oodle0")) << to_string(models.error());
      continue;
    }
    Actor actor;
    for (const Model& model : *models) actor.parts.push_back({std::make_shared<Model>(model)});
    if (ActorDrawable(actor).has_triangles()) visit(name, actor);
  }
}

// Whether each edge, once vertices at one place are joined, is run along once in each direction.
bool is_closed(const Mesh& mesh) {
  std::map<std::array<float, 3>, uint64_t> places;
  std::vector<uint64_t> joined;
  joined.reserve(mesh.positions.size());
  for (const vec3 p : mesh.positions)
    joined.push_back(places.try_emplace({p.x, p.y, p.z}, places.size()).first->second);
  std::vector<uint64_t> forwards;
  std::vector<uint64_t> backwards;
  for (size_t i = 0; i < mesh.indices.size(); ++i) {
    const uint64_t from = joined[mesh.indices[i]];
    const uint64_t to = joined[mesh.indices[i % 3 == 2 ? i - 2 : i + 1]];
    forwards.push_back(from << 32 | to);
    backwards.push_back(to << 32 | from);
  }
  std::ranges::sort(forwards);
  std::ranges::sort(backwards);
  return !forwards.empty() && forwards == backwards && std::ranges::adjacent_find(forwards) == forwards.end();
}

struct Sides {
  int covered = 0;  // Pixels.
  int changed_by_culling = 0;
  float facing = 0;  // The sum of the cosines between their normals and the way to the camera.
};

Sides compare_sides(ActorDrawable& drawable) {
  Scene scene = scene_of(drawable, {.mode = Mode::Normals, .culling = Culling::Off, .background = vec4(0)}, kGlanceSize,
                         {.yaw = 35, .pitch = 25});
  const Image both = must(renderer().picture(scene, kGlanceSize));
  scene.style.culling = Culling::On;
  const Image culled = must(renderer().picture(scene, kGlanceSize));

  Sides sides;
  for (uint32_t i = 0; i < kGlanceSize.width * kGlanceSize.height; ++i) {
    const Pixel seen = pixel(both, i % kGlanceSize.width, i / kGlanceSize.width);
    if (seen.a == 0) continue;
    ++sides.covered;
    sides.changed_by_culling += is_near(pixel(culled, i % kGlanceSize.width, i / kGlanceSize.width), seen) ? 0 : 1;
    sides.facing -= glm::dot(vec3(seen) / 127.5f - 1.0f, scene.camera.forward);
  }
  return sides;
}

bool is_finite(const Actor& actor) {
  return std::ranges::all_of(actor.parts, [](const Part& part) {
    return std::ranges::all_of(rest_pose(*part.model), [](const mat4& bone) {
      return std::isfinite(glm::determinant(bone) + glm::length(bone[3]));
    });
  });
}

TEST(Corpus, EveryModelMakesAPictureAndClosedMeshesFaceOutwards) {
  REQUIRE_CORPUS();
  size_t models = 0;
  size_t closed = 0;
  for_each_model([&](const std::string& name, const Actor& actor) {
    ++models;
    EXPECT_TRUE(is_finite(actor)) << name;
    ActorDrawable drawable(actor);
    EXPECT_FALSE(pictures::is_blank(must(renderer().picture(scene_of(drawable, {}, kGlanceSize), kGlanceSize))))
        << name;

    for (const Part& part : actor.parts) {
      auto alone = std::make_shared<Model>(*part.model);
      alone->textures.assign(alone->textures.size(), {});
      for (const Mesh& mesh : part.model->meshes) {
        if (!is_closed(mesh)) continue;
        ++closed;
        alone->meshes = {mesh};
        ActorDrawable solid({.parts = {{alone}}});
        const Sides sides = compare_sides(solid);
        EXPECT_LE(sides.changed_by_culling, sides.covered / 50) << name << ": " << mesh.name << " " << sides.covered;
        // Blades are smoothed across their edges, where single normals point away. Inward normals give below 0.
        EXPECT_GT(sides.facing, 0.25f * sides.covered) << name << ": " << mesh.name;
      }
    }
  });
  fmt::println("{} files with triangles, {} closed meshes", models, closed);
  EXPECT_GT(models, 200u);
  EXPECT_GT(closed, 50u);
}

}  // namespace
}  // namespace granary::test
