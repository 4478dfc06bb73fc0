#include "support/blender.hpp"

#include <stdexcept>

namespace granary::test {

nlohmann::json run_blender(std::string_view script, const nlohmann::json& request) {
  const TempFolder folder;
  write_text(folder / "request.json", request.dump());
  write_text(folder / "reply.json", "null");
  // Blender takes its Python library from beside the first python3 on PATH, which must be the system's.
  const std::vector<std::string> environment{"PATH=/usr/bin:/bin",
                                             "PYTHONHOME",
                                             "PYTHONPATH=" + to_text(project_folder() / "tests/support"),
                                             "PYTHONDONTWRITEBYTECODE=1",
                                             "HOME=" + to_text(folder.path()),
                                             "TMPDIR=" + to_text(folder.path())};
  const Outcome outcome =
      run({"blender", "--background", "--factory-startup", "-noaudio", "--python-use-system-env", "--python-exit-code",
           "1", "--python", to_text(project_folder() / to_path(script)), "--", to_text(folder.path())},
          environment);
  if (outcome.status != 0) throw std::runtime_error("Blender failed:\n" + outcome.out + outcome.err);
  return nlohmann::json::parse(read_text(folder / "reply.json"));
}

}  // namespace granary::test
