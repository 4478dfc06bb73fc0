#include <numbers>

#include "asset/portable_math.hpp"
#include "formats/granny/codes.hpp"
#include "formats/granny/parts.hpp"
#include "formats/granny/read_curve.hpp"

namespace granary::granny {
namespace {

float seconds(float stored) { return is_sound(stored) && stored > 0 ? stored : 0; }

Result<Track> read_track(Tree& tree, const Object& source, float time_step) {
  Track track{.name = source.text("Name")};
  const auto read = [&](std::string_view member, size_t dimension) {
    auto curve = read_curve(tree, source.object(member), dimension, time_step);
    if (curve) return curve;
    return Result<Curve>(fail(kBadTrack, "the {} of track '{}' {}", member, track.name, curve.error().message));
  };
  GRANARY_TRY(track.position, read("PositionCurve", 3));
  GRANARY_TRY(track.orientation, read("OrientationCurve", 4));
  GRANARY_TRY(track.scale_shear, read("ScaleShearCurve", 9));
  return track;
}

// A periodic loop is travel along a helix, with its rates for each second. Exporters write one for a straight run too,
// with a vast radius, if the root ends ever so slightly turned. This gives the straight line through one cycle.
void read_periodic_loop(const Object& loop, float duration, TrackGroup& group, Diagnostics& warnings) {
  const auto direction = [&](std::string_view name) { return glm::dvec3(read_vector(loop, name, vec3(0))); };
  const double radius = loop.real("Radius");
  const double angle = double{loop.real("dAngle")} * duration;
  const double rise = double{loop.real("dZ")} * duration;
  const double half_sine = portable::sin(angle / 2);  // 1 - cos would lose all of so small an angle.
  const glm::dvec3 travel = radius * portable::sin(angle) * direction("BasisY") -
                            2 * radius * half_sine * half_sine * direction("BasisX") + rise * direction("Axis");
  if (!(glm::length(travel) < 1e9)) {
    warnings.push_back(warning(kRepaired, "the periodic loop of '{}' is not finite, so it has no travel", group.name));
    return;
  }
  group.loop_translation = vec3(travel);
  if (const double degrees = std::abs(angle) * 180 / std::numbers::pi; degrees >= 1) {
    warnings.push_back(warning(kCurvedTravel,
                               "'{}' turns {:.0f} degrees in each cycle, but its travel is read as straight",
                               group.name, degrees));
  }
}

TrackGroup read_group(Tree& tree, const Object& source, const Clip& clip, Diagnostics& warnings) {
  const float time_step = clip.time_step;
  TrackGroup group{.name = source.text("Name"), .loop_translation = read_vector(source, "LoopTranslation", vec3(0))};
  group.placement = read_transform(source, "InitialPlacement", group.name, warnings);
  if (const Object loop = source.object("PeriodicLoop"); loop && group.loop_translation == vec3(0)) {
    read_periodic_loop(loop, clip.duration, group, warnings);
  }

  // A bone without a track keeps its rest transform, which is the best that a damaged track allows.
  source.array("TransformTracks").for_each([&](const Object& stored) {
    if (auto track = read_track(tree, stored, time_step)) {
      group.tracks.push_back(std::move(*track));
    } else {
      warnings.push_back(std::move(track.error()).as(Severity::Warning));
    }
  });
  // Most of these animate the art tool's own parameters, so a damaged one is not worth a warning.
  source.array(source.find("VectorTracks") ? "VectorTracks" : "ScalarTracks").for_each([&](const Object& stored) {
    if (stored.integer("Dimension", 1) != 1) return;
    auto curve = read_curve(tree, stored.object("ValueCurve"), 1, time_step);
    if (curve) group.scalars.push_back({stored.text("Name"), std::move(*curve)});
  });
  source.array("TextTracks").for_each([&](const Object& track) {
    track.array("Entries").for_each(
        [&](const Object& entry) { group.marks.push_back({seconds(entry.real("TimeStamp")), entry.text("Text")}); });
  });
  return group;
}

}  // namespace

Clip read_clip(Tree& tree, const Object& source, size_t& stored_tracks, Diagnostics& warnings) {
  Clip clip{source.text("Name"), seconds(source.real("Duration")), seconds(source.real("TimeStep")), {}};
  source.array("TrackGroups").for_each([&](const Object& group) {
    if (!group) return;
    stored_tracks += group.array("TransformTracks").size();
    clip.groups.push_back(read_group(tree, group, clip, warnings));
  });
  return clip;
}

}  // namespace granary::granny
