#pragma once

#include <nlohmann/json.hpp>

#include "base/bytes.hpp"

namespace granary::test {

inline nlohmann::json json_of_glb(std::string_view file) {
  constexpr size_t kLengthAt = 12;
  constexpr size_t kTextAt = 20;
  return nlohmann::json::parse(file.substr(kTextAt, load<uint32_t>(as_bytes(file.substr(kLengthAt, 4)).data())));
}

// The names in the site of the pictures that it links to.
inline std::vector<std::string> textures_of_glb(std::string_view file) {
  std::vector<std::string> names;
  for (const nlohmann::json& image : json_of_glb(file).value("images", nlohmann::json::array())) {
    if (image.contains("uri")) names.push_back(image["uri"].get<std::string>().substr(std::size("../") - 1));
  }
  return names;
}

}  // namespace granary::test
