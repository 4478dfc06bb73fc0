// A kind that is defined wholly here is described, checked, exported and cooked by the tasks. Its files are ".tag":
// one line, which names a texture.

#include <gmock/gmock.h>

#include "base/text.hpp"
#include "kinds/checking.hpp"
#include "kinds/target.hpp"
#include "kinds/texture/load.hpp"
#include "support/sample_client.hpp"
#include "tasks/check/check.hpp"
#include "tasks/codes.hpp"
#include "tasks/describe.hpp"
#include "tasks/export.hpp"
#include "tasks/project.hpp"

namespace granary::tasks {
namespace {

using namespace kinds;
using test::code_of;
using test::codes_of;
using test::must;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr Code kEmptyTag{"empty-tag", "Name a texture."};
constexpr Code kTwinTag{"twin-tag", "Remove one."};
constexpr cook::SettingSpec kCopies{.key = "tag_copies", .least = 1, .most = 9, .whole = true};

bool is_tag(std::string_view package) { return package.ends_with(".tag"); }

Result<Reference> read_tag(ByteView bytes, Diagnostics& /*warnings*/) {
  if (bytes.empty()) return fail(kEmptyTag, "it is empty");
  return Reference{.path = std::string(trim(as_text(bytes))), .line = 1};
}

Result<std::string> texture_of(const FileSource& files, std::string_view package, Diagnostics& warnings) {
  GRANARY_TRY(const Reference tag, read_with(read_tag, files, package, warnings));
  return follow(files, tag, kNeedTexture, package);
}

Result<> open_tag(Opened& opened, const Outfit& /*outfit*/, const OpenOptions& /*options*/, Diagnostics& warnings) {
  GRANARY_TRY(const std::string texture, texture_of(*opened.library.files, opened.package, warnings));
  GRANARY_TRY(opened.content, load_texture(opened.library, texture, warnings));
  return {};
}

struct TagFacts {
  size_t texture = 0;
};

Result<> check_tag(Checking& checking, ByteView bytes) {
  GRANARY_TRY(const Reference tag, read_tag(bytes, checking.findings));
  if (const auto texture = checking.follow(tag, kNeedTexture)) checking.keep(TagFacts{*texture});
  return {};
}

void cross_check_tags(CrossChecking& checking) {
  std::set<size_t> tagged;
  checking.for_each_kept<TagFacts>([&](size_t file, const TagFacts& tag) {
    if (tagged.insert(tag.texture).second) return;
    checking.findings.push_back(warning(kTwinTag, "its texture has a tag already").in(checking.name(file)));
  });
}

Result<> describe_tag(Description& out, const Describing& input) {
  GRANARY_TRY(const Reference tag, read_tag(input.bytes, input.warnings));
  out.json.field("names", tag.path);
  out.lines.push_back("A tag on " + tag.path);
  return {};
}

std::vector<cook::Recipe> tag_recipes(const Target& target) {
  const auto cook_tag = [format = target.format](cook::Context& context) -> Result<> {
    GRANARY_TRY(const std::string texture, texture_of(context, context.name(), context.diagnostics()));
    context.needs(texture);
    const std::vector<std::string> copies(static_cast<size_t>(context.setting(kCopies.key).value_or(1)), texture);
    context.write(format == OutputFormat::Gltf ? ".json" : ".bin", to_bytes(join(copies, ",")));
    return {};
  };
  return {{.name = "tag", .claims = is_tag, .cook = cook_tag, .settings = {kCopies}}};
}

class ToyKind : public test::SampleClient {
 protected:
  ToyKind() {
    table.rows.push_back({.name = "tag",
                          .claims = is_tag,
                          .open = open_tag,
                          .in_batch = [](std::string_view) { return InBatch::Always; },
                          .check = check_tag,
                          .cross_check = cross_check_tags,
                          .needs_referrer = true,
                          .describe = describe_tag,
                          .recipes = tag_recipes});
    test::write_text(at(kTag), "D:\\Ymir Work\\pc\\keeper\\keeper.dds\r\n");
  }

  static constexpr std::string_view kTag = "ymir work/tags/a.tag";
  KindTable table = built_in_kinds();
  Diagnostics warnings;
};

TEST_F(ToyKind, IsDescribed) {
  Opener opener({}, table);
  const Description description = must(describe(opener, {.input = at(kTag)}, warnings));
  EXPECT_THAT(description.lines, ElementsAre("A tag on D:\\Ymir Work\\pc\\keeper\\keeper.dds"));
  Opener without;
  EXPECT_EQ(code_of(describe(without, {.input = at(kTag)}, warnings)), kUnknownInput.id);
}

TEST_F(ToyKind, IsCheckedInBothPasses) {
  const auto codes = [&](bool unused) {
    return codes_of(must(check_client({{root()}}, {.unused = unused, .kinds = &table})).findings);
  };
  EXPECT_THAT(codes(false), IsEmpty());
  EXPECT_THAT(codes(true), ElementsAre(kUnusedFile.id));
  test::write_text(at("ymir work/tags/b.tag"), "../pc/keeper/keeper.dds");
  test::write_text(at("ymir work/tags/c.tag"), "gone.dds");
  test::write_text(at("ymir work/tags/d.tag"), "");
  EXPECT_THAT(codes(false), ElementsAre(kTwinTag.id, kMissingTexture.id, kEmptyTag.id));
}

TEST_F(ToyKind, IsExportedWithItsFolder) {
  Opener opener({}, table);
  const Exported exported = must(export_input(opener, {.input = at("ymir work/tags"), .output = outside("png")}, {}));
  EXPECT_EQ(exported.summary.done, 1);
  EXPECT_THAT(test::files_below(outside("png")), ElementsAre(outside("png/a.tag.png")));
}

TEST_F(ToyKind, IsCookedOnEveryPlatformWithItsOwnSetting) {
  test::write_text(at("granary.toml"), "roots = [\"*.tag\"]\n[[settings]]\nplatforms = [\"gltf\"]\ntag_copies = 2\n");
  const ProjectOptions options{
      .root = to_text(root()), .output = to_text(outside("out")), .platforms = {"desktop,gltf"}};
  const OpenProject opened = must(open_project(options, platforms::all(table)));
  const cook::CookReport report = must(cook::cook(opened.project, {}));
  EXPECT_THAT(report.platforms.at(0).cooked, ElementsAre(sample::kKeeperTexture, kTag));
  const std::string texture(sample::kKeeperTexture);
  EXPECT_EQ(test::read_text(outside("out/desktop/ymir work/tags/a.tag.bin")), texture);
  EXPECT_EQ(test::read_text(outside("out/gltf/ymir work/tags/a.tag.json")), texture + "," + texture);
  EXPECT_NE(code_of(open_project(options)), "ok") << "without the kind, its setting is unknown";
}

TEST(Kinds, NoTwoClaimOneFileOfTheSample) {
  for (const sample::File& file : sample::files()) {
    const auto claims_it = [&](const Kind& kind) { return kind.claims != nullptr && kind.claims(file.path); };
    EXPECT_LE(std::ranges::count_if(built_in_kinds().rows, claims_it), 1) << file.path;
  }
}

}  // namespace
}  // namespace granary::tasks
