#include "formats/granny/read_curve.hpp"

#include <array>
#include <numbers>

#include "asset/spline.hpp"
#include "formats/granny/codes.hpp"
#include "formats/granny/parts.hpp"

namespace granary::granny {
namespace {

// How a format stores one control.
enum class Packing : uint8_t {
  Frames,         // Floats, evenly spaced in time.
  Floats,         // Floats, with float knots.
  Identity,       // Nothing.
  Constant,       // Floats, once.
  AnyDimension,   // An integer for each component, with scales and offsets in one array.
  Quaternion,     // Three integers; the fourth component follows from the unit length.
  Vector,         // Three integers.
  UniformScale,   // One integer for the whole diagonal of a matrix.
  DiagonalScale,  // Three integers for the diagonal.
  Line,           // One number: a distance along a line in space.
};

struct Format {
  Packing packing;
  uint32_t bits = 32;  // Of each stored number.
};

// In the order of the file's format numbers.
constexpr std::array<Format, 19> kFormats{{
    {Packing::Frames},             // DaKeyframes32f
    {Packing::Floats},             // DaK32fC32f
    {Packing::Identity},           // DaIdentity
    {Packing::Constant},           // DaConstant32f
    {Packing::Constant},           // D3Constant32f
    {Packing::Constant},           // D4Constant32f
    {Packing::AnyDimension, 16},   // DaK16uC16u
    {Packing::AnyDimension, 8},    // DaK8uC8u
    {Packing::Quaternion, 16},     // D4nK16uC15u
    {Packing::Quaternion, 8},      // D4nK8uC7u
    {Packing::Vector, 16},         // D3K16uC16u
    {Packing::Vector, 8},          // D3K8uC8u
    {Packing::UniformScale, 16},   // D9I1K16uC16u
    {Packing::DiagonalScale, 16},  // D9I3K16uC16u
    {Packing::UniformScale, 8},    // D9I1K8uC8u
    {Packing::DiagonalScale, 8},   // D9I3K8uC8u
    {Packing::Line},               // D3I1K32fC32f
    {Packing::Line, 16},           // D3I1K16uC16u
    {Packing::Line, 8},            // D3I1K8uC8u
}};

Failure misshapen() { return fail(kBadTrack, "has the wrong number of values"); }

Curve from_frames(std::vector<float> frames, size_t dimension, float time_step) {
  Curve curve{1, std::vector<float>(frames.size() / dimension), std::move(frames)};
  for (size_t i = 0; i < curve.knots.size(); ++i) curve.knots[i] = static_cast<float>(i) * time_step;
  for (size_t i = 1; dimension == 4 && i < curve.knots.size(); ++i) {
    float* frame = &curve.controls[4 * i];
    if (frame[0] * frame[-4] + frame[1] * frame[-3] + frame[2] * frame[-2] + frame[3] * frame[-1] < 0) {
      std::transform(frame, frame + 4, frame, std::negate());
    }
  }
  return curve;
}

// Each stored number keeps its top bit for the sign and the index of the component that is left out. Four bits of
// `ranges` for each component choose the part of [-1/sqrt 2, 1/sqrt 2] that the other bits span.
void unpack_quaternion(const float* stored, uint32_t bits, uint32_t ranges, float* out) {
  constexpr std::array kSpans{2.0f, 1.0f, 0.5f, 0.5f, 0.5f, 0.25f, 0.25f, 0.25f};
  constexpr std::array kBases{-1.0f, -0.5f, -0.75f, -0.25f, 0.25f, -0.25f, -0.125f, 0.0f};
  const auto top = static_cast<float>(1U << (bits - 1));
  const size_t omitted = (stored[1] >= top ? 2 : 0) + (stored[2] >= top ? 1 : 0);
  float squares = 0;
  for (size_t i = 0; i < 3; ++i) {
    const size_t component = (omitted + 1 + i) % 4;
    const uint32_t range = ranges >> (4 * component) & 15;
    const float fraction = (stored[i] >= top ? stored[i] - top : stored[i]) / (top - 1);
    const float value = (kSpans[range % 8] * fraction + kBases[range % 8]) / std::numbers::sqrt2_v<float>;
    out[component] = range >= 8 ? -value : value;
    squares += value * value;
  }
  out[omitted] = std::sqrt(std::max(1 - squares, 0.0f)) * (stored[0] >= top ? -1.0f : 1.0f);
}

// The map from a control's stored numbers to its components, for every packing but Quaternion.
struct Dequantiser {
  std::vector<float> scales;
  std::vector<float> offsets;
  size_t stored_width = 0;
  size_t dimension = 0;

  bool is_whole() const { return scales.size() == (dimension == 9 && stored_width < 9 ? 3 : dimension); }

