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

TrackGroup read_group(Tree& tree, const Object& source, float time_step, Diagnostics& warnings) {
  TrackGroup group{.name = source.text("Name"), .loop_translation = read_vector(source, "LoopTranslation", vec3(0))};
  group.placement = read_transform(source, "InitialPlacement", group.name, warnings);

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
    clip.groups.push_back(read_group(tree, group, clip.time_step, warnings));
  });
  return clip;
}

}  // namespace granary::granny
