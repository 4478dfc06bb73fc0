#pragma once

#include "cook/linux_process.hpp"

namespace granary::test {

// Of the loopback address.
int bind_to_free_port(int socket);
int free_port();

void fill_in(std::string& text, const std::string& word, const std::string& value);
// For 127.0.0.1, signed by itself.
void make_certificate(const std::string& key, const std::string& certificate);
// nginx writes that file once it is listening.
void wait_for_nginx(LinuxProcess& nginx, const Path& pid_file);

// A real nginx on a free port of the loopback address, serving an empty cache.
class Nginx {
 public:
  // `rules` go in its server block. With `tls` it has a certificate of its own making.
  explicit Nginx(const std::string& rules = {}, bool tls = false);

  const std::string& url() const { return url_; }
  Path store() const { return folder_ / "store"; }
  Path certificate() const { return folder_ / "certificate.pem"; }
  // Ends the server and gives its log: "METHOD /path status connection" on each line.
  std::string stop();
  // It still accepts connections, and answers none.
  void freeze();

 private:
  TempFolder folder_;
  std::string url_;
  std::optional<LinuxProcess> process_;
};

}  // namespace granary::test
