#include "tasks/check/check.hpp"

#include <gmock/gmock.h>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "formats/granny/codes.hpp"
#include "formats/granny/writer.hpp"
#include "formats/metin2/codes.hpp"
#include "kinds/actor/codes.hpp"
#include "kinds/clip/load.hpp"
#include "kinds/map/codes.hpp"
#include "kinds/model/codes.hpp"
#include "kinds/table/codes.hpp"
#include "support/pack_writer.hpp"
#include "support/sample_client.hpp"
#include "tasks/check/summary.hpp"
#include "tasks/codes.hpp"

namespace granary::tasks {
namespace {

namespace fs = std::filesystem;
using namespace kinds;
using sample::kKeeperActor;
using sample::kKeeperModel;
using test::codes_of;
using test::must;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string plain(std::string_view message) {
  std::string text = to_lower(message);
  std::ranges::replace(text, '\\', '/');
  return text;
}

class Check : public test::SampleClient {
 protected:
  Diagnostics findings(const CheckOptions& options = {}) const {
    return must(check_client({{root()}}, options)).findings;
  }
};

TEST_F(Check, FindsNothingInTheSample) { EXPECT_THAT(findings({.unused = true}), IsEmpty()); }

TEST_F(Check, NamesEachDeletedOrMisspelledFileAndItsReferrer) {
  const auto is_among = [](const std::string& path, std::initializer_list<std::string_view> patterns) {
    return std::ranges::any_of(patterns, [&](std::string_view pattern) { return matches_glob(pattern, path); });
  };
  // Nothing names these: the game's code loads them, or they are optional.
  const auto is_unnamed = [&](const std::string& path) {
    return is_among(path,
                    {"*.msm", "*_lod_0?.gr2", "ymir work/special/**", "ymir work/pc/warrior/*/*.msa", "locale/**",
                     "npclist.txt", "granary.toml", "mapproperty.txt", "*/00*/*", "setting.txt", "*.mdatr", "*.mss"});
  };
  const auto only_warns = [&](const std::string& path) {
    return is_among(path, {"*_feast.dds", "ponytail.gr2", "beard.gr2", "hunter.dds", "miller.dds", "motlist.txt",
                           "*.msenv", "icon/**", "**/effect/**", "*.wav"});
  };
  size_t tried = 0;
  for (const sample::File& file : sample::files()) {
    // A map names a property by its id.
    if (is_unnamed(file.path) || file.path.starts_with("property/")) continue;
    SCOPED_TRACE(file.path);
    ++tried;
    const Severity severity = only_warns(file.path) ? Severity::Warning : Severity::Error;
    const std::string misspelled =
        std::string(without_extension(file.path)) + "x" + std::string(extension_of(file.path));
    fs::rename(at(file.path), at(misspelled));
    for (const bool deleted : {false, true}) {
      if (deleted) fs::remove(at(misspelled));
      const Diagnostics found = findings();
      ASSERT_FALSE(found.empty());
      const Diagnostic& worst = *std::ranges::max_element(found, {}, &Diagnostic::severity);
      EXPECT_EQ(worst.severity, severity);
      EXPECT_THAT(plain(worst.message), HasSubstr(file.path));
      EXPECT_TRUE(fs::exists(at(worst.file))) << worst.file;
      EXPECT_EQ(worst.message.contains("did you mean " + misspelled), !deleted) << worst.message;
    }
    test::write_bytes(at(file.path), file.bytes);
  }
  EXPECT_GE(tried, 15U);
}

TEST_F(Check, GivesTheLineAndSuggestsAFileThatHasMoved) {
  test::write_text(at(keeper("motlist.txt")), "GENERAL WAIT wait.msa 100\r\n\r\nGENERAL WALK walk.msa 100");
  fs::rename(at(keeper("walk.msa")), at("ymir work/walk.msa"));
  fs::remove(at("ymir work/pc/warrior/general/walk.msa"));  // It would be suggested first.
  const Diagnostics found = findings();
  ASSERT_THAT(codes_of(found), ElementsAre(kMissingClip.id));
  EXPECT_EQ(std::pair(found[0].file, found[0].line), std::pair(keeper("motlist.txt"), 3U));
  EXPECT_THAT(found[0].message, HasSubstr("did you mean ymir work/walk.msa"));
}

TEST_F(Check, ReportsATextureThatOnlyAFallbackFinds) {
  fs::rename(at(keeper("keeper_feast.dds")), at(keeper("keeper_feast.tga")));
  EXPECT_THAT(codes_of(findings()), ElementsAre(kFoundByFallback.id));
}

TEST_F(Check, ReportsAFileThatCannotBeDecodedOnce) {
  fs::resize_file(at(kKeeperModel), 1000);
  const Diagnostics found = findings();
  ASSERT_THAT(codes_of(found), ElementsAre(granny::kTruncated.id));
  EXPECT_EQ(std::pair(found[0].file, found[0].severity), std::pair(std::string(kKeeperModel), Severity::Error));
}

TEST_F(Check, ReportsUnmatchedSkinsAndWrongCounts) {
  edit(kKeeperActor, "SourceSkin\t\"keeper.dds\"", "SourceSkin \"keeper_feast.dds\"");
  edit(kKeeperActor, "HairDataCount", "HairDataCount 9\nOld");
  EXPECT_THAT(codes_of(findings()), ElementsAre(kSkinUnmatched.id, metin2::kWrongCount.id));
}

TEST_F(Check, ReportsAClipOfAnotherSkeletonAndAModelInAClipsPlace) {
  Diagnostics warnings;
  Clip clip = must(load_clip(source_library(sample::source()), sample::kKeeperWalk, warnings)).clip;
  for (Track& track : clip.groups[0].tracks) track.name += " of a spider";
  test::write_bytes(at(sample::kKeeperWalk), must(granny::write_granny({}, {&clip, 1}, "")));
  edit(keeper("wait.msa"), "wait.gr2", "keeper.gr2");
  EXPECT_THAT(codes_of(findings()), ElementsAre(kNoAnimation.id, kClipMisfit.id));
}

TEST_F(Check, FollowsEffectsToTheirTextures) {
  test::write_text(at("ymir work/effect/a.mse"),
                   "Group Mesh\n{\nMeshFileName \"a.mde\"\nList TextureFiles\n{\n\"a.ifl\"\n}\n}");
  test::write_text(at("ymir work/effect/a.ifl"), "frame 1.dds");
  test::write_text(at("ymir work/effect/a.mss"), "SoundData00 0.5 \"sound/a.wav\"");
  fs::copy(test::project_folder() / "tests/formats/metin2/fixtures/shared_counts.mde", at("ymir work/effect/a.mde"));
  const Diagnostics found = findings();
  EXPECT_THAT(codes_of(found), ElementsAre(kMissingEffect.id, kMissingEffect.id, kMissingEffect.id, kMissingSound.id));
  EXPECT_FALSE(std::ranges::contains(found, Severity::Error, &Diagnostic::severity));
}

TEST_F(Check, ReportsRacesWithNoScript) {
  test::write_text(at("npclist.txt"), "0 keeper_old keeper\n101 keeper\n2 keeper_old\n20101 keeper_old\n");
  const Diagnostics found = findings();
  ASSERT_THAT(codes_of(found), ElementsAre(kMissingRace.id));
  EXPECT_EQ(found[0].line, 3U);
}

TEST_F(Check, ReportsShadowedFilesButCallsNoLockedOneMissing) {
  const std::string face(sample::kKeeperFaceTexture);
  test::PackWriter().add(face, "", metin2::Storage::Encrypted).add(kKeeperModel, "").save(at("pack/old"));
  fs::remove(at(face));
  EXPECT_THAT(codes_of(findings()), ElementsAre(metin2::kPackNoKey.id, kShadowedFile.id));
}

TEST_F(Check, ReportsUnusedAndIdenticalFilesOnRequest) {
  fs::copy(at(sample::kKeeperTexture), at(keeper("spare.dds")));
  EXPECT_THAT(findings(), IsEmpty());
  EXPECT_THAT(codes_of(findings({.unused = true})), ElementsAre(kUnusedFile.id));
  EXPECT_THAT(findings({.identical = true}), Contains(testing::Field(&Diagnostic::file, keeper("spare.dds"))));
}

TEST_F(Check, SilencesCodesAndQueriesAMisspelledOne) {
  fs::remove(at(keeper("hair/beard.gr2")));
  EXPECT_THAT(findings({.silence = {"missing-hair", "gr2-oodle0"}}), IsEmpty());
  const Diagnostics found = findings({.silence = {"mising-hair"}});
  ASSERT_THAT(codes_of(found), testing::UnorderedElementsAre(kMissingHair.id, kMissingHair.id, kUnknownCode.id));
}

TEST(CheckSummary, KeepsOneErrorInSightAmongManyWarnings) {
  CheckReport report{.files = 3};
  for (uint32_t i = 1; i <= 900; ++i)
    report.findings.push_back(warning(kMissingCostume, "coat").in("a.msm").at_line(i));
  report.findings.push_back(warning(kMissingCostume, "hat").in("b.msm"));
  report.findings.push_back(error(kMissingModel, "wolf").in("c.msm"));
  report.traces.resize(report.findings.size());
  const std::vector<std::string> lines = summarise(report, false);
  EXPECT_LT(lines.size(), 20U);
  EXPECT_THAT(lines, testing::IsSupersetOf({"missing-costume: 901 warnings in 2 files", "  b.msm: hat", "  c.msm: wolf",
                                            "Checked 3 files: 1 error, 901 warnings"}));
  EXPECT_GT(summarise(report, true).size(), 902U);
}

// Undoes the %XX of the corpus's table.
std::string unescape(std::string_view text) {
  std::string bytes;
  for (size_t i = 0; i < text.size(); ++i) {
    bytes += text[i] == '%' ? static_cast<char>(std::stoi(std::string(text.substr(i + 1, 2)), nullptr, 16)) : text[i];
    if (text[i] == '%') i += 2;
  }
  return bytes;
}

TEST(CorpusCheck, ReportsEveryDanglingReferenceAndNoOther) {
  REQUIRE_CORPUS();
  const Diagnostics findings = must(check_client({{test::corpus("metin2")}}, {})).findings;
  std::multimap<std::string, std::string> missing;
  for (const Diagnostic& finding : findings) {
    if (finding.message.contains(" is missing; ")) missing.emplace(finding.file, plain(finding.message));
  }
  const std::string table = test::read_text(test::corpus("DANGLING.tsv"));
  size_t rows = 0;
  for (const std::string_view row : split(trim(table).substr(table.find('\n') + 1), '\n')) {
    const std::vector<std::string_view> fields = split(trim(row), '\t');
    const std::string wanted = package_name(unescape(fields[1])) + " is missing";
    const auto [first, last] = missing.equal_range(package_name(unescape(fields[0])));
    EXPECT_TRUE(std::any_of(first, last, [&](const auto& entry) { return entry.second.contains(wanted); })) << row;
    ++rows;
  }
  EXPECT_EQ(rows, 917U);

  std::set<std::string> present;
  for (const Path& path : test::files_below(test::corpus("metin2"))) {
    present.insert(package_name(to_text(path.lexically_relative(test::corpus("metin2")))));
  }
  for (const auto& [file, message] : missing) {
    const size_t start = message.find(":/") + 2;
    const size_t end = message.find(" is missing");
    EXPECT_TRUE(start < 2 || start > end || !present.contains(package_name(message.substr(start, end - start))))
        << message;
  }
  // Two of its property files share an id, and say the same.
  EXPECT_THAT(codes_of(findings), testing::Not(Contains(kDuplicateProperty.id)));
}

TEST_F(Check, GivesTheSameReportOnOneThread) {
  for (const char* name : {"keeper.dds", "hair/hair.dds", "wait.gr2"}) fs::remove(at(keeper(name)));
  Diagnostics alone;
  with_jobs(1, [&] { alone = findings(); });
  EXPECT_GT(alone.size(), 3U);
  EXPECT_EQ(findings(), alone);
}

}  // namespace
}  // namespace granary::tasks
