#include <cstddef>

#include "simd.hpp"
#include "transform.hpp"

namespace granary::runtime {
namespace {

using namespace simd;

// The columns of a 3x3 matrix; each fourth lane is 0.
struct Basis {
  Float4 x, y, z;
};

inline Basis load_basis(const float* columns) { return {load(columns), load(columns + 4), load(columns + 8)}; }

inline Basis scale_of(const granary_transform& transform) {
  return {load(transform.scale_shear[0]), load(transform.scale_shear[1]), load(transform.scale_shear[2])};
}

inline Float4 operator*(const Basis& a, Float4 v) { return a.x * lane<0>(v) + a.y * lane<1>(v) + a.z * lane<2>(v); }

inline Basis operator*(const Basis& a, const Basis& b) { return {a * b.x, a * b.y, a * b.z}; }

inline Basis rotation_of(Float4 q) {
  const Float4 doubled = q * make(2, 2, 2, 0);
  const Float4 squares = q * doubled;
  // With x, y, z, w the quaternion: 1 - 2yy - 2zz and its like; 2xy, 2yz, 2zx; and 2zw, 2xw, 2yw.
  const Float4 diagonal = make(1, 1, 1, 0) - shuffle<1, 2, 0, 3>(squares) - shuffle<2, 0, 1, 3>(squares);
  const Float4 even = q * shuffle<1, 2, 0, 3>(doubled);
  const Float4 odd = lane<3>(q) * shuffle<2, 0, 1, 3>(doubled);
  const Float4 plus = even + odd;
  const Float4 minus = even - odd;
  return {shuffle<0, 2, 2, 3>(shuffle<0, 0, 0, 0>(diagonal, plus), minus),
          shuffle<0, 2, 1, 3>(shuffle<0, 0, 1, 1>(minus, diagonal), plus),
          shuffle<0, 2, 2, 3>(shuffle<2, 2, 1, 1>(plus, minus), diagonal)};
}

inline bool is_unit(const Basis& basis) {
  const Float4 x = basis.x - make(1, 0, 0, 0);
  const Float4 y = basis.y - make(0, 1, 0, 0);
  const Float4 z = basis.z - make(0, 0, 1, 0);
  return all_equal(x * x + y * y + z * z, splat(0));
}

// Few bones are scaled, and the same ones in every frame, so the test is cheaper than the product.
inline Basis linear_part(const granary_transform& transform) {
  const Basis rotation = rotation_of(load(transform.rotation));
  const Basis scale = scale_of(transform);
  return is_unit(scale) ? rotation : rotation * scale;
}

// result = parent * (linear, position), where the last rows are 0, 0, 0, 1.
inline void store_product(granary_matrix& result, const granary_matrix& parent, const Basis& linear, Float4 position) {
#if defined(GRANARY_AVX2)
  // Two columns of the result at a time.
  const auto twice = [&](size_t column) {
    return _mm256_broadcast_ps(reinterpret_cast<const __m128*>(parent.m + 4 * column));
  };
  const auto times_parent = [&](Float4 low, Float4 high) {
    const __m256 pair = _mm256_set_m128(high.v, low.v);
    const __m256 x = _mm256_mul_ps(twice(0), _mm256_permute_ps(pair, 0x00));
    const __m256 y = _mm256_mul_ps(twice(1), _mm256_permute_ps(pair, 0x55));
    return _mm256_add_ps(_mm256_add_ps(x, y), _mm256_mul_ps(twice(2), _mm256_permute_ps(pair, 0xAA)));
  };
  const __m256 moved = _mm256_set_m128(load(parent.m + 12).v, _mm_set1_ps(-0.0f));
  const __m256 left = times_parent(linear.x, linear.y);
  const __m256 right = _mm256_add_ps(times_parent(linear.z, position), moved);
  _mm256_storeu_ps(result.m, left);
  _mm256_storeu_ps(result.m + 8, right);
#else
  const Basis above = load_basis(parent.m);
  const Float4 origin = load(parent.m + 12);
  store(result.m, above * linear.x);
  store(result.m + 4, above * linear.y);
  store(result.m + 8, above * linear.z);
  store(result.m + 12, above * position + origin);
#endif
}

inline Float4 mix(Float4 from, Float4 to, Float4 weight) { return from + (to - from) * weight; }

}  // namespace

granary_transform compose(const granary_transform& parent, const granary_transform& child) {
  const Float4 a = load(parent.rotation);
  const Float4 b = load(child.rotation);
  granary_transform result = child;
  store(result.position, linear_part(parent) * load(child.position) + load(parent.position));
  store(result.rotation, lane<3>(a) * b + lane<0>(a) * shuffle<3, 2, 1, 0>(b) * make(1, -1, 1, -1) +
                             lane<1>(a) * shuffle<2, 3, 0, 1>(b) * make(1, 1, -1, -1) +
                             lane<2>(a) * shuffle<1, 0, 3, 2>(b) * make(-1, 1, 1, -1));
  if (!is_unit(scale_of(parent))) {
    const Basis scale = rotation_of(b * make(-1, -1, -1, 1)) * (scale_of(parent) * linear_part(child));
    store(result.scale_shear[0], scale.x);
    store(result.scale_shear[1], scale.y);
    store(result.scale_shear[2], scale.z);
  }
  return result;
}

granary_matrix below(const granary_matrix& parent, const granary_transform& child) {
  granary_matrix result;
  store_product(result, parent, linear_part(child), load(child.position));
  return result;
}

}  // namespace granary::runtime

