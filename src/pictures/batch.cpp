#include "pictures/batch.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/codes.hpp"
#include "base/encoding.hpp"
#include "base/parallel.hpp"
#include "kinds/actor/script.hpp"
#include "kinds/codes.hpp"
#include "pictures/codes.hpp"
#include "pictures/contact_sheet.hpp"
#include "pictures/moving_picture.hpp"
#include "pictures/picture_file.hpp"
#include "pictures/setting.hpp"
#include "render/effect_instance.hpp"
#include "tasks/numbers.hpp"
#include "tasks/repeats.hpp"

namespace granary::pictures {
namespace {

using tasks::Outcome;

constexpr gpu::Size kCellSize{256, 256};

bool is_same_folder(const Path& one, const Path& other) { return real_path(one) == real_path(other); }

Path with_suffix(Path stem, std::string_view suffix) {
  stem += to_path(suffix);
  return stem;
}

SheetCell failed_cell(std::string_view name, const Diagnostic& problem) {
  return {.label = fmt::format("{}: {}", name, problem.code)};
}

class Drawing {
 public:
  Drawing(gpu::Device& device, tasks::Opener& opener, const DrawRequest& request, const tasks::BatchListener& listener)
      : opener_(opener),
        request_(request),
        listener_(listener),
        series_(request.series),
        appearance_(request.appearance),
        batch_(opener, listener),
        photographer_(device) {
    if (makes_sheets() && !series_.size) series_.size = kCellSize;
    if (request.every != Every::None || request.crop == Crop::Icon) appearance_.idle = appearance_.idle.value_or(true);
    const bool is_plain_icon = request.crop == Crop::Icon && appearance_.outfit.effects.empty();
    if (is_plain_icon) appearance_.options.effects = kinds::EffectUse::Hide;
    appearance_.one_stride = !names_moving_picture(request.output);
    if (names_picture_file(request.output)) ending_ = to_text(request.output.extension());
  }

  Result<tasks::BatchSummary> run() {
    GRANARY_CHECK(check_picture_format(request_.output, series_.style.background.a < 1));
    if (request_.crop != Crop::None && series_.frames > 1)
      return fail(kUsage, "--crop and --icon cannot be used with --frames");
    GRANARY_CHECK(open_stand());
    for (const Path& path : request_.inputs) add(path);
    if (names_moving_picture(request_.output)) {
      GRANARY_CHECK(draw_moving_picture());
    } else if (makes_sheets()) {
      GRANARY_CHECK(draw_sheets());
    } else {
      GRANARY_CHECK(draw_pictures());
    }
    tasks::BatchSummary summary = batch_.summary();
    if (map_has_errors_) summary.has_errors = true;
    if (summary.done == 0 && summary.failed.empty()) {
      const std::string first = to_text(request_.inputs.front());
      return Failure(error(kinds::kNothingToShow, "nothing in it can be drawn").in(first));
    }
    return summary;
  }

 private:
  // The number of one of the batch's inputs, or the cell of one that could not be found.
  using SheetEntry = std::variant<size_t, SheetCell>;
  using Shoot = std::function<Result<>(Posed&, const kinds::Opened&)>;

  bool makes_sheets() const { return request_.sheet || request_.every != Every::None; }

  // Once for all the inputs.
  Result<> open_stand() {
    if (!request_.appearance.setting) return {};
    Diagnostics problems;
    const Result<OpenedSetting> setting = open_setting(opener_, request_.appearance, problems);
    if (!problems.empty() && listener_.on_problems) listener_.on_problems(problems);
    if (!setting) return Failure(setting.error());
    map_has_errors_ = has_errors(problems);
    stand_ = setting->stand;
    const std::vector<Path> sources = tasks::source_paths(setting->map);
    outputs_.protect(sources);
    batch_.used(sources);
    return {};
  }

  void add(const Path& path) {
    const size_t first = batch_.inputs().size();
    const Result<bool> is_folder = batch_.add(path);
    if (!is_folder) {
      sheet_entries_.emplace_back(failed_cell(repair_file_name(to_text(path.filename())), is_folder.error()));
      return;
    }
    for (size_t i = first; i < batch_.inputs().size(); ++i) {
      sheet_entries_.emplace_back(i);
      outputs_.protect(batch_.inputs()[i].path);
    }
    if (*is_folder) has_folder_ = true;
    const Path home = *is_folder ? path : real_path(path).parent_path();
    if (is_same_folder(home, request_.output)) beside_sources_ = true;
  }

  Result<> draw_pictures() {
    const Path& output = request_.output;
    const bool is_single = request_.inputs.size() == 1 && !has_folder_ && !tasks::names_folder(output);
    const bool names_the_picture = is_single && series_.frames == 1;
    std::vector<Path> stems;
    if (names_the_picture || (is_single && names_picture_file(output))) {
      stems.push_back(Path(output).replace_extension());
    } else {
      GRANARY_TRY(stems, stems_in_folder());
    }

    parallel_for(batch_.inputs().size(), [&](size_t i) {
      std::ignore = draw(batch_.inputs()[i], [&](uint32_t frame, const Image& picture) {
        return write(names_the_picture ? output : frame_path(stems[i], frame), picture);
      });
    });
    return {};
  }

