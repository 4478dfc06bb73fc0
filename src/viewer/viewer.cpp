// The window's layout, keys and main loop.

#include "viewer/viewer.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <imgui_internal.h>

#include "base/text.hpp"
#include "pictures/fonts.hpp"
#include "viewer/codes.hpp"
#include "viewer/file_tree.hpp"
#include "viewer/loader.hpp"
#include "viewer/number_panel.hpp"
#include "viewer/ui_renderer.hpp"
#include "viewer/window.hpp"

namespace granary::viewer {
namespace {

using render::Look;
using render::Mode;
using Clock = std::chrono::steady_clock;

constexpr float kFilesWidth = 250;
constexpr float kFilesShare = 0.45f;  // Of the column's height, if the client has items and monsters too.
constexpr float kInspectorWidth = 330;
constexpr float kWarningsHeight = 150;
constexpr double kIdleSeconds = std::chrono::duration<double>(Loader::kCheckInterval).count();
// ImGui lays some things out from the frame before, and takes queued input a little at a time.
constexpr int kSettlingFrames = 3;

vec2 to_vec(ImVec2 point) { return {point.x, point.y}; }
ImVec2 to_imgui(vec2 point) { return {point.x, point.y}; }

// A button that stays down while `on`.
bool toggle_button(std::string_view label, bool on, std::string_view hint) {
  ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetStyleColorVec4(on ? ImGuiCol_ButtonActive : ImGuiCol_Button));
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                        ImGui::GetStyleColorVec4(on ? ImGuiCol_ButtonActive : ImGuiCol_ButtonHovered));
  const bool clicked = ImGui::Button(std::string(label).c_str());
  ImGui::PopStyleColor(2);
  tooltip(hint);
  return clicked;
}

template <class Enum>
void choice_buttons(Enum& value, std::span<const std::string_view> names, std::span<const std::string_view> hints) {
  for (size_t i = 0; i < names.size(); ++i) {
    if (toggle_button(names[i], value == static_cast<Enum>(i), hints[i])) value = static_cast<Enum>(i);
    ImGui::SameLine(0, i + 1 < names.size() ? 2 : 18);
  }
}

// A part of the window with margins of its own. Call ImGui::EndChild after it.
bool begin_panel(const char* name, float height = 0, ImGuiWindowFlags flags = 0) {
  return ImGui::BeginChild(name, {0, height}, ImGuiChildFlags_AlwaysUseWindowPadding, flags);
}

void widen_lines(render::Scene& scene, float factor) {
  for (render::Line& line : scene.lines) line.width *= factor;
  for (render::Line& line : scene.overlay) line.width *= factor;
}

float bar_height() { return ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y; }

class Viewer {
 public:
  Viewer(const ViewerOptions& options, Window& window, gpu::Device& device)
      : options_(options),
        window_(window),
        renderer_(device),
        ui_(device),
        loader_(options.client, Window::wake),
        style_(options.style),
        panels_(options.panels) {
    style_.background.a = 1;
    loader_.open(options.request);
  }

  Result<> run() {
    int frames_owed = 0;
    while (!window_.should_close()) {
      // Before the wait, so that a load which the last frame asked for is under way.
      if (take_news()) frames_owed = kSettlingFrames;
      const bool busy = frames_owed > 0 && window_.can_be_seen();
      const bool has_input = window_.poll(busy ? 0 : kIdleSeconds);
      if (const Path dropped = window_.take_dropped(); !dropped.empty()) open(dropped);
      if (has_input || moving_) frames_owed = kSettlingFrames;
      if (frames_owed == 0 || !window_.can_be_seen()) continue;
      GRANARY_TRY(const bool shown, draw_frame());
      if (shown) --frames_owed;
    }
    return {};
  }

 private:
  // What suited one actor does not suit the next.
  void open(const Path& input) {
    const pictures::Appearance& before = loader_.request().appearance;
    Request request{.input = input, .client = loader_.input().root};
    request.appearance.outfit.shine = before.outfit.shine;
    request.appearance.outfit.overrides_shine = before.outfit.overrides_shine;
    request.appearance.options.alpha = before.options.alpha;
    request.appearance.setting = before.setting;
    loader_.open(std::move(request));
  }

