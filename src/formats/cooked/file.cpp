#include "formats/cooked/file.hpp"

#include "formats/cooked/codes.hpp"
#include "runtime/layout.hpp"

namespace granary::cooked {

bool is_cooked(ByteView bytes) {
  return !bytes.empty() && as_text(bytes).substr(1).starts_with({layout::kMagic, sizeof layout::kMagic});
}

Result<File> open_file(Bytes bytes) {
  File file{std::make_shared<const Bytes>(std::move(bytes))};
  const granary_status status = granary_open(file.bytes->data(), file.bytes->size(), &file.view);
  if (status == GRANARY_OK) return file;
  return fail(status == GRANARY_NEWER_VERSION ? kCookedNewer : kCookedDamaged, "{}", granary_status_text(status));
}

Result<File> open_file(Bytes bytes, granary_kind kind) {
  GRANARY_TRY(File file, open_file(std::move(bytes)));
  if (file.view.kind == kind) return file;
  return fail(kCookedWrongKind, "it is a cooked {}, not a cooked {}", to_string(file.view.kind), to_string(kind));
}

std::string_view to_string(granary_kind kind) {
  switch (kind) {
    case GRANARY_KIND_TEXTURE: return "texture";
    case GRANARY_KIND_SCENE: return "scene";
    case GRANARY_KIND_ACTOR: return "actor";
    case GRANARY_KIND_VARIANT: return "variant";
    case GRANARY_KIND_EFFECT: return "effect";
    case GRANARY_KIND_PROJECTILE: return "projectile";
    case GRANARY_KIND_COLLISION: return "collision";
    case GRANARY_KIND_MAP: return "map";
    case GRANARY_KIND_SECTOR: return "sector";
    case GRANARY_KIND_TREE: return "tree";
    case GRANARY_KIND_TABLES: return "table";
    case GRANARY_KIND_SUB_IMAGE: return "sub-image";
    case GRANARY_KIND_NONE: break;
  }
  return "file";
}

}  // namespace granary::cooked
