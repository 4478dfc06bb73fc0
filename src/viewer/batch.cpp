#include "viewer/batch.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/codes.hpp"
#include "base/encoding.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "content/codes.hpp"
#include "content/worlds.hpp"
#include "formats/cooked/file.hpp"
#include "formats/image/image.hpp"
#include "render/codes.hpp"
#include "render/contact_sheet.hpp"

namespace granary::viewer {
namespace {

constexpr gpu::Size kCellSize{256, 256};

struct Job {
  Path input;
  std::string name;    // Below its folder.
  bool named = false;  // By the user, who then expects a picture of it.
  Path stem;           // Of its pictures.
};

Path resolved(const Path& path) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
}

bool names_png(const Path& path) { return equal_ignoring_case(to_text(path.extension()), ".png"); }

bool names_folder(const Path& path) {
  std::error_code ignored;
  return !path.has_filename() || std::filesystem::is_directory(path, ignored);
}

Path with_suffix(Path stem, std::string_view suffix) { return stem += to_path(suffix); }

// Every system can create the result, and it climbs nowhere.
std::string safe_name(std::string_view name) {
  std::vector<std::string> parts;
  for (const std::string_view piece : split(name, '/')) {
    std::string& part = parts.emplace_back(piece);
    std::ranges::replace_if(part, [](char c) { return c == '\\' || c == ':' || (c >= 0 && c < ' ') || c == 127; }, '_');
    if (!is_safe_name(part)) part = "_" + part;
    if (!is_safe_name(part)) part += "_";
  }
  return join(parts, "/");
}

class BatchRun {
 public:
  BatchRun(gpu::Device& device, content::Workspace& workspace, const Batch& batch, const BatchListener& listener)
      : workspace_(workspace), batch_(batch), listener_(listener), series_(batch.series), photographer_(device) {}

  Result<BatchSummary> run() {
    for (const Path& input : batch_.inputs) add_jobs(input);
    for (const Job& job : jobs_) inputs_.insert(resolved(job.input));
    GRANARY_CHECK(batch_.sheet ? draw_sheets() : draw_pictures());
    if (summary_.drawn == 0 && summary_.failed.empty()) {
      return Failure(error(content::kNothingToShow, "nothing in it can be drawn").in(to_text(batch_.inputs.front())));
    }
    std::ranges::sort(summary_.failed);
    return summary_;
  }

 private:
  using Deliver = std::function<Result<>(const OpenedExhibit&, uint32_t frame, Image)>;

  void add_jobs(const Path& input) {
    Diagnostics problems;
    const Result<content::Input> located = workspace_.locate(input, problems);
    if (!located || !located->is_folder || content::find_map(*located)) {
      jobs_.push_back({input, repair_file_name(to_text(resolved(input).filename())), true});
    } else if (const auto listed = content::list_inputs(workspace_, input, problems)) {
      has_folder_ = true;
      beside_sources_ = beside_sources_ || resolved(input / "") == resolved(batch_.output / "");
      for (const content::BatchInput& found : *listed) jobs_.push_back({found.path, found.name});
    } else {
      problems.push_back(listed.error());
      summary_.failed.push_back(to_text(input));
    }
    listener_.on_problems(problems);
  }

  Result<> draw_pictures() {
    const bool single = batch_.inputs.size() == 1 && !has_folder_ && !names_folder(batch_.output);
    if (single && (series_.frames == 1 || names_png(batch_.output))) {
      for (Job& job : jobs_) job.stem = Path(batch_.output).replace_extension();
    } else {
      std::error_code ignored;
      if (std::filesystem::is_regular_file(batch_.output, ignored) ||
          (names_png(batch_.output) && !names_folder(batch_.output))) {
        return fail(kUsage, "-o must name a folder for several inputs; --sheet puts them into one picture");
      }
      name_pictures();
    }

    const size_t digits = std::max<size_t>(3, std::to_string(series_.frames - 1).size());
    parallel_for(jobs_.size(), [&](size_t i) {
      std::ignore = draw(jobs_[i], [&](const OpenedExhibit& opened, uint32_t frame, const Image& picture) {
        const std::string suffix = series_.frames == 1 ? ".png" : fmt::format("_{:0{}}.png", frame, digits);
        return write(single && series_.frames == 1 ? batch_.output : with_suffix(jobs_[i].stem, suffix), picture,
                     opened.sources);
      });
    });
    return {};
  }

