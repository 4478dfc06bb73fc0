#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "tasks/outputs.hpp"

namespace granary::tasks {
namespace {

using Names = std::vector<std::string>;

TEST(PictureNames, KeepAnExtensionOnlyWhereItTellsTwoApart) {
  EXPECT_EQ(picture_names(Names{"a/wolf.gr2", "a/wolf.msm", "b/wolf.gr2.cooked"}, false),
            (Names{"a/wolf.gr2", "a/wolf.msm", "b/wolf"}));
  EXPECT_EQ(picture_names(Names{"wolf.gr2"}, true), Names{"wolf.gr2"});
}

TEST(PictureNames, NeverCollideOrLeaveTheFolder) {
  const Names pieces{"a", "A", ".", "..", "/", "\\", ":", "~2", ".gr2", ".cooked", "con", "_", "\n", " "};
  std::mt19937 random(1);
  Names names(3000);
  for (std::string& name : names) {
    for (size_t count = random() % 5; count > 0; --count) name += pieces[random() % pieces.size()];
  }
  std::set<std::string> seen;
  for (const std::string& name : picture_names(names, false)) {
    EXPECT_TRUE(is_safe_name(name + ".png")) << name;
    EXPECT_TRUE(seen.insert(to_lower(name)).second) << name;
  }
}

}  // namespace
}  // namespace granary::tasks
