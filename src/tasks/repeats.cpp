#include "tasks/repeats.hpp"

#include "base/parallel.hpp"
#include "kinds/actor/dress.hpp"
#include "kinds/effect/load.hpp"

namespace granary::tasks {
namespace {

// Tells apart files of one name in two clients, and two files in one pack.
using Identity = std::pair<std::string, std::string>;

Identity identity_of(const client::Input& input, const std::string& name) { return {input.files->origin(name), name}; }

// A script's body, or an effect's textures.
std::vector<std::string> shown_by(const kinds::LibraryFile& file, const kinds::Outfit& outfit) {
  if (kinds::is_effect_name(file.package)) return kinds::textures_of_effect(file.library, file.package);
  if (!kinds::is_script_name(file.package)) return {};
  std::string model = kinds::body_model(file.library, file.package, outfit.shape);
  if (model.empty()) return {};
  return {std::move(model)};
}

}  // namespace

std::set<const client::Input*> shown_by_others(Opener& opener, std::span<const client::Input> inputs,
                                               const kinds::Outfit& outfit) {
  std::vector<std::vector<Identity>> parts(inputs.size());
  parallel_for(inputs.size(), [&](size_t i) {
    if (inputs[i].is_folder) return;
    const kinds::LibraryFile file = opener.file_of(inputs[i]);
    for (const std::string& package : shown_by(file, outfit)) {
      parts[i].push_back(identity_of(inputs[i], file.library.file_of(package)));
    }
  });

  std::set<Identity> shown;
  for (const std::vector<Identity>& some : parts) shown.insert(some.begin(), some.end());
  std::set<const client::Input*> repeats;
  for (const client::Input& input : inputs) {
    if (input.is_listed && shown.contains(identity_of(input, input.package))) repeats.insert(&input);
  }
  return repeats;
}

}  // namespace granary::tasks
