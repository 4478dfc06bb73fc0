#include "formats/metin2/lists.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/rows.hpp"

namespace granary::metin2 {
namespace {

Reference path_in(const Row& row, size_t column) { return {.path = to_utf8(row[column]), .line = row.line}; }

uint32_t pixel_at(const ScriptBlock& script, std::string_view key) {
  return static_cast<uint32_t>(std::clamp<int64_t>(script.integer(key), 0, INT32_MAX));
}

}  // namespace

Result<std::vector<ItemListRow>> read_item_list(ByteView bytes, Diagnostics& warnings) {
  std::vector<ItemListRow> rows;
  GRANARY_CHECK(for_each_row(bytes, warnings, [&](const Row& row) -> std::string {
    const std::optional<uint32_t> vnum = vnum_from(row[0]);
    if (!vnum) return std::string(kNoVnum);
    if (row[2].empty() && row[3].empty()) return "it needs a number, a kind and an icon";
    rows.push_back({.vnum = *vnum,
                    .line = row.line,
                    .kind = to_lower(to_utf8(row[1])),
                    .icon = path_in(row, 2),
                    .model = path_in(row, 3),
                    .sphere_map = path_in(row, 4)});
    return {};
  }));
  return rows;
}

Result<std::vector<NameRow>> read_names(ByteView bytes, int code_page, Diagnostics& warnings) {
  std::vector<NameRow> rows;
  GRANARY_CHECK(for_each_row(bytes, warnings, [&](const Row& row) -> std::string {
    const std::optional<uint32_t> vnum = vnum_from(row[0].substr(0, row[0].find('~')));
    if (!vnum) return std::string(kNoVnum);
    rows.push_back({.vnum = *vnum, .line = row.line, .name = std::string(row[1]), .description = std::string(row[2])});
    return {};
  }));
  decode_names(rows, &NameRow::name, code_page);
  decode_names(rows, &NameRow::description, code_page);
  return rows;
}

Result<std::vector<ScaleRow>> read_item_scales(ByteView bytes, Diagnostics& warnings) {
  constexpr std::string_view kJobPrefix = "job_";
  GRANARY_TRY(const std::vector<ScriptLine> lines, tokenize(bytes, warnings));
  std::vector<ScaleRow> rows;
  for (const ScriptLine& line : lines) {
    const std::optional<uint32_t> vnum = vnum_from(line.text(0));
    const std::string job = to_lower(line.text(1));
    const vec3 percent = line.vector(3);
    if (!vnum || !job.starts_with(kJobPrefix) || std::min({percent.x, percent.y, percent.z}) <= 0) {
      warnings.push_back(warning(kTableRow, "this row is skipped: it needs a number, a JOB_, M or F, and three sizes")
                             .at_line(line.number));
      continue;
    }
    const std::string sex = equal_ignoring_case(line.text(2), "M") ? "_m" : "_w";
    rows.push_back({.vnum = *vnum, .race = job.substr(kJobPrefix.size()) + sex, .scale = percent / 100.0f});
  }
  return rows;
}

Result<std::vector<GlowRow>> read_glow_list(ByteView bytes, Diagnostics& warnings) {
  std::vector<GlowRow> rows;
  GRANARY_CHECK(for_each_row(bytes, warnings, [&](const Row& row) -> std::string {
    const std::optional<uint32_t> vnum = vnum_from(row[0]);
    if (!vnum) return std::string(kNoVnum);
    GlowRow& glow = rows.emplace_back(GlowRow{.vnum = *vnum});
    for (size_t column = 1; column < row.cells.size(); ++column) {
      if (!row[column].empty()) glow.effects.push_back(path_in(row, column));
    }
    return {};
  }));
  return rows;
}

Result<SubImage> read_sub_image(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(const ScriptBlock script, parse_script(bytes, warnings));
  SubImage sub{.image = reference_in(script, "image"),
               .left = pixel_at(script, "left"),
               .top = pixel_at(script, "top"),
               .right = pixel_at(script, "right"),
               .bottom = pixel_at(script, "bottom")};
  if (sub.image.path.empty()) return fail(kIncomplete, "it names no image");
  if (sub.right <= sub.left || sub.bottom <= sub.top) {
    return fail(kIncomplete, "its rectangle is empty: `right` must be greater than `left`, and `bottom` than `top`");
  }
  if (script.real("version") < 2 && !sub.image.path.contains(':')) sub.image.path.insert(0, "d:/ymir work/ui/");
  return sub;
}

Result<LocaleConfig> read_locale_config(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(const std::vector<ScriptLine> lines, tokenize(bytes, warnings));
  if (lines.empty() || lines[0].values.size() < 2) return fail(kIncomplete, "it needs a code page and a folder");
  const ScriptLine& line = lines[0];
  const size_t last = line.values.size() - 1;
  return LocaleConfig{.code_page = static_cast<int>(std::clamp<int64_t>(line.integer(last - 1), 0, UINT16_MAX)),
                      .folder = to_lower(line.text(last))};
}

}  // namespace granary::metin2