  bool take_news() {
    Loader::News news = loader_.update(Clock::now());
    if (news.loaded) {
      window_.set_title(printable(to_text(loader_.request().input.filename())) + " - Granary");
      tree_.reveal(loader_.input().package);
      options_.on_loaded(loader_.problems());
      stale_frames_ = kSettlingFrames;
    }
    if (news.listing) {
      tree_.set_names(std::move(*news.listing));
      numbers_.set_numbers(std::move(news.numbers));
    }
    const bool has_icons = numbers_.update();
    return news.loaded || news.listing || has_icons;
  }

  Result<bool> draw_frame() {
    const Clock::time_point start = Clock::now();
    window_.begin_frame();
    // Moving the pointer about changes only the panels, which are far cheaper to draw than the scene.
    const auto is_action = [](const ImGuiInputEvent& event) { return event.Type != ImGuiInputEventType_MousePos; };
    const bool has_action =
        ImGui::IsAnyMouseDown() || std::ranges::any_of(ImGui::GetCurrentContext()->InputEventsTrail, is_action);
    if (moving_ || has_action) stale_frames_ = 2;
    const bool draws_scene = stale_frames_ > 0;

    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::Begin("Granary", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();
    if (panels_) {
      show_layout();
    } else {
      show_viewport(0);
    }
    ImGui::End();

    GRANARY_TRY(const bool shown, ui_.present(window_.pixel_size()));
    if (draws_scene) frame_time_ = Clock::now() - start;
    return shown;
  }

  void show_layout() {
    if (begin_panel("toolbar", bar_height(), ImGuiWindowFlags_NoScrollbar)) show_toolbar();
    ImGui::EndChild();
    ImGui::SetCursorPosY(bar_height());

    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {0, 0});
    if (ImGui::BeginTable("columns", 3, ImGuiTableFlags_Resizable | ImGuiTableFlags_BordersInnerV)) {
      const float room = ImGui::GetIO().DisplaySize.x;
      ImGui::TableSetupColumn("files", ImGuiTableColumnFlags_WidthFixed, std::min(kFilesWidth, room / 4));
      ImGui::TableSetupColumn("picture", ImGuiTableColumnFlags_WidthStretch);
      ImGui::TableSetupColumn("inspector", ImGuiTableColumnFlags_WidthFixed, std::min(kInspectorWidth, room / 3));
      ImGui::TableNextColumn();
      if (begin_panel("files", numbers_.empty() ? 0 : kFilesShare * ImGui::GetContentRegionAvail().y)) show_files();
      ImGui::EndChild();
      if (!numbers_.empty()) {
        if (begin_panel("numbers", 0, ImGuiWindowFlags_NoScrollbar)) show_numbers();
        ImGui::EndChild();
      }
      ImGui::TableNextColumn();
      show_middle();
      ImGui::TableNextColumn();
      if (begin_panel("inspector")) show_inspector();
      ImGui::EndChild();
      ImGui::EndTable();
    }
    ImGui::PopStyleVar();
  }

  void show_toolbar() {
    using Hints = std::vector<std::string_view>;
    choice_buttons(style_.mode, render::kModeNames, Hints{"T", "T", "N", "W", "G"});
    choice_buttons(style_.look, render::kLookNames,
                   Hints{"L: linear, with three lights", "L: the game's fixed pipeline"});
    if (toggle_button("skeleton", style_.skeleton, "B")) style_.skeleton = !style_.skeleton;
    ImGui::SameLine(0, 2);
    if (toggle_button("light", style_.lit, "Off shows the surfaces' own colours")) style_.lit = !style_.lit;
    ImGui::SameLine(0, 2);
    if (toggle_button("shadow", style_.floor_shadow, "On the floor")) style_.floor_shadow = !style_.floor_shadow;
    ImGui::SameLine(0, 18);
    ImGui::AlignTextToFramePadding();
    dim_text("Cull");
    ImGui::SameLine();
    choice_buttons(style_.culling, render::kCullingNames,
                   Hints{"Back faces, unless two-sided", "All back faces", "None"});
    if (toggle_button("frame", false, "F")) frame_wanted_ = true;
    ImGui::SameLine(0, 2);
    if (toggle_button("hide panels", false, "H")) panels_ = false;
  }

  void show_files() {
    const std::string clicked = tree_.show();
    if (!clicked.empty() && loader_.input().files) open(client::path_of(loader_.input(), clicked));
  }

