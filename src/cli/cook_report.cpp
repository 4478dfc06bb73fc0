#include "cli/cook_report.hpp"

#include <array>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/output.hpp"

namespace granary::cli {
namespace {

using cook::PlatformReport;

struct Group {
  std::string_view key;
  std::string_view done;
  std::string_view planned;
  std::vector<std::string> PlatformReport::* names;
};

constexpr std::array<Group, 6> kGroups{{
    {"cooked", "cooked", "to cook", &PlatformReport::cooked},
    {"from_cache", "from cache", "to take from cache", &PlatformReport::from_cache},
    {"restored", "restored", "to restore", &PlatformReport::restored},
    {"spared", "spared", "spared", &PlatformReport::spared},
    {"removed", "removed", "to remove", &PlatformReport::removed},
    {"failed", "failed", "failed", &PlatformReport::failed},
}};

// A summary names packages only while there are no more than this in a group.
constexpr size_t kMaxNamed = 8;
constexpr size_t kSlowest = 3;
constexpr size_t kMaxExtensions = 16;

void print_writer(const std::string& platform, const cook::WriterReport& writer) {
  if (!writer.written.empty()) print_line(fmt::format("{}: wrote {}", platform, some_files(writer.written)));
  for (const std::string& remark : writer.remarks) print_line(fmt::format("{}: {}", platform, remark));
  if (!writer.left_out.empty()) print_line(fmt::format("{}: left out {}", platform, some_files(writer.left_out)));
}

// "26 .msk, 4 .txt, 2 with no extension"
std::string count_by_extension(std::span<const cook::Unclaimed> groups, size_t (&count)(const cook::Unclaimed&)) {
  std::vector<std::string> counts;
  size_t others = 0;
  for (const cook::Unclaimed& group : groups) {
    if (count(group) == 0) continue;
    if (counts.size() == kMaxExtensions) {
      others += count(group);
    } else {
      counts.push_back(
          fmt::format("{} {}", count(group), group.extension.empty() ? "with no extension" : group.extension));
    }
  }
  if (others != 0) counts.push_back(count_of(others, "other"));
  return join(counts, ", ");
}

size_t files_read(const cook::Unclaimed& group) { return group.read; }
size_t files_left_out(const cook::Unclaimed& group) { return group.files - group.read; }

void print_unclaimed(const PlatformReport& platform) {
  const std::string read = count_by_extension(platform.unclaimed, files_read);
  const std::string left_out = count_by_extension(platform.unclaimed, files_left_out);
  if (!read.empty()) print_line("  read for other packages: " + read);
  if (!left_out.empty()) print_line("  left out, since no recipe takes them: " + left_out);
}

void print_platform(const PlatformReport& platform, bool dry_run) {
  std::vector<std::string> counts;
  for (const Group& group : kGroups) {
    const std::vector<std::string>& names = platform.*group.names;
    const std::string_view word = dry_run ? group.planned : group.done;
    if (!names.empty() || counts.empty()) counts.push_back(fmt::format("{} {}", names.size(), word));
    if (names.size() > kMaxNamed && !dry_run && group.key != "failed") continue;
    for (const std::string& name : names) print_line(fmt::format("{}: {} {}", platform.platform, word, name));
  }
  if (platform.writer) print_writer(platform.platform, *platform.writer);
  counts.push_back(fmt::format("{} unchanged", platform.unchanged));
  if (platform.skipped != 0) counts.push_back(fmt::format("{} skipped", platform.skipped));
  const std::string mode =
      platform.full_because.empty() ? "iterative cook" : "full cook, since " + platform.full_because;
  print_line(fmt::format("{}: {} ({})", platform.platform, join(counts, ", "), mode));
  print_unclaimed(platform);
  if (dry_run || platform.timings.size() < 2) return;
  for (size_t i = 0; i < std::min(kSlowest, platform.timings.size()); ++i) {
    const cook::Timing& timing = platform.timings[i];
    print_line(fmt::format("  {:8} {:6.3f} s  {}", i == 0 ? "slowest:" : "", timing.seconds, timing.package));
  }
}

}  // namespace

std::string some_files(std::span<const std::string> names) {
  const size_t named = std::min(names.size(), kMaxNamed);
  const std::string rest = named < names.size() ? fmt::format(" and {} more", names.size() - named) : "";
  return fmt::format("{}: {}{}", count_of(names.size(), "file"), join(names.first(named), ", "), rest);
}

void print_cook_json(const cook::CookReport& report, const Diagnostics& diagnostics, double seconds) {
  JsonWriter json;
  const auto write_platform = [&](const PlatformReport& platform) {
    json.field("mode", platform.full_because.empty() ? "iterative" : "full");
    if (!platform.full_because.empty()) json.field("reason", platform.full_because);
    for (const Group& group : kGroups) json.key(group.key).values(platform.*group.names);
    json.field("unchanged", platform.unchanged);
    json.field("skipped", platform.skipped);
    json.key("unclaimed").object([&] {
      for (const cook::Unclaimed& group : platform.unclaimed) {
        json.key(group.extension).object([&] {
          json.field("files", group.files);
          json.field("read", group.read);
        });
      }
    });
    if (platform.writer) {
      json.key("written").values(platform.writer->written);
      json.key("left_out").values(platform.writer->left_out);
    }
    json.key("seconds").object([&] {
      for (const cook::Timing& timing : platform.timings) {
        json.field(timing.package, static_cast<float>(timing.seconds));
      }
    });
  };
  json.object([&] {
    json.key("platforms").object([&] {
      for (const PlatformReport& platform : report.platforms) {
        json.key(platform.platform).object([&] { write_platform(platform); });
      }
    });
    Diagnostics listed = diagnostics;
    const size_t silenced = std::erase_if(listed, is_silenced);
    json.key("diagnostics").values(listed);
    json.field("silenced", silenced);
    json.field("seconds", static_cast<float>(seconds));
  });
  print_json(json);
}

void print_cook_summary(const cook::CookReport& report, bool dry_run, double seconds) {
  for (const PlatformReport& platform : report.platforms) print_platform(platform, dry_run);
  print_line(fmt::format("{} in {:.2f} s", dry_run ? "Dry run, nothing written," : "Done", seconds));
}

}  // namespace granary::cli
