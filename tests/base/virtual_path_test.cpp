#include "base/virtual_path.hpp"

#include <random>

#include <gtest/gtest.h>

#include "base/encoding.hpp"

namespace granary {
namespace {

TEST(PackageName, DropsDriveCaseAndSlashDirection) {
  EXPECT_EQ(package_name("D:\\Ymir Work\\PC\\Warrior\\X.GR2"), "ymir work/pc/warrior/x.gr2");
  EXPECT_EQ(package_name("/a//b/./c/../d.dds"), "a/b/d.dds");
  EXPECT_EQ(package_name("a/../../../b"), "../../b");
}

TEST(PackageName, KoreanRawMisreadAndUtf8AreOneName) {
  EXPECT_EQ(package_name("Property/\xb3\xaa\xb9\xab/A.prt"), "property/나무/a.prt");
  EXPECT_EQ(package_name("property/³ª¹«/a.prt"), "property/나무/a.prt");
  EXPECT_EQ(package_name("property/나무/a.prt"), "property/나무/a.prt");
  EXPECT_EQ(package_name("\x8c\x63"), "똠");
  EXPECT_EQ(package_name("Œc"), "똠");
}

TEST(PackageName, WesternNamesStayWestern) {
  EXPECT_EQ(package_name("\xc4pfel.dds"), "Äpfel.dds");
  EXPECT_EQ(package_name("Äpfel.dds"), "Äpfel.dds");
  EXPECT_EQ(package_name("été.dds"), "été.dds");
  EXPECT_EQ(package_name("żółw.dds"), "żółw.dds");
}

TEST(PackageName, IsUtf8WhateverTheBytes) {
  std::mt19937 random(2004);
  for (int round = 0; round < 2000; ++round) {
    std::string path(random() % 40, '\0');
    for (char& byte : path) byte = static_cast<char>(random());
    ASSERT_TRUE(is_utf8(package_name(path))) << testing::PrintToString(path);
  }
}

TEST(SafeName, RefusesWhatCouldLeaveAFolder) {
  for (const char* name :
       {"", "..", "../x", "a/../x", "/x", "a//b", "a\\b", "c:x", "a/.. /b", "a/NUL.txt", "com1", "a\nb"}) {
    EXPECT_FALSE(is_safe_name(name)) << name;
  }
  for (const char* name : {"a", "ymir work/나무/a..b.gr2", ".hidden", "console.dds"})
    EXPECT_TRUE(is_safe_name(name)) << name;
}

TEST(NameParts, SplitAtTheLastSlashAndDot) {
  EXPECT_EQ(folder_of("a.x/b/c.d.gr2"), "a.x/b");
  EXPECT_EQ(stem_of("a.x/b/c.d.gr2"), "c.d");
  EXPECT_EQ(extension_of("a.x/c"), "");
  EXPECT_EQ(join_name("", "c"), "c");
}

TEST(Glob, OneStarStaysInAPartAndTwoCrossParts) {
  EXPECT_TRUE(matches_glob("pc/*.dds", "pc/a.dds"));
  EXPECT_FALSE(matches_glob("pc/*.dds", "pc/x/a.dds"));
  EXPECT_TRUE(matches_glob("pc/**", "pc/x/a.dds"));
  EXPECT_TRUE(matches_glob("pc/**/a.dds", "pc/a.dds"));
  EXPECT_FALSE(matches_glob("pc/**/a.dds", "pc/xa.dds"));
  EXPECT_TRUE(matches_glob("*.dds", "pc/x/a.dds"));
  EXPECT_TRUE(matches_glob("??.dds", "나무.dds"));
  EXPECT_FALSE(matches_glob("*a*a*a*a*a*a*a*a*a*a*b", std::string(200, 'a')));
}

}  // namespace
}  // namespace granary
