#include "gpu/functions.hpp"

#include "base/os/library.hpp"
#include "gpu/codes.hpp"

namespace granary::gpu {
namespace {

template <class Function>
Result<> find(const os::Library& library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(library.find(name));
  if (function != nullptr) return {};
  return fail(kNoWgpu, "drawing needs wgpu-native {}, and the one that was found lacks {}", GRANARY_WGPU_VERSION, name);
}

Result<> load() {
  const auto library = os::Library::load("wgpu_native");
  if (!library) return fail(kNoWgpu, "drawing needs wgpu-native {}: {}", GRANARY_WGPU_VERSION, library.error());
#define GRANARY_FIND(name) GRANARY_CHECK(find(*library, #name, name));
  GRANARY_WGPU_FUNCTIONS(GRANARY_FIND)
  return {};
}

}  // namespace

Result<> load_functions() {
  static const Result<> loaded = load();
  return loaded;
}

}  // namespace granary::gpu
