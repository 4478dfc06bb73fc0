#pragma once

// How one file finds another. It only looks names up, and never lists.

#include <string>
#include <vector>

#include "base/file_source.hpp"
#include "formats/metin2/script.hpp"
#include "kinds/codes.hpp"

namespace granary::kinds {

using metin2::Reference;

// The step that found a file.
enum class Found : uint8_t {
  Nowhere,
  AsNamed,         // Where the game looks: the virtual path, or beside the referrer for a relative name.
  BesideReferrer,  // By its file name alone, in the referrer's folder. The game may not look there.
  OtherExtension,  // As another kind of image. The game does not try that.
};

struct Resolved {
  std::string package;  // Empty if it was found nowhere.
  Found how = Found::Nowhere;
  std::vector<std::string> searched;  // The names tried in vain, in order; other extensions aside.

  explicit operator bool() const { return how != Found::Nowhere; }
};

// `path` is as the package `referrer` spells it.
Resolved resolve_file(const FileSource& files, std::string_view path, std::string_view referrer);
// Also tries .dds, .tga, .png, .jpg and .bmp in each place.
Resolved resolve_texture(const FileSource& files, std::string_view path, std::string_view referrer);

// What a reference is for, and so what it means if it leads nowhere.
struct Need {
  Code code;
  std::string_view noun;
  Severity in_check;  // Other commands warn, and go on without the file where they can.
  bool is_texture = false;
};

inline constexpr Need kNeedModel{kMissingModel, "model", Severity::Error};
inline constexpr Need kNeedTexture{kMissingTexture, "texture", Severity::Error, true};
inline constexpr Need kNeedEffect{kMissingEffect, "effect file", Severity::Warning};
inline constexpr Need kNeedSound{kMissingSound, "sound", Severity::Warning};
inline constexpr Need kNeedFile{kMissingFile, "file", Severity::Warning};

bool is_sound_name(std::string_view package);

// kNeedSound or kNeedEffect if the reference ends like such a file.
Need need_by_extension(const Reference& reference, const Need& otherwise);

// As resolve_texture if a texture is needed or named, else as resolve_file.
Resolved resolve(const FileSource& files, const Reference& reference, const Need& need, std::string_view referrer);

// "the NOUN PATH is missing; looked for ...", at the reference's line, with the severity that `check` gives it.
Diagnostic missing(const Need& need, const Reference& reference, const Resolved& missed, std::string_view referrer);

// A warning, with no file, for a cooked file that holds an empty package name.
Diagnostic missing_when_cooked(const Need& need, std::string_view name);

// The package that a reference leads to, or `missing` as an error.
Result<std::string> follow(const FileSource& files, const Reference& reference, const Need& need,
                           std::string_view referrer);

// The same for a file that can be done without: empty, with a warning, if it is missing. A reference with no path
// gives no warning.
std::string follow_or_warn(const FileSource& files, const Reference& reference, const Need& need,
                           std::string_view referrer, Diagnostics& warnings);

// The same for a file that Granary only names, such as an effect, and that an engine may get from elsewhere. If it is
// missing it keeps its name, unless that leads outside the client.
std::string follow_or_keep(const FileSource& files, const Reference& reference, const Need& need,
                           std::string_view referrer, Diagnostics& warnings);

}  // namespace granary::kinds
