#include "content/check/check.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

#include "base/codes.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "content/check/inspect.hpp"
#include "content/codes.hpp"
#include "content/map_check.hpp"
#include "content/map_codes.hpp"
#include "formats/granny/codes.hpp"
#include "formats/image/codes.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/map_codes.hpp"

namespace granary::content {
namespace {

ClipFit best_fit(const FileFacts& clip, const FileFacts& model) {
  std::optional<ClipFit> best;
  for (const NameSet& tracks : clip.track_groups) {
    for (const NameSet& bones : model.skeletons) {
      NameSet shared;
      std::ranges::set_intersection(tracks, bones, std::back_inserter(shared));
      const ClipFit fit{shared.size(), tracks.size(), bones.size()};
      if (!best || std::pair(fit.fits(), fit.matched) > std::pair(best->fits(), best->matched)) best = fit;
    }
  }
  return best.value_or(ClipFit());
}

// The kinds of file that only another file leads to. The game's code loads the interface, special/ and items.
bool needs_a_referrer(std::string_view name) {
  if (name.starts_with("ymir work/ui/") || name.starts_with("ymir work/special/")) return false;
  if (!name.starts_with("ymir work/")) return false;
  if (is_granny_name(name)) return !name.starts_with("ymir work/item/");
  constexpr std::array<std::string_view, 7> kOthers{".msa", ".mse", ".mde", ".msf", ".ifl", ".spt", ".mdatr"};
  return is_texture_name(name) || std::ranges::contains(kOthers, extension_of(name));
}

// The second pass.
class CrossChecker {
 public:
  CrossChecker(const Listing& listing, std::span<const FileFacts> facts, Diagnostics& findings)
      : listing_(listing), facts_(facts), findings_(findings), used_(facts.size()) {
    for (const FileFacts& file : facts) {
      for (const uint32_t index : file.uses) used_[index] = true;
    }
  }

  void use(std::string_view name) {
    if (const auto index = listing_.index_of(name)) used_[*index] = true;
  }

  void references() {
    for (size_t i = 0; i < facts_.size(); ++i) {
      const FileFacts& file = facts_[i];
      if (file.race) race(*file.race);
      if (file.animation && facts_[*file.animation].is_granny && !facts_[*file.animation].has_clips) {
        findings_.push_back(error(kNoAnimation, "{} holds no animation", name(*file.animation))
                                .in(name(i))
                                .at_line(file.animation_line));
      }
    }
  }

  void property_ids() {
    for_each_repeat(&FileFacts::property_id, [&](size_t first, size_t other) {
      for (const auto& [file, twin] : {std::pair(first, other), std::pair(other, first)}) {
        findings_.push_back(
            warning(kDuplicateProperty, "its id {} is also that of {}", *facts_[file].property_id, name(twin))
                .in(name(file))
                .at_line(2));
      }
    });
  }

  void identical_files() {
    for_each_repeat(&FileFacts::hash, [&](size_t first, size_t other) {
      findings_.push_back(warning(kIdenticalFile, "it has the same bytes as {}", name(first)).in(name(other)));
    });
  }

  void unused_files() {
    for (size_t i = 0; i < facts_.size(); ++i) {
      if (!used_[i] && needs_a_referrer(name(i)))
        findings_.push_back(warning(kUnusedFile, "no file names it").in(name(i)));
    }
  }

 private:
  const std::string& name(size_t index) const { return listing_.entries()[index].name; }

  template <class Key, class Visit>
  void for_each_repeat(std::optional<Key> FileFacts::* key, Visit visit) const {
    std::map<Key, size_t> firsts;
    for (size_t i = 0; i < facts_.size(); ++i) {
      if (!(facts_[i].*key)) continue;
      if (const auto [first, is_new] = firsts.try_emplace(*(facts_[i].*key), i); !is_new) visit(first->second, i);
    }
  }

  // Nothing if the model is missing or broken, which the first pass has reported.
  std::optional<size_t> find_model(const Race& race, const metin2::Reference& model) const {
    const auto index = listing_.index_of(resolve_file(listing_, model.path, race.package).package);
    return index && facts_[*index].is_granny ? index : std::nullopt;
  }

