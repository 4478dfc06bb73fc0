// A Vulkan driver that passes everything on to the one that REAL_DRIVER names, but for one function. FAULT is
// "NAME RESULT COUNT": after COUNT good calls, NAME does nothing and gives that VkResult.

#include <atomic>
#include <cstdlib>
#include <sstream>
#include <string>

#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

namespace {

struct Fault {
  std::string name;
  int result = 0;
  int good_calls = 0;
};

const Fault& fault() {
  static const Fault parsed = [] {
    Fault read;
    std::istringstream(std::getenv("FAULT")) >> read.name >> read.result >> read.good_calls;
    return read;
  }();
  return parsed;
}

template <class Function>
Function real(const char* name) {
  static void* const library = dlopen(std::getenv("REAL_DRIVER"), RTLD_NOW);
  return reinterpret_cast<Function>(dlsym(library, name));
}

template <class Function>
struct Faulty;

template <class... Arguments>
struct Faulty<VkResult (*)(Arguments...)> {
  static inline VkResult (*original)(Arguments...) = nullptr;
  static inline std::atomic<int> calls = 0;

  static VkResult call(Arguments... arguments) {
    return calls++ < fault().good_calls ? original(arguments...) : static_cast<VkResult>(fault().result);
  }

  static PFN_vkVoidFunction in_place_of(PFN_vkVoidFunction function) {
    original = reinterpret_cast<decltype(original)>(function);
    return reinterpret_cast<PFN_vkVoidFunction>(call);
  }
};

PFN_vkGetDeviceProcAddr real_device_function = nullptr;

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  const PFN_vkVoidFunction found = real_device_function(device, name);
  const std::string& faulty = fault().name;
  if (found == nullptr || name != faulty) return found;
  if (faulty == "vkQueueSubmit") return Faulty<PFN_vkQueueSubmit>::in_place_of(found);
  if (faulty == "vkWaitSemaphores") return Faulty<PFN_vkWaitSemaphores>::in_place_of(found);
  if (faulty == "vkAllocateMemory") return Faulty<PFN_vkAllocateMemory>::in_place_of(found);
  if (faulty == "vkCreateSwapchainKHR") return Faulty<PFN_vkCreateSwapchainKHR>::in_place_of(found);
  if (faulty == "vkAcquireNextImageKHR") return Faulty<PFN_vkAcquireNextImageKHR>::in_place_of(found);
  if (faulty == "vkQueuePresentKHR") return Faulty<PFN_vkQueuePresentKHR>::in_place_of(found);
  return found;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t* version) {
  return real<VkResult (*)(uint32_t*)>("vk_icdNegotiateLoaderICDInterfaceVersion")(version);
}

extern "C" [[gnu::visibility("default")]] PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance,
                                                                                       const char* name) {
  const PFN_vkVoidFunction found = real<PFN_vkGetInstanceProcAddr>("vk_icdGetInstanceProcAddr")(instance, name);
  if (found == nullptr || std::string_view(name) != "vkGetDeviceProcAddr") return found;
  real_device_function = reinterpret_cast<PFN_vkGetDeviceProcAddr>(found);
  return reinterpret_cast<PFN_vkVoidFunction>(device_function);
}
// NOLINTEND(readability-identifier-naming)
