#pragma once

// Steps that the recipes of several kinds share.

#include "cook/recipe.hpp"
#include "formats/gltf/builder.hpp"

namespace granary::kinds {

// The file being cooked, decoded once for all the platforms of a run. `what` names the decoder.
template <class T>
Result<std::shared_ptr<const T>> decode_source(cook::Context& context, std::string_view what,
                                               Result<T> (&decode)(ByteView, Diagnostics&)) {
  struct Decoded {
    Diagnostics warnings;
    Result<T> value;
  };
  GRANARY_TRY(const Bytes bytes, context.read(context.name()));
  const auto decoded = context.decode_once(what, bytes, [&] {
    Decoded result;
    result.value = decode(bytes, result.warnings);
    return result;
  });
  append(context.diagnostics(), decoded->warnings, context.name());
  if (!decoded->value) return Failure(decoded->value.error());
  return std::shared_ptr<const T>(decoded, &*decoded->value);
}

// A hard edge to a source file, unless that is missing or its name is empty.
void ship_too(cook::Context& context, std::string_view package);

// A builder for the package being cooked. A texture that has a package is linked to, and ships with it.
gltf::Builder linking_builder(cook::Context& context);

Result<> write_glb(cook::Context& context, const gltf::Builder& builder);

}  // namespace granary::kinds
