#pragma once

// What the writer remembers of the packs that it wrote, since a pack has no room for it. Losing the notes costs only
// time: every entry is stored again, and a pack that comes out the same is left alone.

#include "cook/store/serial.hpp"
#include "platforms/game/parcel.hpp"

namespace granary::game {

// Raise the number whenever the same file would be stored as other bytes, too.
inline constexpr std::string_view kNotesMagic = "granary packs 1\n";

// One output of the cook. Its twin is the entry of its name in the source's pack.
struct Placed {
  std::string output;
  Hash hash;
  Label label;
  Hash content;               // Of the file alone.
  Hash twin;                  // Of the twin as it is stored; zero if there is none.
  bool same_as_twin = false;  // Then the twin is copied, and the rest is not used.
  uint8_t storage = 0;
  uint64_t offset = 0;  // In the data file, or in the spool until it gets there.
  uint64_t size = 0;
};

struct WrittenFile {
  std::string name;  // In the platform's folder.
  Hash digest;
};

struct PackNotes {
  std::string key;
  std::vector<WrittenFile> files;  // The data, then the index.
  cook::Stamp stamp;
  Hash style;                 // Target::style
  uint64_t source_token = 0;  // Target::source_token
  Hash contents;              // PackPlan::contents
  std::vector<Placed> outputs;

  std::vector<std::string> file_names() const {
    std::vector<std::string> names;
    names.reserve(files.size());
    for (const WrittenFile& file : files) names.push_back(file.name);
    return names;
  }
};

void fields(auto& io, cook::Is<Label> auto& l) { io(l.source, l.name, l.pack, l.on_disk, l.code_page); }
void fields(auto& io, cook::Is<WrittenFile> auto& f) { io(f.name, f.digest); }

void fields(auto& io, cook::Is<Placed> auto& p) {
  io(p.output, p.hash, p.label, p.content, p.twin, p.same_as_twin, p.storage, p.offset, p.size);
}

void fields(auto& io, cook::Is<PackNotes> auto& n) {
  io(n.key, n.files, n.stamp, n.style, n.source_token, n.contents, n.outputs);
}

}  // namespace granary::game
