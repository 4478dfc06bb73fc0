#include <gmock/gmock.h>

#include "formats/cooked/scene.hpp"
#include "formats/granny/writer.hpp"
#include "kinds/kind.hpp"
#include "kinds/map/load.hpp"
#include "kinds/model/check.hpp"
#include "kinds/model/codes.hpp"
#include "kinds/model/load.hpp"
#include "sample/sample.hpp"
#include "support/checks.hpp"

namespace granary::kinds {
namespace {

using test::codes_of;
using test::must;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::string_view kBarn = "ymir work/zone/farm/barn.gr2";

class Untextured : public testing::Test {
 protected:
  Untextured() {
    barn.meshes.at(0).name = "walls";
    barn.meshes.resize(1);
  }

  // The barn's shape, with no texture.
  Model bare(const std::string& name) const {
    Model model = barn;
    model.name = model.meshes[0].name = name;
    model.textures.clear();
    for (Material& material : model.materials) material.stages[0].texture = kNoTexture;
    return model;
  }

  void write(const std::vector<Model>& models) { files->put(kBarn, must(granny::write_granny(models, {}, ""))); }

  std::vector<std::string> meshes(const Library& from, const ModelOptions& options = {}) {
    std::vector<std::string> names;
    for (const Model& model : must(load_models(from, kBarn, options, warnings))) {
      for (const Mesh& mesh : model.meshes) names.push_back(mesh.name);
    }
    return names;
  }

  std::vector<std::string> check() {
    const NameIndex index(*files, must(files->list("", warnings)));
    return codes_of(check_file(index, built_in_kinds(), kBarn, check_granny).findings);
  }

  std::shared_ptr<MemorySource> files = std::make_shared<MemorySource>(sample::source());
  Library library{.files = files};
  Diagnostics warnings;
  Model barn = must(load_models(library, kBarn, {}, warnings)).at(0);
};

TEST_F(Untextured, CollisionShapesAreLeftOutUnlessAskedFor) {
  // A texture named after the model must not make them visible.
  files->put(texture_named_after(kBarn), must(files->read(sample::kKeeperTexture)));
  write({bare("collisionPlane01"), barn, bare("Collision sphere"), bare("heightPlane02")});
  EXPECT_THAT(meshes(library), ElementsAre("walls"));
  EXPECT_THAT(meshes(library, {.model = "collisionplane01"}), ElementsAre("collisionPlane01"));
  EXPECT_EQ(must(load_world(library, "farm/setting.txt", {}, warnings)).models.at(std::string(kBarn)).size(), 1U);
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_THAT(check(), IsEmpty());
}

TEST_F(Untextured, ACollisionShapeWithinAModelIsLeftOutButATexturedNamesakeStays) {
  Model mixed = barn;
  mixed.meshes.push_back(barn.meshes[0]);
  mixed.meshes.back().name = "collision damage";
  mixed.meshes.push_back(bare("collisionCylinder01").meshes[0]);
  for (TriangleGroup& group : mixed.meshes.back().groups) group.material = mixed.materials.size();
  mixed.materials.emplace_back();
  write({mixed});
  EXPECT_THAT(meshes(library), ElementsAre("walls", "collision damage"));
}

TEST_F(Untextured, CollisionShapesThatAnEarlierCookKeptAreLeftOut) {
  const std::vector<Model> models{barn, bare("collisionPlane01")};
  files->put(std::string(kBarn) + ".cooked", must(cooked::write_scene(models, {})));
  EXPECT_THAT(meshes(cooked_library(library), {.decode_textures = false}), ElementsAre("walls"));
}

TEST_F(Untextured, AnyOtherMeshIsDrawnWithOneWarningWhenLoadedAndWhenChecked) {
  files->remove(texture_named_after(kBarn));
  for (const std::vector<Model>& models : {std::vector{bare("roof")}, {barn, bare("roof"), bare("door")}}) {
    write(models);
    warnings.clear();
    EXPECT_EQ(meshes(library).size(), models.size());
    EXPECT_THAT(codes_of(warnings), ElementsAre(kNoTextureNamed.id));
    EXPECT_THAT(check(), ElementsAre(kNoTextureNamed.id));
  }
}

}  // namespace
}  // namespace granary::kinds
