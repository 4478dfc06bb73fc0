#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace granary::test {

// A cache server in memory, on a free port of the loopback address, which refuses what a test tells it to.
class MockServer {
 public:
  struct Request {
    bool uploads = false;
    std::string authorization;
    size_t size = 0;
  };
  // Gives the status to refuse with, or 0 to serve. One thread calls it at a time.
  using Judge = std::function<int(const Request& request)>;

  // Like bazel-remote, it refuses an upload without reading it, and hangs up. 0 bytes a second is no limit.
  explicit MockServer(Judge judge = {}, size_t bytes_per_second = 0);
  ~MockServer();

  const std::string& url() const { return url_; }

 private:
  bool receive(int connection, std::string& text) const;
  bool serve_request(int connection);

  Judge judge_;
  size_t bytes_per_second_;
  int listener_ = -1;
  std::string url_;
  std::atomic<bool> stopping_ = false;
  std::mutex mutex_;
  std::map<std::string, std::string> items_;
  std::jthread acceptor_;
};

}  // namespace granary::test
