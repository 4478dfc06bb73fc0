#include "formats/gltf/clip_notes.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "asset/spline.hpp"
#include "base/virtual_path.hpp"

namespace granary::gltf {
namespace {

// The events' positions are in display space already.
void write_script(JsonWriter& json, const metin2::MotionScript& script, float metres) {
  write_objects(json, "events", script.events, [&](const metin2::MotionEvent& event) {
    json.field("type", event.type);
    json.field("time", event.time);
    json.field("duration", event.duration);
    if (!event.bone.empty()) json.field("bone", event.bone);
    if (!event.file.path.empty()) json.field("file", event.file.path);
    write_vector(json, "position", event.position);
    if (!event.follows) json.field("follows", false);
    write_objects(json, "spheres", event.spheres, [&](const HitSphere& sphere) {
      write_vector(json, "position", sphere.position);
      json.field("radius", sphere.radius * metres);
    });
  });
  write_objects(json, "hits", script.hits, [&](const metin2::HitWindow& hit) {
    json.field("start", hit.start);
    json.field("end", hit.end);
    json.field("bone", hit.bone);
    json.field("weapon_length", hit.weapon_length * metres);
  });
  if (const auto& loop = script.loop) {
    json.key("loop").object([&] {
      json.field("count", loop->count);
      json.field("start", loop->start);
      json.field("end", loop->end);
    });
  }
  if (const auto& combo = script.combo) {
    json.key("combo").object([&] {
      json.field("pre_input", combo->pre_input);
      json.field("direct_input", combo->direct_input);
      json.field("input_limit", combo->input_limit);
    });
  }
}

}  // namespace

std::string godot_name(std::string_view clip) {
  std::string name(clip);
  std::ranges::replace(name, '/', '_');
  return clip_repeats(clip) ? name + "-loop" : name;
}

Fields clip_notes(const Animation& animation, const Body& body, Playback playback) {
  const mat3 to_display(body.space.to_display());
  const TrackGroup* group = choose_group(animation.clip, *body.model);
  vec3 travel = group ? group->loop_translation : vec3(0);
  std::optional<metin2::MotionScript> script = animation.script;
  if (script) {
    travel = script->travel;
    for (metin2::MotionEvent& event : script->events) {
      event.position = to_display * event.position;
      for (HitSphere& sphere : event.spheres) sphere.position = to_display * sphere.position + 0.0f;
    }
  }
  return [=, weight = animation.weight, marks = group ? group->marks : std::vector<TextMark>()](JsonWriter& json) {
    write_vector(json, "travel", to_display * travel + 0.0f);
    json.field("root_motion", playback == Playback::WithRootMotion);
    if (weight) json.field("weight", *weight);
    if (script) write_script(json, *script, glm::length(to_display[0]));
    write_objects(json, "marks", marks, [&](const TextMark& mark) {
      json.field("time", mark.time);
      json.field("text", mark.text);
    });
  };
}

std::vector<Node> event_markers(const Animation& animation, const Body& body, std::string_view name) {
  std::vector<Node> markers;
  const auto add = [&](std::string_view kind, std::string_view subject, vec3 position) {
    std::string label = fmt::format("{} {} {}", name, markers.size() + 1, kind);
    if (!subject.empty()) label += fmt::format(" {}", subject);
    markers.push_back({.name = std::move(label), .pose = {.translation = position}});
  };
  if (animation.script) {
    for (const metin2::MotionEvent& event : animation.script->events) {
      add("event", stem_of(package_name(event.file.path)), {event.time, event.time + event.duration, event.type});
    }
    for (const metin2::HitWindow& hit : animation.script->hits) add("hit", hit.bone, {hit.start, hit.end, 0});
  }
  if (const TrackGroup* group = choose_group(animation.clip, *body.model)) {
    for (const TextMark& mark : group->marks) add("mark", mark.text, {mark.time, mark.time, 0});
  }
  return markers;
}

}  // namespace granary::gltf
