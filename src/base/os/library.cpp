#include "base/os/library.hpp"

#ifndef _WIN32
#include <dlfcn.h>
#endif

#include "base/os/windows.hpp"

namespace granary::os {

#ifdef _WIN32

std::expected<Library, std::string> Library::load(const std::string& name) { return load_file(name + ".dll"); }

std::expected<Library, std::string> Library::load_file(const std::string& file) {
  // Never from the current folder, which may be a client that somebody else made.
  constexpr DWORD kPlaces = LOAD_LIBRARY_SEARCH_APPLICATION_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32;
  SetDllDirectoryW(L"");  // Nor what the library loads later, such as a driver.
  // Otherwise a damaged file brings up a message box.
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, nullptr);
  if (HMODULE handle = LoadLibraryExW(widen(file).c_str(), nullptr, kPlaces)) return Library(handle);
  const DWORD number = GetLastError();
  return std::unexpected(file + ": " + describe_error(number));
}

void* Library::find(const char* function) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), function));
}

#else

std::expected<Library, std::string> Library::load(const std::string& name) {
#ifdef __APPLE__
  return load_file("@rpath/lib" + name + ".dylib");
#else
  return load_file("lib" + name + ".so");
#endif
}

std::expected<Library, std::string> Library::load_file(const std::string& file) {
  if (void* handle = dlopen(file.c_str(), RTLD_NOW)) return Library(handle);
  return std::unexpected(dlerror());
}

void* Library::find(const char* function) const { return dlsym(handle_, function); }

#endif

}  // namespace granary::os
