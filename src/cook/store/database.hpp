#pragma once

#include <functional>

#include "base/disk.hpp"

struct sqlite3;
struct sqlite3_stmt;
struct sqlite3_vfs;  // NOLINT(readability-identifier-naming): SQLite's name

namespace granary::cook {

// A SQLite database that reaches its files through a Disk, so that a test's kills and full disks reach it too.
// It takes no locks and never flushes: the cook holds a lock of its own, and checks every row that it reads.
// The first failure sticks, and makes later calls do nothing.
class Database {
 public:
  Database(Disk& disk, const std::string& path, bool writable);
  ~Database();
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  // Empty while all is well.
  const std::string& failure() const { return failure_; }

  // Any number of statements, which take no parameters.
  void execute(const char* sql);
  // One statement with blobs for parameters. It is compiled once for as long as the same pointer is passed.
  void execute(const char* sql, std::initializer_list<ByteView> parameters);
  // Hands over the columns of each row, until `take` returns false.
  void query(const char* sql, const std::function<bool(std::span<const ByteView>)>& take);

 private:
  bool check(int status);
  bool prepare(const char* sql);

  std::string vfs_name_;
  std::unique_ptr<sqlite3_vfs> vfs_;
  sqlite3* connection_ = nullptr;
  sqlite3_stmt* statement_ = nullptr;
  const char* statement_sql_ = nullptr;
  std::string failure_;
};

}  // namespace granary::cook
