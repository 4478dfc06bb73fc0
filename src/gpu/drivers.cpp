#include "gpu/drivers.hpp"

#ifdef __linux__
#include <cstdlib>

#include <dlfcn.h>
#include <wgpu.h>

#include "base/files.hpp"
#endif

namespace granary::gpu {

#ifdef __linux__

bool may_have_gpu() {
  std::error_code ignored;
  for (const char* node : {"/dev/dri", "/dev/nvidiactl", "/dev/dxg"}) {
    if (std::filesystem::exists(node, ignored)) return true;
  }
  return false;
}

void quieten_drivers() {
  // Mesa's device-select layer looks for Wayland, whose library complains where there is no session.
  if (!std::getenv("XDG_RUNTIME_DIR")) setenv("NODEVICE_SELECT", "1", 0);
  // Mesa reports a shader cache that it cannot make, as in a container with no home.
  setenv("MESA_LOG_FILE", "/dev/null", 0);
}

void use_own_software_driver() {
  if (std::getenv("VK_DRIVER_FILES") || std::getenv("VK_ICD_FILENAMES")) return;
  // In a conda environment and in a release archive alike, wgpu is in lib/, beside share/.
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(&wgpuCreateInstance), &library) == 0) return;
  std::error_code ignored;
  const Path prefix = std::filesystem::weakly_canonical(library.dli_fname, ignored).parent_path().parent_path();
  const Path manifests = prefix / "share/vulkan/icd.d";
  if (std::filesystem::is_directory(manifests, ignored)) setenv("VK_DRIVER_FILES", manifests.c_str(), 1);
}

#else

bool may_have_gpu() { return true; }
void quieten_drivers() {}
void use_own_software_driver() {}

#endif

}  // namespace granary::gpu
