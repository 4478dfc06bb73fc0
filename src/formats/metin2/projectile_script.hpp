#pragma once

// .msf: how a projectile flies, and what flies along. granary_runtime_attach.h says what the numbers mean.

#include <granary_runtime_attach.h>

#include "formats/metin2/script.hpp"

namespace granary::metin2 {

struct Payload {
  Reference effect;  // May be absent.
  granary_payload_path path{};
  granary_tail tail{};
};

struct ProjectileScript {
  granary_ballistics ballistics{};
  Reference impact_effect;        // May be absent.
  std::vector<Payload> payloads;  // At most GRANARY_MAX_PAYLOADS; more are a warning.
};

// Fails if nothing in it is a projectile's.
Result<ProjectileScript> read_projectile_script(ByteView bytes, Diagnostics& warnings);

}  // namespace granary::metin2
