#include "base/os/windows.hpp"

#ifdef _WIN32

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/text.hpp"

namespace granary::os {
namespace {

bool has_drive(std::string_view path) {
  return path.size() >= 2 && path[1] == ':' && to_lower(path[0]) >= 'a' && to_lower(path[0]) <= 'z';
}

// Calls `get(buffer, capacity)`, which gives the length that it wrote or else the capacity that it needs.
template <class Get>
std::string path_from(Get get) {
  std::wstring text(MAX_PATH, 0);
  while (true) {
    const size_t size = get(text.data(), static_cast<DWORD>(text.size()));
    const bool fitted = size < text.size();
    text.resize(size);
    if (fitted) return plain_path(narrow(text));
  }
}

// Only the start of a path is given to the system, which would change odd names in the rest.
std::string anchored(const std::string& path) {
  if (path.starts_with("//") || (has_drive(path) && (path.size() == 2 || path[2] == '/'))) return path;
  const size_t start = has_drive(path) ? 2 : path.starts_with('/') ? 1 : 0;
  const std::wstring anchor = start == 0 ? L"." : widen(path.substr(0, start));
  const auto resolve = [&](wchar_t* text, DWORD size) { return GetFullPathNameW(anchor.c_str(), size, text, nullptr); };
  return path_from(resolve) + '/' + path.substr(start);
}

}  // namespace

std::wstring widen(std::string_view text) {
  std::wstring wide(text.size(), 0);
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), std::ssize(text), wide.data(), std::ssize(wide)));
  return wide;
}

std::string narrow(std::wstring_view text) {
  std::string bytes(text.size() * 3, 0);
  bytes.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), std::ssize(text), bytes.data(), std::ssize(bytes), nullptr,
                                   nullptr));
  return bytes;
}

std::string plain_path(std::string_view path) {
  std::string plain(path);
  std::ranges::replace(plain, '\\', '/');
  if (equal_ignoring_case(plain.substr(0, 8), "//?/unc/")) plain.erase(2, 6);
  if (plain.starts_with("//?/") && has_drive(plain.substr(4))) plain.erase(0, 4);
  if (has_drive(plain)) plain[0] = static_cast<char>(to_lower(plain[0]) - 'a' + 'A');
  return plain;
}

std::string full_path(std::string_view path) {
  const std::string whole = anchored(plain_path(path));
  const bool is_shared = whole.starts_with("//");
  const size_t root_parts = is_shared ? 2 : 1;
  std::vector<std::string> parts;
  for (const std::string_view part : split(whole, '/')) {
    const bool in_root = parts.size() < root_parts;
    if (part == ".." && parts.size() > root_parts) parts.pop_back();
    if (!part.empty() && (in_root || (part != "." && part != ".."))) parts.emplace_back(part);
  }
  return fmt::format("{}{}{}", is_shared ? "//" : "", join(parts, "/"), parts.size() == root_parts ? "/" : "");
}

std::wstring system_path(std::string_view path) {
  std::string full = full_path(path);
  if (!full.starts_with("//")) {
    full.insert(0, "//?/");
  } else if (!full.starts_with("//?/") && !full.starts_with("//./")) {
    full.insert(2, "?/UNC/");
  }
  std::ranges::replace(full, '/', '\\');
  return widen(full);
}

Handle open_handle(std::string_view path, DWORD access, DWORD disposition, DWORD flags) {
  constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  // No file has an empty path, though full_path would take it for `.`.
  const std::wstring name = path.empty() ? L"" : system_path(path);
  HANDLE handle = CreateFileW(name.c_str(), access, kShareAll, nullptr, disposition, flags, nullptr);
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

Handle open_for_facts(std::string_view path, DWORD flags) {
  return open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags);
}

std::string final_path(HANDLE handle) {
  return path_from([&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(handle, text, size, 0); });
}

std::string describe_error(DWORD number) {
  constexpr DWORD kFlags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
  std::array<wchar_t, 512> text{};
  for (const DWORD language : {MAKELANGID(LANG_ENGLISH, SUBLANG_ENGLISH_US), 0}) {
    if (FormatMessageW(kFlags, nullptr, number, language, text.data(), text.size(), nullptr) == 0) continue;
    const std::string message = narrow(text.data());
    return message.substr(0, message.find_last_not_of(". \r\n") + 1);
  }
  return fmt::format("error {} of Windows", number);
}

}  // namespace granary::os

#endif