  // Among its sources, the picture of x.gr2 is x.gr2.png, since x.png may be a texture.
  void name_pictures() {
    std::vector<std::string> names;
    for (const Job& job : jobs_) {
      names.push_back(job.name);
      if (job.named && resolved(job.input).parent_path() / "" == resolved(batch_.output) / "") beside_sources_ = true;
    }
    names = picture_names(names, beside_sources_);
    for (size_t i = 0; i < names.size(); ++i) jobs_[i].stem = batch_.output / to_path(names[i]);
  }

  // A page's worth of inputs at a time, so that memory does not grow with their number.
  Result<> draw_sheets() {
    series_.size = series_.size.value_or(kCellSize);
    const size_t page_size = render::cells_per_sheet(*series_.size);
    const size_t step = std::max<size_t>(page_size / series_.frames, 1);
    std::vector<render::SheetCell> waiting;
    for (size_t first = 0; first < jobs_.size(); first += step) {
      std::vector<std::vector<render::SheetCell>> cells(std::min(step, jobs_.size() - first));
      parallel_for(cells.size(), [&](size_t i) { cells[i] = draw_cells(jobs_[first + i]); });
      for (auto& drawn : cells) std::ranges::move(drawn, std::back_inserter(waiting));

      const bool last = first + step >= jobs_.size();
      while (waiting.size() >= page_size || (last && !waiting.empty() && summary_.drawn > 0)) {
        const auto page = std::span(waiting).first(std::min(page_size, waiting.size()));
        const Image sheet = render::contact_sheet(page, *series_.size, series_.style.background);
        GRANARY_CHECK(write(next_sheet_path(), sheet, sheet_sources_));
        waiting.erase(waiting.begin(), waiting.begin() + std::ssize(page));
      }
    }
    return {};
  }

  std::vector<render::SheetCell> draw_cells(const Job& job) {
    std::vector<render::SheetCell> cells(series_.frames);
    const Result<bool> drawn = draw(job, [&](const OpenedExhibit& opened, uint32_t frame, Image picture) -> Result<> {
      cells[frame] = {series_.frames == 1 ? job.name : fmt::format("{} {}", job.name, frame), std::move(picture)};
      const std::scoped_lock lock(mutex_);
      if (frame == 0) std::ranges::copy_if(opened.sources, std::back_inserter(sheet_sources_), names_png);
      return {};
    });
    if (!drawn) return {{fmt::format("{}: {}", job.name, drawn.error().code)}};
    if (!*drawn) cells.clear();
    return cells;
  }

  Path next_sheet_path() {
    const Path first =
        names_png(batch_.output) && !names_folder(batch_.output) ? batch_.output : batch_.output / "sheet.png";
    return ++sheet_count_ == 1 ? first
                               : with_suffix(Path(first).replace_extension(), fmt::format("_{}.png", sheet_count_));
  }

  // Reports how it went, and gives false if the job was skipped.
  Result<bool> draw(const Job& job, const Deliver& deliver) {
    Diagnostics problems;
    const Result<bool> drawn = in_file(job.name, open_and_shoot(job, deliver, problems));
    if (!drawn) problems.push_back(drawn.error());

    const std::scoped_lock lock(mutex_);
    listener_.on_problems(problems);
    if (drawn) ++(*drawn ? summary_.drawn : summary_.skipped);
    if (has_errors(problems)) summary_.failed.push_back(job.name);
    listener_.on_progress(++done_, jobs_.size());
    return drawn;
  }

