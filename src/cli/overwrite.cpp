#include "cli/overwrite.hpp"

#include <algorithm>

#include "render/codes.hpp"

namespace granary::cli {

Result<> write_result(const Path& path, ByteView bytes, std::span<const Path> sources) {
  std::error_code ignored;
  const auto is_same = [&](const Path& source) { return std::filesystem::equivalent(source, path, ignored); };
  if (std::filesystem::exists(path, ignored) && std::ranges::any_of(sources, is_same)) {
    return fail(render::kOutputIsSource, "the result would replace the source {}", to_text(path));
  }
  return write_file(path, bytes);
}

}  // namespace granary::cli
