#include "brute_force.hpp"

#include <algorithm>
#include <random>

#include "asset/terrain.hpp"
#include "formats/metin2/tree.hpp"

namespace granary::test {
namespace {

using glm::dvec2;
using glm::dvec3;
using metin2::ShapeKind;

metin2::CollisionFile read_parts(const FileSource& files, const Prop& prop) {
  Diagnostics ignored;
  const bool is_tree = prop.kind == PropKind::Tree;
  if (prop.file.empty() || prop.kind > PropKind::Tree) return {};
  const Result<Bytes> bytes = files.read(is_tree ? prop.file : prop.file.substr(0, prop.file.rfind('.')) + ".mdatr");
  if (!bytes) return {};
  if (is_tree) return {.shapes = metin2::read_tree(*bytes, ignored).value().collision};
  return metin2::read_collision(*bytes, ignored).value();
}

// Below 0 inside. `point` is in the shape's own space.
double distance_to_shape(ShapeKind kind, dvec3 size, dvec3 point) {
  if (kind == ShapeKind::Sphere) return glm::length(point) - size.x;
  if (kind == ShapeKind::Cylinder) {
    const dvec2 cut(glm::length(dvec2(point)), point.z);
    const double outside = glm::distance(cut, glm::clamp(cut, dvec2(0), dvec2(size)));
    return outside > 0 ? outside : -std::min({size.x - cut.x, cut.y, size.y - cut.y});
  }
  const dvec3 half = size / 2.0;
  const dvec3 room = half - glm::abs(point);
  const double outside = glm::distance(point, glm::clamp(point, -half, half));
  return outside > 0 ? outside : -std::min({room.x, room.y, room.z});
}

bool is_in_triangle(dvec2 shares) { return shares.x >= 0 && shares.y >= 0 && shares.x + shares.y <= 1; }

// By least squares within its plane, or else along its edges.
double distance_to_triangle(const std::array<dvec3, 3>& corners, dvec3 point) {
  const glm::dmat2x3 sides(corners[1] - corners[0], corners[2] - corners[0]);
  const glm::dmat2 gram = glm::transpose(sides) * sides;
  const dvec2 shares = glm::inverse(gram) * (glm::transpose(sides) * (point - corners[0]));
  if (is_in_triangle(shares)) return glm::distance(point, corners[0] + sides * shares);
  double least = std::numeric_limits<double>::max();
  for (size_t i = 0; i < 3; ++i) {
    const dvec3 edge = corners[(i + 1) % 3] - corners[i];
    const double share = glm::clamp(glm::dot(point - corners[i], edge) / glm::dot(edge, edge), 0.0, 1.0);
    least = std::min(least, glm::distance(point, corners[i] + edge * share));
  }
  return least;
}

std::optional<double> height_in_triangle(const std::array<dvec3, 3>& corners, dvec2 point) {
  const dvec3 one = corners[1] - corners[0];
  const dvec3 other = corners[2] - corners[0];
  const dvec2 shares = glm::inverse(glm::dmat2(dvec2(one), dvec2(other))) * (point - dvec2(corners[0]));
  if (!is_in_triangle(shares)) return std::nullopt;
  return corners[0].z + one.z * shares.x + other.z * shares.y;
}

// Seen from above.
bool is_out_of_reach(const vec4& ball, vec3 point, float radius) {
  const vec2 offset = vec2(ball) - vec2(point);
  const float reach = ball.w + radius + 1;
  return glm::dot(offset, offset) > reach * reach;
}

}  // namespace

BruteForce::BruteForce(const FileSource& files, const World& world) : world_(world) {
  for (const Sector& sector : world.sectors) {
    for (uint32_t prop = 0; prop < sector.props.size(); ++prop) add_prop(files, sector, prop);
  }
}

void BruteForce::add_prop(const FileSource& files, const Sector& sector, uint32_t index) {
  const metin2::CollisionFile parts = read_parts(files, sector.props[index]);
  for (const Placement& placement : sector.placements) {
    if (placement.prop != index) continue;
    const glm::dmat4 placed(placement.transform);
    for (const metin2::CollisionShape& shape : parts.shapes) {
      glm::dmat4 own = glm::mat4_cast(glm::normalize(glm::dquat(shape.orientation)));
      own[3] = glm::dvec4(shape.position, 1);
      const dvec3 size = glm::abs(shape.size);
      shapes_.push_back(
          {.kind = static_cast<uint32_t>(shape.kind), .size = size, .from_map = glm::inverse(placed * own)});
      const bool is_centred = shape.kind != ShapeKind::Sphere && shape.kind != ShapeKind::Cylinder;
      shape_balls_.emplace_back(vec3(placed * own[3]), glm::length(size) / (is_centred ? 2 : 1));
    }
    for (const metin2::Floor& floor : parts.floors) {
      for (size_t first = 0; first < floor.corners.size(); first += 3) {
        Triangle& corners = floors_.emplace_back();
        // Places on a map are floats.
        for (size_t i = 0; i < 3; ++i) corners[i] = vec3(placed * glm::dvec4(floor.corners[first + i], 1));
        const dvec3 middle = (corners[0] + corners[1] + corners[2]) / 3.0;
        double radius = 0;
        for (const dvec3 corner : corners) radius = std::max(radius, glm::distance(corner, middle));
        floor_balls_.emplace_back(vec3(middle), radius);
      }
    }
  }
}

std::vector<Question> BruteForce::questions(size_t count, uint32_t seed) const {
  std::mt19937 random(seed);
  const auto share = [&] { return static_cast<float>(random() >> 8) / (1 << 24); };
  const vec2 far_corner = corner_of({world_.map.columns, world_.map.rows});
  std::vector<Question> all(count);
  for (size_t i = 0; i < count; ++i) {
    vec3 shares;
    for (int axis = 0; axis < 3; ++axis) shares[axis] = share();
    Question& question = all[i];
    question.radius = 5 + 150 * share();
    if (i % 3 == 0) {
      const vec2 point = far_corner * (vec2(shares) * 1.02f - 0.01f);
      question.point = vec3(point, terrain_height(point).value_or(0) + 400 * shares.z - 100);
    } else {
      const std::vector<vec4>& balls = i % 3 == 1 ? shape_balls_ : floor_balls_;
      const vec4 ball = balls.at(random() % balls.size());
      question.point = vec3(ball) + (shares * 2.0f - 1.0f) * vec3(ball.w, ball.w, std::min(ball.w, 600.0f));
    }
  }
  return all;
}

std::optional<double> BruteForce::terrain_height(vec2 point) const {
  const Sector* sector = sector_at(world_, point);
  if (sector == nullptr) return std::nullopt;
  return ground_height(*sector, point);
}

std::optional<BruteForce::Ground> BruteForce::ground(vec3 from, Search search) const {
  const std::optional<double> terrain = terrain_height(from);
  std::optional<Ground> found;
  if (terrain && *terrain <= from.z) found = {.height = *terrain};
  for (size_t i = 0; i < floors_.size(); ++i) {
    if (search == Search::WithGuard && is_out_of_reach(floor_balls_[i], from, 0)) continue;
    const std::optional<double> height = height_in_triangle(floors_[i], from);
    if (height && *height <= from.z && (!found || *height >= found->height))
      found = {.height = *height, .is_floor = true};
  }
  if (!found && terrain) found = {.height = *terrain};
  return found;
}

uint32_t BruteForce::attributes(vec2 point) const {
  for (const Sector& sector : world_.sectors) {
    const dvec2 tile = glm::floor((dvec2(point) - dvec2(corner_of(sector.place))) / dvec2(100, -100));
    if (std::min(tile.x, tile.y) < 0 || std::max(tile.x, tile.y) > 255) continue;
    return sector.attributes[static_cast<size_t>(tile.y * 256 + tile.x)] % 8;
  }
  return kBlocked;
}

double BruteForce::depth_in_shapes(const Question& sphere, Search search) const {
  double depth = 0;
  for (size_t i = 0; i < shapes_.size(); ++i) {
    if (search == Search::WithGuard && is_out_of_reach(shape_balls_[i], sphere.point, sphere.radius)) continue;
    const Shape& shape = shapes_[i];
    const dvec3 local = shape.from_map * glm::dvec4(sphere.point, 1);
    depth = std::max(depth, sphere.radius - distance_to_shape(static_cast<ShapeKind>(shape.kind), shape.size, local));
  }
  return depth;
}

double BruteForce::depth_in_floors(const Question& sphere, Search search) const {
  double depth = 0;
  for (size_t i = 0; i < floors_.size(); ++i) {
    if (search == Search::WithGuard && is_out_of_reach(floor_balls_[i], sphere.point, sphere.radius)) continue;
    depth = std::max(depth, sphere.radius - distance_to_triangle(floors_[i], sphere.point));
  }
  return depth;
}

double BruteForce::depth_in_terrain(const Question& sphere) const {
  const std::optional<double> below = terrain_height(sphere.point);
  if (below && sphere.point.z < *below) return sphere.radius + *below - sphere.point.z;
  double depth = 0;
  for (const Sector& sector : world_.sectors) {
    const vec2 origin = corner_of(sector.place);
    const vec2 middle = (vec2(sphere.point) - origin) / vec2(200, -200);
    const glm::ivec2 first = glm::clamp(middle - 2.0f, 0.0f, 128.0f);
    const glm::ivec2 end = glm::clamp(middle + 3.0f, 0.0f, 128.0f);
    const auto corner = [&](int x, int y) {
      return dvec3(vec3(origin, 0) + vertex_position(x, y, vertex_height(sector, x, y)));
    };
    for (int y = first.y; y < end.y; ++y) {
      for (int x = first.x; x < end.x; ++x) {
        for (const dvec3 third : {corner(x + 1, y), corner(x, y + 1)}) {
          const double distance = distance_to_triangle({corner(x, y), corner(x + 1, y + 1), third}, sphere.point);
          depth = std::max(depth, sphere.radius - distance);
        }
      }
    }
  }
  return depth;
}

}  // namespace granary::test