  Result<> draw_moving_picture() {
    if (request_.inputs.size() > 1 || has_folder_ || makes_sheets() || request_.crop != Crop::None) {
      return fail(
          kUsage,
          "-o: an .apng file shows one input; name one file, and leave out --sheet, --every, --crop and --icon");
    }
    const auto shoot = [&](Posed& posed, const kinds::Opened& /*opened*/) -> Result<> {
      GRANARY_TRY(const Bytes file, film(photographer_, *posed.drawable, posed.shot, series_, request_.moving_frames));
      GRANARY_CHECK(write_moving_picture(outputs_, request_.output, file));
      batch_.wrote(request_.output);
      return {};
    };
    for (const client::Input& input : batch_.inputs()) std::ignore = run_input(input, shoot);
    return {};
  }

  // Among its sources, the picture of x.gr2 is x.gr2.png, since x.png may be a texture.
  Result<std::vector<Path>> stems_in_folder() const {
    if (client::is_file_on_disk(request_.output) || names_picture_file(request_.output)) {
      return fail(kUsage, "-o must name a folder for several inputs; --sheet puts them into one picture");
    }
    std::vector<std::string> names;
    for (const client::Input& input : batch_.inputs()) names.push_back(input.name);
    std::vector<Path> stems;
    for (const std::string& name : tasks::picture_names(names, beside_sources_)) {
      stems.push_back(request_.output / to_path(name));
    }
    return stems;
  }

  Path frame_path(const Path& stem, uint32_t frame) const {
    if (series_.frames == 1) return with_suffix(stem, ending_);
    const size_t digits = std::max<size_t>(3, std::to_string(series_.frames - 1).size());
    return with_suffix(stem, fmt::format("_{:0{}}{}", frame, digits, ending_));
  }

  // A page's worth of inputs at a time, so that memory does not grow with their number.
  Result<> draw_sheets() {
    repeats_ = tasks::shown_by_others(opener_, batch_.inputs(), request_.appearance.outfit);
    // A wardrobe fills pages by itself.
    const size_t inputs_per_page = request_.every == Every::None ? cells_per_sheet(*series_.size) / series_.frames : 1;
    const size_t step = std::max<size_t>(inputs_per_page, 1);
    for (size_t first = 0; first < sheet_entries_.size(); first += step) {
      std::vector<std::vector<SheetCell>> cells(std::min(step, sheet_entries_.size() - first));
      parallel_for(cells.size(), [&](size_t i) { cells[i] = draw_cells(sheet_entries_[first + i]); });
      for (std::vector<SheetCell>& drawn : cells) GRANARY_CHECK(add_cells(std::move(drawn)));
    }
    if (waiting_.empty() || batch_.summary().done == 0) return {};
    return write_sheet(waiting_);
  }

  // Writes each page that they fill.
  Result<> add_cells(std::vector<SheetCell> cells) {
    const size_t page_size = cells_per_sheet(*series_.size);
    std::ranges::move(cells, std::back_inserter(waiting_));
    while (waiting_.size() >= page_size) {
      GRANARY_CHECK(write_sheet(std::span(waiting_).first(page_size)));
      waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<ptrdiff_t>(page_size));
    }
    return {};
  }

  std::vector<SheetCell> draw_cells(const SheetEntry& entry) {
    if (const auto* not_found = std::get_if<SheetCell>(&entry)) return {*not_found};
    const client::Input& input = batch_.inputs()[std::get<size_t>(entry)];
    if (request_.every != Every::None) return draw_wardrobe(input);
    const std::string name = label_for(input);
    std::vector<SheetCell> cells(series_.frames);
    const Result<Outcome> outcome = draw(input, [&](uint32_t frame, Image picture) -> Result<> {
      cells[frame].label = series_.frames == 1 ? name : fmt::format("{} {}", name, frame);
      cells[frame].picture = std::move(picture);
      return {};
    });
    if (!outcome) return {failed_cell(name, outcome.error())};
    if (*outcome == Outcome::Skipped) return {};
    return cells;
  }

  std::string label_for(const client::Input& input) const {
    return tasks::number_of(input) ? tasks::label_of_number(opener_, input) : input.name;
  }

  // Adds its cells itself, and gives only that of a failure.
  std::vector<SheetCell> draw_wardrobe(const client::Input& input) {
    const auto draw_frames = [&](const Appearance& appearance, Diagnostics& problems) -> Result<std::vector<Image>> {
      std::vector<Image> frames(series_.frames);
      const auto keep = [&](uint32_t frame, Image picture) -> Result<> {
        frames[frame] = std::move(picture);
        return {};
      };
      GRANARY_CHECK(open_and_shoot(input, appearance, shoot_stills(keep), problems));
      return frames;
    };
    const auto take = [&](std::vector<SheetCell> cells) { return add_cells(std::move(cells)); };
    const auto job = [&](const client::Input& /*input*/, Diagnostics& problems) -> Result<Outcome> {
      if (input.is_listed && !kinds::is_script_name(kinds::source_name(input.package))) return Outcome::Skipped;
      GRANARY_CHECK(draw_wardrobe_cells(opener_, input, appearance_, request_.every, draw_frames, take, problems));
      return Outcome::Done;
    };
    const Result<Outcome> outcome = batch_.run(input, job);
    if (!outcome) return {failed_cell(input.name, outcome.error())};
    return {};
  }

