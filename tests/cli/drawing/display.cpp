#include "display.hpp"

#include <csignal>

#include <xcb/xcb.h>

#include "base/text.hpp"

namespace granary::test {
namespace {

template <class T>
auto owned(T* reply) {
  return std::unique_ptr<T, decltype(&std::free)>(reply, std::free);
}

template <class Event>
void send(xcb_connection_t* connection, xcb_window_t window, const Event& event) {
  std::array<char, 32> bytes{};
  std::memcpy(bytes.data(), &event, sizeof event);
  xcb_send_event(connection, 0, window, 0, bytes.data());
  xcb_flush(connection);
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > limit) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return true;
}

Display::Display(int scale)
    : server_({"Xvfb", "-displayfd", "1", "-screen", "0", "1700x1100x24", "-nolisten", "tcp", "-extension", "GLX"}) {
  if (!eventually([&] { return server_.out().ends_with('\n') || !server_.running(); }) || !server_.running()) {
    throw std::runtime_error("Xvfb did not start: " + server_.err());
  }
  const std::string name = fmt::format(":{}", trim(server_.out()));
  setting_ = "DISPLAY=" + name;
  connection_ = xcb_connect(name.c_str(), nullptr);
  if (xcb_connection_has_error(connection_) != 0) throw std::runtime_error("cannot connect to Xvfb");
  root_ = xcb_setup_roots_iterator(xcb_get_setup(connection_)).data->root;

  const std::string resources = fmt::format("Xft.dpi:\t{}\n", 96 * scale);
  xcb_change_property(connection_, XCB_PROP_MODE_REPLACE, root_, atom("RESOURCE_MANAGER"), XCB_ATOM_STRING, 8,
                      resources.size(), resources.data());
  screenshot(1, 1);  // A round trip, after which the property is there.
}

// A gentle end lets the server remove its socket.
Display::~Display() {
  xcb_disconnect(connection_);
  server_.signal(SIGTERM);
  server_.wait();
}

uint32_t Display::atom(std::string_view name) const {
  return owned(xcb_intern_atom_reply(connection_, xcb_intern_atom(connection_, 0, name.size(), name.data()), nullptr))
      ->atom;
}

std::string Display::act(std::string_view words) const {
  Words command{"xdotool"};
  for (const std::string_view word : split(words, ' ')) command.emplace_back(word);
  return run(command, {setting_}).out;
}

Image Display::screenshot(uint32_t width, uint32_t height) const {
  const auto asked = xcb_get_image(connection_, XCB_IMAGE_FORMAT_Z_PIXMAP, root_, 0, 0, width, height, ~0u);
  const auto reply = owned(xcb_get_image_reply(connection_, asked, nullptr));
  const uint8_t* pixels = xcb_get_image_data(reply.get());
  Image image{PixelFormat::Rgba8, width, height, Bytes(pixels, pixels + size_t{width} * height * 4)};
  for (uint8_t *pixel = image.data.data(), *end = pixel + image.data.size(); pixel < end; pixel += 4) {
    std::swap(pixel[0], pixel[2]);
    pixel[3] = 255;
  }
  return image;
}

void Display::set_minimised(uint32_t window, bool minimised) const {
  constexpr uint32_t kNormal = 1;
  constexpr uint32_t kIconic = 3;
  const std::array<uint32_t, 2> state{minimised ? kIconic : kNormal, XCB_NONE};
  xcb_change_property(connection_, XCB_PROP_MODE_REPLACE, window, atom("WM_STATE"), atom("WM_STATE"), 32, state.size(),
                      state.data());
  screenshot(1, 1);
}

// The source's side of the XDND protocol.
void Display::drop(uint32_t window, const Path& file) const {
  const xcb_window_t source = xcb_generate_id(connection_);
  xcb_create_window(connection_, 0, source, root_, 0, 0, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_ONLY, 0, 0, nullptr);
  xcb_set_selection_owner(connection_, source, atom("XdndSelection"), XCB_CURRENT_TIME);
  const auto tell = [&](std::string_view message, uint32_t second, uint32_t third) {
    send(connection_, window,
         xcb_client_message_event_t{
             XCB_CLIENT_MESSAGE, 32, 0, window, atom(message), {.data32 = {source, second, third}}});
  };
  tell("XdndEnter", 5 << 24, atom("text/uri-list"));
  tell("XdndDrop", 0, XCB_CURRENT_TIME);

  const bool asked = eventually([&] {
    const auto event = owned(xcb_poll_for_event(connection_));
    if (!event || (event->response_type & 0x7f) != XCB_SELECTION_REQUEST) return false;
    const auto request = load<xcb_selection_request_event_t>(reinterpret_cast<const uint8_t*>(event.get()));
    const std::string list = fmt::format("file://{}\r\n", to_text(file));
    xcb_change_property(connection_, XCB_PROP_MODE_REPLACE, window, request.property, request.target, 8, list.size(),
                        list.data());
    send(connection_, window,
         xcb_selection_notify_event_t{XCB_SELECTION_NOTIFY, 0, 0, request.time, window, request.selection,
                                      request.target, request.property});
    return true;
  });
  EXPECT_TRUE(asked) << "the window did not ask for what was dropped";
}

}  // namespace granary::test
