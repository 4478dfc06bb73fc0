#pragma once

// Leaves that face the camera (Mesh::faces_camera), for whatever has no camera.

#include "asset/mesh.hpp"

namespace granary {

// A plain mesh that has each card three times: two upright ones that cross, and a level one.
Mesh cross_cards(const Mesh& cards);

}  // namespace granary