  void unpack(const float* stored, float* out) const {
    const size_t step = scales.size() == dimension ? 1 : 4;  // Along the diagonal.
    for (size_t i = 0; i < scales.size(); ++i) {
      out[i * step] = stored[stored_width == 1 ? 0 : i] * scales[i] + offsets[i];
    }
  }
};

Dequantiser read_dequantiser(const Object& data, Packing packing, size_t dimension) {
  if (packing == Packing::AnyDimension) {
    const std::vector<float> both = data.reals("ControlScaleOffsets");
    const auto middle = both.begin() + std::ssize(both) / 2;
    return {{both.begin(), middle}, {middle, both.end()}, dimension, dimension};
  }
  if (packing == Packing::UniformScale) {
    return {std::vector(3, data.real("ControlScale")), std::vector(3, data.real("ControlOffset")), 1, 9};
  }
  if (packing == Packing::Quaternion) return {std::vector(4, 1.0f), std::vector(4, 0.0f), 3, 4};
  return {data.reals("ControlScales"), data.reals("ControlOffsets"), packing == Packing::Line ? 1U : 3U,
          packing == Packing::DiagonalScale ? 9U : 3U};
}

float knot_scale(const Object& data, Format format) {
  if (format.packing == Packing::Quaternion) return data.real("OneOverKnotScale");
  if (format.bits == 32) return 1;
  return std::bit_cast<float>(static_cast<uint32_t>(data.integer("OneOverKnotScaleTrunc")) << 16);
}

// One array holds all the knots, then all the controls.
Result<Curve> read_packed(Tree& tree, const Object& data, Format format, uint32_t degree, size_t dimension) {
  std::vector<float> stored;
  if (format.bits == 32) {
    stored = data.reals("KnotsControls");
  } else {
    const std::vector<uint32_t> integers = data.unsigneds("KnotsControls");
    stored.assign(integers.begin(), integers.end());
  }
  if (stored.empty()) return Curve{};
  const Dequantiser map = read_dequantiser(data, format.packing, dimension);
  if (map.dimension != dimension || !map.is_whole() || map.offsets.size() != map.scales.size()) return misshapen();
  const size_t count = stored.size() / (map.stored_width + 1);
  if (!tree.spend(count * (dimension + 1) * sizeof(float))) return Curve{};

  Curve curve{degree, std::vector<float>(count), std::vector<float>(count * dimension)};
  const float scale = knot_scale(data, format);
  const auto ranges = static_cast<uint32_t>(data.integer("ScaleOffsetTableEntries"));
  for (size_t i = 0; i < count; ++i) {
    curve.knots[i] = stored[i] == 0 ? 0 : stored[i] / scale;
    const float* control = &stored[count + i * map.stored_width];
    if (format.packing == Packing::Quaternion) {
      unpack_quaternion(control, format.bits, ranges, &curve.controls[i * dimension]);
    } else {
      map.unpack(control, &curve.controls[i * dimension]);
    }
  }
  return curve;
}

Result<Curve> decode(Tree& tree, const Object& source, size_t dimension, float time_step) {
  if (!source.find("CurveData")) {
    return Curve{static_cast<uint32_t>(source.integer("Degree")), source.reals("Knots"), source.reals("Controls")};
  }
  const Object data = source.object("CurveData");
  if (!data || data.type()->members.empty()) return Curve{};
  const Object header = data.object(data.type()->members.data());  // Its name differs from format to format.
  const auto number = static_cast<uint32_t>(header.integer("Format", -1));
  const auto degree = static_cast<uint32_t>(header.integer("Degree"));
  if (number >= kFormats.size()) return fail(kBadTrack, "has an unknown format, {}", static_cast<int32_t>(number));
  switch (kFormats[number].packing) {
    case Packing::Frames: return from_frames(data.reals("Controls"), dimension, time_step);
    case Packing::Floats: return Curve{degree, data.reals("Knots"), data.reals("Controls")};
    case Packing::Identity: return Curve{};
    case Packing::Constant: return Curve{0, {0}, data.reals("Controls")};
    default: return read_packed(tree, data, kFormats[number], degree, dimension);
  }
}

}  // namespace

Result<Curve> read_curve(Tree& tree, const Object& source, size_t dimension, float time_step) {
  GRANARY_TRY(Curve curve, decode(tree, source, dimension, time_step));
  if (curve.controls.empty()) return Curve{};
  if (curve.knots.empty() && curve.controls.size() == dimension) curve.knots = {0};
  if (curve.controls.size() != curve.knots.size() * dimension) return misshapen();
  if (!is_sound(curve.knots) || !is_sound(curve.controls)) return fail(kBadTrack, "has keys that are not finite");
  if (curve.degree > kMaxCurveDegree) return fail(kBadTrack, "has degree {}", curve.degree);
  for (size_t i = 1; i < curve.knots.size(); ++i) curve.knots[i] = std::max(curve.knots[i], curve.knots[i - 1]);
  return curve;
}

}  // namespace granary::granny
