#include <glm/ext/matrix_transform.hpp>
#include <gmock/gmock.h>

#include "kinds/codes.hpp"
#include "kinds/effect/load.hpp"
#include "player.hpp"
#include "support/paths.hpp"
#include "tasks/open.hpp"

namespace granary::test {
namespace {

class CorpusEffects : public testing::Test {
 protected:
  Bytes compile(const Path& path) {
    Diagnostics ignored;
    const client::Input input = must(opener.locator().locate(path, ignored));
    return must(kinds::compile_effect(*input.files, input.package, warnings));
  }

  tasks::Opener opener{{.roots = {corpus("metin2"), corpus("metin2-more")}}};
  Diagnostics warnings;
};

TEST_F(CorpusEffects, PlayWithFiniteNumbersAndSeekAsTheyStep) {
  REQUIRE_CORPUS();
  constexpr uint32_t kTenSeconds = 600;
  const auto circling = [](uint32_t step) {
    return glm::translate(glm::rotate(mat4(1), static_cast<float>(step) / 40, vec3(0, 0.6f, 0.8f)), vec3(100, 0, 0));
  };
  size_t played = 0;
  for (const char* root : {"metin2", "metin2-more"}) {
    for (const Path& path : files_below(corpus(root))) {
      if (!kinds::is_effect_name(to_text(path))) continue;
      SCOPED_TRACE(path);
      const Bytes bytes = compile(path);
      EffectPlayer stepping(bytes, played);
      EffectPlayer seeking(bytes, played);
      stepping.matrix = circling;
      seeking.matrix = circling;
      const uint32_t end = stepping.effect().end_step;
      for (uint32_t step = 0; step <= std::min(end, kTenSeconds); ++step) {
        stepping.seek(step);
        if (step % 29 != 7) continue;
        const Shown shown = stepping.at(step);
        ASSERT_TRUE(shown.is_finite()) << step;
        // The player leaves out what overflows, so none may be missing.
        ASSERT_TRUE(shown.quads.size() >= shown.alive || !warnings.empty()) << step;
        seeking.seek(0);
        ASSERT_TRUE(seeking.at(step).has_bits_of(shown)) << step;
      }
      if (end != GRANARY_EFFECT_NEVER) {
        EXPECT_THAT(stepping.at(end).numbers(), testing::ElementsAre(0));
      }
      EXPECT_THAT(codes_of(warnings), testing::Each(testing::AnyOf(kinds::kMissingEffect.id, "script-incomplete")));
      warnings.clear();
      ++played;
    }
  }
  EXPECT_GE(played, 236U);
}

TEST_F(CorpusEffects, MarkATargetWithRedArcs140CentimetresAcrossAnd42Up) {
  REQUIRE_CORPUS();
  EffectPlayer player(compile(corpus("metin2/ymir work/effect/etc/click/click_select.mse")));
  Bounds bounds;
  for (const granary_effect_draw& draw : player.at(0).draws) {
    EXPECT_GT(draw.colour[0], 10 * (draw.colour[1] + draw.colour[2]));
    for (const granary_effect_vertex& vertex : std::span(draw.vertices, draw.vertex_count)) {
      bounds.add(transform_point(glm::make_mat4(draw.matrix.m), glm::make_vec3(vertex.position)));
    }
  }
  EXPECT_NEAR(bounds.max.x - bounds.min.x, 140, 10);
  EXPECT_NEAR(bounds.centre().z, 42, 3);
}

}  // namespace
}  // namespace granary::test
