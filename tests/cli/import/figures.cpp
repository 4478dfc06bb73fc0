#include "cli/import/figures.hpp"

#include "asset/block_codec.hpp"
#include "asset/pose.hpp"
#include "asset/spline.hpp"
#include "formats/granny/reader.hpp"
#include "formats/image/image.hpp"
#include "support/checks.hpp"

namespace granary::test {
namespace {

// In plain numbers, since tests are not optimised and this runs millions of times.
float squared_distance(const vec3& a, const vec3& b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z);
}

float farthest_of(const Film& from, const Film& to) {
  float farthest = 0;
  const std::span<const vec3> starts = to[0];
  for (size_t i = 0; i < from[0].size(); ++i) {
    const vec3 start = from[0][i];
    float nearest = std::numeric_limits<float>::max();
    for (size_t k = 0; k < starts.size() && nearest > farthest; ++k) {
      float apart = squared_distance(start, starts.data()[k]);
      if (apart > 25) continue;
      for (size_t frame = 1; frame < from.size() && apart < nearest; ++frame) {
        apart = std::max(apart, squared_distance(from[frame][i], to[frame][k]));
      }
      nearest = std::min(nearest, apart);
    }
    farthest = std::max(farthest, nearest);
  }
  return std::sqrt(farthest);
}

}  // namespace

Outcome must_run(std::vector<std::string> arguments) {
  Outcome outcome = run_granary(std::move(arguments));
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
  return outcome;
}

nlohmann::json run_import(const Path& input, const Path& output, std::vector<std::string> flags) {
  flags.insert(flags.begin(), {"import", to_text(input), "-o", to_text(output), "--json"});
  const Outcome outcome = run_granary(std::move(flags));
  nlohmann::json report = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(outcome.status != 0, report.contains("error")) << outcome.err;
  return report;
}

std::vector<std::string> codes_in(const nlohmann::json& report) {
  if (report.contains("error")) return {report["error"]["code"]};
  std::vector<std::string> codes;
  for (const nlohmann::json& finding : report.at("findings")) codes.push_back(finding["code"]);
  return codes;
}

Model model_in(const Path& gr2) {
  Diagnostics warnings;
  const granny::Document document = must(granny::read_document(read_bytes(gr2), warnings));
  return granny::make_models(document, granny::Rules::Metin2, warnings).at(0);
}

Clip clip_in(const Path& gr2) {
  Diagnostics warnings;
  return must(granny::read_document(read_bytes(gr2), warnings)).clips.at(0);
}

Image picture_in(const Path& file) {
  Diagnostics warnings;
  return decode_image(must(image::read_image(read_bytes(file), warnings)).levels[0]);
}

Part part_of(const Path& gr2, Attachment attachment, std::string bone) {
  return {.model = std::make_shared<const Model>(model_in(gr2)), .attachment = attachment, .bone = std::move(bone)};
}

Film film_of(const Actor& actor, const std::vector<Clip>& clips, int moments, Playback playback) {
  Film film;
  const Model& model = *actor.parts.back().model;
  const auto shoot = [&](const Motion* motion, float time) {
    const Pose pose = pose_actor(actor, motion, time, playback).back();
    std::vector<vec3>& places = film.emplace_back();
    for (const Mesh& mesh : model.meshes) {
      const std::vector<mat4> skin = skin_matrices(mesh, model.skeleton, pose);
      for (const uint32_t vertex : std::set(mesh.indices.begin(), mesh.indices.end())) {
        places.push_back(transform_point(vertex_matrix(mesh, skin, vertex), mesh.positions[vertex]));
      }
    }
  };
  shoot(nullptr, 0);
  for (const Clip& clip : clips) {
    const SplineMotion motion(clip);
    for (int i = 0; i < moments; ++i)
      shoot(&motion, clip.duration * static_cast<float>(i) / static_cast<float>(moments - 1));
  }
  return film;
}

float distance_between(const Film& a, const Film& b) { return std::max(farthest_of(a, b), farthest_of(b, a)); }

}  // namespace granary::test
