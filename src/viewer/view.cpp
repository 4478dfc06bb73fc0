#include "viewer/view.hpp"

#include <set>

#include "kinds/game_folders.hpp"
#include "kinds/kind.hpp"
#include "pictures/idle.hpp"
#include "pictures/setting.hpp"
#include "tasks/cues.hpp"
#include "viewer/actor_view.hpp"
#include "viewer/effect_view.hpp"
#include "viewer/map_view.hpp"
#include "viewer/standing_view.hpp"

namespace granary::viewer {
namespace {

// A map reads all of a client's thousands of properties, and only those that are placed are worth watching.
std::vector<std::string> without_unplaced_properties(std::vector<std::string> names, const World& world) {
  std::set<std::string_view> placed;
  for (const Sector& sector : world.sectors) {
    for (const Prop& prop : sector.props) placed.insert(prop.property);
  }
  std::erase_if(names, [&](const std::string& name) {
    return name.starts_with(kinds::kPropertyFolder) && !placed.contains(name);
  });
  return names;
}

struct ViewMaker {
  tasks::Opener& opener;
  const kinds::Opened& opened;
  const Request& request;
  Diagnostics& warnings;

  Result<OpenedView> operator()(Actor& actor) const {
    const pictures::Appearance& appearance = request.appearance;
    GRANARY_TRY(tasks::Performance performance,
                tasks::load_performance(opener, opened, appearance.motion, appearance.options, warnings));
    render::ActorDrawable drawable(std::move(actor), std::move(performance.motion));
    drawable.play_effects(std::move(performance.cues), appearance.seed);
    auto view = ActorView::of_figure(opened, std::move(drawable), request);
    std::vector<std::string> watched = opened.sources->names_asked();
    if (opened.weapon_sources) watched.append_range(opened.weapon_sources->names_asked());
    for (const auto& sources : opened.effect_sources) watched.append_range(sources->names_asked());
    return OpenedView{.view = std::move(view), .watched = std::move(watched)};
  }

  Result<OpenedView> operator()(SharedProjectile& projectile) const {
    return OpenedView{.view = ActorView::of_projectile(opened, projectile, request),
                      .watched = opened.sources->names_asked()};
  }

  Result<OpenedView> operator()(World& world) const {
    std::vector<std::string> watched = without_unplaced_properties(opened.sources->names_asked(), world);
    auto view = std::make_unique<MapView>(std::move(world), opened.library, request.appearance.shot,
                                          MapClock::from(request.time), request.appearance.seed);
    return OpenedView{.view = std::move(view), .watched = std::move(watched)};
  }

  Result<OpenedView> operator()(SharedEffect& effect) const {
    return OpenedView{.view = std::make_unique<EffectView>(std::move(effect), request),
                      .watched = opened.sources->names_asked()};
  }

  Result<OpenedView> operator()(kinds::SharedTexture& texture) const {
    return OpenedView{.view = ActorView::of_texture(opened, std::move(texture), request),
                      .watched = opened.sources->names_asked()};
  }
};

Result<OpenedView> view_on_map(tasks::Opener& opener, kinds::Opened& opened, Request request, Diagnostics& warnings) {
  request.appearance.shot = render::Stand::shot_around(request.appearance.shot);
  const ViewMaker maker{.opener = opener, .opened = opened, .request = request, .warnings = warnings};
  GRANARY_TRY(OpenedView figure, std::visit(maker, opened.content));
  GRANARY_TRY(pictures::OpenedSetting setting, pictures::open_setting(opener, request.appearance, warnings));
  figure.watched.append_range(
      without_unplaced_properties(setting.map.sources->names_asked(), setting.stand->map().world()));
  figure.view =
      std::make_unique<StandingView>(std::move(figure.view), std::move(setting.stand), MapClock::from(request.time));
  return figure;
}

}  // namespace

Result<OpenedView> open_view(tasks::Opener& opener, const client::Input& input, const Request& request,
                             Diagnostics& warnings) {
  if (opener.is_collection(input)) return OpenedView();
  kinds::OpenOptions options = request.appearance.options;
  options.nearby_clips = true;
  options.allow_bare_skeleton = true;
  options.collision = true;
  GRANARY_TRY(kinds::Opened opened, opener.open(input, request.appearance.outfit, options, warnings));
  Request shown = request;
  if (shown.appearance.motion.empty()) shown.appearance.motion = pictures::idle_clip_for(opened, request.appearance);
  if (pictures::stands_on_map(opened, shown.appearance)) return view_on_map(opener, opened, shown, warnings);
  const ViewMaker maker{.opener = opener, .opened = opened, .request = shown, .warnings = warnings};
  return std::visit(maker, opened.content);
}

}  // namespace granary::viewer
