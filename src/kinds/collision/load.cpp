#include "kinds/collision/load.hpp"

#include "base/virtual_path.hpp"
#include "formats/cooked/collision.hpp"
#include "formats/metin2/collision.hpp"
#include "kinds/cooked_file.hpp"
#include "kinds/kind.hpp"

namespace granary::kinds {

std::string collision_named_after(std::string_view model) { return std::string(without_extension(model)) + ".mdatr"; }

Result<Collision> load_collision_file(const Library& library, std::string_view package, Diagnostics& warnings) {
  if (library.is_cooked) return open_cooked(library, package, GRANARY_KIND_COLLISION).transform(cooked::read_collision);
  return read_with(metin2::read_collision, *library.files, package, warnings).transform(metin2::to_collision);
}

Result<Collision> load_model_collision(const Library& library, std::string_view model, Diagnostics& warnings) {
  const std::string package = collision_named_after(model);
  if (!library.files->contains(package)) return Collision();
  return load_collision_file(library, package, warnings);
}

std::shared_ptr<const Collision> find_collision(const Library& library, std::string_view package,
                                                Diagnostics& warnings) {
  const Kind* kind = library.kinds->claiming(package);
  if (kind == nullptr || kind->collision == nullptr) return nullptr;
  std::optional<Collision> collision = or_warn(kind->collision(library, package, warnings), warnings);
  if (!collision || collision->empty()) return nullptr;
  return std::make_shared<const Collision>(std::move(*collision));
}

}  // namespace granary::kinds
