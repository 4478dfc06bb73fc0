#include "catalogue/figures.hpp"

#include <algorithm>

#include "base/json_or_null.hpp"
#include "base/parallel.hpp"
#include "kinds/actor/dress.hpp"
#include "kinds/clip/load.hpp"
#include "kinds/clip/stance.hpp"
#include "kinds/model/load.hpp"

namespace granary::catalogue {
namespace {

std::string figure_name(std::string_view package) { return safe_name("figures", package, package, ".json"); }

kinds::HandBones hands_of(const kinds::Library& library, std::string_view model) {
  for (const Model& rig : kinds::load_rigs(library, model)) {
    kinds::HandBones hands = kinds::hand_bones(kinds::bone_names(rig.skeleton));
    if (!hands.right.empty() || !hands.left.empty()) return hands;
  }
  return {};
}

}  // namespace

SiteFigure::SiteFigure(const kinds::Library& library, std::string_view script, bool is_player, Diagnostics& warnings)
    : library_(library), warnings_(warnings), name_(figure_name(script)), is_player_(is_player) {
  std::optional<kinds::Figure> figure = kinds::or_warn(kinds::load_figure(library, script, warnings), warnings);
  if (!figure) return;
  figure_ = std::move(*figure);
  body_ = default_body();
  if (!body_.file.empty()) return;
  Diagnostic lack = figure_.missing_model.value_or(error(kinds::kNothingToShow, "it has no model to show"));
  warnings.push_back(std::move(lack).in(script).as(Severity::Warning));
}

SiteFigure::SiteFigure(const kinds::Library& library, std::string_view input, const kinds::Opened& opened,
                       Diagnostics& warnings)
    : library_(library),
      warnings_(warnings),
      name_(figure_name(input)),
      figure_{.package = std::string(input), .plan = {.clips = opened.clips}},
      body_{.file = std::get<Actor>(opened.content).parts[0].package} {}

std::span<const Choice> SiteFigure::choices_of(const kinds::VariantList& list) const {
  return &list == &kinds::kShapes ? figure_.plan.shapes : figure_.plan.hair;
}

std::string_view SiteFigure::model_of(const kinds::VariantList& list, int id) const {
  const std::vector<kinds::Offer>& offers = &list == &kinds::kShapes ? figure_.shapes : figure_.hairs;
  const auto offer = std::ranges::find(offers, id, &kinds::Offer::id);
  return offer == offers.end() ? std::string_view() : offer->model;
}

// As kinds::dress chooses it.
Look SiteFigure::default_body() {
  if (const Look* shape = look(kinds::kShapes, 0)) return *shape;
  const ActorPlan& plan = figure_.plan;
  const Look* first = plan.model.empty() && !plan.shapes.empty() ? look(kinds::kShapes, plan.shapes[0].id) : nullptr;
  if (first != nullptr) return *first;
  return {.file = plan.model, .is_scripted = true, .shines = is_player_};
}

const Look* SiteFigure::look(const kinds::VariantList& list, int id) {
  const bool is_shape = &list == &kinds::kShapes;
  const auto [known, is_new] = variants_of(list).try_emplace(id);
  Look& look = known->second.look;
  if (is_new) {
    const std::span<const Choice> choices = choices_of(list);
    if (const auto choice = std::ranges::find(choices, id, &Choice::id); choice != choices.end()) {
      VariantPlan plan = kinds::or_warn(figure_.variant(list, *choice, warnings_), warnings_).value_or(VariantPlan());
      for (Remap& skin : plan.remaps) skin.line = 0;
      look = {.file = std::move(plan.model), .skins = std::move(plan.remaps)};
    } else if (is_shape && id == 0) {
      look.file = figure_.plan.model;
    }
    look.is_scripted = true;
    look.shines = is_player_ && is_shape;
  }
  return look.file.empty() ? nullptr : &look;
}

void SiteFigure::offer(const kinds::VariantList& list, int id) { variants_of(list).at(id).is_offered = true; }

void SiteFigure::offer_all() {
  for (const kinds::VariantList* list : {&kinds::kShapes, &kinds::kHair}) {
    for (const Choice& choice : choices_of(*list)) {
      if (look(*list, choice.id) != nullptr) offer(*list, choice.id);
    }
  }
}

// A clip whose animation is missing is left out. What its events lack is of no concern to a site.
void SiteFigure::read_clips() {
  if (clips_) return;
  const std::vector<ClipEntry>& listed = figure_.plan.clips;
  std::vector<Result<ClipEntry>> read(body_.file.empty() ? 0 : listed.size());
  parallel_for(read.size(), [&](size_t i) {
    Diagnostics ignored;
    read[i] = kinds::read_motion_script(*library_.files, listed[i], ignored);
  });
  kinds::Opened playing{.library = library_};
  for (Result<ClipEntry>& clip : read) {
    if (auto found = kinds::or_warn(std::move(clip), warnings_)) playing.clips.push_back(std::move(*found));
  }
  idle_ = kinds::idle_clip(playing);
  clips_ = std::move(playing.clips);
}

// Clips are made for the base model, so that all the shapes of a script share them.
ClipFile SiteFigure::order_of(const ClipEntry& clip) const {
  const bool is_own = !figure_.has_script && clip.package == figure_.package;
  return {.file = clip.package,
          .body = figure_.plan.model.empty() ? body_.file : figure_.plan.model,
          .animation = is_own ? clip.name : ""};
}

Portrait SiteFigure::portrait(const Look* shape, const Look* hair) {
  read_clips();
  Portrait portrait{.body = shape != nullptr ? *shape : body_, .of_head = hair != nullptr};
  portrait.body.shines = false;
  if (hair == nullptr) hair = look(kinds::kHair, 0);
  if (hair != nullptr) portrait.hair = *hair;
  if (const auto idle = std::ranges::find(*clips_, idle_, &ClipEntry::name); idle != clips_->end()) {
    portrait.idle = idle->package;
  }
  return portrait;
}

void SiteFigure::finish(Orders& orders) {
  read_clips();
  for (const kinds::VariantList* list : {&kinds::kShapes, &kinds::kHair}) {
    if (look(*list, 0) != nullptr) offer(*list, 0);
  }
  const kinds::HandBones hands = is_player_ ? hands_of(library_, body_.file) : kinds::HandBones();

  JsonWriter json;
  const auto write_variants = [&](std::string_view key, const Variants& variants) {
    json.key(key).object([&] {
      for (const auto& [id, variant] : variants) {
        if (variant.is_offered) json.field(std::to_string(id), add_order(orders, ModelFile{variant.look}));
      }
    });
  };
  json.object([&] {
    write_or_null(json.key("body"), body_.file.empty() ? "" : add_order(orders, ModelFile{body_}));
    write_variants("shapes", shapes_);
    write_variants("hair", hair_);
    json.key("hands").object([&] {
      write_or_null(json.key("right"), hands.right);
      write_or_null(json.key("left"), hands.left);
    });
    json.key("clips").array([&] {
      for (const ClipEntry& clip : *clips_) {
        json.object([&] {
          json.field("name", clip.name);
          json.field("file", add_order(orders, order_of(clip)));
        });
      }
    });
    write_or_null(json.key("idle"), idle_);
  });
  add_given(orders, name_, json.text());
}

}  // namespace granary::catalogue
