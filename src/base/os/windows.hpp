#pragma once

// What the Windows files of this folder share. No other layer includes this.
#ifdef _WIN32

#include <memory>
#include <string>
#include <string_view>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "base/result.hpp"

namespace granary::os {

// UTF-8 to UTF-16, and back. What is no letter becomes U+FFFD.
std::wstring widen(std::string_view text);
std::string narrow(std::wstring_view text);

// With `/` for each `\`, a capital drive letter, and without the prefix that lifts the limit on length.
std::string plain_path(std::string_view path);
// A plain path that starts with "C:/" or "//server/share/", and has no `.`, `..` or empty part. As on Windows, `..`
// undoes the part before it even if that is a link. Unlike there, "C:" is the drive's top folder.
std::string full_path(std::string_view path);
// For the system's calls. It may be of any length, and no part of it is taken for a device or loses its last dot.
std::wstring system_path(std::string_view path);

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

// Null on failure. Other programs may write, replace and remove the file meanwhile, as on other systems.
Handle open_handle(std::string_view path, DWORD access, DWORD disposition, DWORD flags);
// Of a file or a folder, only to ask about it. No other program can stand in the way of this.
Handle open_for_facts(std::string_view path, DWORD flags = 0);
// The plain path of what is open, as the disk spells it and with no link in it. Empty if the disk cannot tell.
std::string final_path(HANDLE handle);

// The entries of a folder, as `visit(entry)`, without `.` and `..`. Gives the system's error, or 0.
template <class Visit>
DWORD for_each_entry(std::string_view folder, Visit visit) {
  std::wstring pattern = system_path(folder);
  pattern += pattern.ends_with(L'\\') ? L"*" : L"\\*";
  WIN32_FIND_DATAW entry{};
  HANDLE search = FindFirstFileExW(pattern.c_str(), FindExInfoBasic, &entry, FindExSearchNameMatch, nullptr,
                                   FIND_FIRST_EX_LARGE_FETCH);
  // The top of an empty drive lacks even `.`.
  if (search == INVALID_HANDLE_VALUE) return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : GetLastError();
  const std::unique_ptr<void, decltype(&FindClose)> closer(search, &FindClose);
  do {
    const std::wstring_view name = entry.cFileName;
    if (name != L"." && name != L"..") visit(entry);
  } while (FindNextFileW(search, &entry));
  return GetLastError() == ERROR_NO_MORE_FILES ? 0 : GetLastError();
}

// What the system says of one of its errors, in English where it can, with no full stop.
std::string describe_error(DWORD number);

}  // namespace granary::os

#endif
