#include <gmock/gmock.h>

#include "kinds/actor/dress.hpp"
#include "support/checks.hpp"

namespace granary::kinds {
namespace {

using test::codes_of;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(Weapons, GoInTheHandsThatTheirKindWants) {
  const Skeleton two{.bones = {{"root"}, {"equip_left"}, {"equip_right"}}};
  const Skeleton one{.bones = {{"equip_right_hand"}}};
  Diagnostics warnings;
  EXPECT_THAT(weapon_bones(two, "w/00010.gr2", Hands::ByWeapon, warnings), ElementsAre("equip_right"));
  EXPECT_THAT(weapon_bones(two, "w/01000.gr2", Hands::ByWeapon, warnings), ElementsAre("equip_right", "equip_left"));
  EXPECT_THAT(weapon_bones(two, "w/02000.gr2", Hands::ByWeapon, warnings), ElementsAre("equip_left"));
  EXPECT_THAT(weapon_bones(two, "w/00010.gr2", Hands::Left, warnings), ElementsAre("equip_left"));
  EXPECT_THAT(weapon_bones(one, "w/long_bow.gr2", Hands::ByWeapon, warnings), ElementsAre("equip_right_hand"));
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_THAT(weapon_bones({}, "w/00010.gr2", Hands::ByWeapon, warnings), IsEmpty());
  EXPECT_THAT(codes_of(warnings), ElementsAre(kNoHand.id));
}

}  // namespace
}  // namespace granary::kinds
