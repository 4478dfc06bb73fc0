// What the writer makes, beside the game's own files.

#include <gmock/gmock.h>

#include "asset/pose.hpp"
#include "asset/spline.hpp"
#include "base/parallel.hpp"
#include "formats/granny/container.hpp"
#include "formats/granny/reader.hpp"
#include "formats/granny/stock.hpp"
#include "sample/sample.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace granary::granny {
namespace {

using test::must;

constexpr const char* kWarrior = "metin2/ymir work/pc/warrior/warrior_novice.gr2";
constexpr const char* kSword = "metin2/ymir work/item/weapon/00010.gr2";
constexpr const char* kRun = "metin2/ymir work/pc/warrior/general/run.gr2";

Bytes converted(const Bytes& file) {
  Diagnostics warnings;
  return must(convert_to_stock(file, {}, warnings));
}

// A file's raw records, with none of the reader's leniency.
class RawFile {
 public:
  explicit RawFile(Bytes bytes) : bytes_(std::move(bytes)), container_(must(read_container(bytes_))) {
    for (uint32_t section = 0; section < container_.sections.size(); ++section) {
      for (const Relocation& relocation : container_.sections[section].relocations) {
        pointers_[Address{section, relocation.slot}.key()] = relocation.target;
      }
    }
  }

  // A line for each member of each type, by every way down from the root.
  std::vector<std::string> type_tree() const {
    std::vector<std::string> lines;
    std::vector<uint64_t> above;
    add_type(lines, "", container_.header.root_type, above);
    return lines;
  }

  // The members of the first mesh's vertices, and where those and its indices lie.
  std::vector<std::string> first_mesh() const {
    constexpr uint32_t kVertexDatas = 40;  // Where the root's pointers to these two lists are.
    constexpr uint32_t kTopologies = 48;
    const Address vertex_data = pointer(pointer({0, kVertexDatas}));
    const Address topology = pointer(pointer({0, kTopologies}));
    std::vector<std::string> lines{fmt::format("vertices in {}, groups in {}, indices in {}",
                                               pointer(vertex_data + 8).section, pointer(topology + 4).section,
                                               pointer(topology + 12).section)};
    std::vector<uint64_t> above;
    add_type(lines, "", pointer(vertex_data), above);
    return lines;
  }

  // All of the header that does not depend on the content's size or on compression.
  std::vector<std::string> section_table() const {
    std::vector<std::string> lines;
    for (size_t at = 0; at < 88; at += 4) {
      const bool varies = at == 36 || at == 40 || at == 56;  // The size, the checksum and the root type's offset.
      if (!varies) lines.push_back(fmt::format("word {}: {:x}", at, file_word(at)));
    }
    size_t next = file_word(16);
    for (size_t i = 0; i < container_.sections.size(); ++i) {
      const auto field = [&](size_t index) { return file_word(88 + 44 * i + 4 * index); };
      const bool in_order =
          field(7) == next && field(9) == next + size_t{12} * field(8) && field(1) == field(9) + size_t{16} * field(10);
      next = size_t{field(1)} + field(2);
      std::string_view stop = field(5) == field(3) ? "its size" : "within";
      if (field(5) == 0) stop = "0";
      lines.push_back(fmt::format(
          "section {}: empty {}, alignment {}, stop {}, stops alike {}, relocations {}, {} mixed runs, in order {}", i,
          field(3) == 0, field(4), stop, field(5) == field(6), field(8) > 0, field(10), in_order));
    }
    return lines;
  }

  // Whether the first stop of the main section is where its text begins.
  bool texts_follow_objects() const {
    const uint32_t stop = container_.header.sections[0].stop0;
    return pointer({0, 8}).offset >= stop && pointer(container_.header.root_type + 4).offset >= stop &&
           std::ranges::all_of(container_.sections[0].relocations, [&](const Relocation& r) { return r.slot < stop; });
  }

 private:
  uint32_t file_word(size_t at) const { return load<uint32_t>(&bytes_.at(at)); }
  uint32_t word(Address at) const { return load<uint32_t>(&container_.sections.at(at.section).bytes.at(at.offset)); }
  Address pointer(Address slot) const { return pointers_.at(slot.key()); }

