#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <set>

#include "base/disk.hpp"

namespace granary::test {

// Files by their path below some folder. A folder with nothing in it is there too, with a slash at its end.
// So is a link, as "<link>".
using Tree = std::map<std::string, std::string>;

Tree read_tree(Disk& disk, const std::string& folder);

// A disk in memory, whose clock moves only by hand.
class FakeDisk final : public Disk {
 public:
  static constexpr int64_t kSecond = 1'000'000'000;

  // What a user does. None of it counts as a write, or can fail.
  void advance(int64_t ns) { now_ += ns; }
  void put(const std::string& path, std::string_view text);
  std::string get(const std::string& path) const;
  void erase(const std::string& path);  // A file, or a folder and all in it.
  void move(const std::string& from, const std::string& to);
  void make_link(const std::string& path, const std::string& target);  // `target` is a whole path.
  void copy_from(const FakeDisk& other, const std::string& from, const std::string& to);
  int64_t date_of(const std::string& path) const;
  void set_date(const std::string& path, int64_t ns);

  // After `count` more writes the next is cut short and all later ones fail, as if the program had died there.
  void kill_after(size_t count) { fail_writes(count, SIZE_MAX); }
  // The same for `span` writes only, as on a disk that is briefly full.
  void fail_writes(size_t count, size_t span);
  // Ends either; says whether any write failed.
  bool recover();
  // Restarts the machine. Files below `folder` written since `since_ns` keep their size and dates, and hold zeros.
  void cut_power(const std::string& folder, int64_t since_ns);

  int64_t tick_ns = 1;  // How finely dates are kept.
  bool ignores_case = false;
  bool lists_backwards = false;
  std::set<std::string> unreadable;
  std::string other_disk;  // A folder that is a file system of its own.
  std::function<void(const std::string& path)> before_open;

  // What the program has done; clear them at will.
  std::multiset<std::string> opened;  // For reading.
  std::multiset<std::string> listed;  // With each entry's status.
  std::set<std::string> written;

  int64_t now_ns() const override { return now_; }
  uint64_t boot_id() const override { return boot_; }
  FileStatus status(const std::string& path) const override;
  FileStatus own_status(const std::string& path) const override;
  Result<std::vector<FolderEntry>> list(const std::string& folder, bool with_status) const override;
  Result<std::unique_ptr<OpenFile>> open(const std::string& path, OpenMode mode) override;
  Result<> make_folders(const std::string& path) override;
  Result<> rename(const std::string& from, const std::string& to) override;
  bool can_rename_between(const std::string& one, const std::string& other) const override;
  Result<> remove_file(const std::string& path) override;
  bool remove_empty_folder(const std::string& path) override;
  std::unique_ptr<OpenFolder> open_folder(const std::string& path) const override;

 private:
  struct Node {
    bool is_folder = false;
    std::string bytes;
    uint64_t inode = 0;
    int64_t modified_ns = 0;
    int64_t changed_ns = 0;
    std::string target;  // Of a link.
    int locks = 0;       // -1 for an exclusive one.
    std::map<std::string, std::shared_ptr<Node>, std::less<>> children;
  };
  class File;
  class Folder;

  std::shared_ptr<Node> find(std::string_view path) const;
  std::shared_ptr<Node> find_own(std::string_view path) const;  // A link at the end is not followed.
  std::shared_ptr<Node> follow(std::shared_ptr<Node> node) const;
  bool is_on_other_disk(std::string_view path) const;
  std::shared_ptr<Node> child_of(const Node& folder, std::string_view name) const;
  std::shared_ptr<Node> create(std::string_view path, bool is_folder);
  void link(std::string_view path, std::shared_ptr<Node> node);
  void unlink(std::string_view path);
  void touch(Node& node) const;
  Result<> spend_write(const std::string& path);
  static FileStatus status_of(const Node& node);
  static FileStatus own_status_of(const Node* node);

  mutable std::recursive_mutex mutex_;
  std::shared_ptr<Node> root_ = std::make_shared<Node>(true);
  int64_t now_ = 1000 * kSecond + 1;
  uint64_t boot_ = 1;
  uint64_t last_inode_ = 0;
  size_t good_writes_ = SIZE_MAX;
  size_t bad_writes_ = 0;
  bool failed_ = false;
};

}  // namespace granary::test
