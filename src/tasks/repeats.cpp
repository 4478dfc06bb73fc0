#include "tasks/repeats.hpp"

#include "base/parallel.hpp"
#include "kinds/actor/dress.hpp"
#include "kinds/effect/load.hpp"
#include "kinds/texture/load.hpp"

namespace granary::tasks {
namespace {

// Tells apart files of one name in two clients, and two files in one pack.
using Identity = std::pair<std::string, std::string>;

Identity identity_of(const client::Input& input, const std::string& name) { return {input.files->origin(name), name}; }

}  // namespace

std::set<const client::Input*> models_worn_by_scripts(Opener& opener, std::span<const client::Input> inputs,
                                                      const kinds::Outfit& outfit) {
  std::vector<Identity> bodies(inputs.size());
  parallel_for(inputs.size(), [&](size_t i) {
    const auto [library, package] = opener.file_of(inputs[i]);
    if (inputs[i].is_folder || !kinds::is_script_name(package)) return;
    const std::string model = kinds::body_model(library, package, outfit.shape);
    if (!model.empty()) bodies[i] = identity_of(inputs[i], library.file_of(model));
  });

  const std::set<Identity> worn(bodies.begin(), bodies.end());
  std::set<const client::Input*> repeats;
  for (const client::Input& input : inputs) {
    if (input.is_listed && worn.contains(identity_of(input, input.package))) repeats.insert(&input);
  }
  return repeats;
}

std::set<const client::Input*> textures_beside_effects(std::span<const client::Input> inputs) {
  std::set<const client::Input*> textures;
  bool has_effects = false;
  for (const client::Input& input : inputs) {
    if (!input.is_listed) continue;
    const std::string_view package = kinds::source_name(input.package);
    has_effects = has_effects || kinds::is_effect_name(package);
    if (kinds::is_texture_name(package)) textures.insert(&input);
  }
  if (!has_effects) textures.clear();
  return textures;
}

}  // namespace granary::tasks
