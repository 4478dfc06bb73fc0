#pragma once

// The entries as JSON. docs/catalogue.md describes each file.

#include "base/json_writer.hpp"
#include "catalogue/entries.hpp"

namespace granary::catalogue {

struct Heading {
  std::string title;
  std::string locale;
  bool is_live = false;
};

// catalogue.json.
JsonWriter whole_catalogue(const Heading& heading, const Entries& entries);

// The files of data/.
void add_data_files(Orders& orders, const Heading& heading, const Entries& entries);

// Into an object that is open.
void write_members(JsonWriter& json, const FileView& view);

}  // namespace granary::catalogue