  PanelContext panel_context() {
    return {.renderer = renderer_, .ui = ui_, .style = style_, .appearance = loader_.request().appearance};
  }

  void show_numbers() {
    PanelContext context = panel_context();
    const View* view = loader_.view();
    const std::string clicked = numbers_.show(context, loader_.request().input, view ? view->wearer() : std::nullopt);
    if (context.reopen) loader_.reload();
    if (!clicked.empty()) open(to_path(clicked));
  }

  void show_middle() {
    View* view = loader_.view();
    const bool has_timeline = view && view->has_timeline();
    show_viewport(has_timeline ? bar_height() : 0);
    if (!has_timeline) return;
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);
    if (begin_panel("timeline", 0, ImGuiWindowFlags_NoScrollbar)) view->show_timeline();
    ImGui::EndChild();
  }

  void show_inspector() {
    paragraph(loader_.input().package);
    const Diagnostics& problems = loader_.problems();
    if (!problems.empty() && section("Warnings", problems.size())) {
      ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, kWarningsHeight});
      if (ImGui::BeginChild("warnings", {0, 0}, ImGuiChildFlags_AutoResizeY)) {
        for (const Diagnostic& problem : problems) show_diagnostic(problem);
      }
      ImGui::EndChild();
    }
    if (!loader_.view()) return;
    PanelContext context = panel_context();
    loader_.view()->show_panels(context);
    if (context.reopen) loader_.reload();
  }

  void take_shortcuts() {
    const auto pressed = [](ImGuiKey key) { return ImGui::IsKeyPressed(key, false); };
    const auto switch_to = [&](Mode mode) { style_.mode = style_.mode == mode ? Mode::Textured : mode; };
    if (ImGui::GetIO().KeyCtrl) return;
    if (pressed(ImGuiKey_T)) style_.mode = style_.mode == Mode::Textured ? Mode::White : Mode::Textured;
    if (pressed(ImGuiKey_N)) switch_to(Mode::Normals);
    if (pressed(ImGuiKey_W)) switch_to(Mode::Wireframe);
    if (pressed(ImGuiKey_G)) switch_to(Mode::Groups);
    if (pressed(ImGuiKey_L)) style_.look = style_.look == Look::Studio ? Look::Game : Look::Studio;
    if (pressed(ImGuiKey_B)) style_.skeleton = !style_.skeleton;
    if (pressed(ImGuiKey_C)) style_.collision = !style_.collision;
    if (pressed(ImGuiKey_H)) panels_ = !panels_;
    if (pressed(ImGuiKey_F)) frame_wanted_ = true;
    if (pressed(ImGuiKey_R)) {
      loader_.reload();
      loader_.relist();
    }
  }

  // Fills what room there is, less `spare` points at the bottom.
  void show_viewport(float spare) {
    const ImGuiIO& io = ImGui::GetIO();
    const vec2 corner = to_vec(ImGui::GetCursorScreenPos());
    const vec2 size = glm::max(to_vec(ImGui::GetContentRegionAvail()) - vec2(0, spare), vec2(1));
    ImGui::InvisibleButton("picture", to_imgui(size), ImGuiButtonFlags_MouseButtonMask_);
    // The frame in which a button goes down may also hold the move that led there, and that in which it comes up the
    // last of a drag.
    const Viewport viewport{.size = size,
                            .pointer = to_vec(io.MousePos) - corner,
                            .hovered = ImGui::IsItemHovered(),
                            .held = (ImGui::IsItemActive() || ImGui::IsItemDeactivated()) && !ImGui::IsItemActivated(),
                            .has_keys = !io.WantTextInput,
                            .seconds = moving_ ? io.DeltaTime : 0};
    if (viewport.has_keys && !ImGui::IsMouseDown(ImGuiMouseButton_Right)) take_shortcuts();

    View* view = loader_.view();
    moving_ = view && view->update(viewport);
    if (view) {
      if (std::exchange(frame_wanted_, false)) view->frame(viewport.aspect());
      show_picture(*view, corner, size);
      if (panels_) show_statistics(corner);
    } else {
      const vec4 background = style_.background;
      ImGui::GetWindowDrawList()->AddRectFilled(to_imgui(corner), to_imgui(corner + size),
                                                glm::packUnorm4x8(background));
    }
    show_notice(corner, size);
  }

  // The scene is drawn at the framebuffer's own pixels, and put down on whole ones.
  void show_picture(View& view, vec2 corner, vec2 size) {
    const float scale = ImGui::GetIO().DisplayFramebufferScale.x;
    const vec2 first = glm::round(corner * scale);
    const vec2 count = glm::max(glm::round(size * scale), vec2(1));
    const gpu::Size pixels{static_cast<uint32_t>(count.x), static_cast<uint32_t>(count.y)};
    if (stale_frames_ > 0 || (picture_ && picture_->size != pixels)) {
      render::Scene scene{.style = style_};
      view.add_to(scene, renderer_, panels_);
      widen_lines(scene, scale);
      for (render::Scene& guest : scene.guests) widen_lines(guest, scale);
      picture_ = renderer_.draw(scene, pixels);
      stale_frames_ = std::max(stale_frames_ - 1, 0);
    }
    if (!picture_) return;
    ImGui::GetWindowDrawList()->AddImage(ui_.image(*picture_), to_imgui(first / scale),
                                         to_imgui((first + count) / scale));
  }

  void show_statistics(vec2 corner) {
    const render::FrameStatistics& drawn = renderer_.statistics();
    const std::string lines = fmt::format("{:.1f} ms  {}  {}\n{}", frame_time_.count(), count_of(drawn.draws, "draw"),
                                          count_of(drawn.triangles, "triangle"), renderer_.device().adapter_name());
    const vec2 margin(8, 4);
    const vec2 end = corner + to_vec(ImGui::CalcTextSize(lines.c_str())) + 2.0f * margin;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(to_imgui(corner), to_imgui(end), ImGui::GetColorU32(ImGuiCol_WindowBg, 0.75f));
    list.AddText(to_imgui(corner + margin), ImGui::GetColorU32(ImGuiCol_TextDisabled), lines.c_str());
  }

  void show_notice(vec2 corner, vec2 size) {
    const Diagnostic* problem = loader_.view() && !picture_ ? &picture_.error() : loader_.error();
    if (!problem && loader_.view()) return;
    const float width = std::min(size.x - 20, 560.0f);
    ImGui::SetNextWindowPos(to_imgui(corner + size / 2.0f), ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::SetNextWindowSize({width, 0});
    if (ImGui::Begin("notice", nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_Tooltip)) {
      if (problem) {
        show_diagnostic(*problem);
      } else {
        paragraph(loader_.is_loading() ? "Loading..." : "Choose a file on the left, or drop one here.");
      }
    }
    ImGui::End();
  }

  const ViewerOptions& options_;
  Window& window_;
  render::Renderer renderer_;
  UiRenderer ui_;
  Loader loader_;
  FileTree tree_;
  NumberPanel numbers_{Window::wake};

  render::Style style_;
  bool panels_;
  bool frame_wanted_ = false;
  bool moving_ = false;
  Result<gpu::Texture> picture_;
  int stale_frames_ = 0;  // In how many more frames the scene must be drawn anew.
  std::chrono::duration<float, std::milli> frame_time_{};
};

