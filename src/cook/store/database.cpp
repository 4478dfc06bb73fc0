#include "cook/store/database.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <sqlite3.h>

namespace granary::cook {
namespace {

struct VfsFile : sqlite3_file {
  OpenFile* file;
};

OpenFile& file_of(sqlite3_file* handle) { return *static_cast<VfsFile*>(handle)->file; }
Disk& disk_of(sqlite3_vfs* vfs) { return *static_cast<Disk*>(vfs->pAppData); }

int read_file_range(sqlite3_file* handle, void* buffer, int count, sqlite3_int64 offset) {
  const std::span destination(static_cast<uint8_t*>(buffer), count);
  const Result<size_t> got = file_of(handle).read(offset, destination);
  if (!got) return SQLITE_IOERR_READ;
  std::ranges::fill(destination.subspan(*got), 0);
  return *got == destination.size() ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
}

constexpr sqlite3_io_methods kFileMethods{
    .iVersion = 1,
    .xClose =
        [](sqlite3_file* handle) {
          delete &file_of(handle);
          return SQLITE_OK;
        },
    .xRead = read_file_range,
    .xWrite =
        [](sqlite3_file* handle, const void* buffer, int count, sqlite3_int64 offset) {
          const ByteView bytes(static_cast<const uint8_t*>(buffer), count);
          return file_of(handle).write(offset, bytes) ? SQLITE_OK : SQLITE_IOERR_WRITE;
        },
    .xTruncate = [](sqlite3_file* handle,
                    sqlite3_int64 size) { return file_of(handle).truncate(size) ? SQLITE_OK : SQLITE_IOERR_TRUNCATE; },
    .xSync = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xFileSize =
        [](sqlite3_file* handle, sqlite3_int64* size) {
          *size = file_of(handle).size();
          return SQLITE_OK;
        },
    .xLock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xCheckReservedLock =
        [](sqlite3_file*, int* reserved) {
          *reserved = 0;
          return SQLITE_OK;
        },
    .xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; },
    .xSectorSize = [](sqlite3_file*) { return 512; },
    .xDeviceCharacteristics = [](sqlite3_file*) { return 0; },
};

int open_file(sqlite3_vfs* vfs, const char* path, sqlite3_file* handle, int flags, int* granted) {
  handle->pMethods = nullptr;
  if (path == nullptr) return SQLITE_CANTOPEN;
  auto file = disk_of(vfs).open(path, (flags & SQLITE_OPEN_READONLY) != 0 ? OpenMode::Read : OpenMode::Update);
  if (!file) return SQLITE_CANTOPEN;
  static_cast<VfsFile*>(handle)->file = file->release();
  handle->pMethods = &kFileMethods;
  if (granted != nullptr) *granted = flags;
  return SQLITE_OK;
}

sqlite3_vfs make_vfs(Disk& disk, const char* name) {
  sqlite3_vfs vfs = *sqlite3_vfs_find(nullptr);  // For its clock and random numbers.
  vfs.szOsFile = sizeof(VfsFile);
  vfs.mxPathname = 1 << 15;
  vfs.zName = name;
  vfs.pAppData = &disk;
  vfs.xOpen = open_file;
  vfs.xDelete = [](sqlite3_vfs* self, const char* path, int) {
    return disk_of(self).remove_file(path) ? SQLITE_OK : SQLITE_IOERR_DELETE;
  };
  vfs.xAccess = [](sqlite3_vfs* self, const char* path, int, int* exists) {
    *exists = static_cast<int>(disk_of(self).status(path).version.size != 0);
    return SQLITE_OK;
  };
  vfs.xFullPathname = [](sqlite3_vfs*, const char* path, int size, char* full) {
    sqlite3_snprintf(size, full, "%s", path);
    return SQLITE_OK;
  };
  return vfs;
}

}  // namespace

Database::Database(Disk& disk, const std::string& path, bool writable)
    : vfs_name_(fmt::format("granary-{}", fmt::ptr(this))),
      vfs_(std::make_unique<sqlite3_vfs>(make_vfs(disk, vfs_name_.c_str()))) {
  sqlite3_vfs_register(vfs_.get(), 0);
  const int access = writable ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
  const std::string not_a_uri = path.starts_with("file:") ? "./" + path : path;
  check(sqlite3_open_v2(not_a_uri.c_str(), &connection_, access | SQLITE_OPEN_NOMUTEX, vfs_name_.c_str()));
}

Database::~Database() {
  sqlite3_close(connection_);
  sqlite3_vfs_unregister(vfs_.get());
}

bool Database::check(int status) {
  failed_ = failed_ || (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE);
  return !failed_;
}

void Database::query(const char* sql, const std::function<bool(std::span<const ByteView>)>& take) {
  sqlite3_stmt* prepared = nullptr;
  if (failed_ || !check(sqlite3_prepare_v2(connection_, sql, -1, &prepared, nullptr))) return;
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
  std::vector<ByteView> columns(sqlite3_column_count(prepared));
  int status = SQLITE_OK;
  while ((status = sqlite3_step(prepared)) == SQLITE_ROW) {
    for (int i = 0; i < std::ssize(columns); ++i) {
      const auto* blob = static_cast<const uint8_t*>(sqlite3_column_blob(prepared, i));
      columns[i] = ByteView(blob, sqlite3_column_bytes(prepared, i));
    }
    if (!take(columns)) break;
  }
  check(status);
}

}  // namespace granary::cook
