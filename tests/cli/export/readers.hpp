#pragma once

// Other people's glTF readers, through read_gltf.mjs.

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "asset/math.hpp"
#include "asset/texture.hpp"
#include "support/process.hpp"

namespace granary::test {

// Fails the test on any error or warning of the validator's.
void expect_valid(const std::vector<Path>& files);

// What three.js makes of a clip, or of the rest pose: {"duration", "poses": [{"bounds": [min, max], "nodes": {}}]}.
nlohmann::json play(const Path& glb, const std::string& clip, const std::vector<float>& times);

nlohmann::json json_of_glb(const Path& glb);
// The Rgba8 picture that a material names by {"index": N}.
Image picture_in_glb(const Path& glb, const nlohmann::json& texture);

inline vec3 to_vec3(const nlohmann::json& numbers) { return {numbers.at(0), numbers.at(1), numbers.at(2)}; }

// The greatest distance between the corners of two boxes.
inline float distance_between(const nlohmann::json& played, const Bounds& bounds) {
  return std::max(glm::distance(to_vec3(played.at(0)), bounds.min), glm::distance(to_vec3(played.at(1)), bounds.max));
}

// Runs `granary export`, and ends the test if that fails.
Outcome must_export(const Path& input, const Path& output, std::vector<std::string> flags = {});

}  // namespace granary::test
