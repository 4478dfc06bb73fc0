#include "cook/mock_server.hpp"

#include <array>

#include <fmt/format.h>

#include "cook/nginx.hpp"
#include "cook/sockets.hpp"
#include "support/environment.hpp"

namespace granary::test {
namespace {

bool wait_for_input(int socket, const std::atomic<bool>& stopping) {
  while (!stopping && !has_input(socket, 10)) continue;
  return !stopping;
}

// Empty if there is no such header.
std::string header_of(const std::string& head, const std::string& name) {
  const size_t line = head.find("\r\n" + name + ": ");
  if (line == std::string::npos) return "";
  const size_t value = line + name.size() + 4;
  return head.substr(value, head.find('\r', value) - value);
}

void answer(int connection, int status, const std::string& body) {
  const std::string text = fmt::format("HTTP/1.1 {} -\r\nContent-Length: {}\r\n{}\r\n{}", status, body.size(),
                                       status == 200 || status == 404 ? "" : "Connection: close\r\n", body);
  send(connection, text.data(), text.size(), kNoSignal);
}

}  // namespace

MockServer::MockServer(Judge judge, size_t bytes_per_second)
    : judge_(std::move(judge)), bytes_per_second_(bytes_per_second), listener_(open_socket()) {
  set_variable("no_proxy", "127.0.0.1");
  url_ = fmt::format("http://127.0.0.1:{}", bind_to_free_port(listener_));
  listen(listener_, 16);
  acceptor_ = std::jthread([this] {
    std::vector<std::jthread> connections;
    while (wait_for_input(listener_, stopping_)) {
      connections.emplace_back([this, connection = static_cast<int>(accept(listener_, nullptr, nullptr))] {
        while (serve_request(connection)) continue;
        close_socket(connection);
      });
    }
  });
}

MockServer::~MockServer() {
  stopping_ = true;
  acceptor_.join();
  close_socket(listener_);
}

bool MockServer::receive(int connection, std::string& text) const {
  std::array<char, 16 << 10> buffer{};
  const ssize_t got = wait_for_input(connection, stopping_) ? recv(connection, buffer.data(), buffer.size(), 0) : 0;
  if (got <= 0) return false;
  text.append(buffer.data(), got);
  if (bytes_per_second_ != 0)
    std::this_thread::sleep_for(std::chrono::microseconds(got * 1'000'000 / bytes_per_second_));
  return true;
}

bool MockServer::serve_request(int connection) {
  std::string body;
  while (!body.contains("\r\n\r\n")) {
    if (!receive(connection, body)) return false;
  }
  const std::string head = body.substr(0, body.find("\r\n\r\n") + 4);
  body.erase(0, head.size());
  const std::string path = head.substr(4, head.find(' ', 4) - 4);
  const Request request{.uploads = head.starts_with("PUT"),
                        .authorization = header_of(head, "Authorization"),
                        .size = std::stoul("0" + header_of(head, "Content-Length"))};
  std::unique_lock lock(mutex_);
  if (const int refusal = judge_ ? judge_(request) : 0) {
    answer(connection, refusal, "");
    return false;
  }
  lock.unlock();
  while (body.size() < request.size) {
    if (!receive(connection, body)) return false;
  }
  lock.lock();
  if (request.uploads) items_[path] = std::move(body);
  const auto item = items_.find(path);
  answer(connection, item != items_.end() ? 200 : 404, item != items_.end() && !request.uploads ? item->second : "");
  return true;
}

}  // namespace granary::test
