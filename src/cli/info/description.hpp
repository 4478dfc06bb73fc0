#pragma once

// What `granary info` says of each kind of file. Each function writes the same facts twice: as lines for people, and
// as members of the JSON object, which is open.

#include <string>
#include <vector>

#include "base/json_writer.hpp"
#include "content/subject.hpp"

namespace granary::cli {

struct Description {
  JsonWriter json;
  std::vector<std::string> lines;

  // A JSON array of objects, under a heading with their number. `describe` writes an item's members and gives its
  // line. An empty list has no heading.
  template <class Range>
  void list(std::string_view key, std::string_view heading, const Range& items, auto describe) {
    if (!std::empty(items)) lines.push_back(std::string(heading) + " (" + std::to_string(std::size(items)) + ")");
    json.key(key).array([&] {
      for (const auto& item : items) {
        const size_t place = lines.size();  // `describe` may add lines of detail after it.
        lines.emplace_back();
        json.object([&] {
          const std::string line = describe(item);
          lines[place] = "  " + line;
        });
      }
    });
  }

  // Writes the member, and gives the vector as text.
  std::string vector(std::string_view key, vec3 value);
};

Result<> describe_granny(Description& out, ByteView file, Diagnostics& warnings);
Result<> describe_image(Description& out, ByteView file);
Result<> describe_cooked(Description& out, Bytes bytes);
Result<> describe_motion_script(Description& out, const content::Input& input, Diagnostics& warnings);
void describe_actor(Description& out, const content::Subject& subject);

// The parts that several kinds share. Each writes the members of one item, and gives its line.
std::string describe_mesh(Description& out, const Mesh& mesh, const std::vector<std::string>& textures);
std::string describe_skeleton(Description& out, const Skeleton& skeleton);
std::string describe_clip(Description& out, std::string_view name, float duration, size_t tracks);
// "meshes" and "skeletons".
void describe_models(Description& out, const std::vector<const Model*>& models);

}  // namespace granary::cli
