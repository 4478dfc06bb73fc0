#pragma once

// What `check` found, and who meets it.

#include <string>
#include <vector>

#include "base/json_writer.hpp"
#include "client/client.hpp"
#include "kinds/use_graph.hpp"

namespace granary::tasks {

// Whether players can meet a finding.
enum class Reach : uint8_t {
  Unused,   // It is known that they cannot.
  Unknown,  // Nothing that was read leads to it, but the game's code or something unread may.
  Used,
};

std::string_view to_string(Reach reach);

// What is known of a finding beyond its text.
struct Trace {
  Reach reach = Reach::Unknown;
  std::vector<kinds::Use> uses;  // Empty unless it is used.
  std::string missing;           // The package whose absence it reports, if any,
  std::string missing_folder;    // and the highest folder above that which is absent too.
  uint64_t size = 0;             // Of the file that it is in, in bytes as stored.
};

struct FileTotal {
  size_t files = 0;
  uint64_t bytes = 0;
};

struct CheckReport {
  Diagnostics findings;            // By file, line and code, whatever the number of threads.
  std::vector<Trace> traces;       // One for each finding.
  std::vector<kinds::User> users;  // Those that the traces count on.
  size_t files = 0;
  size_t silenced = 0;
  bool has_baseline = false;
  size_t known = 0;  // The findings that the baseline has, which are left out,
  size_t fixed = 0;  // and those of its own that are gone.
  std::vector<client::RootSummary> roots;
  std::vector<std::string> tables;  // The tables and lists that were read.
  bool lacks_records = false;       // item_list.txt was read without item_proto.
  std::string likely_cause;         // Some sentences, if most references fail; else empty.

  size_t count(Severity severity) const;
  // Of the findings with that code.
  FileTotal total(const Code& code) const;
  // "item 19, Sword+9", "placed 14 times on the map metin2_map_a1"
  std::string label_of(const kinds::Use& use) const;
  // Removes each finding for whose place `is_unwanted` holds, and gives their count.
  size_t remove_if(const std::function<bool(size_t finding)>& is_unwanted);
};

// Each finding as a diagnostic, with "reach", "used_by", "users", "missing" and "size".
void write_findings(JsonWriter& json, const CheckReport& report);
// The whole result of `check --json`.
void write_report(JsonWriter& json, const CheckReport& report);

// "512 bytes", "12.3 kB", "1.2 GB"
std::string size_text(uint64_t bytes);

}  // namespace granary::tasks
