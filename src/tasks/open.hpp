#pragma once

// Opens any INPUT as something to draw, pose or export.
//
//   Opener opener(client_options);
//   GRANARY_TRY(const kinds::Opened opened, opener.open(path, outfit, options, warnings));
//   if (const auto* actor = std::get_if<Actor>(&opened.content)) {
//     GRANARY_TRY(const auto motion, opener.motion(opened, flag, warnings));  // Null for the rest pose.
//     pose_actor(*actor, motion.get(), time);
//   }

#include "client/locator.hpp"
#include "kinds/kind.hpp"
#include "kinds/texture/cache.hpp"

namespace granary::tasks {

class TableCache;

// What an input is.
struct Identified {
  kinds::LibraryFile file;
  const kinds::Kind* kind = nullptr;  // Null for a folder that only holds other inputs, and for an unknown file.
};

// What one command shares between its inputs: each client is opened once, and each texture decoded once. It must
// outlive all that it opens. Any thread may call it.
class Opener {
 public:
  explicit Opener(client::ClientOptions client = {}, const kinds::KindTable& kinds = kinds::built_in_kinds());

  client::Locator& locator() { return locator_; }
  const kinds::KindTable& kinds() const { return kinds_; }
  TableCache& tables() { return *tables_; }

  // As Locator::locate, but it also takes "item:VNUM" and "mob:VNUM".
  Result<client::Input> locate(const Path& path, Diagnostics& problems);

  // The library that holds an input's file: a cooked one if its name ends in ".cooked".
  kinds::LibraryFile file_of(const client::Input& input);
  // The one answer to "what is this input?". Fails only if it must read the file, and cannot.
  Result<Identified> identify(const client::Input& input);
  // Whether it is a folder of inputs, and not itself one, as a map's folder is.
  bool is_collection(const client::Input& input);

  // Fails if nothing is left to show. Whatever else is missing is a warning. The outfit is for actors alone.
  Result<kinds::Opened> open(const client::Input& input, const kinds::Outfit& outfit, const kinds::OpenOptions& options,
                             Diagnostics& problems);
  Result<kinds::Opened> open(const Path& path, const kinds::Outfit& outfit, const kinds::OpenOptions& options,
                             Diagnostics& problems);

  // For an actor: one of its clips by name, or a file. An unknown one is an error that lists the names, and one that
  // was made for another skeleton a warning.
  Result<kinds::LoadedClip> clip(const kinds::Opened& opened, std::string_view name_or_file, Diagnostics& warnings);
  // The same, to be played. "" gives the default clip, or nothing if there is none. A clip whose animation is missing
  // is a warning, and comes with no tracks, so the actor stays at rest.
  Result<std::optional<kinds::LoadedClip>> clip_to_play(const kinds::Opened& opened, std::string_view name_or_file,
                                                        Diagnostics& warnings);
  // Its motion alone; null if there is no clip.
  Result<std::shared_ptr<const Motion>> motion(const kinds::Opened& opened, std::string_view name_or_file,
                                               Diagnostics& warnings);

  // Mentions the packs that could not be read, if `problems` or the result's error say that something is missing.
  // `open`, `clip` and a Batch do it themselves.
  template <class T>
  Result<T> explained(Result<T> result, Diagnostics& problems) {
    explain(result ? nullptr : &result.error(), problems);
    return result;
  }

 private:
  void explain(const Diagnostic* failure, Diagnostics& problems);
  Result<kinds::Opened> open_unexplained(const client::Input& input, const kinds::Outfit& outfit,
                                         const kinds::OpenOptions& options, Diagnostics& problems);
  Result<kinds::LibraryFile> find_beside(const kinds::Opened& opened, std::string_view name, Diagnostics& warnings);
  Result<kinds::LibraryFile> find_weapon(const kinds::Opened& opened, std::string_view name, Diagnostics& warnings);
  Result<> attach_effects(kinds::Opened& opened, const kinds::Outfit& outfit, const kinds::OpenOptions& options,
                          Diagnostics& warnings);
  Result<kinds::LoadedClip> find_clip(const kinds::Opened& opened, std::string_view name, Diagnostics& warnings);

  client::Locator locator_;
  const kinds::KindTable& kinds_;
  kinds::TextureCache textures_;
  std::shared_ptr<TableCache> tables_;
};

// Where the files that it was made from really are, for people and for Outputs.
std::vector<Path> source_paths(const kinds::Opened& opened);

}  // namespace granary::tasks
