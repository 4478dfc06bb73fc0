#pragma once

// The XML that table converters write: one element for each record, with its fields as attributes. It goes around as
// fragments with no root and in 8-bit text, which a strict parser would refuse.

#include <functional>

#include "formats/metin2/lines.hpp"

namespace granary::metin2 {

struct XmlRow {
  uint32_t line = 0;
  std::vector<std::pair<std::string_view, std::string_view>> attributes;

  // The raw value of the first of these attributes that it has, in any letter case; or empty.
  std::string_view operator()(std::string_view name, std::string_view other_name = {}) const;
};

// Whether the first thing in the file is a tag.
bool is_xml(ByteView bytes);

// Calls `read` for each element that has a `vnum`. What it gives back is why it could not read that one, or is empty.
Result<> for_each_element(ByteView bytes, Diagnostics& warnings, const std::function<std::string(const XmlRow&)>& read);

// UTF-8 text, with entities such as &amp; and &#233; replaced.
std::string unescaped(std::string_view value);

}  // namespace granary::metin2
