#include "viewer/actor_document.hpp"

#include <algorithm>

#include "base/virtual_path.hpp"
#include "content/resolver.hpp"
#include "formats/cooked/file.hpp"
#include "render/photographer.hpp"

namespace granary::viewer {
namespace {

constexpr float kDegreesPerPoint = 0.4f;
constexpr float kZoomPerNotch = 0.85f;

// A floor of squares whose side is a round number of metres. It fades towards its rim.
void add_grid(render::Scene& scene, float fitted_distance) {
  constexpr int kReach = 10;
  const float decade = std::pow(10.0f, std::round(std::log10(fitted_distance / 25)));
  const float step = decade * (fitted_distance / 25 > decade ? 2.0f : 1.0f);
  for (int line = -kReach; line <= kReach; ++line) {
    for (int piece = -kReach; piece < kReach; ++piece) {
      const vec3 from = vec3(line, 0, piece) * step;
      const vec3 to = vec3(line, 0, piece + 1) * step;
      const float fade = 1 - glm::length(from + to) / (2 * kReach * step);
      if (fade <= 0) continue;
      const vec4 colour(0.5f, 0.53f, 0.58f, fade * (line == 0 ? 0.6f : 0.3f));
      scene.lines.push_back({from, to, colour});
      scene.lines.push_back({{from.z, 0, from.x}, {to.z, 0, to.x}, colour});
    }
  }
}

}  // namespace

Result<std::unique_ptr<Document>> ActorDocument::open(content::Workspace& workspace, const Request& request,
                                                      Diagnostics& warnings) {
  content::ActorOptions options = request.options.actor;
  options.nearby_clips = options.allow_bare_skeleton = true;
  GRANARY_TRY(auto subject, content::open_subject(workspace, request.input, options, warnings));
  GRANARY_TRY(auto motion, in_file(subject.package, subject.motion(request.options.motion, warnings)));
  return std::unique_ptr<Document>(new ActorDocument(std::move(subject), std::move(motion), request));
}

ActorDocument::ActorDocument(content::Subject subject, std::shared_ptr<const Motion> motion, const Request& request)
    : subject_(std::move(subject)),
      exhibit_(subject_.actor, std::move(motion)),
      clip_(request.options.motion.empty() ? subject_.default_clip : request.options.motion),
      shot_(merge_shots(request.shot, shot_for(subject_))),
      clock_{.time = request.time.value_or(0), .playing = !request.time} {
  find_packages();
  find_weapons();
}

void ActorDocument::find_packages() {
  packages_ = packages_of(subject_);
  for (const Part& part : subject_.actor.parts) {
    for (const TextureSlot& slot : part.model->textures) {
      if (slot.image) continue;
      const content::Resolved missing = content::resolve_texture(*subject_.files, slot.path, part.package);
      packages_.insert(packages_.end(), missing.searched.begin(), missing.searched.end());
    }
  }
  if (clip_.empty()) return;

  if (const auto entry = content::find_clip(subject_.clips, clip_)) {
    clip_ = entry->name;
    packages_.push_back(entry->package);
  }
  Diagnostics repeated;
  if (!subject_.load_source_clip) return;
  if (const auto source = subject_.load_source_clip(clip_, repeated)) packages_.push_back(source->package);
}

void ActorDocument::find_weapons() {
  const auto is_hand = [](const Bone& bone) { return bone.name.starts_with("equip_"); };
  if (std::ranges::none_of(subject_.actor.parts[0].model->skeleton.bones, is_hand)) return;
  Diagnostics ignored;
  for (const FileEntry& file :
       subject_.files->list("ymir work/item/weapon", ignored).value_or(std::vector<FileEntry>{})) {
    const std::string_view source =
        extension_of(file.name) == cooked::kSuffix ? without_extension(file.name) : file.name;
    if (content::is_granny_name(source) && !source.contains("_lod_")) weapons_.emplace_back(source);
  }
}

void ActorDocument::continue_from(Document& earlier) {
  auto* before = dynamic_cast<ActorDocument*>(&earlier);
  if (!before) return;
  orbit_ = before->orbit_;
  fitted_distance_ = before->fitted_distance_;
  clip_search_ = before->clip_search_;
  chosen_bone_ = before->chosen_bone_;
  clock_ = clip_ == before->clip_ ? before->clock_ : Clock{.speed = before->clock_.speed};

  const std::vector<Part>& parts = subject_.actor.parts;
  for (size_t i = 0; i < std::min(parts.size(), before->subject_.actor.parts.size()); ++i) {
    const bool same = parts[i].package == before->subject_.actor.parts[i].package;
    if (same && exhibit_.hidden(i).size() == before->exhibit_.hidden(i).size())
      exhibit_.hidden(i) = before->exhibit_.hidden(i);
  }
}

void ActorDocument::frame(float aspect) {
  const render::Shot shot = orbit_ ? render::Shot{.yaw = orbit_->yaw, .pitch = orbit_->pitch} : shot_;
  const render::Series series{.time = clock_.time, .frames = clock_.playing && exhibit_.duration() > 0 ? 12u : 1u};
  orbit_ = exhibit_.fit(shot, render::moments_of(series, exhibit_.duration()), aspect);
  fitted_distance_ = orbit_->distance / shot.distance;
}

void ActorDocument::move_camera(const Viewport& viewport) {
  const ImGuiIO& io = ImGui::GetIO();
  render::Orbit& orbit = *orbit_;
  if (viewport.hovered && io.MouseWheel != 0) {
    const float distance = orbit.distance * std::pow(kZoomPerNotch, io.MouseWheel);
    orbit.distance = std::clamp(distance, fitted_distance_ / 1000, fitted_distance_ * 1000);
  }
  if (!viewport.held) return;

  if ((ImGui::IsMouseDown(ImGuiMouseButton_Left) || ImGui::IsMouseReleased(ImGuiMouseButton_Left)) && !io.KeyShift) {
    orbit.yaw = std::remainder(orbit.yaw - io.MouseDelta.x * kDegreesPerPoint, 360.0f);
    orbit.pitch = std::clamp(orbit.pitch + io.MouseDelta.y * kDegreesPerPoint, -90.0f, 90.0f);
  } else {
    // What is as far away as the target stays under the pointer.
    const render::Camera camera = render::orbit_camera(orbit);
    const float metres_per_point =
        2 * orbit.distance * std::tan(glm::radians(camera.field_of_view) / 2) / viewport.size.y;
    orbit.target +=
        (camera.up * io.MouseDelta.y - glm::cross(camera.forward, camera.up) * io.MouseDelta.x) * metres_per_point;
  }
}

bool ActorDocument::update(const Viewport& viewport) {
  if (!orbit_) frame(viewport.aspect());
  move_camera(viewport);

  const float duration = exhibit_.duration();
  if (duration <= 0) return false;
  if (viewport.has_keys && ImGui::IsKeyPressed(ImGuiKey_Space, false)) clock_.playing = !clock_.playing;
  if (clock_.playing) clock_.time += viewport.seconds * clock_.speed;
  if (clock_.time > duration) clock_.time = std::fmod(clock_.time, duration);
  return clock_.playing;
}

void ActorDocument::add_to(render::Scene& scene, render::Renderer& renderer, bool guides) {
  scene.camera = render::orbit_camera(*orbit_);
  scene.time = clock_.time;
  scene.style.skeleton = scene.style.skeleton || !exhibit_.has_triangles();
  exhibit_.mark_bone(chosen_bone_.first, chosen_bone_.second);
  exhibit_.add_to(scene, renderer);
  if (guides && subject_.kind != content::SubjectKind::Texture) add_grid(scene, fitted_distance_);
}

}  // namespace granary::viewer
