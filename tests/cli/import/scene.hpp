#pragma once

// Writes small glTF files by the format's text, with none of Granary's own code.

#include <nlohmann/json.hpp>

#include "support/paths.hpp"

namespace granary::test {

struct Scene {
  using json = nlohmann::json;

  json root{{"asset", {{"version", "2.0"}}}};
  Bytes buffer;

  // Gives its index in that list.
  size_t add(const std::string& list, json entry) {
    root[list].push_back(std::move(entry));
    return root[list].size() - 1;
  }

  template <class T>
  size_t view(const std::vector<T>& values) {
    const size_t offset = round_up(buffer.size(), 4);
    buffer.resize(offset);
    buffer.append_range(memory_of(values));
    return add("bufferViews", {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", buffer.size() - offset}});
  }

  // An accessor of floats or of bytes.
  template <class T = float>
  size_t numbers(size_t width, const std::vector<T>& values) {
    const std::map<size_t, std::string> types{{1, "SCALAR"}, {2, "VEC2"}, {3, "VEC3"}, {4, "VEC4"}, {16, "MAT4"}};
    return add("accessors", {{"bufferView", view(values)},
                             {"componentType", sizeof(T) == 1 ? 5121 : 5126},
                             {"count", values.size() / width},
                             {"type", types.at(width)}});
  }

  // Node 0, "Leaf": a triangle at the origin, 1 m along X and Y, that faces +Z.
  static Scene triangle() {
    Scene scene;
    const json attributes{{"POSITION", scene.numbers(3, {0, 0, 0, 1, 0, 0, 0, 1, 0})},
                          {"TEXCOORD_0", scene.numbers(2, {0, 0, 1, 0, 0, 1})}};
    scene.root["meshes"][0]["primitives"][0]["attributes"] = attributes;
    scene.add("nodes", {{"name", "Leaf"}, {"mesh", 0}});
    return scene;
  }

  json& primitive() { return root["meshes"][0]["primitives"][0]; }

  // With its buffer in a file beside it.
  void save(const Path& gltf) const {
    json whole = root;
    if (!whole.contains("buffers")) whole["buffers"][0] = {{"uri", "scene%20data.bin"}, {"byteLength", buffer.size()}};
    write_bytes(gltf.parent_path() / "scene data.bin", buffer);
    write_text(gltf, whole.dump(1));
  }
};

}  // namespace granary::test