struct Screen {
  std::unique_ptr<Window> window;
  std::unique_ptr<gpu::Device> device;  // After the window, which must outlive it.
};

Result<Screen> open_screen_on(Window::System system, const ViewerOptions& options) {
  Screen screen;
  GRANARY_TRY(screen.window, Window::open(options.size, system));
  GRANARY_TRY(screen.device,
              gpu::Device::open(
                  {.software = options.software, .window = screen.window->native(), .last_words = options.last_words}));
  return screen;
}

// On the first window system that has both a display and a driver. A missing display says the least.
Result<Screen> open_screen(const ViewerOptions& options) {
  std::optional<Diagnostic> problem;
  for (const Window::System system : Window::systems()) {
    Result<Screen> screen = open_screen_on(system, options);
    if (screen) return screen;
    if (!problem || !screen.error().is(kNoDisplay)) problem = std::move(screen.error());
  }
  return Failure(std::move(*problem));
}

}  // namespace

Result<> run_viewer(const ViewerOptions& options) {
  GRANARY_TRY(const Screen screen, open_screen(options));
  options.on_started(screen.device->adapter_name());
  add_fonts(pictures::fallback_fonts(pictures::font_folders()));
  apply_theme();
  return Viewer(options, *screen.window, *screen.device).run();
}

}  // namespace granary::viewer
