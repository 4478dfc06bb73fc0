#pragma once

// What a kind has to work with in the two passes of `check`.

#include <any>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "kinds/library.hpp"
#include "kinds/name_index.hpp"
#include "kinds/use_graph.hpp"

namespace granary::kinds {

struct Tables;

// A file that another names.
struct NamedFile {
  size_t file = 0;    // Its place in the index.
  uint32_t line = 0;  // Where it is named; 0 if at no line.
};

// The finding about a path that does not lead where it should.
struct Miss {
  Diagnostic finding;
  std::string missing;          // The package that is wanted; empty if another stands in for it.
  std::vector<uint32_t> lines;  // All that name the path.
};

// What is left of a file after the first pass. Its bytes are gone by then.
struct CheckedFile {
  Diagnostics findings;
  std::vector<Miss> misses;  // Further findings.
  std::vector<NamedFile> uses;
  bool has_failed = false;          // It could not be read, so it may name more.
  size_t references = 0;            // How many it has,
  std::vector<std::string> missed;  // and the packages wanted by those that fail or need a fall-back.
  std::any kept;                    // Whatever its kind needs in the second pass.
};

// The first pass, for one file.
class Checking {
 public:
  using Check = Result<> (*)(Checking&, ByteView);

  Checking(const NameIndex& files, const KindTable& kinds, std::string_view package, CheckedFile& result)
      : files(files), kinds(kinds), package(package), findings(result.findings), result_(result) {}

  // Gives the place in the index that a reference leads to. One that leads nowhere, or only by a fall-back, is a
  // finding: once for each path, at its first use.
  std::optional<size_t> follow(const Reference& reference, const Need& need);
  // `otherwise` is for those that are no sound and no effect.
  void follow_all(std::span<const Reference> references, const Need& otherwise);
  // For a file that the game finds by its name alone. It need not be there.
  void use(std::string_view name);
  // Whether this is the first time that the file mentions `text`.
  bool is_first_mention(const std::string& text) { return mentioned_.insert(text).second; }
  // For a file that its own name does not give away, and that is known for what it is only here.
  void check_other(const std::string& other, Check check);

  template <class T>
  void keep(T facts) {
    result_.kept = std::move(facts);
  }

  const NameIndex& files;
  const KindTable& kinds;
  std::string_view package;
  Diagnostics& findings;  // Those that name no file are given the package's name.

 private:
  CheckedFile& result_;
  std::set<std::string> mentioned_;
  std::map<std::string, size_t> misses_;  // The place of each path among the result's.
};

// Reads a file and runs `check` on it, which may be null. A failure becomes a finding: an error, unless the format is
// known to be unsupported. `on_bytes`, if set, sees the bytes first.
CheckedFile check_file(const NameIndex& files, const KindTable& kinds, std::string_view package, Checking::Check check,
                       const std::function<void(ByteView)>& on_bytes = {});

// The package that a search was for, if it found nothing; else empty.
std::string missing_package(const Resolved& resolved);

// A finding, and what it is about.
struct Finding {
  Diagnostic diagnostic;
  std::string missing;                   // The package whose absence it reports, if any.
  std::vector<UseGraph::Node> subjects;  // Players meet it through any of these. If empty, through its file and line.
};

// The second pass, for the whole client.
class CrossChecking {
 public:
  using Node = UseGraph::Node;

  // `checked` has an entry for each of `files`.
  CrossChecking(const NameIndex& files, std::span<const CheckedFile> checked, const Tables& tables,
                bool has_unread_parts);

  const std::string& name(size_t index) const { return files.entries()[index].name; }

  // Null unless the first pass kept a T of that file.
  template <class T>
  const T* kept(size_t index) const {
    return std::any_cast<T>(&checked_[index].kept);
  }

  // Calls visit(index, facts) for each file that has kept a T, by name.
  template <class T, class Visit>
  void for_each_kept(Visit visit) const {
    for (size_t index = 0; index < checked_.size(); ++index) {
      if (const T* facts = kept<T>(index)) visit(index, *facts);
    }
  }

  // These say that a file is named, and tell the graph by what. The file need not be there.
  void link(Node from, std::string_view name, uint32_t times = 0);
  void may_link(Node from, std::string_view name);
  bool is_used(size_t index) const { return used_[index]; }

  // Says that the game finds the file through links alone, whatever its kind.
  void require_link(size_t index) { requires_link_[index] = true; }
  bool requires_link(size_t index) const { return requires_link_[index]; }

  // For a finding whose users are not those of its file and line.
  void report(Finding finding) { reported_.push_back(std::move(finding)); }

  // After the kinds are done: adds the links of the first pass to the graph, and gives the findings of both.
  std::vector<Finding> finish();

  const NameIndex& files;
  const Tables& tables;
  const bool has_unread_parts;  // A pack, a folder or a table could not be read, and may use anything.
  UseGraph graph;
  Diagnostics findings;

 private:
  std::span<const CheckedFile> checked_;
  std::vector<bool> used_;
  std::vector<bool> requires_link_;
  std::vector<Finding> reported_;
};

}  // namespace granary::kinds
