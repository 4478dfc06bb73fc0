// Pictures of the sample, against those in references/. After a deliberate change, run this suite with
// GRANARY_UPDATE_REFERENCES=1, and look at the new pictures before committing them.

#include "drawing.hpp"
#include "sample/sample.hpp"
#include "tasks/open.hpp"

namespace granary::test {
namespace {

using namespace render;

constexpr gpu::Size kReferenceSize{96, 128};

struct Case {
  Look look = Look::Studio;
  Mode mode = Mode::Textured;
  bool mid_clip = false;

  Path path() const {
    return project_folder() / "tests/render/references" /
           fmt::format("{}_{}_{}.png", kLookNames.at(std::to_underlying(look)), kModeNames.at(std::to_underlying(mode)),
                       mid_clip ? "walk" : "rest");
  }
};

// Processors and drivers round differently, and may settle the odd edge sample otherwise.
bool matches(const Image& picture, const Image& reference) {
  size_t far_off = 0;
  for (size_t i = 0; i < picture.data.size(); ++i)
    far_off += std::abs(picture.data[i] - reference.data.at(i)) > 8 ? 1 : 0;
  return far_off <= 30 && psnr(picture, reference) > 45;
}

class References : public testing::Test {
 protected:
  References() {
    for (const sample::File& file : sample::files()) write_bytes(client_ / file.path, file.bytes);
    const kinds::Outfit outfit{.weapon = std::string(sample::kKeeperWeapon)};
    opened_ = must(opener_.open(client_ / sample::kKeeperActor, outfit, {}, warnings_));
  }

  // The camera is always that of the undamaged actor.
  Image draw(const Case& wanted, const std::function<void(Mesh&)>& damage = [](Mesh&) {}) {
    const auto motion = must(opener_.motion(opened_, wanted.mid_clip ? "walk" : "", warnings_));
    const float time = motion ? motion->duration() * 0.3f : 0;
    const Actor& undamaged = std::get<Actor>(opened_.content);
    Actor actor = undamaged;
    auto body = std::make_shared<Model>(*actor.parts[0].model);
    for (Mesh& mesh : body->meshes) damage(mesh);
    actor.parts[0].model = body;

    const Moment moment{.time = time};
    ActorDrawable drawable(actor, motion);
    Scene scene = scene_of(drawable, {.look = wanted.look, .mode = wanted.mode}, kReferenceSize, {}, time);
    scene.camera = ActorDrawable(undamaged, motion).cameras({.yaw = -25}, {&moment, 1}, kReferenceSize.aspect())[0];
    return must(renderer().picture(scene, kReferenceSize));
  }

  bool catches(const Case& wanted, const std::function<void(Mesh&)>& damage) {
    return !matches(draw(wanted, damage), load_image(wanted.path()));
  }

 private:
  TempFolder client_;
  tasks::Opener opener_;
  Diagnostics warnings_;
  kinds::Opened opened_;
};

TEST_F(References, MatchInEachModeAndLookAtRestAndInMidClip) {
  for (size_t i = 0; i < kModeNames.size() * 4; ++i) {
    const Case wanted{static_cast<Look>(i / 2 % 2), static_cast<Mode>(i / 4), i % 2 == 1};
    const Image picture = draw(wanted);
    if (std::getenv("GRANARY_UPDATE_REFERENCES")) write_bytes(wanted.path(), image::write_png(picture));
    if (matches(picture, load_image(wanted.path()))) continue;
    const Path kept = build_folder() / "failures" / wanted.path().filename();
    write_bytes(kept, image::write_png(picture));
    ADD_FAILURE() << kept << " differs from " << wanted.path();
  }
}

TEST_F(References, CatchAMirroredUv) {
  for (const int axis : {0, 1}) {
    EXPECT_TRUE(catches({}, [&](Mesh& mesh) {
      for (vec2& uv : mesh.uv0) uv[axis] = 1 - uv[axis];
    }));
  }
}

TEST_F(References, CatchAFlippedNormal) {
  for (const Case& wanted : {Case{Look::Studio}, Case{Look::Game}, Case{.mode = Mode::Normals}}) {
    EXPECT_TRUE(catches(wanted, [](Mesh& mesh) {
      for (vec3& normal : mesh.normals) normal = -normal;
    })) << wanted.path();
  }
}

TEST_F(References, CatchALostSecondGroup) {
  EXPECT_TRUE(catches({}, [](Mesh& mesh) { mesh.groups.resize(1); }));
  EXPECT_TRUE(catches({}, [](Mesh& mesh) { mesh.groups.back().material = mesh.groups.front().material; }));
}

}  // namespace
}  // namespace granary::test
