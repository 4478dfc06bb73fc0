#include "kinds/resolver.hpp"

#include <gmock/gmock.h>

#include "base/memory_source.hpp"
#include "support/checks.hpp"

namespace granary::kinds {
namespace {

using test::codes_of;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Resolver, TriesTheVirtualPathThenTheModelsFolderThenOtherExtensions) {
  MemorySource files;
  const auto find = [&](std::string_view path) { return resolve_texture(files, path, "ymir work/b/m.gr2"); };
  constexpr std::string_view kPath = "D:\\Ymir Work\\A\\X.DDS";
  EXPECT_THAT(find(kPath).searched, ElementsAre("ymir work/a/x.dds", "ymir work/b/x.dds"));
  for (const auto& [name, how] : {std::pair("ymir work/b/x.bmp", Found::OtherExtension),
                                  {"ymir work/a/x.tga", Found::OtherExtension},
                                  {"ymir work/b/x.dds", Found::BesideReferrer},
                                  {"ymir work/a/x.dds", Found::AsNamed}}) {
    files.put(name, "");
    EXPECT_EQ(find(kPath).package, name);
    EXPECT_EQ(find(kPath).how, how);
  }
  EXPECT_EQ(find("X.dds").how, Found::AsNamed);
  EXPECT_EQ(find("..\\a\\x.dds").package, "ymir work/a/x.dds");
  EXPECT_THAT(find("../../../y.dds").searched, ElementsAre("ymir work/b/y.dds"));
}

TEST(Resolver, KeepsTheNameOfAMissingEffectOnlyIfItStaysInsideTheClient) {
  MemorySource files;
  files.put("a/glow.mse", "");
  Diagnostics warnings;
  const auto name_of = [&](std::string path) {
    return follow_or_keep(files, {std::move(path), 7}, kNeedEffect, "a/x.msa", warnings);
  };
  EXPECT_EQ(name_of("GLOW.mse"), "a/glow.mse");
  EXPECT_EQ(name_of(""), "");
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_EQ(name_of("D:\\b\\smoke.mse"), "b/smoke.mse");
  EXPECT_EQ(name_of("../../oak.spt"), "");
  ASSERT_THAT(codes_of(warnings), ElementsAre(kMissingEffect.id, kMissingEffect.id));
  EXPECT_THAT(to_string(warnings[0]), HasSubstr("a/x.msa:7: warning: "));
  EXPECT_THAT(warnings[0].message, HasSubstr("looked for b/smoke.mse and a/smoke.mse"));
}

}  // namespace
}  // namespace granary::kinds
