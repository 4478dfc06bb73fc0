#include "base/os/system.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif

#include "base/disk.hpp"
#include "base/files.hpp"
#include "base/os/windows.hpp"

namespace granary::os {
namespace {

std::string certificate_file_below(const std::string& drive) {
  for (const char* path :
       {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"}) {
    if (real_disk().status(drive + path).kind == FileKind::File) return drive + path;
  }
  return {};
}

}  // namespace

#ifdef _WIN32

std::string variable(const char* name) {
  const wchar_t* value = _wgetenv(widen(name).c_str());
  return value != nullptr ? narrow(value) : "";
}

bool allows_in_names(char byte) {
  return static_cast<uint8_t>(byte) >= ' ' && !std::string_view(R"(<>:"/\|?*)").contains(byte);
}

std::vector<std::string> common_folders() {
  std::vector<std::string> folders;
  for (const char* name : {"HOME", "USERPROFILE", "TEMP", "TMP"}) folders.push_back(plain_path(variable(name)));
  std::erase(folders, "");
  return folders;
}

void make_private(const std::string& /*path*/) {}

// Windows checks a server's certificate itself. Wine accepts any, so there curl must check it against Linux's list; if
// that is missing, no server is trusted.
std::string certificate_file() {
  if (GetProcAddress(GetModuleHandleW(L"ntdll"), "wine_get_version") == nullptr) return {};
  const std::string found = certificate_file_below("Z:");
  return found.empty() ? "Z:/etc/ssl/cert.pem" : found;
}

#else

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool allows_in_names(char byte) { return byte != '/' && byte != '\0'; }

void make_private(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write, ignored);
}

std::vector<std::string> common_folders() {
  std::error_code ignored;
  std::vector<std::string> folders{variable("HOME"), variable("USERPROFILE"),
                                   to_text(std::filesystem::temp_directory_path(ignored)), "/tmp"};
  std::erase(folders, "");
  return folders;
}

std::string certificate_file() { return certificate_file_below(""); }

#endif

int core_count() {
  auto count = static_cast<int64_t>(std::thread::hardware_concurrency());
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) count = CPU_COUNT(&allowed);
  // A container's share of the processor, as so much time in each period. With no limit the first word is "max".
  int64_t quota = 0;
  int64_t period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period > 0) {
    count = std::min(count, (quota + period - 1) / period);
  }
#endif
  return static_cast<int>(std::max<int64_t>(count, 1));
}

}  // namespace granary::os
