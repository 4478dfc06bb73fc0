#include "formats/metin2/sound_script.hpp"

#include "base/text.hpp"
#include "formats/metin2/codes.hpp"

namespace granary::metin2 {
namespace {

bool is_sound_row(const ScriptLine& line) {
  constexpr std::string_view kKey = "sounddata";
  return line.key.starts_with(kKey) && line.key.size() > kKey.size() &&
         line.key.find_first_not_of("0123456789", kKey.size()) == std::string::npos;
}

}  // namespace

Result<std::vector<TimedSound>> read_sound_script(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(const ScriptBlock root, parse_script(bytes, warnings));
  std::vector<TimedSound> sounds;
  std::vector<uint32_t> bad_lines;
  for (const ScriptLine& line : root.lines) {
    if (!is_sound_row(line)) continue;
    const std::string_view path = trim(line.text(1));
    if (path.empty() || !leading_number(line.text(0))) {
      bad_lines.push_back(line.number);
    } else {
      sounds.push_back({.time = line.real(), .file = {.path = std::string(path), .line = line.number}});
    }
  }
  if (!bad_lines.empty()) {
    warnings.push_back(warning(kIncomplete, "a SoundData row needs a time and then a file; {} left out",
                               count_of(bad_lines.size(), "row"))
                           .at_line(bad_lines.front()));
  }
  const size_t rows = sounds.size() + bad_lines.size();
  if (const ScriptLine* count = root.find("SoundDataCount"); count && count->integer() != static_cast<int64_t>(rows)) {
    warnings.push_back(
        warning(kWrongCount, "SoundDataCount is {}, but the file has {}", count->integer(), count_of(rows, "such row"))
            .at_line(count->number));
  }
  return sounds;
}

}  // namespace granary::metin2
