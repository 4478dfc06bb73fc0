#pragma once

// Where tests find things, and where they write.

#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include "base/files.hpp"

namespace granary::test {

// Called by main. Test programs are in <checkout>/build/tests, so no path is compiled in and ccache can share them.
void locate_build(const char* test_program);

Path build_folder();
Path project_folder();

// The folder of real files that GRANARY_SHARED names (default ../shared), with corpus/ and expected/ in it.
Path shared_folder();
bool has_corpus();
Path corpus(std::string_view relative = {});

// Every regular file below `folder` with that lower-case extension, or with any; sorted.
std::vector<Path> files_below(const Path& folder, std::string_view extension = {});

// These fail the test if they cannot do their work.
Bytes read_bytes(const Path& path);
std::string read_text(const Path& path);
void write_bytes(const Path& path, ByteView bytes);
void write_text(const Path& path, std::string_view text);
// The copy can be written to, even if the original cannot.
void copy_tree(const Path& from, const Path& to);

// An empty folder that is removed with all that is in it.
class TempFolder {
 public:
  TempFolder();
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  const Path& path() const { return path_; }
  Path operator/(std::string_view relative) const { return path_ / to_path(relative); }

 private:
  Path path_;
};

}  // namespace granary::test

#define REQUIRE_CORPUS() \
  if (!::granary::test::has_corpus()) GTEST_SKIP() << "no corpus; set GRANARY_SHARED to the folder that holds it"
