#include "cook/store/record.hpp"

#include <algorithm>

namespace granary::cook {

bool Work::failed() const { return has_errors(diagnostics); }

const Artifact* Work::artifact(std::string_view name) const {
  for (const auto* artifacts : {&parts, &outputs}) {
    const auto found = std::ranges::lower_bound(*artifacts, name, std::less<>(), &Artifact::name);
    if (found != artifacts->end() && found->name == name) return &*found;
  }
  return nullptr;
}

const Bytes* Product::bytes_of(std::string_view name) const {
  const Artifact* artifact = work.artifact(name);
  if (artifact == nullptr) return nullptr;
  const bool is_part = std::ranges::binary_search(work.parts, name, std::less<>(), &Artifact::name);
  return is_part ? &parts[artifact - work.parts.data()] : &outputs[artifact - work.outputs.data()];
}

}  // namespace granary::cook
