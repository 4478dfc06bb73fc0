#include "formats/cooked/projectile.hpp"

#include "formats/cooked/builder.hpp"
#include "runtime/attach_layout.hpp"

namespace granary::cooked {

Bytes write_projectile(const metin2::ProjectileScript& script) {
  Builder builder(sizeof(layout::Projectile));
  const auto payload_record = [&](const metin2::Payload& payload) {
    return layout::Payload{.effect = builder.text(payload.effect.path), .path = payload.path, .tail = payload.tail};
  };
  const layout::Projectile root{.ballistics = script.ballistics,
                                .impact_effect = builder.text(script.impact_effect.path),
                                .payloads = builder.records(script.payloads, payload_record)};
  return builder.finish(GRANARY_KIND_PROJECTILE, root);
}

}  // namespace granary::cooked
