#include "pictures/drawables.hpp"

#include "asset/pose.hpp"

namespace granary::pictures {
namespace {

TEST(PictureActor, HasTheShapeOfItsTexture) {
  const Image wide{.format = PixelFormat::Rgba8, .width = 8, .height = 2, .data = Bytes(64, 255)};
  const auto texture = std::make_shared<const Texture>(Texture{.levels = {wide}});
  const Actor actor = picture_actor("ui/bar.dds", texture, kinds::AlphaRule::Default);
  const Model& model = *actor.parts.at(0).model;
  const Bounds bounds = posed_bounds(model, rest_pose(model));
  EXPECT_EQ(bounds.max - bounds.min, vec3(100, 0, 25));
  EXPECT_EQ(model.textures.at(0).image, texture);
}

TEST(PictureActor, IsSeenStraightOnUnlessGivenAnAngle) {
  const render::Shot shot = facing_picture({.yaw = 30});
  EXPECT_EQ(shot.yaw, 30);
  EXPECT_EQ(shot.pitch, 0);
}

}  // namespace
}  // namespace granary::pictures
