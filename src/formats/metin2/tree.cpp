// A file is a flat run of 32-bit tokens, each followed by its payload. A payload has no length of its own: the token
// says what it is. So a token that is not known cannot be skipped.

#include "formats/metin2/tree.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "base/byte_reader.hpp"
#include "base/byte_writer.hpp"
#include "base/encoding.hpp"
#include "formats/metin2/map_codes.hpp"
#include "formats/metin2/script.hpp"

namespace granary::metin2 {
namespace {

constexpr std::string_view kTreeMagic{"\xE8\x03\0\0\x0C\0\0\0__IdvSpt_02_", 20};
constexpr std::string_view kCurveWord = "BezierSpline";

constexpr uint32_t kLevel = 1016;
constexpr uint32_t kLeafMap = 1007;
constexpr uint32_t kSphere = 12002;
constexpr uint32_t kCylinder = 12003;
constexpr uint32_t kBox = 12004;
constexpr uint32_t kLastToken = 20001;  // What later editors write after it is not needed.

constexpr size_t kMaxLevels = 16;
constexpr size_t kMaxLeafMaps = 16;
constexpr size_t kMaxShapes = 256;
constexpr size_t kMaxKnots = 64;

// ---- The size of each token's payload.

// These start with a u32 count, of bytes or of cells.
constexpr int kText = -1;
constexpr int kCells = -2;

struct TokenRun {
  uint32_t first;
  uint32_t last;
  int payload;
};

// clang-format off
constexpr auto kTokenRuns = std::to_array<TokenRun>({
    {1001, 1005, 0}, {1006, 1006, 4}, {1007, 1012, 0}, {1014, 1014, 4}, {1015, 1017, 0},
    {2000, 2000, kText}, {2001, 2001, 4}, {2002, 2002, 1}, {2003, 2007, 4},
    {3000, 3002, 4}, {3003, 3003, 1}, {3004, 3005, 4}, {3006, 3006, 1}, {3007, 3008, 4}, {3009, 3009, 1},
    {3010, 3010, 4},
    {4000, 4000, 1}, {4001, 4001, 12}, {4002, 4002, 4}, {4003, 4003, kText}, {4004, 4006, 12}, {4007, 4007, 4},
    {5000, 5004, 12}, {5005, 5005, 4}, {5006, 5006, 1},
    {6000, 6007, kText}, {6008, 6014, 4}, {6015, 6016, 1}, {6017, 6017, kText},
    {7000, 7000, 4}, {7001, 7003, 0},
    {8000, 8001, 0}, {8002, 8002, 4}, {8003, 8003, 52}, {8004, 8004, 4}, {8005, 8005, 52}, {8006, 8008, 4},
    {8009, 8009, 52},
    {9000, 9001, 0}, {9002, 9004, 4}, {9005, 9006, 0}, {9007, 9014, 4},
    {10000, 10001, 0}, {10002, 10004, kCells},
    {11000, 11001, 0}, {11002, 11002, 4},
    {12000, 12001, 0}, {kSphere, kSphere, 16}, {kCylinder, kCylinder, 20}, {kBox, kBox, 24},
    {13000, 13001, 0}, {13002, 13004, 4}, {13005, 13005, kText}, {13006, 13006, 4}, {13007, 13007, 1},
    {13008, 13013, 4},
    {14000, 14001, 0}, {14002, 14002, kText}, {14003, 14008, 4},
    {15000, 15001, 0}, {15002, 15002, 1}, {15003, 15003, 4},
    {16000, 16001, 0}, {16002, 16014, 4},
    {18000, 18001, 0}, {18002, 18004, 12}, {18005, 18005, kText},
    {19000, 19001, 0}, {19002, 19002, 4},
    {20000, 20001, 0}, {20002, 20002, kText}, {20003, 20004, 1}, {20005, 20005, 32}});
// clang-format on

// Without its count. Nothing for a token that is not known.
std::optional<ByteView> read_payload(ByteReader& reader, uint32_t token) {
  const auto run = std::ranges::lower_bound(kTokenRuns, token, {}, &TokenRun::last);
  if (run == kTokenRuns.end() || token < run->first) return std::nullopt;
  if (run->payload >= 0) return reader.bytes(run->payload);
  const uint64_t count = reader.read<uint32_t>();
  return reader.bytes(run->payload == kText ? count : count * sizeof(TreeCell));
}

// ---- The token of each value, for reading and for writing. These call `field(token, member)`, section by section.

void trunk_fields(auto& tree, auto field) {
  field(2000, tree.bark);
  field(2005, tree.seed);
  field(2006, tree.size);
}

void level_fields(auto& level, auto field) {
  field(6000, level.crookedness);
  field(6001, level.bending);
  field(6004, level.length);
  field(6005, level.radius);
  field(6006, level.radius_profile);
  field(6007, level.angle);
  field(6008, level.sides);
  field(6009, level.segments);
  field(6010, level.first_child);
  field(6011, level.last_child);
  field(6012, level.child_density);
  field(6013, level.bark_around);
  field(6014, level.bark_along);
  field(6016, level.bark_fits_branch);
  field(6017, level.bending_profile);
}

void leaves_fields(auto& leaves, auto field) {
  field(3000, leaves.first_blossom);
  field(3002, leaves.blossom_chance);
  field(3010, leaves.inner_shade);
  field(3007, leaves.gap);
  field(3008, leaves.spacing);
}

void leaf_map_fields(auto& map, auto field) {
  field(4000, map.is_blossom);
  field(4002, map.brightness_variance);
  field(4003, map.picture);
  field(4004, map.pivot);
  field(4005, map.size);
}

void cell_fields(auto& tree, auto field) {
  field(10002, tree.leaf_cells);
  field(10003, tree.billboard_cells);
  field(10004, tree.frond_cells);
}

void frond_fields(auto& fronds, auto field) {
  field(13002, fronds.first_level);
  field(13003, fronds.folded);
  field(13004, fronds.blades);
  field(13005, fronds.fold);
  field(13007, fronds.enabled);
}

void frond_map_fields(auto& fronds, auto field) {
  field(14002, fronds.picture);
  field(14003, fronds.aspect);
  field(14004, fronds.scale);
  field(14006, fronds.roll);
}

void shadow_fields(auto& tree, auto field) { field(18005, tree.shadows); }
void atlas_fields(auto& tree, auto field) { field(20002, tree.atlas); }

// ---- Reading. Each `parse` says whether the payload is sound, and leaves the value alone if not.

bool all_finite(ByteView floats) {
  const std::vector<float> values = ByteReader(floats).read_array<float>(floats.size() / sizeof(float));
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

template <class Plain>
bool parse(ByteView payload, Plain& value) {
  assert(payload.size() == sizeof value);
  if (!std::is_integral_v<Plain> && !all_finite(payload)) return false;
  value = load<Plain>(payload.data());
  return true;
}

bool parse(ByteView payload, bool& value) {
  value = payload[0] != 0;
  return true;
}

bool parse(ByteView payload, std::string& text) {
  text = to_utf8(ByteReader(payload).padded_text(payload.size()));
  return true;
}

bool parse(ByteView payload, std::vector<TreeCell>& cells) {
  if (!all_finite(payload)) return false;
  cells = ByteReader(payload).read_array<TreeCell>(payload.size() / sizeof(TreeCell));
  return true;
}

// "BezierSpline low high variance { count, and that many times: x y tangent-x tangent-y weight }"
bool parse(ByteView payload, TreeCurve& curve) {
  constexpr std::string_view kBetween = " \t\r\n{}";
  std::string_view rest = as_text(payload);
  if (!rest.starts_with(kCurveWord)) return false;
  rest.remove_prefix(kCurveWord.size());
  bool is_sound = true;
  const auto next = [&] {
    rest.remove_prefix(std::min(rest.find_first_not_of(kBetween), rest.size()));
    const std::string_view word = rest.substr(0, rest.find_first_of(kBetween));
    rest.remove_prefix(word.size());
    const std::optional<double> number = leading_number(word);
    is_sound = is_sound && number && std::abs(*number) <= std::numeric_limits<float>::max();
    return is_sound ? static_cast<float>(*number) : 0;
  };
  TreeCurve read{.low = next(), .high = next(), .variance = next()};
  const float count = next();
  if (count < 2 || count > kMaxKnots) return false;
  read.knots.resize(static_cast<size_t>(count));
  for (TreeCurve::Knot& knot : read.knots) {
    for (float* number : {&knot.at.x, &knot.at.y, &knot.tangent.x, &knot.tangent.y, &knot.weight}) *number = next();
  }
  if (is_sound) curve = std::move(read);
  return is_sound;
}

bool add_shape(TreeValues& tree, uint32_t token, ByteView payload) {
  if (!all_finite(payload)) return false;
  ByteReader reader(payload);
  CollisionShape shape{.kind = ShapeKind::Box, .position = reader.read<vec3>()};
  if (token == kSphere) shape.kind = ShapeKind::Sphere;
  if (token == kCylinder) shape.kind = ShapeKind::Cylinder;
  for (int i = 0; reader.remaining() > 0; ++i) shape.size[i] = reader.read<float>();
  tree.collision.push_back(shape);
  return true;
}

bool take(TreeValues& tree, uint32_t token, ByteView payload) {
  if (token >= kSphere && token <= kBox) return add_shape(tree, token, payload);
  if (token == kLevel) tree.levels.emplace_back();
  if (token == kLeafMap) tree.leaves.maps.emplace_back();

  bool is_sound = true;
  const auto field = [&](uint32_t its_token, auto& member) {
    if (its_token == token) is_sound = parse(payload, member);
  };
  trunk_fields(tree, field);
  if (!tree.levels.empty()) level_fields(tree.levels.back(), field);
  leaves_fields(tree.leaves, field);
  if (!tree.leaves.maps.empty()) leaf_map_fields(tree.leaves.maps.back(), field);
  cell_fields(tree, field);
  frond_fields(tree.fronds, field);
  frond_map_fields(tree.fronds, field);
  shadow_fields(tree, field);
  atlas_fields(tree, field);
  return is_sound;
}

// Up to the last token, or the first fault.
Result<> read_tokens(ByteReader& reader, TreeValues& tree) {
  for (uint32_t token = 0; token != kLastToken;) {
    const size_t start = reader.offset();
    token = reader.read<uint32_t>();
    const std::optional<ByteView> payload = read_payload(reader, token);
    if (!reader.ok()) return fail(kBadTree, "it is cut short: the value at byte {} is not whole", start);
    if (!payload) return fail(kBadTree, "it has the unknown token {} at byte {}", token, start);
    if (!take(tree, token, *payload)) return fail(kBadTree, "token {} at byte {} holds a bad number", token, start);
    if (tree.levels.size() > kMaxLevels || tree.leaves.maps.size() > kMaxLeafMaps ||
        tree.collision.size() > kMaxShapes) {
      return fail(kBadTree, "at byte {} it is over the limit of {} levels, {} leaf maps or {} collision shapes", start,
                  kMaxLevels, kMaxLeafMaps, kMaxShapes);
    }
  }
  return {};
}

// ---- Writing.

void put(ByteWriter& out, const auto& plain) { out.write(plain); }

void put(ByteWriter& out, const std::string& text) {
  out.write(static_cast<uint32_t>(text.size()));
  out.text(text);
}

void put(ByteWriter& out, const std::vector<TreeCell>& cells) {
  out.write(static_cast<uint32_t>(cells.size()));
  out.bytes(memory_of(cells));
}

void put(ByteWriter& out, const TreeCurve& curve) {
  std::string text =
      fmt::format("{} {}\t{}\t{}\n{{\n\n\t{}\n", kCurveWord, curve.low, curve.high, curve.variance, curve.knots.size());
  for (const auto& [at, tangent, weight] : curve.knots) {
    text += fmt::format("\t{} {} {} {} {}\n", at.x, at.y, tangent.x, tangent.y, weight);
  }
  put(out, text + "\n}\n");
}

void put(ByteWriter& out, const CollisionShape& shape) {
  const auto write_as = [&](uint32_t token, const auto& size) {
    out.write(token);
    out.write(shape.position);
    out.write(size);
  };
  switch (shape.kind) {
    case ShapeKind::Sphere: write_as(kSphere, shape.size.x); break;
    case ShapeKind::Cylinder: write_as(kCylinder, vec2(shape.size)); break;
    default: write_as(kBox, shape.size); break;
  }
}

}  // namespace

bool is_tree(ByteView bytes) { return as_text(bytes).starts_with(kTreeMagic); }

Result<TreeValues> read_tree(ByteView bytes, Diagnostics& /*warnings*/) {
  if (!is_tree(bytes)) return fail(kBadTree, "it does not start with __IdvSpt_02_");
  ByteReader reader(bytes);
  reader.skip(kTreeMagic.size());
  TreeValues tree;
  GRANARY_CHECK(read_tokens(reader, tree));
  return tree;
}

TreeValues salvage_tree(ByteView bytes) {
  // A section is known by its first two tokens: the trunk's, the cells' and the atlas's.
  constexpr std::array<std::array<uint32_t, 2>, 3> kOpenings{{{1002, 2000}, {10000, 10002}, {20000, 20002}}};
  TreeValues tree;
  size_t read_up_to = 0;
  for (const auto& opening : kOpenings) {
    const size_t start = as_text(bytes).find(as_text(memory_of(opening)), read_up_to);
    if (start == std::string_view::npos) continue;
    ByteReader reader(bytes);
    reader.seek(start);
    if (read_tokens(reader, tree)) break;
    read_up_to = reader.offset();
  }
  return tree;
}

Bytes write_tree(const TreeValues& tree) {
  ByteWriter out;
  const auto field = [&](uint32_t token, const auto& value) {
    out.write(token);
    put(out, value);
  };
  const auto section = [&](uint32_t opening, const auto& write_contents) {
    out.write(opening);
    write_contents();
    out.write(opening + 1);
  };
  out.text(kTreeMagic);
  section(1002, [&] {
    trunk_fields(tree, field);
    section(1014, [&] {
      out.write(static_cast<uint32_t>(tree.levels.size()));
      for (const TreeLevel& level : tree.levels) section(kLevel, [&] { level_fields(level, field); });
    });
  });
  section(1004, [&] {
    leaves_fields(tree.leaves, field);
    section(1009, [&] {
      field(1006, static_cast<uint32_t>(tree.leaves.maps.size()));
      for (const LeafMap& map : tree.leaves.maps) section(kLeafMap, [&] { leaf_map_fields(map, field); });
    });
  });
  out.write(uint32_t{1001});
  section(10000, [&] { cell_fields(tree, field); });
  section(12000, [&] {
    for (const CollisionShape& shape : tree.collision) put(out, shape);
  });
  section(13000, [&] {
    frond_fields(tree.fronds, field);
    section(14000, [&] { frond_map_fields(tree.fronds, field); });
  });
  section(18000, [&] { shadow_fields(tree, field); });
  section(20000, [&] { atlas_fields(tree, field); });
  return out.take();
}

}  // namespace granary::metin2
