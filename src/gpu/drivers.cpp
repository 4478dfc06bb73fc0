#include "gpu/drivers.hpp"

#ifdef __linux__
#include <algorithm>
#include <cstdlib>

#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include "base/files.hpp"
#include "gpu/functions.hpp"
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

bool drivers_can_show(NativeWindow::Kind kind) {
  // Opened as wgpu opens it, so that a system with no loader gets a message.
  const std::unique_ptr<void, int (*)(void*)> loader(dlopen("libvulkan.so.1", RTLD_NOW | RTLD_NODELETE), dlclose);
  if (!loader) return false;
  const auto list = reinterpret_cast<PFN_vkEnumerateInstanceExtensionProperties>(
      dlsym(loader.get(), "vkEnumerateInstanceExtensionProperties"));
  uint32_t count = 0;
  if (list == nullptr || list(nullptr, &count, nullptr) != VK_SUCCESS) return false;
  std::vector<VkExtensionProperties> offered(count);
  list(nullptr, &count, offered.data());
  const std::string_view wanted =
      kind == NativeWindow::Kind::Wayland ? "VK_KHR_wayland_surface" : "VK_KHR_xlib_surface";
  return std::ranges::any_of(offered, [&](const auto& extension) { return extension.extensionName == wanted; });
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
  if (dladdr(reinterpret_cast<void*>(wgpuCreateInstance), &library) == 0) return;
  std::error_code ignored;
  const Path prefix = std::filesystem::weakly_canonical(library.dli_fname, ignored).parent_path().parent_path();
  const Path manifests = prefix / "share/vulkan/icd.d";
  if (std::filesystem::is_directory(manifests, ignored)) setenv("VK_DRIVER_FILES", manifests.c_str(), 1);
}

#else

bool may_have_gpu() { return true; }
bool drivers_can_show(NativeWindow::Kind /*kind*/) { return true; }
void quieten_drivers() {}
void use_own_software_driver() {}

#endif

}  // namespace granary::gpu
