#pragma once

// What `granary info` says of a file. Each kind writes the same facts twice: as lines for people, and as members of
// the JSON object, which is open.

#include <functional>
#include <string>
#include <vector>

#include "base/json_writer.hpp"
#include "kinds/opened.hpp"

namespace granary::kinds {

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

// The input to describe. Most files say all by themselves, so their client is opened only if a kind asks for it.
struct Describing {
  ByteView bytes;  // Empty for a folder.
  std::function<Result<LibraryFile>()> locate;
  std::function<Result<Opened>()> open;  // Without its models' textures.
  Diagnostics& warnings;
};

}  // namespace granary::kinds