  void race(const Race& race) {
    for (const metin2::Variant& shape : race.script.shapes) skins(race, shape);
    for (const metin2::Variant& hair : race.script.hair) skins(race, hair);

    const std::optional<size_t> model = find_model(race, race.script.base_model);
    if (model && !facts_[*model].has_meshes) {
      findings_.push_back(warning(kNothingToShow, "{} holds no mesh", name(*model))
                              .in(race.package)
                              .at_line(race.script.base_model.line));
    }
    Diagnostics reported_already;
    const std::vector<ClipEntry> clips = race_clips(listing_, race, reported_already);
    for (const ClipEntry& clip : clips) {
      use(clip.package);
      if (model) fit(*listing_.index_of(clip.package), *model);
    }
    // Players keep their clips in folders, and need no list.
    const auto is_beside = [&](const ClipEntry& clip) { return folder_of(clip.package) == folder_of(race.package); };
    if (race.script.motion_list.path.empty() && find_motion_list(listing_, race).empty() &&
        std::ranges::any_of(clips, is_beside)) {
      const std::string list = join_name(folder_of(race.package), "motlist.txt");
      findings_.push_back(listing_.missing(kMissingMotionList, Severity::Warning, "motion list", {"motlist.txt"},
                                           {.searched = {list}}, race.package));
    }
  }

  void skins(const Race& race, const metin2::Variant& variant) {
    const std::optional<size_t> model =
        variant.skins.empty() ? std::nullopt : find_model(race, model_of(race, variant));
    if (!model) return;
    const std::vector<std::string>& paths = facts_[*model].texture_paths;
    append(findings_, unmatched_skins(name(*model), paths, variant.skins), race.package);
  }

  void fit(size_t clip, size_t model) {
    const size_t animation = facts_[clip].animation.value_or(clip);
    if (!fitted_.emplace(clip, model).second) return;
    if (const ClipFit fit = best_fit(facts_[animation], facts_[model]); !fit.fits()) {
      findings_.push_back(warning(kClipMisfit, "only {} of the {} tracks of {} name a bone of {}", fit.matched,
                                  fit.tracks, name(animation), name(model))
                              .in(name(clip))
                              .at_line(facts_[clip].animation_line));
    }
  }

  const Listing& listing_;
  std::span<const FileFacts> facts_;
  Diagnostics& findings_;
  std::vector<bool> used_;
  std::set<std::pair<size_t, size_t>> fitted_;
};

void apply_silence(CheckReport& report, std::span<const std::string> silence, std::span<const std::string_view> known) {
  for (const std::string& code : silence) {
    if (std::ranges::contains(known, code) || std::ranges::contains(report.findings, code, &Diagnostic::code)) continue;
    const std::string near(nearest_match(code, known));
    report.findings.push_back(
        warning(kUnknownCode, "no finding has the code {}{}", code, near.empty() ? "" : "; did you mean " + near + '?')
            .in("granary.toml"));
  }
  report.silenced =
      std::erase_if(report.findings, [&](const Diagnostic& d) { return std::ranges::contains(silence, d.code); });
}

void sort_findings(Diagnostics& findings) {
  std::ranges::sort(findings, {}, [](const Diagnostic& d) { return std::tie(d.file, d.line, d.code, d.message); });
  findings.erase(std::ranges::unique(findings).begin(), findings.end());
}

}  // namespace

size_t CheckReport::count(Severity severity) const {
  return std::ranges::count(findings, severity, &Diagnostic::severity);
}

Result<CheckReport> check_client(const ClientOptions& client_options, const CheckOptions& options) {
  CheckReport report;
  Diagnostics& findings = report.findings;
  GRANARY_TRY(const auto client, open_client(client_options, findings));
  GRANARY_TRY(std::vector<FileEntry> entries, client->list("", findings));
  if (entries.empty() && findings.empty()) {
    return Failure(error(kEmptyClient, "there are no files in it").in(to_text(client_options.roots.front())));
  }
  const Listing listing(*client, std::move(entries));
  report.files = listing.entries().size();

  std::vector<FileFacts> facts(report.files);
  std::atomic<size_t> done = 0;
  MapFindings maps;
  parallel_for(facts.size() + 1, [&](size_t job) {
    if (job == 0) {
      maps = check_maps(listing);
      return;
    }
    const size_t i = job - 1;
    facts[i] = inspect(*client, listing, listing.entries()[i].name, options.identical);
    if (options.progress) options.progress(++done, facts.size());
  });
  for (FileFacts& file : facts) std::ranges::move(std::exchange(file.findings, {}), std::back_inserter(findings));

  CrossChecker cross(listing, facts, findings);
  append(findings, std::move(maps.findings), {});
  for (const std::string& name : maps.used) cross.use(name);
  cross.references();
  cross.property_ids();
  if (options.identical) cross.identical_files();
  if (options.unused) cross.unused_files();

  GRANARY_TRY(const std::vector<ShadowedFile> shadowed, client->shadowed());
  for (const ShadowedFile& file : shadowed) {
    findings.push_back(
        warning(kShadowedFile, "the copy in {} hides that in {}", file.winner, join(file.hidden, ", ")).in(file.name));
  }
  sort_findings(findings);
  apply_silence(report, options.silence, options.known_codes);
  return report;
}

}  // namespace granary::content
