#include "kinds/clip/lists.hpp"

#include <gmock/gmock.h>

#include "support/checks.hpp"

namespace granary::kinds {
namespace {

using test::must;
using testing::HasSubstr;

TEST(Clips, AreFoundByNameOrByAnUnambiguousStem) {
  const std::vector<ClipEntry> clips{{"general/wait", "p/general/wait.msa"},
                                     {"bow/wait", "p/bow/wait.msa"},
                                     {"bow/attack", "p/bow/attack.msa"},
                                     {"fan/attack", "p/fan/attack.msa"},
                                     {"normal_attack1", "p/20.msa"}};
  EXPECT_EQ(must(find_clip(clips, "BOW\\Wait")), clips[1]);
  EXPECT_EQ(must(find_clip(clips, "wait")), clips[0]);
  EXPECT_EQ(must(find_clip(clips, "20")), clips[4]);
  EXPECT_THAT(find_clip(clips, "attack").error().message, HasSubstr("any of bow/attack, fan/attack"));
  EXPECT_THAT(find_clip(clips, "bow/atack").error().message, HasSubstr("did you mean bow/attack"));
}

}  // namespace
}  // namespace granary::kinds
