#include "sample/shapes.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "asset/portable_math.hpp"
#include "formats/granny/writer.hpp"

namespace granary::sample {
namespace {

// A Catmull-Rom spline through four-component points, for t from 0 to 1.
template <class Point>
vec4 through(const std::vector<Point>& points, float t) {
  const int last = static_cast<int>(points.size()) - 1, i = std::clamp(static_cast<int>(t * last), 0, last - 1);
  const auto at = [&](int index) { return std::bit_cast<vec4>(points[index]); };
  const vec4 b = at(i), c = at(i + 1);
  const vec4 a = i > 0 ? at(i - 1) : 2.0f * b - c;
  const vec4 d = i + 1 < last ? at(i + 2) : 2.0f * c - b;
  const float s = t * last - i;
  return b + 0.5f * s * (c - a + s * (2.0f * a - 5.0f * b + 4.0f * c - d + s * (3.0f * (b - c) + d - a)));
}

vec2 around(float u) { return {-portable::sin(u * kTurn), portable::cos(u * kTurn)}; }

// Taken a little inside the top and bottom edges, where a round shape shrinks to a point.
vec3 normal_of(const Shape& shape, vec2 uv) {
  constexpr float kStep = 0.004f;
  uv.y = std::clamp(uv.y, 2 * kStep, 1 - 2 * kStep);
  const vec3 right = shape(uv + vec2(kStep, 0)) - shape(uv - vec2(kStep, 0));
  const vec3 down = shape(uv + vec2(0, kStep)) - shape(uv - vec2(0, kStep));
  const vec3 normal = glm::cross(down, right);
  return glm::length(normal) > 0 ? glm::normalize(normal) : vec3(0, 0, 1);
}

}  // namespace

Shape lathe(std::vector<Ring> rings) {
  return [rings = std::move(rings)](vec2 uv) {
    const auto ring = std::bit_cast<Ring>(through(rings, uv.y));
    return vec3(around(uv.x) * vec2(ring.half_width, ring.half_depth) + vec2(0, ring.y), ring.z);
  };
}

Shape tube(std::vector<Knot> knots, vec3 back) {
  return [knots = std::move(knots), back](vec2 uv) {
    constexpr float kCap = 1.0f / 6;  // The share of v that each end takes.
    const float v = std::clamp(uv.y, kCap, 1 - kCap), t = (v - kCap) / (1 - 2 * kCap);
    const float latitude = (uv.y - v) / kCap * kTurn / 4;
    const vec4 knot = through(knots, t);
    const vec3 along = glm::normalize(vec3(through(knots, t + 0.01f) - through(knots, t - 0.01f)));
    const vec3 right = glm::normalize(glm::cross(along, back));
    const vec2 out = around(uv.x) * portable::cos(latitude);
    return vec3(knot) + knot.w * (right * out.x + glm::cross(right, along) * out.y + along * portable::sin(latitude));
  };
}

Shape ellipsoid(vec3 centre, vec3 radii) {
  return [=](vec2 uv) {
    return centre + radii * vec3(around(uv.x) * portable::sin(uv.y * kTurn / 2), portable::cos(uv.y * kTurn / 2));
  };
}

Shape torus(vec2 radii, vec2 section, float squareness) {
  return [=](vec2 uv) {
    const vec2 circle(-portable::cos(uv.y * kTurn), portable::sin(uv.y * kTurn));
    const vec2 offset = section * circle / glm::sqrt(glm::mix(vec2(1), circle * circle, squareness));
    return vec3(around(uv.x) * (radii + offset.x), offset.y);
  };
}

Shape quad(vec3 top_left, vec3 rightwards, vec3 downwards) {
  return [=](vec2 uv) { return top_left + rightwards * uv.x + downwards * uv.y; };
}

Shape placed(const mat4& matrix, Shape shape) {
  return [matrix, shape = std::move(shape)](vec2 uv) { return transform_point(matrix, shape(uv)); };
}

mat4 frame(vec3 origin, vec3 up) { return to_matrix({origin, quat(vec3(0, 0, 1), glm::normalize(up))}); }

mat4 turn(float degrees, vec3 axis) { return glm::mat4_cast(portable::angle_axis(glm::radians(degrees), axis)); }

Skin rigid(std::string_view bone) {
  return [bone](vec3) { return Weights{{bone, 1}}; };
}

Skin chain(std::vector<std::pair<std::string_view, vec3>> stops) {
  return [stops = std::move(stops)](vec3 point) {
    const auto level = [&](vec3 at) { return glm::dot(at, stops.back().second - stops.front().second); };
    size_t next = 1;
    while (next + 1 < stops.size() && level(point) > level(stops[next].second)) ++next;
    const float share = ramp(level(stops[next - 1].second), level(stops[next].second), level(point));
    if (stops[next - 1].first == stops[next].first) return Weights{{stops[next].first, 1}};
    return Weights{{stops[next - 1].first, 1 - share}, {stops[next].first, share}};
  };
}

Influences MeshBuilder::influences_at(vec3 point) {
  Weights weights = skin_(point);
  std::erase_if(weights, [](const auto& entry) { return entry.second <= 0; });
  std::ranges::stable_sort(weights, std::greater(), &Weights::value_type::second);
  assert(weights.size() <= 4);
  Influences influences;
  for (int i = 0; const auto& [bone, weight] : weights) {
    const size_t binding = std::ranges::find(mesh_.bindings, bone) - mesh_.bindings.begin();
    if (binding == mesh_.bindings.size()) mesh_.bindings.emplace_back(bone);
    influences.bindings[i] = binding;
    influences.weights[i++] = weight;
  }
  return influences;
}

void MeshBuilder::add(const Shape& shape, glm::ivec2 grid, const Patch& patch) {
  grid = glm::max(glm::ivec2(vec2(grid) * detail_), glm::min(grid, 4));
  const auto first = static_cast<uint32_t>(mesh_.positions.size());
  for (int row = 0; row <= grid.y; ++row) {
    for (int column = 0; column <= grid.x; ++column) {
      const vec2 uv = vec2(column, row) / vec2(grid);
      mesh_.positions.push_back(shape(uv));
      mesh_.normals.push_back(normal_of(shape, uv));
      mesh_.uv0.push_back(patch.to_texture(uv));
      if (skin_) mesh_.influences.push_back(influences_at(mesh_.positions.back()));
    }
  }

  if (mesh_.groups.empty() || mesh_.groups.back().material != material_) {
    mesh_.groups.push_back({material_, static_cast<uint32_t>(mesh_.indices.size() / 3)});
  }
  const auto add_triangle = [&](uint32_t a, uint32_t b, uint32_t c) {
    const std::vector<vec3>& at = mesh_.positions;
    if (glm::length(glm::cross(at[b] - at[a], at[c] - at[a])) < 1e-3f) return;
    mesh_.indices.insert(mesh_.indices.end(), {a, b, c});
    ++mesh_.groups.back().triangle_count;
  };
  for (int row = 0; row < grid.y; ++row) {
    for (int column = 0; column < grid.x; ++column) {
      const uint32_t corner = first + row * (grid.x + 1) + column, below = corner + grid.x + 1;
      add_triangle(corner, below, corner + 1);
      add_triangle(corner + 1, below, below + 1);
    }
  }
}

Mesh MeshBuilder::finish() {
  if (mesh_.bindings.size() < 2) mesh_.influences.clear();
  assert(mesh_.influences.empty() || mesh_.influences.size() == mesh_.positions.size());
  return std::move(mesh_);
}

std::string artist_path(std::string_view package) {
  constexpr std::string_view kRoot = "ymir work/";
  assert(package.starts_with(kRoot));
  std::string path = "D:/Ymir Work/" + std::string(package.substr(kRoot.size()));
  std::ranges::replace(path, '/', '\\');
  return path;
}

uint32_t add_material(Model& model, std::string_view name, std::string_view texture) {
  model.materials.push_back({.name = std::string(name)});
  model.materials.back().stages[0].texture = static_cast<int32_t>(model.textures.size());
  model.textures.push_back({.path = artist_path(texture)});
  return model.materials.size() - 1;
}

Bytes model_file(const Model& model) {
  return granny::write_granny({&model, 1}, {}, artist_path("ymir work/" + model.name + ".scene")).value();
}

}  // namespace granary::sample
