#pragma once

// How one file finds another. Viewing, checking, exporting and cooking all ask here, so they cannot disagree. It
// only looks names up, and never lists.

#include <string>
#include <vector>

#include "base/file_source.hpp"

namespace granary::content {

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
  // "looked for a/x.dds and b/x.dds"
  std::string places() const;
};

// `path` is as the package `referrer` spells it.
Resolved resolve_file(const FileSource& files, std::string_view path, std::string_view referrer);
// Also tries .dds, .tga, .png, .jpg and .bmp in each place.
Resolved resolve_texture(const FileSource& files, std::string_view path, std::string_view referrer);

// Whether a package name has the extension of an image that Granary reads.
bool is_texture_name(std::string_view name);
// The same for Granny files: .gr2, and .fgx.
bool is_granny_name(std::string_view name);

}  // namespace granary::content
