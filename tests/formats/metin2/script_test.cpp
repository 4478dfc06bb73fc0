#include "formats/metin2/script.hpp"

#include <gmock/gmock.h>

#include "base/text.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/effect_mesh.hpp"
#include "formats/metin2/motion_script.hpp"
#include "formats/metin2/projectile_script.hpp"
#include "formats/metin2/property.hpp"
#include "formats/metin2/race_script.hpp"
#include "formats/metin2/references.hpp"
#include "formats/metin2/sound_script.hpp"
#include "formats/metin2/tables.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace granary::metin2 {
namespace {

using test::code_of;
using test::codes_of;
using test::must;
using testing::ElementsAre;
using testing::IsEmpty;

class Scripts : public testing::Test {
 protected:
  ScriptBlock parse(std::string_view text) { return must(parse_script(as_bytes(text), warnings)); }
  static Bytes fixture(std::string_view name) {
    return test::read_bytes(test::project_folder() / "tests/formats/metin2/fixtures" / name);
  }

  Diagnostics warnings;
};

std::vector<std::string> paths_of(const std::vector<Reference>& references) {
  std::vector<std::string> paths(references.size());
  std::ranges::transform(references, paths.begin(), &Reference::path);
  return paths;
}

TEST_F(Scripts, ReadKeysGroupsAndLists) {
  const ScriptBlock root =
      parse("Name \"a b\\\" 7\nGROUP Outer\n{\n\tList Rows\n\t{\n\t\t1 2\n\t\t\"}\"\n\t}\n}\nFlag\n");
  EXPECT_THAT(root.find("NAME")->values, ElementsAre("a b\\", "7"));
  const ScriptBlock* rows = root.block("outer")->block("ROWS");
  ASSERT_EQ(rows->lines.size(), 2U);
  EXPECT_EQ(rows->lines[0], (ScriptLine{6, "", {"1", "2"}}));
  EXPECT_EQ(rows->lines[1].text(), "}");
  EXPECT_EQ(root.integer("flag", -1), -1);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Scripts, SkipCommentsOnlyAtTheStartOfALine) {
  const ScriptBlock root = parse("# a\n  // b\n* c\nAngles 0#0#90 #path/\n");
  ASSERT_EQ(root.lines.size(), 1U);
  EXPECT_EQ(root.lines[0], (ScriptLine{4, "angles", {"0#0#90", "#path/"}}));
}

TEST_F(Scripts, TakeTheRestOfTheLineWhereAQuoteIsLost) {
  const ScriptBlock root = parse("A d:/ymir work/a.gr2\"\nB \"d:/ymir work/b.gr2\nList L\n{\nd:/ymir work/c.dds\"\n}");
  EXPECT_THAT(paths_of(named_files(root)),
              ElementsAre("d:/ymir work/a.gr2", "d:/ymir work/b.gr2", "d:/ymir work/c.dds"));
  EXPECT_THAT(codes_of(warnings), ElementsAre(kLostQuote.id, kLostQuote.id, kLostQuote.id));
  EXPECT_EQ(warnings[1].line, 2U);
}

TEST_F(Scripts, ForgiveStrayBraces) {
  const ScriptBlock root = parse("Group A\n{\n}Count 3\n}\nGroup B {\nX 1\n");
  EXPECT_EQ(root.integer("count"), 3);
  EXPECT_EQ(root.block("b")->integer("x"), 1);
  EXPECT_THAT(codes_of(warnings), ElementsAre(kStrayBrace.id, kStrayBrace.id, kStrayBrace.id));
}

TEST_F(Scripts, ReadANumberFromTheStartOfAToken) {
  const ScriptLine line = parse("K 1726079457d 148.5monster2 1.000000 +2 nan 1e999 1e300 x").lines[0];
  EXPECT_EQ(line.integer(0), 1726079457);
  EXPECT_EQ(line.real(1), 148.5f);
  EXPECT_EQ(line.integer(2), 1);
  EXPECT_EQ(line.integer(3), 2);
  for (size_t i = 4; i < 9; ++i) EXPECT_EQ(line.real(i, -1) + line.integer(i, -1), -2) << i;
}

TEST_F(Scripts, ReadKoreanAndUtf16AsUtf8) {
  EXPECT_EQ(parse("K \"\xB0\xF8\xBF\xEB\"").text("k"), "공용");
  const std::u16string wide = u"\uFEFFK \"공용 \U0001F33E\"\r\n";
  EXPECT_EQ(must(parse_script(memory_of(wide), warnings)).text("k"), "공용 \U0001F33E");
}

TEST_F(Scripts, RefuseBinaryFilesAndThoseBeyondTheLimits) {
  EXPECT_EQ(code_of(parse_script(as_bytes(std::string("ab\0cd", 5)), warnings)), kNotText.id);
  EXPECT_EQ(code_of(parse_script(as_bytes(std::string("ab\0\0", 4)), warnings)), "ok");
  EXPECT_EQ(code_of(parse_script(Bytes(kMaxScriptSize + 1, ' '), warnings)), kScriptTooLarge.id);
  std::string deep;
  for (size_t i = 0; i <= kMaxScriptDepth; ++i) deep += "Group A\n{\n";
  EXPECT_EQ(code_of(parse_script(as_bytes(deep), warnings)), kScriptTooLarge.id);
  parse(std::string(100'000, '}'));
  EXPECT_LE(warnings.size(), 100U);
}

TEST_F(Scripts, JoinEachVariantsPathsToItsFolder) {
  const RaceScript race = must(read_race_script(fixture("dirty.msm"), warnings));
  EXPECT_EQ(race.base_model, (Reference{"d:/ymir work/npc/toy/toy.gr2", 2}));
  ASSERT_EQ(race.shapes.size(), 3U);
  EXPECT_THAT(paths_of(files_of(race.shapes[0])),
              ElementsAre("d:/toy/a.gr2", "d:/toy/a.dds", "d:/toy/b.dds", "d:/toy/c.dds"));
  EXPECT_EQ(race.shapes[1].index, 40031);
  EXPECT_EQ(race.shapes[1].model.path, "d:/other/a.gr2");
  EXPECT_THAT(paths_of(files_of(race.shapes[2])), ElementsAre("d:/local/a.gr2", "d:/local/a.dds", "d:/local/b.dds"));
  EXPECT_THAT(paths_of(race.extras), ElementsAre("d:/toy/again.gr2", "d:/toy/glow.mse", "d:/toy/smoke.mse"));
  EXPECT_THAT(codes_of(warnings), ElementsAre(kRepeated.id, kWrongCount.id, kRepeated.id));
}

TEST_F(Scripts, AddUpTheSkinsOfBlocksWithOneIndexAndOneModel) {
  std::string text = "BaseModelFileName d:/toy/A.gr2\nGroup ShapeData\n{\nPathName d:/toy/\nShapeDataCount 5\n";
  for (char number = '0';
       const char* lines :
       {"SourceSkin body.dds\nTargetSkin red.dds", "Model a.GR2\nSourceSkin sword.dds\nTargetSkin gold.dds",
        "SourceSkin BODY.dds\nTargetSkin Red.dds", "SourceSkin body.dds\nTargetSkin blue.dds",
        "Model b.gr2\nSourceSkin hat.dds"}) {
    text += std::string("Group ShapeData0") + number++ + "\n{\nShapeIndex 7\n" + lines + "\n}\n";
  }
  const RaceScript race = must(read_race_script(as_bytes(text + "}\n"), warnings));
  ASSERT_EQ(race.shapes.size(), 1U);
  EXPECT_THAT(paths_of(files_of(race.shapes[0])),
              ElementsAre("d:/toy/body.dds", "d:/toy/red.dds", "d:/toy/sword.dds", "d:/toy/gold.dds"));
  EXPECT_THAT(paths_of(race.extras),
              ElementsAre("d:/toy/body.dds", "d:/toy/blue.dds", "d:/toy/b.gr2", "d:/toy/hat.dds"));
  EXPECT_THAT(codes_of(warnings), ElementsAre(kRepeated.id, kRepeated.id));
}

TEST_F(Scripts, ReadHitsInTheOldFormAndTheNew) {
  const std::string hit = "AttackingStartTime 0.25\nAttackingBone \"b\"\nList HitPosition\n{\n0.5 1 2 3 4 5 6\n}\n";
  for (const std::string& inside : {hit, "Group HitData00\n{\n" + hit + "}\n"}) {
    const std::string text = "MotionFileName a.gr2\nAccumulation 0 -300 0\nGroup AttackingData\n{\n" + inside + "}";
    const MotionScript script = must(read_motion_script(as_bytes(text), warnings));
    EXPECT_THAT(script.hits, ElementsAre(HitWindow{0.25f, 0, "b", 0, {{0.5f, {1, 2, 3}, {4, 5, 6}}}}));
    EXPECT_EQ(script.travel.y, -300);
  }
  EXPECT_EQ(code_of(read_motion_script(as_bytes("MotionDuration 1"), warnings)), kIncomplete.id);
}

TEST_F(Scripts, ReadAMotionsEvents) {
  const MotionScript script = must(read_motion_script(fixture("strike.msa"), warnings));
  EXPECT_THAT(script.events, ElementsAre(MotionEvent{1, 0.5f, 0, "Bip01", {"d:/toy/glow.mse", 17}, {1, 2, 3}}));
  EXPECT_EQ(script.loop, (InnerLoop{2, 0.25f, 0.75f}));
}

TEST_F(Scripts, ReadASkillsSpheresAndWhatEachHitDoes) {
  const std::string text =
      "MotionFileName a.gr2\nGroup AttackingData\n{\nHittingType 1\nExternalForce 10\nHitLimitCount 18\n"
      "Group HitData00\n{\nWeaponLength 130\n}\n}\nGroup MotionEventData\n{\nGroup Event00\n{\nMotionEventType 4\n"
      "EnableHitProcess 0.000000\nInvisibleTime 0.5\nStiffenTime 2\nGroup SphereData00\n{\nRadius 120\nPosition 0 -200 "
      "100\n}\n"
      "Group SphereData01\n{\nRadius -3\n}\n}\n}";
  const MotionScript script = must(read_motion_script(as_bytes(text), warnings));
  EXPECT_EQ(script.hits.at(0).blow, (Blow{.hitting_type = 1, .hit_limit = 18, .force = 10}));
  EXPECT_EQ(script.events.at(0).blow, (Blow{.stiffen_time = 2, .invisible_time = 0.5f, .hit_process = false}));
  EXPECT_THAT(script.events[0].spheres, ElementsAre(HitSphere{.position = {0, -200, 100}, .radius = 120}, HitSphere()));
}

TEST_F(Scripts, ABodySphereHasItsBoneOnlyIfItIsAttaching) {
  std::string text = "BaseModelFileName a.gr2\nGroup AttachingData\n{\n";
  for (const std::string entry : {"00\n{\nAttachingDataType 1\nisAttaching 1\nCollisionType 3",
                                  "01\n{\nAttachingDataType 1\nCollisionType 1", "02\n{\nAttachingDataType 2"}) {
    text += "Group AttachingData" + entry +
            "\nAttachingBoneName b\nGroup SphereData00\n{\nRadius 4\nPosition 1 2 3\n}\n}\n";
  }
  EXPECT_THAT(must(read_race_script(as_bytes(text + "}"), warnings)).spheres,
              ElementsAre(BodySphere{.type = kHurtSphere, .bone = "b", .position = {1, 2, 3}, .radius = 4},
                          BodySphere{.type = kBlockingSphere, .position = {1, 2, 3}, .radius = 4}));
}

TEST_F(Scripts, ReadAClipsSoundsAndWarnOfRowsThatAreNone) {
  const std::string text =
      "SoundDataCount 2\nSoundData00 0.25 \"sound/a b.wav\"\nSoundData01 b.wav\nsounddata02 1 c.wav";
  EXPECT_THAT(must(read_sound_script(as_bytes(text), warnings)),
              ElementsAre(TimedSound{0.25f, {"sound/a b.wav", 2}}, TimedSound{1, {"c.wav", 4}}));
  EXPECT_THAT(test::codes_of(warnings), ElementsAre(kIncomplete.id, kWrongCount.id));
}

TEST_F(Scripts, AnEffectOfARaceHasItsBoneOnlyIfItIsAttaching) {
  std::string text = "BaseModelFileName a.gr2\nGroup AttachingData\n{\nAttachingDataCount 3\n";
  for (const std::string entry :
       {"00\n{\nAttachingDataType 2\nisAttaching 1", "01\n{\nAttachingDataType 2\nisAttaching 0",
        "02\n{\nAttachingDataType 1\nisAttaching 1"}) {
    text += "Group AttachingData" + entry + "\nAttachingBoneName b\nEffectScriptName e.mse\nEffectPosition 1 2 3\n}\n";
  }
  EXPECT_THAT(must(read_race_script(as_bytes(text + "}"), warnings)).effects,
              ElementsAre(ScriptEffect{{"e.mse", 10}, "b", {1, 2, 3}}, ScriptEffect{{"e.mse", 18}, "", {1, 2, 3}}));
}

TEST_F(Scripts, ReadAProjectileAndTakeUnsetNumbersForNoTail) {
  const ProjectileScript script = must(read_projectile_script(fixture("dart.msf"), warnings));
  EXPECT_EQ(script.ballistics.speed, 1200);
  EXPECT_EQ(script.impact_effect, (Reference{"d:/toy/burst.mse", 8}));
  ASSERT_EQ(script.payloads.size(), 2U);
  EXPECT_EQ(script.payloads[0].effect.path, "dart.mse");
  EXPECT_THAT(script.payloads[0].tail.colour, ElementsAre(0xff, 0x40, 0x20, 0x80));
  EXPECT_EQ(script.payloads[1].tail.seconds, 0);
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_EQ(code_of(read_projectile_script(fixture("strike.msa"), warnings)), kIncomplete.id);
}

TEST_F(Scripts, AProjectileCutAnywhereIsReadOrRefusedAndItsPayloadsAreLimited) {
  const Bytes bytes = fixture("dart.msf");
  const size_t first_key = as_text(bytes).find("InitialVelocity") + std::string_view("InitialVelocity").size();
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_EQ(read_projectile_script(ByteView(bytes).first(size), warnings).has_value(), size >= first_key) << size;
  }
  std::string crowded;
  for (int i = 0; i < 100; ++i) crowded += "Group AttachData\n{\n}\n";
  warnings.clear();
  EXPECT_EQ(must(read_projectile_script(as_bytes(crowded), warnings)).payloads.size(), size_t{GRANARY_MAX_PAYLOADS});
  EXPECT_THAT(codes_of(warnings), ElementsAre(kTooManyPayloads.id));
}

TEST_F(Scripts, ReadTables) {
  EXPECT_THAT(must(read_motion_list(as_bytes("GENERAL WAIT1 00.msa 30\nbad row"), warnings)),
              ElementsAre(MotionRow{"general", "wait1", {"00.msa", 1}, 30}));
  EXPECT_THAT(codes_of(warnings), ElementsAre(kIncomplete.id));
  const auto races = must(read_race_list(as_bytes("104\tcat_blue\t\n0 cat_blue cat\n693 #season1/cat/\n"), warnings));
  ASSERT_EQ(races.size(), 2U);
  EXPECT_EQ(races[0].scripts[0], "ymir work/monster/cat/cat_blue.msm");
  EXPECT_THAT(races[1].scripts, ElementsAre("season1/cat/shape.msm"));
  EXPECT_THAT(paths_of(must(read_image_list(as_bytes("fire 01.dds 3\r\nfire02.tga"), warnings))),
              ElementsAre("fire 01.dds", "fire02.tga"));
}

TEST_F(Scripts, ReadAPropertysIdAsUnsigned) {
  const auto read = [&](const std::string& id) {
    return read_property(as_bytes("YPRT\r" + id + "\rtreefile \"d:/a.spt\"\rpropertytype \"Tree\""), warnings);
  };
  const Property tree = must(read("4294967295"));
  EXPECT_EQ(tree.id, 4294967295U);
  EXPECT_EQ(tree.kind, PropertyKind::Tree);
  EXPECT_EQ(tree.file, (Reference{"d:/a.spt", 3}));
  EXPECT_EQ(must(read("-1")), tree);
  EXPECT_EQ(code_of(read("4294967296")), kBadProperty.id);
  EXPECT_EQ(code_of(read_property(as_bytes("propertytype Tree"), warnings)), kBadProperty.id);
}

TEST_F(Scripts, FindAnEffectMeshsTexturesAndRefuseItCutAtAnyLength) {
  for (const char* name : {"shared_counts.mde", "counts_in_frames.mde"}) {
    const Bytes bytes = fixture(name);
    std::vector<Reference> textures;
    for (const EffectMesh& mesh : must(read_effect_meshes(bytes, warnings))) textures.push_back(mesh.texture);
    EXPECT_THAT(paths_of(textures), ElementsAre("first.dds", "second.tga"));
    for (size_t size = 0; size < bytes.size(); ++size) {
      ASSERT_EQ(code_of(read_effect_meshes(to_bytes(ByteView(bytes).first(size)), warnings)), kBadEffectMesh.id)
          << size;
    }
  }
}

// The same script with each kind of line end, a BOM, other blanks, and keys in either case.
std::vector<std::string> respellings(std::string text, bool has_keys) {
  std::erase(text, '\r');
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  const auto respell = [&](std::string_view line_end, std::string_view blank, int (*change_key)(int)) {
    std::string out;
    bool quoted = false;
    int word = 0;  // Which word of the line this is, from 1.
    char before = ' ';
    for (const char c : text) {
      const bool is_blank = !quoted && (c == ' ' || c == '\t');
      if (c == '"') quoted = !quoted;
      if (!is_blank && (before == ' ' || before == '\t' || before == '\n') && (!quoted || c == '"')) ++word;
      if (c == '\n') {
        out += line_end;
        word = 0;
        quoted = false;
      } else if (is_blank) {
        out += blank;
      } else {
        out += has_keys && word == 1 && !quoted && c > 0 ? static_cast<char>(change_key(c)) : c;
      }
      before = c;
    }
    return out;
  };
  const auto same = [](int c) { return c; };
  return {respell("\r\n", "\t", same), respell("\r", " ", toupper), "\xEF\xBB\xBF" + respell(" \t\n", "  ", tolower)};
}

template <class T>
size_t expect_the_same_however_saved(Result<T> (&read)(ByteView, Diagnostics&), std::string_view ending,
                                     bool has_keys = true) {
  static const std::vector<Path> files = test::files_below(test::corpus("metin2"));
  size_t count = 0;
  for (const Path& path : files) {
    if (!to_lower(to_text(path)).ends_with(ending)) continue;
    ++count;
    const std::string text = test::read_text(path);
    Diagnostics warnings;
    const Result<T> original = read(as_bytes(text), warnings);
    EXPECT_EQ(code_of(original), "ok") << path;
    for (const std::string& respelled : respellings(text, has_keys)) {
      Diagnostics again;
      EXPECT_TRUE(read(as_bytes(respelled), again) == original) << path;
      EXPECT_EQ(again, warnings) << path;
    }
  }
  return count;
}

TEST(CorpusScripts, ParseTheSameHoweverTheyAreSaved) {
  REQUIRE_CORPUS();
  EXPECT_EQ(expect_the_same_however_saved(read_race_script, ".msm"), 37U);
  EXPECT_EQ(expect_the_same_however_saved(read_motion_script, ".msa"), 480U);
  EXPECT_EQ(expect_the_same_however_saved(read_motion_list, "/motlist.txt"), 19U);
  EXPECT_EQ(expect_the_same_however_saved(read_race_list, "/npclist.txt", false), 1U);
  size_t properties = 0;
  for (const char* ending : {".prb", ".prd", ".prt", ".pre"}) {
    properties += expect_the_same_however_saved(read_property, ending);
  }
  EXPECT_EQ(properties, 167U);
  size_t others = 0;
  for (const char* ending : {".mse", ".msf", ".msenv", ".msk", "/setting.txt"}) {
    others += expect_the_same_however_saved(parse_script, ending);
  }
  EXPECT_EQ(others, 186U);
}

TEST(CorpusScripts, EveryEffectMeshNamesATexture) {
  REQUIRE_CORPUS();
  const std::vector<Path> meshes = test::files_below(test::corpus("metin2"), ".mde");
  ASSERT_EQ(meshes.size(), 19U);
  for (const Path& path : meshes) {
    Diagnostics warnings;
    const std::vector<EffectMesh> read = must(read_effect_meshes(test::read_bytes(path), warnings));
    EXPECT_TRUE(!read.empty() && ends_like_a_file(read.back().texture.path)) << path;
  }
}

TEST(LeadingNumber, IsTheDecimalAtTheStartAndNothingElse) {
  const std::map<std::string, double> numbers{{"1.5f", 1.5}, {"+2", 2},   {"-.25,", -0.25}, {"1e3e", 1000},
                                              {"3e", 3},     {"0x10", 0}, {"0.1-2", 0.1}};
  for (const auto& [token, number] : numbers) EXPECT_EQ(metin2::leading_number(token), number) << token;
  for (const char* token : {"", " 1", "++1", "-", ".", "e5", "inf", "nan", "1e999", "1e-999"}) {
    EXPECT_EQ(metin2::leading_number(token), std::nullopt) << token;
  }
}

}  // namespace
}  // namespace granary::metin2