using namespace granary::runtime;

void granary_rest_pose(const granary_model* model, granary_transform* pose) {
  for (uint32_t bone = 0; bone < model->bone_count; ++bone) pose[bone] = model->rest[bone];
  if (model->bone_count > 0) pose[0] = compose(*model->placement, pose[0]);
}

void granary_blend(const granary_transform* from, const granary_transform* to, float weight, const float* mask,
                   uint32_t bone_count, granary_transform* result) {
  for (uint32_t bone = 0; bone < bone_count; ++bone) {
    const Float4 share = splat(mask != nullptr ? weight * mask[bone] : weight);
    const Float4 a = load(from[bone].rotation);
    const Float4 b = load(to[bone].rotation);
    const Float4 shorter_way = splat(std::copysign(1.0f, first(dot(a, b))));
    store(result[bone].rotation, normalise(mix(a, b * shorter_way, share)));
    store(result[bone].position, mix(load(from[bone].position), load(to[bone].position), share));
    for (size_t column = 0; column < 3; ++column) {
      store(result[bone].scale_shear[column],
            mix(load(from[bone].scale_shear[column]), load(to[bone].scale_shear[column]), share));
    }
  }
}

void granary_local_to_model(const granary_model* model, const granary_transform* pose, granary_matrix* bones) {
  const int32_t* parents = model->parents;
  for (uint32_t bone = 0, count = model->bone_count; bone < count; ++bone) {
    const granary_matrix& parent = parents[bone] == GRANARY_NONE ? kUnitMatrix : bones[parents[bone]];
    store_product(bones[bone], parent, linear_part(pose[bone]), load(pose[bone].position));
  }
}

void granary_skin_matrices(const granary_model* model, const granary_mesh* mesh, const granary_matrix* bones,
                           granary_matrix* skin) {
  for (uint32_t joint = 0; joint < mesh->joint_count; ++joint) {
    const int32_t bone = mesh->joint_bones[joint];
    if (bone == GRANARY_NONE) {
      skin[joint] = kUnitMatrix;
    } else {
      const float* inverse_bind = model->inverse_bind[bone].m;
      store_product(skin[joint], bones[bone], load_basis(inverse_bind), load(inverse_bind + 12));
    }
  }
}

const char* granary_instruction_set(void) {
#if defined(GRANARY_AVX2)
  return "avx2";
#elif defined(GRANARY_SSE2)
  return "sse2";
#elif defined(GRANARY_NEON)
  return "neon";
#else
  return "portable";
#endif
}
