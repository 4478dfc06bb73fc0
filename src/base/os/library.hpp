#pragma once

// Shared libraries that the program can run without.

#include <expected>
#include <string>

namespace granary::os {

// Once loaded, it stays until the program ends.
class Library {
 public:
  // "name" is libname.so, sought as the program's other libraries are, or name.dll beside the program. The error is a
  // sentence that names the file.
  static std::expected<Library, std::string> load(const std::string& name);
  // The same by the whole name of the file, such as libname.so.1.
  static std::expected<Library, std::string> load_file(const std::string& file);

  // Null if it has no such function.
  void* find(const char* function) const;

 private:
  explicit Library(void* handle) : handle_(handle) {}

  void* handle_;
};

}  // namespace granary::os
