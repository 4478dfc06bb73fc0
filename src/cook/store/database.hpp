#pragma once

#include <functional>

#include "base/disk.hpp"

struct sqlite3;
struct sqlite3_vfs;  // NOLINT(readability-identifier-naming): SQLite's name

namespace granary::cook {

// Reads a SQLite database through a Disk, so that a test's fake one serves it too. It takes no locks: the cook holds
// one of its own. The first failure sticks, and makes later calls do nothing.
class Database {
 public:
  // With `writable`, a transaction that was killed is undone.
  Database(Disk& disk, const std::string& path, bool writable);
  ~Database();
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  bool failed() const { return failed_; }

  // Hands over the columns of each row, until `take` returns false.
  void query(const char* sql, const std::function<bool(std::span<const ByteView>)>& take);

 private:
  bool check(int status);

  std::string vfs_name_;
  std::unique_ptr<sqlite3_vfs> vfs_;
  sqlite3* connection_ = nullptr;
  bool failed_ = false;
};

}  // namespace granary::cook
