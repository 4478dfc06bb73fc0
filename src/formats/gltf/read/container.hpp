#pragma once

// Where a document's bytes are: in the chunks of a .glb, in data URIs, or in files beside it.

#include "formats/gltf/read/document.hpp"

namespace granary::gltf::read {

struct Container {
  std::string_view json;
  ByteView binary;  // Of a .glb.
};

Result<Container> open_container(ByteView file);

// The file that a URI names, relative to the document's folder; empty for a data URI. An address, a full path and a
// path that leaves the folder are kOutsideFolder.
Result<std::string> file_of_uri(std::string_view uri);

Result<Bytes> read_uri(std::string_view uri, const SideFiles& side_files);

}  // namespace granary::gltf::read