  void add_type(std::vector<std::string>& lines, const std::string& path, Address type,
                std::vector<uint64_t>& above) const {
    if (std::ranges::contains(above, type.key())) return;
    above.push_back(type.key());
    for (Address member = type; word(member) != 0; member = member + 32) {
      const Address name = pointer(member + 4);
      const std::string here =
          path + '/' + reinterpret_cast<const char*>(&container_.sections[name.section].bytes[name.offset]);
      lines.push_back(fmt::format("{}: kind {}, width {}, rest {} {} {} {}, in {}, name in {}", here, word(member),
                                  word(member + 12), word(member + 16), word(member + 20), word(member + 24),
                                  word(member + 28), member.section, name.section));
      if (pointers_.contains((member + 8).key())) add_type(lines, here, pointer(member + 8), above);
    }
    above.pop_back();
  }

  Bytes bytes_;
  Container container_;
  std::map<uint64_t, Address> pointers_;
};

TEST(StockFormat, OurTypeTreeAndSectionTableEqualAStockFiles) {
  REQUIRE_CORPUS();
  for (const char* name : {kWarrior, kSword, kRun}) {
    SCOPED_TRACE(name);
    const Bytes file = test::read_bytes(test::corpus(name));
    const RawFile stock(file);
    const RawFile ours(converted(file));
    EXPECT_GT(stock.type_tree().size(), 300);
    EXPECT_EQ(ours.type_tree(), stock.type_tree());
    EXPECT_EQ(ours.section_table(), stock.section_table());
    EXPECT_TRUE(stock.texts_follow_objects() && ours.texts_follow_objects());
    if (name == kRun) continue;
    EXPECT_EQ(ours.first_mesh(), stock.first_mesh());
  }
}

TEST(StockFormat, TheSampleHasItToo) {
  REQUIRE_CORPUS();
  const RawFile keeper(must(sample::source().read(sample::kKeeperModel)));
  EXPECT_EQ(keeper.type_tree(), RawFile(test::read_bytes(test::corpus(kWarrior))).type_tree());
}

struct Scene {
  std::vector<Model> models;
  std::vector<Clip> clips;
};

Scene scene_of(const Bytes& file) {
  Diagnostics ignored;
  Document document = must(read_document(file, ignored));
  return {make_models(document, Rules::Metin2, ignored), std::move(document.clips)};
}

// Every bone is turned and moved, so that a wrong weight shows.
Pose twisted_pose(const Model& model) {
  Skeleton skeleton = model.skeleton;
  for (Bone& bone : skeleton.bones) bone.rest.orientation *= glm::normalize(quat(1, 0.1f, -0.05f, 0.08f));
  return rest_pose(skeleton, to_matrix(model.placement));
}

// In centimetres, like the two below.
float farthest_vertex(const Model& source, const Model& ours) {
  float worst = 0;
  const Pose source_pose = twisted_pose(source);
  // A bone that the writer adds has no track, and so stays at rest.
  Pose our_pose = twisted_pose(ours);
  std::fill(our_pose.begin() + std::ssize(source_pose), our_pose.end(), mat4(1));
  for (size_t m = 0; m < source.meshes.size(); ++m) {
    const Mesh& before = source.meshes[m];
    const Mesh& after = ours.meshes.at(m);
    const std::vector<mat4> skin_before = skin_matrices(before, source.skeleton, source_pose);
    const std::vector<mat4> skin_after = skin_matrices(after, ours.skeleton, our_pose);
    for (size_t v = 0; v < before.positions.size(); ++v) {
      worst =
          std::max(worst, glm::distance(transform_point(vertex_matrix(before, skin_before, v), before.positions[v]),
                                        transform_point(vertex_matrix(after, skin_after, v), after.positions.at(v))));
    }
  }
  return worst;
}

// Played on a skeleton in which each track's bone hangs from the one before, so that errors add up as in a limb.
float farthest_joint(const Clip& source, const Clip& ours) {
  constexpr int32_t kLimb = 8;
  float worst = 0;
  for (const TrackGroup& group : source.groups) {
    Model model{.name = group.name};
    for (int32_t i = 0; const Track& track : group.tracks) {
      model.skeleton.bones.push_back({.name = track.name, .parent = i % kLimb == 0 ? kNoBone : i - 1});
      ++i;
    }
    const SplineMotion before(source);
    const SplineMotion after(ours);
    for (const float share : {0.0f, 0.13f, 0.37f, 0.61f, 0.89f, 1.0f}) {
      const Pose a = before.pose(model, share * source.duration, Playback::WithRootMotion);
      const Pose b = after.pose(model, share * source.duration, Playback::WithRootMotion);
      for (size_t i = 0; i < a.size(); ++i) {
        worst = std::max(worst, glm::distance(transform_point(a[i], vec3(20)), transform_point(b[i], vec3(20))));
      }
    }
  }
  return worst;
}

// For each texture and set of render flags: the number of corners, and the sums of their indices and UVs.
std::multiset<std::string> surfaces_of(const Model& model) {
  std::map<std::string, glm::dvec4> sums;
  for (const Mesh& mesh : model.meshes) {
    for (const TriangleGroup& group : mesh.groups) {
      const Material& material = model.materials[group.material];
      std::string key = fmt::format("{} {} {}", mesh.name, material.has_opacity_map, material.two_sided);
      for (const TextureStage& stage : material.stages)
        key += stage.texture == kNoTexture ? " none" : " " + model.textures[stage.texture].path;
      glm::dvec4& sum = sums.try_emplace(key, 0).first->second;
      for (const uint32_t i :
           std::span(mesh.indices).subspan(size_t{3} * group.first_triangle, size_t{3} * group.triangle_count)) {
        const vec2 uv = mesh.uv0.empty() ? vec2(0) : mesh.uv0[i];
        sum += glm::round(glm::dvec4(1, i, uv * 64.0f));
      }
    }
  }
  std::multiset<std::string> lines;
  for (const auto& [key, sum] : sums) lines.insert(fmt::format("{}: {} {} {} {}", key, sum.x, sum.y, sum.z, sum.w));
  return lines;
}

TEST(StockFormat, EveryModelAndClipOfTheGamePosesAsItDid) {
  REQUIRE_CORPUS();
  std::vector<Path> paths = test::files_below(test::corpus("metin2"), ".gr2");
  paths.append_range(test::files_below(test::corpus("metin2-more"), ".gr2"));
  std::vector<float> worst(paths.size());
  parallel_for(paths.size(), [&](size_t i) {
    const Bytes file = test::read_bytes(paths[i]);
    const Scene source = scene_of(file);
    const Scene ours = scene_of(converted(file));
    ASSERT_EQ(std::pair(ours.models.size(), ours.clips.size()), std::pair(source.models.size(), source.clips.size()));
    for (size_t m = 0; m < source.models.size(); ++m) {
      worst[i] = std::max(worst[i], farthest_vertex(source.models[m], ours.models[m]));
      EXPECT_EQ(surfaces_of(ours.models[m]), surfaces_of(source.models[m])) << paths[i];
    }
    for (size_t c = 0; c < source.clips.size(); ++c)
      worst[i] = std::max(worst[i], farthest_joint(source.clips[c], ours.clips[c]));
    EXPECT_LT(worst[i], 0.05f) << paths[i];
  });
  EXPECT_GT(paths.size(), 700);
  std::printf("%zu files; the worst strays %.4f mm\n", paths.size(), 10 * std::ranges::max(worst));
}

TEST(StockFormat, TakesEveryFileOfOtherGamesThatCanBeRead) {
  REQUIRE_CORPUS();
  size_t count = 0;
  for (const Path& path : test::files_below(test::corpus("other"), ".gr2")) {
    Diagnostics warnings;
    const Bytes file = test::read_bytes(path);
    if (!read_document(file, warnings)) continue;
    const Result<Bytes> ours = convert_to_stock(file, {}, warnings);
    ASSERT_EQ(test::code_of(ours), "ok") << path << ": " << ours.error().message;
    EXPECT_EQ(must(read_header(*ours)).type_tag, 0x80000010) << path;
    ++count;
  }
  EXPECT_GT(count, 20);
}

}  // namespace
}  // namespace granary::granny
