#include "cook/nginx.hpp"

#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <thread>

#include "cook/sockets.hpp"
#include "support/environment.hpp"

namespace granary::test {

int bind_to_free_port(int socket) {
  sockaddr_in address{.sin_family = AF_INET};
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  const bool bound = bind(socket, generic, size) == 0 && getsockname(socket, generic, &size) == 0;
  if (!bound) throw std::runtime_error("there is no free port");
  return ntohs(address.sin_port);
}

int free_port() {
  const int probe = open_socket();
  const int port = bind_to_free_port(probe);
  close_socket(probe);
  return port;
}

void fill_in(std::string& text, const std::string& word, const std::string& value) {
  for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + value.size())) {
    text.replace(at, word.size(), value);
  }
}

void make_certificate(const std::string& key, const std::string& certificate) {
  LinuxProcess({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj",
                "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate})
      .wait();
}

void wait_for_nginx(LinuxProcess& nginx, const Path& pid_file) {
  while (!std::filesystem::exists(pid_file)) {
    if (!nginx.running()) throw std::runtime_error("nginx did not start: " + nginx.err());
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

Nginx::Nginx(const std::string& rules, bool tls) {
  set_variable("no_proxy", "127.0.0.1");
  const std::string folder = linux_path(folder_.path());
  std::string tls_rules;
  if (tls) {
    make_certificate(folder + "/key.pem", linux_path(certificate()));
    tls_rules = "ssl_certificate " + linux_path(certificate()) + "; ssl_certificate_key " + folder + "/key.pem;";
  }
  const std::string port = std::to_string(free_port());
  url_ = (tls ? "https" : "http") + ("://127.0.0.1:" + port);
  std::string config = read_text(project_folder() / "tests/cook/nginx.conf");
  fill_in(config, "@FOLDER@", folder);
  fill_in(config, "@PORT@", port);
  fill_in(config, "@LISTEN@", tls ? "ssl" : "");
  fill_in(config, "@RULES@", tls_rules + rules);
  write_text(folder_ / "nginx.conf", config);

  const char* tools = std::getenv("GRANARY_TOOLS");
  const std::string program = tools != nullptr ? std::string(tools) + "/sbin/nginx" : "nginx";
  process_.emplace(std::vector<std::string>{program, "-p", folder, "-e", "stderr", "-c", folder + "/nginx.conf"});
  wait_for_nginx(*process_, folder_ / "nginx.pid");
}

std::string Nginx::stop() {
  // With no master process, nginx overlooks a signal that comes just before it starts to wait for events.
  for (; process_->running(); std::this_thread::sleep_for(std::chrono::milliseconds(5))) process_->signal(SIGTERM);
  return read_text(folder_ / "access.log");
}

void Nginx::freeze() { process_->signal(kStopSignal); }

}  // namespace granary::test
