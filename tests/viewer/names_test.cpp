// How panels and labels show the names of files.

#include "pictures/contact_sheet.hpp"
#include "pictures/fonts.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"
#include "viewer/file_tree.hpp"

namespace granary::test {
namespace {

using Texts = std::vector<std::string>;

Texts folders_for(const Texts& names) {
  std::vector<const std::string*> pointers;
  for (const std::string& name : names) pointers.push_back(&name);
  const std::vector<std::string_view> folders = viewer::telling_folders(pointers);
  return {folders.begin(), folders.end()};
}

TEST(Search, ShowsEqualNamesWithTheirFoldersFromWhereThoseDiffer) {
  EXPECT_EQ(folders_for({"ymir work/monster/wolf/run.msa", "ymir work/monster/wolf_gray/run.msa"}),
            (Texts{"wolf", "wolf_gray"}));
  EXPECT_EQ(folders_for({"ymir work/pc/sura/general/run.msa", "ymir work/pc/sura/sura.gr2",
                         "ymir work/pc2/sura/general/run.msa"}),
            (Texts{"pc/sura/general", "ymir work/pc/sura", "pc2/sura/general"}));
  EXPECT_EQ(folders_for({"a/b/c/x.gr2", "a/b/x.gr2"}), (Texts{"b/c", "b"}));
  EXPECT_EQ(folders_for({"a/x.gr2", "x.gr2"}), (Texts{"a", ""}));
}

// How many of those letters a window would draw.
size_t count_drawn(std::u16string_view letters, const std::vector<Path>& fallbacks) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
  viewer::add_fonts(fallbacks);
  ImFontBaked* font = ImGui::GetIO().Fonts->Fonts[0]->GetFontBaked(14);
  const size_t count = std::ranges::count_if(letters, [&](char16_t letter) {
    const ImFontGlyph* glyph = font->FindGlyphNoFallback(letter);
    return glyph != nullptr && glyph->Visible;
  });
  ImGui::DestroyContext();
  return count;
}

class Fonts : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(korean) || !std::filesystem::exists(latin)) {
      GTEST_SKIP() << "needs fonts-wqy-microhei and fonts-dejavu-core";
    }
  }

  const Path korean = "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc";
  const Path latin = "/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf";
};

TEST_F(Fonts, OfTheSystemGiveKoreanTurkishAndRomanianLetters) {
  const std::u16string_view letters = u"소품늑대ığşİĞŞășțȘȚ";
  EXPECT_EQ(count_drawn(u"소품", {}), 0u);
  EXPECT_EQ(count_drawn(letters, pictures::fallback_fonts(pictures::font_folders())), letters.size());
}

TEST_F(Fonts, OfTheSystemLetterTheLabelsOfASheet) {
  const auto sheet = [](const char* label) {
    return pictures::contact_sheet(std::vector<pictures::SheetCell>{{.label = label}}, {64, 8}, vec4(1)).data;
  };
  for (const auto& [one, other] : {std::pair("늑", "대"), {"ğ", "ş"}, {"ș", "ț"}}) {
    EXPECT_TRUE(sheet(one) != sheet(other)) << one;
    EXPECT_TRUE(sheet(one) != sheet("?") && sheet(one) != sheet(" ")) << one;
  }
  EXPECT_TRUE(sheet("🐺") == sheet("?"));
}

TEST_F(Fonts, AreChosenByTheirLettersAndPassedOverIfDamaged) {
  const TempFolder folder;
  const std::vector<Path> folders{folder / "absent", folder.path()};
  const Bytes whole = read_bytes(korean);
  for (const size_t size : {size_t{0}, size_t{3}, size_t{14}, size_t{100}, whole.size() / 2}) {
    write_bytes(folder / fmt::format("cut{}.ttc", size), ByteView(whole).first(size));
  }
  write_text(folder / "malgun.ttf", "not a font, whatever its name says");
  EXPECT_TRUE(pictures::fallback_fonts(folders).empty());

  write_bytes(folder / "deep/one.TTF", read_bytes(latin));
  write_bytes(folder / "deep/same.ttf", read_bytes(latin));
  write_bytes(folder / "deep/two.ttc", whole);
  EXPECT_EQ(pictures::fallback_fonts(folders), (std::vector{folder / "deep/one.TTF", folder / "deep/two.ttc"}));
}

}  // namespace
}  // namespace granary::test
