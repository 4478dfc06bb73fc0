#pragma once

// The first pass of a check: one file at a time, with all that it names.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "client/client.hpp"
#include "content/actors.hpp"
#include "content/check/listing.hpp"

namespace granary::content {

using namespace client;

// The names of a skeleton's bones or of a group's tracks, as sorted hashes. A client has millions.
using NameSet = std::vector<uint32_t>;

// What the second pass needs of a file. Its bytes are gone by then.
struct FileFacts {
  Diagnostics findings;
  std::vector<uint32_t> uses;  // The files that it names, as places in the listing.
  std::optional<Hash> hash;

  // Of a Granny file that could be read.
  bool is_granny = false;
  bool has_meshes = false;
  bool has_clips = false;
  std::vector<std::string> texture_paths;
  std::vector<NameSet> skeletons;
  std::vector<NameSet> track_groups;  // Of its first clip.

  std::unique_ptr<Race> race;
  std::optional<uint32_t> animation;  // Of an .msa: its place in the listing,
  uint32_t animation_line = 0;        // and the line that names it.
  std::optional<uint32_t> property_id;
};

// Maps' own files are left to check_maps. Files of unknown kinds are not even read, unless `with_hash`.
FileFacts inspect(const Client& client, const Listing& listing, std::string_view package, bool with_hash);

// A failure to read a file as `check` reports it: an error, unless the format is known to be unsupported.
Diagnostic as_finding(Diagnostic failure);

}  // namespace granary::content
