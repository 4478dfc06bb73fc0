#include "catalogue/server.hpp"

#include <algorithm>
#include <array>
#include <thread>

#include <httplib.h>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "catalogue/codes.hpp"
#include "catalogue/page_files.hpp"

namespace granary::catalogue {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr const char* kContentPolicy =
    "default-src 'self'; img-src 'self' data: blob:; connect-src 'self' data: blob:; "
    "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

std::string content_type_of(std::string_view name) {
  const auto page = std::ranges::find(page_files(), name, &PageFile::name);
  if (page != page_files().end()) return std::string(page->content_type);
  const std::string_view ending = extension_of(name);
  if (ending == ".glb") return "model/gltf-binary";
  if (ending == ".png") return "image/png";
  if (ending == ".jpg") return "image/jpeg";
  return "application/json";
}

// Another site can point a name of its own at this machine, but its requests then carry that name. Any port will do,
// since a tunnel may have another at its far end.
bool is_own_host(std::string_view host) {
  constexpr std::array<std::string_view, 3> kNames{"localhost", "127.0.0.1", "[::1]"};
  const size_t colon = host.find_last_not_of("0123456789");
  if (colon != std::string_view::npos && host[colon] == ':') host = host.substr(0, colon);
  return std::ranges::contains(kNames, host);
}

bool is_foreign(const httplib::Request& request) {
  const std::string host = to_lower(request.get_header_value("Host"));
  if (request.get_header_value_count("Host") != 1 || !is_own_host(host)) return true;
  if (request.has_header("Origin") && to_lower(request.get_header_value("Origin")) != "http://" + host) return true;
  // A picture in another site's page is asked for with no Origin. A link from there may still be followed.
  const std::string site = request.get_header_value("Sec-Fetch-Site");
  return (site == "cross-site" || site == "same-site") && request.get_header_value("Sec-Fetch-Mode") != "navigate";
}

void refuse(httplib::Response& response, int status, const char* reason) {
  response.status = status;
  response.set_content(reason, "text/plain; charset=utf-8");
}

void answer(const GetFile& get, const httplib::Request& request, httplib::Response& response) {
  if (is_foreign(request)) {
    refuse(response, httplib::Forbidden_403, "Open this page at localhost or 127.0.0.1.\n");
    return;
  }
  if (request.method != "GET" && request.method != "HEAD") {
    response.set_header("Allow", "GET, HEAD");
    response.set_header("Connection", "close");
    refuse(response, httplib::MethodNotAllowed_405, "This server is read-only.\n");
    return;
  }
  // The name is only looked up among the site's files. It never reaches the disk.
  const std::string name = request.path.size() > 1 ? request.path.substr(1) : "index.html";
  const std::shared_ptr<const std::string> bytes = get(name, request.get_param_value("id"));
  if (!bytes) {
    refuse(response, httplib::NotFound_404, "The catalogue has no such file.\n");
    return;
  }
  const std::string tag = '"' + to_string(hash_text(*bytes)) + '"';
  response.set_header("ETag", tag);
  if (request.get_header_value("If-None-Match") == tag) {
    response.status = httplib::NotModified_304;
    return;
  }
  response.status = httplib::OK_200;
  response.set_content(*bytes, content_type_of(name));
}

// The library's own choice would let two servers share a port. So would SO_REUSEADDR on Windows; elsewhere that only
// lets a server start again at once.
void set_socket_options([[maybe_unused]] socket_t socket) {
#ifndef _WIN32
  httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1);
#endif
}

}  // namespace

Result<> serve(const GetFile& get, int port, const std::function<void(int port)>& while_serving) {
  httplib::Server server;
  server.set_socket_options(set_socket_options);
  server.set_tcp_nodelay(true);
  server.set_payload_max_length(0);
  server.set_default_headers({{"Cache-Control", "no-cache"},
                              {"Content-Security-Policy", kContentPolicy},
                              {"Cross-Origin-Resource-Policy", "same-origin"},
                              {"X-Content-Type-Options", "nosniff"}});
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    answer(get, request, response);
    return httplib::Server::HandlerResponse::Handled;
  });
  server.set_exception_handler([](const httplib::Request&, httplib::Response& response, const std::exception_ptr&) {
    refuse(response, httplib::InternalServerError_500, "The file could not be made.\n");
  });

  int bound = port;
  if (port == 0) {
    bound = server.bind_to_any_port(kLoopback);
  } else if (!server.bind_to_port(kLoopback, port)) {
    bound = -1;
  }
  if (bound < 0) return fail(kPortTaken, "port {} is in use, or may not be used", port);

  std::thread listener([&] { server.listen_after_bind(); });
  server.wait_until_ready();
  while_serving(bound);
  server.stop();
  listener.join();
  return {};
}

}  // namespace granary::catalogue