  Result<bool> open_and_shoot(const Job& job, const Deliver& deliver, Diagnostics& problems) {
    const Result<OpenedExhibit> opened = open_exhibit(workspace_, job.input, batch_.options, problems);
    if (!job.named && (opened ? opened->is_clip : opened.error().is(content::kNothingToShow))) {
      problems.clear();
      return false;
    }
    if (!opened) {
      if (job.named || !(opened.error().unsupported || opened.error().is(render::kNoTriangles))) {
        return Failure(opened.error());
      }
      problems.push_back(Diagnostic(opened.error()).as(Severity::Warning));
      return false;
    }

    {
      const std::scoped_lock lock(mutex_);
      for (const Path& source : opened->sources) listener_.on_source(source);
    }
    render::Series series = series_;
    series.shot = merge_shots(series.shot, opened->shot);
    GRANARY_CHECK(photographer_.shoot(*opened->exhibit, series, [&](uint32_t frame, Image picture) {
      return deliver(*opened, frame, std::move(picture));
    }));
    return true;
  }

  // Only a PNG is ever replaced, and never one that this batch reads.
  Result<> check_replaceable(const Path& path, std::span<const Path> sources) const {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) return {};
    const auto is_same = [&](const Path& source) { return std::filesystem::equivalent(source, path, ignored); };
    if (inputs_.contains(resolved(path)) || std::ranges::any_of(sources, is_same)) {
      return fail(render::kOutputIsSource, "its picture would replace the source {}", to_text(path));
    }
    if (names_png(path)) return {};
    GRANARY_TRY(const Bytes old, read_file(path));
    if (old.empty() || (as_text(old).starts_with("\x89PNG") && !image::has_image_extension(to_lower(to_text(path)))))
      return {};
    return fail(render::kOutputIsSource, "its picture would replace {}, which is not a picture of Granary's",
                to_text(path));
  }

  Result<> write(const Path& path, const Image& picture, std::span<const Path> sources) {
    GRANARY_CHECK(check_replaceable(path, sources));
    GRANARY_CHECK(write_file(path, image::write_png(picture)));
    const std::scoped_lock lock(mutex_);
    listener_.on_written(path);
    return {};
  }

  content::Workspace& workspace_;
  const Batch& batch_;
  const BatchListener& listener_;
  render::Series series_;
  render::Photographer photographer_;

  std::vector<Job> jobs_;
  std::set<Path> inputs_;
  bool has_folder_ = false;
  bool beside_sources_ = false;
  size_t sheet_count_ = 0;

  std::mutex mutex_;  // Guards the listener and all below.
  std::vector<Path> sheet_sources_;
  size_t done_ = 0;
  BatchSummary summary_;
};

}  // namespace

Result<BatchSummary> draw_batch(gpu::Device& device, content::Workspace& workspace, const Batch& batch,
                                const BatchListener& listener) {
  return BatchRun(device, workspace, batch, listener).run();
}

std::vector<std::string> picture_names(std::span<const std::string> names, bool keep_extensions) {
  const auto source_name = [](const std::string& name) {
    return safe_name(extension_of(name) == cooked::kSuffix ? without_extension(name) : name);
  };
  std::multiset<std::string> stems;
  for (const std::string& name : names) stems.insert(to_lower(without_extension(source_name(name))));

  std::vector<std::string> results;
  std::set<std::string> taken;
  for (const std::string& name : names) {
    std::string wanted = source_name(name);
    const std::string stem(without_extension(wanted));
    if (!keep_extensions && stems.count(to_lower(stem)) == 1 && is_safe_name(stem)) wanted = stem;
    std::string result = wanted;
    for (int copy = 2; !taken.insert(to_lower(result)).second; ++copy) result = fmt::format("{}~{}", wanted, copy);
    results.push_back(std::move(result));
  }
  return results;
}

}  // namespace granary::viewer
