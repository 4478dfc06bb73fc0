#include "tasks/check/likely_cause.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/virtual_path.hpp"

namespace granary::tasks {
namespace {

// Fewer failures are quickly read, and show no pattern.
constexpr size_t kLeastFailures = 5;
// A name may have thousands of namesakes, so no more failures than this are looked into.
constexpr size_t kMostExamined = 300;

// The folders at which two names part, seen from their ends: "a/b" and "" for a/b/c/x.gr2 and c/x.gr2.
std::pair<std::string_view, std::string_view> differing_starts(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty() && file_name_of(a) == file_name_of(b)) {
    a = folder_of(a);
    b = folder_of(b);
  }
  return {a, b};
}

std::string place_called(std::string_view folder) { return folder.empty() ? "the root" : join_name(folder, ""); }

// The ways in which one wanted name may have gone astray, each as the end of a sentence.
std::set<std::string> causes_of(const kinds::NameIndex& files, const std::string& wanted, bool has_unread_packs) {
  std::set<std::string> causes;
  for (const std::string_view namesake : files.namesakes(file_name_of(wanted))) {
    const auto [named, real] = differing_starts(wanted, namesake);
    causes.insert(
        fmt::format("they look in {}, and the files are in {}. Move the files, or give another folder as ROOT.",
                    place_called(named), place_called(real)));
  }
  if (const kinds::Resolved twin = kinds::resolve_texture(files, "/" + wanted, wanted)) {
    return {fmt::format("the files are there as {}, which the game does not try. Convert them to what is named.",
                        extension_of(twin.package))};
  }
  if (has_unread_packs) {
    causes.insert("the files may be in the packs that could not be read. See the findings about those.");
  } else if (causes.empty()) {
    causes.insert("the files are not here at all. If this is a mod or a part of a client, add the client with --root.");
  }
  return causes;
}

}  // namespace

std::string likely_cause(const kinds::NameIndex& files, std::span<const kinds::CheckedFile> checked,
                         bool has_unread_packs) {
  size_t references = 0;
  std::vector<const std::string*> missed;
  for (const kinds::CheckedFile& file : checked) {
    references += file.references;
    for (const std::string& wanted : file.missed) missed.push_back(&wanted);
  }
  if (missed.size() < kLeastFailures || 2 * missed.size() <= references) return {};

  const size_t examined = std::min(missed.size(), kMostExamined);
  std::map<std::string, size_t> votes;
  for (size_t i = 0; i < examined; ++i) {
    const std::string& wanted = *missed[i * missed.size() / examined];
    for (const std::string& cause : causes_of(files, wanted, has_unread_packs)) ++votes[cause];
  }
  const auto& [cause, count] = *std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
  if (2 * count <= examined) return {};
  return fmt::format("{} of {} references fail, most in one way: {}", missed.size(), references, cause);
}

}  // namespace granary::tasks
