#pragma once

// What a kind has to work with in the two passes of `check`.

#include <any>
#include <optional>
#include <set>
#include <span>

#include "kinds/library.hpp"
#include "kinds/name_index.hpp"

namespace granary::kinds {

// What is left of a file after the first pass. Its bytes are gone by then.
struct CheckedFile {
  Diagnostics findings;
  std::vector<size_t> uses;         // The files that it names, as places in the index.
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
};

// Reads a file and runs `check` on it, which may be null. A failure becomes a finding: an error, unless the format is
// known to be unsupported. `on_bytes`, if set, sees the bytes first.
CheckedFile check_file(const NameIndex& files, const KindTable& kinds, std::string_view package, Checking::Check check,
                       const std::function<void(ByteView)>& on_bytes = {});

// The second pass, for the whole client.
class CrossChecking {
 public:
  // `checked` has an entry for each of `files`.
  CrossChecking(const NameIndex& files, std::span<const CheckedFile> checked, Diagnostics& findings);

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

  void use(std::string_view name);
  bool is_used(size_t index) const { return used_[index]; }

  const NameIndex& files;
  Diagnostics& findings;

 private:
  std::span<const CheckedFile> checked_;
  std::vector<bool> used_;
};

}  // namespace granary::kinds