  Result<> write_sheet(std::span<const SheetCell> cells) {
    Path path = names_picture_file(request_.output) ? request_.output : request_.output / "sheet.png";
    ++sheet_count_;
    if (sheet_count_ > 1) path = with_suffix(path.replace_extension(), fmt::format("_{}{}", sheet_count_, ending_));
    return write(path, contact_sheet(cells, *series_.size, series_.style.background));
  }

  Result<Outcome> draw(const client::Input& input, const Photographer::Deliver& deliver) {
    return run_input(input, shoot_stills(deliver));
  }

  Shoot shoot_stills(Photographer::Deliver deliver) {
    return [this, deliver = std::move(deliver)](Posed& posed, const kinds::Opened& opened) -> Result<> {
      if (request_.crop == Crop::None) return photographer_.shoot(*posed.drawable, posed.shot, series_, deliver);
      GRANARY_TRY(Image picture,
                  shoot_cropped(photographer_, *posed.drawable, posed.shot, series_, request_.crop, opened));
      return deliver(0, std::move(picture));
    };
  }

  Result<Outcome> run_input(const client::Input& input, const Shoot& shoot) {
    return batch_.run(input, [&](const client::Input& /*input*/, Diagnostics& problems) {
      return open_and_shoot(input, appearance_, shoot, problems);
    });
  }

  Result<Outcome> open_and_shoot(const client::Input& input, const Appearance& appearance, const Shoot& shoot,
                                 Diagnostics& problems) {
    if (repeats_.contains(&input)) return Outcome::Skipped;
    Result<kinds::Opened> opened = opener_.open(input, appearance.outfit, appearance.options, problems);
    // A character's folder is mostly clips. Nobody expects pictures of those, or a line about each.
    const bool has_no_picture = opened ? opened->is_clip() : opened.error().is(kinds::kNothingToShow);
    if (input.is_listed && has_no_picture) {
      problems.clear();
      return Outcome::Skipped;
    }
    if (!opened) return Failure(std::move(opened.error()));

    Result<Posed> posed = make_drawable(opener_, *opened, appearance, problems);
    if (input.is_listed && !posed && posed.error().is(kNoTriangles)) {
      problems.push_back(std::move(posed.error()).as(Severity::Warning));
      return Outcome::Skipped;
    }
    if (!posed) return Failure(std::move(posed.error()));
    if (stands_on_map(*opened, appearance)) {
      posed->drawable = std::make_unique<render::StandingDrawable>(std::move(posed->drawable), stand_);
    }

    const float start = posed->drawable->start_time(series_.time, series_.frames);
    if (series_.time && start < *series_.time) {
      problems.push_back(
          warning(kTimeCapped, "effects play for at most {:g} s, so {:g} s is drawn", render::kLatestEffectTime, start)
              .in(opened->package));
    }

    const std::vector<Path> sources = tasks::source_paths(*opened);
    outputs_.protect(sources);
    batch_.used(sources);
    GRANARY_CHECK(shoot(*posed, *opened));
    return Outcome::Done;
  }

  Result<> write(const Path& path, const Image& picture) {
    Diagnostics warnings;
    GRANARY_CHECK(write_picture(outputs_, path, picture, warnings));
    // Only a batch of one picture can have any, so no other thread is reporting.
    if (!warnings.empty() && listener_.on_problems) listener_.on_problems(warnings);
    batch_.wrote(path);
    return {};
  }

  tasks::Opener& opener_;
  const DrawRequest& request_;
  const tasks::BatchListener& listener_;
  Series series_;
  Appearance appearance_;
  tasks::Batch batch_;
  tasks::Outputs outputs_;
  Photographer photographer_;
  std::shared_ptr<render::Stand> stand_;  // Null unless figures stand on a map.
  bool map_has_errors_ = false;

  std::string ending_ = ".png";
  bool has_folder_ = false;
  bool beside_sources_ = false;
  std::vector<SheetEntry> sheet_entries_;
  std::set<const client::Input*> repeats_;  // Of the batch's inputs, those that a sheet leaves out.
  std::vector<SheetCell> waiting_;
  size_t sheet_count_ = 0;
};

}  // namespace

Result<tasks::BatchSummary> draw_batch(gpu::Device& device, tasks::Opener& opener, const DrawRequest& request,
                                       const tasks::BatchListener& listener) {
  return Drawing(device, opener, request, listener).run();
}

}  // namespace granary::pictures
