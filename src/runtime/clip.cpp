#include "track_stream.hpp"

namespace granary::runtime {
namespace {

bool check_channel(const layout::Channel& channel) {
  if (!Checker::finite(channel.base) || !Checker::finite(channel.step)) return false;
  uint32_t start = 0;
  for (uint32_t piece = 0; piece < channel.piece_count; ++piece) {
    const uint32_t end = layout::piece_end(channel.ends, piece);
    if (end <= start) return false;
    start = end;
  }
  return channel.piece_count == 0 || start == layout::kLastTick;
}

bool check_group(Checker& check, const layout::TrackGroup& group) {
  if (!check.text(group.name) || !check.holds(group.tracks) || group.track_count > layout::kMaxBones) return false;
  if (!Checker::finite(group.placement) || !Checker::finite(group.loop_translation)) return false;
  layout::TrackReader reader(check.file(), group);
  layout::Track track;
  for (uint32_t i = 0; i < group.track_count; ++i) {
    if (!reader.read(track)) return false;
    for (uint32_t part = 0; part < layout::kPartCount; ++part) {
      if ((track.parts >> part & 1) != 0 && !check_channel(track.channels[part])) return false;
    }
  }
  return true;
}

}  // namespace

bool check_clip(Checker& check, const layout::Clip& clip) {
  const auto is_mark = [&](const layout::Mark& mark) { return Checker::finite(mark.time) && check.text(mark.text); };
  return check.text(clip.name) && Checker::finite(clip.duration) && clip.duration >= 0 && Checker::finite(clip.error) &&
         check.each(clip.groups, [&](const layout::TrackGroup& group) { return check_group(check, group); }) &&
         check.each(clip.marks, is_mark);
}

}  // namespace granary::runtime

using namespace granary;

granary_clip granary_file_clip(const granary_file* file, uint32_t index) {
  assert(file->kind == GRANARY_KIND_SCENE);
  const uint8_t* bytes = file->bytes;
  const layout::Clip& record = layout::root<layout::Scene>(bytes).clips.at(bytes, index);
  return {record.name.in(bytes), record.duration, record.error, record.marks.count, bytes, &record};
}

granary_mark granary_clip_mark(const granary_clip* clip, uint32_t index) {
  const layout::Mark& mark = static_cast<const layout::Clip*>(clip->record)->marks.at(clip->bytes, index);
  return {mark.time, mark.text.in(clip->bytes)};
}

uint32_t granary_clip_track_count(const granary_clip* clip) {
  const auto& groups = static_cast<const layout::Clip*>(clip->record)->groups;
  uint32_t count = 0;
  for (uint32_t i = 0; i < groups.count; ++i) count += groups.at(clip->bytes, i).track_count;
  return count;
}

const char* granary_clip_track_name(const granary_clip* clip, uint32_t index) {
  assert(index < granary_clip_track_count(clip));
  const layout::TrackGroup* group = static_cast<const layout::Clip*>(clip->record)->groups.in(clip->bytes);
  for (; index >= group->track_count; ++group) index -= group->track_count;
  layout::TrackReader reader(clip->bytes, *group);
  layout::Track track{};
  for (uint32_t i = 0; i <= index; ++i) reader.read(track);
  return track.name;
}
