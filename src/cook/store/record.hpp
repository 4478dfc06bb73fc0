#pragma once

// What a cook remembers of a package. Registries, journals and caches store these, enumerators included, so a change
// here is a new version of all three formats. Only an enumerator may be added without one, at the end: a release that
// lacks it takes such a record for damage, and cooks again.

#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/hash.hpp"

namespace granary::cook {

inline constexpr std::string_view kScriptPrefix = "script:";

enum class Kind : uint8_t {
  Cooked,                // Ships.
  Uncooked,              // Ships nothing: its content is bad, no recipe claims it, or no root reaches it.
  NeverCookPlaceholder,  // Matches a never_cook pattern.
  Script,                // A recipe.
};

// How an output looked on the disk when it was last known to be right, which saves reading it again.
struct Stamp {
  uint64_t token = 0;      // Of its FileVersion; 0 for none.
  uint64_t boot = 0;       // The only boot for which this holds; 0 once the file has outlived a restart.
  int64_t written_ns = 0;  // Only in the cook that wrote the file, and never stored.

  bool operator==(const Stamp&) const = default;
};

// An output, named by its suffix, or a published part.
struct Artifact {
  std::string name;
  Hash hash;
  uint64_t size = 0;
  Stamp stamp;

  bool operator==(const Artifact&) const = default;
};

enum class ReadKind : uint8_t { File, Lookup, Listing, Setting, Result, Provenance };

// One question that a recipe asked, and a hash of the answer. "There is none" is the zero hash.
struct Read {
  ReadKind kind = ReadKind::File;
  std::string name;
  std::string part;  // Of a Result.
  Hash answer;

  auto operator<=>(const Read&) const = default;
};

struct Generated {
  std::string name;
  std::string recipe;

  auto operator<=>(const Generated&) const = default;
};

// One run of a recipe. All of it follows from the package's content, the recipe and the reads.
struct Work {
  // Results come last, in the order asked for: checking them in turn then cooks nothing that the recipe would not.
  std::vector<Read> reads;
  // The rest, but for the diagnostics, are sorted.
  std::vector<Artifact> outputs;
  std::vector<Artifact> parts;
  std::vector<std::string> hard_edges;
  std::vector<Generated> generated;
  std::vector<std::string> external_actors;
  Diagnostics diagnostics;

  bool failed() const;
  bool ships() const { return !outputs.empty() || !generated.empty(); }
  // A part, or failing that an output.
  const Artifact* artifact(std::string_view name) const;

  bool operator==(const Work&) const = default;
};

// Work, with the bytes of its artifacts in the same order.
struct Product {
  Work work;
  std::vector<Bytes> outputs;
  std::vector<Bytes> parts;

  // Those of `work.artifact(name)`.
  const Bytes* bytes_of(std::string_view name) const;
};

enum class Cause : uint8_t {
  New,
  FullCook,
  NowWanted,
  OutputDamaged,
  RecipeChanged,
  FileChanged,
  FileAppeared,
  FileVanished,
  ListingChanged,
  SettingChanged,
  ResultChanged,
  ProvenanceChanged,
};

enum class Outcome : uint8_t { Kept, Cooked, FromCache, Restored };

// The last time that anything was done for the package, for `why`. Cooks are numbered from 1.
struct History {
  uint64_t cook = 0;
  Outcome outcome = Outcome::Kept;
  Cause cause = Cause::New;
  std::string subject;  // What the cause is about: a file, a folder, a package, a setting and its values.
  uint64_t spared_in = 0;

  bool operator==(const History&) const = default;
};

struct Record {
  std::string name;
  Kind kind = Kind::Uncooked;
  Hash content;               // Of its source; of the version, for a script; zero for a generated package.
  uint64_t source_token = 0;  // The FileVersion that `content` belongs to; 0 if that was too recent to trust.
  std::string generator;
  std::string recipe;  // Empty if no recipe has run, and `work` is then empty too.
  Hash recipe_hash;
  Work work;
  History history;
  uint64_t shared_with = 0;  // Identifies the shared cache that has been given the result.
  uint64_t checksum = 0;     // Of its row in the registry; 0 when that row has yet to be written.

  const std::string& source() const { return generator.empty() ? name : generator; }

  bool operator==(const Record&) const = default;
};

inline bool is_shipped(const Record* record) { return record != nullptr && record->kind == Kind::Cooked; }

}  // namespace granary::cook
