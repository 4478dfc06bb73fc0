#include "cook/fake_disk.hpp"

#include <algorithm>
#include <array>

#include "base/codes.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"

namespace granary::test {
namespace {

Failure refuse(const Code& code, const std::string& path) { return Failure(error(code, "the disk refuses").in(path)); }

void add_to_tree(Disk& disk, const std::string& folder, const std::string& prefix, Tree& tree) {
  const std::vector<FolderEntry> entries = disk.list(folder, true).value_or(std::vector<FolderEntry>{});
  if (entries.empty() && !prefix.empty()) tree[prefix];
  for (const FolderEntry& entry : entries) {
    const std::string path = join_name(folder, entry.name);
    if (disk.own_status(path).kind == FileKind::Link) {
      tree[prefix + entry.name] = "<link>";
      continue;
    }
    if (entry.status.kind == FileKind::Folder) add_to_tree(disk, path, prefix + entry.name + '/', tree);
    if (entry.status.kind == FileKind::File) tree[prefix + entry.name] = as_text(disk.read(path).value_or(Bytes{}));
  }
}

}  // namespace

Tree read_tree(Disk& disk, const std::string& folder) {
  Tree tree;
  add_to_tree(disk, folder, "", tree);
  return tree;
}

class FakeDisk::File final : public OpenFile {
 public:
  File(FakeDisk& disk, std::shared_ptr<Node> node, std::string path)
      : disk_(disk), node_(std::move(node)), path_(std::move(path)) {}

  ~File() override {
    const std::scoped_lock lock(disk_.mutex_);
    node_->locks -= held_;
  }

  uint64_t size() const override {
    const std::scoped_lock lock(disk_.mutex_);
    return node_->bytes.size();
  }

  Result<size_t> read(uint64_t offset, std::span<uint8_t> destination) const override {
    const std::scoped_lock lock(disk_.mutex_);
    if (offset >= size()) return 0;
    return node_->bytes.copy(reinterpret_cast<char*>(destination.data()), destination.size(), offset);
  }

  Result<> write(uint64_t offset, ByteView bytes) override {
    const std::scoped_lock lock(disk_.mutex_);
    const bool failed_before = disk_.failed_;
    Result<> allowed = disk_.spend_write(path_);
    if (!allowed && failed_before) return allowed;
    if (!allowed) bytes = bytes.first(bytes.size() / 2);
    node_->bytes.resize(std::max(size(), offset + bytes.size()));
    node_->bytes.replace(offset, bytes.size(), as_text(bytes));
    disk_.touch(*node_);
    return allowed;
  }

  Result<> truncate(uint64_t size) override {
    const std::scoped_lock lock(disk_.mutex_);
    GRANARY_CHECK(disk_.spend_write(path_));
    node_->bytes.resize(size);
    disk_.touch(*node_);
    return {};
  }

  bool try_lock(bool exclusive) override {
    const std::scoped_lock lock(disk_.mutex_);
    if (node_->locks < 0 || (exclusive && node_->locks > 0)) return false;
    held_ = exclusive ? -1 : 1;
    node_->locks += held_;
    return true;
  }

 private:
  FakeDisk& disk_;
  std::shared_ptr<Node> node_;
  std::string path_;
  int held_ = 0;
};

// Like a real one, it stays with the folder that it was opened on.
class FakeDisk::Folder final : public OpenFolder {
 public:
  Folder(const FakeDisk& disk, std::shared_ptr<Node> node) : disk_(disk), node_(std::move(node)) {}

  FileStatus own_status(const char* name) const override {
    const std::scoped_lock lock(disk_.mutex_);
    return own_status_of(disk_.child_of(*node_, name).get());
  }

 private:
  const FakeDisk& disk_;
  std::shared_ptr<Node> node_;
};

std::unique_ptr<OpenFolder> FakeDisk::open_folder(const std::string& path) const {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<Node> node = find(path);
  if (!node || !node->is_folder) return nullptr;
  return std::make_unique<Folder>(*this, std::move(node));
}

std::shared_ptr<FakeDisk::Node> FakeDisk::child_of(const Node& folder, std::string_view name) const {
  auto child = folder.children.find(name);
  if (ignores_case) {
    child = std::ranges::find_if(folder.children, [&](auto& other) { return equal_ignoring_case(other.first, name); });
  }
  return child != folder.children.end() ? child->second : nullptr;
}

std::shared_ptr<FakeDisk::Node> FakeDisk::follow(std::shared_ptr<Node> node) const {
  if (node && !node->target.empty()) node = find(node->target);
  return node;
}

std::shared_ptr<FakeDisk::Node> FakeDisk::find(std::string_view path) const { return follow(find_own(path)); }

std::shared_ptr<FakeDisk::Node> FakeDisk::find_own(std::string_view path) const {
  std::shared_ptr<Node> node = root_;
  while (!path.empty()) {
    node = follow(std::move(node));
    if (!node) break;
    const std::string_view part = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(part.size() + 1, path.size()));
    node = child_of(*node, part);
  }
  return node;
}

void FakeDisk::touch(Node& node) const { node.modified_ns = node.changed_ns = now_ / tick_ns * tick_ns; }

void FakeDisk::unlink(std::string_view path) {
  const std::shared_ptr<Node> node = find_own(path);
  if (!node) return;
  Node& folder = *find(folder_of(path));
  std::erase_if(folder.children, [&](const auto& child) { return child.second == node; });
  touch(folder);
}

// Makes the folders above, replacing any file that is in the way.
void FakeDisk::link(std::string_view path, std::shared_ptr<Node> node) {
  std::shared_ptr<Node> folder = find(folder_of(path));
  if (!folder || !folder->is_folder) folder = create(folder_of(path), true);
  unlink(path);
  folder->children[std::string(file_name_of(path))] = std::move(node);
  touch(*folder);
}

std::shared_ptr<FakeDisk::Node> FakeDisk::create(std::string_view path, bool is_folder) {
  auto node = std::make_shared<Node>(is_folder, "", ++last_inode_);
  touch(*node);
  link(path, node);
  return node;
}

void FakeDisk::put(const std::string& path, std::string_view text) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<Node> node = find(path);
  if (!node || node->is_folder) node = create(path, false);
  node->bytes = text;
  touch(*node);
}

std::string FakeDisk::get(const std::string& path) const {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Node> node = find(path);
  return node ? node->bytes : "<absent>";
}

void FakeDisk::erase(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  unlink(path);
}

void FakeDisk::move(const std::string& from, const std::string& to) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Node> node = find_own(from);
  unlink(from);
  node->changed_ns = now_ / tick_ns * tick_ns;
  link(to, node);
}

void FakeDisk::make_link(const std::string& path, const std::string& target) {
  const std::scoped_lock lock(mutex_);
  create(path, false)->target = target;
}

void FakeDisk::copy_from(const FakeDisk& other, const std::string& from, const std::string& to) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Node> original = other.find(from);
  if (!original) return;
  create(to, original->is_folder)->bytes = original->bytes;
  for (const auto& child : original->children)
    copy_from(other, join_name(from, child.first), join_name(to, child.first));
}

int64_t FakeDisk::date_of(const std::string& path) const { return find(path)->modified_ns; }

void FakeDisk::set_date(const std::string& path, int64_t ns) {
  touch(*find(path));
  find(path)->modified_ns = ns;
}

void FakeDisk::fail_writes(size_t count, size_t span) {
  good_writes_ = count;
  bad_writes_ = span;
}

bool FakeDisk::recover() {
  fail_writes(SIZE_MAX, 0);
  return std::exchange(failed_, false);
}

void FakeDisk::cut_power(const std::string& folder, int64_t since_ns) {
  ++boot_;
  const std::shared_ptr<Node> node = find(folder);
  if (!node) return;
  if (node->modified_ns >= since_ns) std::ranges::fill(node->bytes, '\0');
  for (const auto& child : node->children) cut_power(join_name(folder, child.first), since_ns);
}

Result<> FakeDisk::spend_write(const std::string& path) {
  if (good_writes_ == 0 && bad_writes_ != 0) {
    --bad_writes_;
    failed_ = true;
    return refuse(kFileUnwritable, path);
  }
  if (good_writes_ != 0) --good_writes_;
  written.insert(path);
  return {};
}

FileStatus FakeDisk::status_of(const Node& node) {
  const std::array<uint64_t, 4> facts{node.bytes.size(), node.inode, static_cast<uint64_t>(node.modified_ns),
                                      static_cast<uint64_t>(node.changed_ns)};
  return {node.is_folder ? FileKind::Folder : FileKind::File,
          {hash_bytes(memory_of(facts)).low, node.changed_ns, node.bytes.size()},
          node.inode};
}

FileStatus FakeDisk::status(const std::string& path) const {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Node> node = find(path);
  return node ? status_of(*node) : FileStatus{};
}

FileStatus FakeDisk::own_status(const std::string& path) const {
  const std::scoped_lock lock(mutex_);
  return own_status_of(find_own(path).get());
}

FileStatus FakeDisk::own_status_of(const Node* node) {
  if (node == nullptr) return {};
  return node->target.empty() ? status_of(*node) : FileStatus{.kind = FileKind::Link};
}

bool FakeDisk::is_on_other_disk(std::string_view path) const {
  const std::shared_ptr<Node> top = other_disk.empty() ? nullptr : find(other_disk);
  for (; top && !path.empty(); path = folder_of(path)) {
    if (find(path) == top) return true;
  }
  return false;
}

bool FakeDisk::can_rename_between(const std::string& one, const std::string& other) const {
  const std::scoped_lock lock(mutex_);
  return is_on_other_disk(one) == is_on_other_disk(other);
}

Result<std::vector<FolderEntry>> FakeDisk::list(const std::string& folder, bool with_status) const {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Node> node = find(folder);
  if (!node || !node->is_folder) return refuse(kFileNotFound, folder);
  if (unreadable.contains(folder)) return refuse(kFileUnreadable, folder);
  if (with_status) const_cast<FakeDisk*>(this)->listed.insert(folder);
  std::vector<FolderEntry> entries;
  entries.reserve(node->children.size());
  for (const auto& [name, child] : node->children) {
    const std::shared_ptr<Node> real = with_status ? follow(child) : nullptr;
    entries.push_back({name, real ? status_of(*real) : FileStatus{}});
  }
  if (lists_backwards) std::ranges::reverse(entries);
  return entries;
}

Result<std::unique_ptr<OpenFile>> FakeDisk::open(const std::string& path, OpenMode mode) {
  const std::scoped_lock lock(mutex_);
  if (before_open) before_open(path);
  std::shared_ptr<Node> node = find(path);
  if (mode == OpenMode::Read) {
    if (!node) return refuse(kFileNotFound, path);
    if (node->is_folder || unreadable.contains(path)) return refuse(kFileUnreadable, path);
    opened.insert(path);
  } else if (!node || node->is_folder || mode == OpenMode::Replace) {
    if (status(std::string(folder_of(path))).kind != FileKind::Folder || (node && node->is_folder)) {
      return refuse(kFileUnwritable, path);
    }
    GRANARY_CHECK(spend_write(path));
    put(path, "");
    node = find(path);
  }
  return std::make_unique<File>(*this, node, path);
}

Result<> FakeDisk::make_folders(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  if (const std::shared_ptr<Node> node = find(path))
    return node->is_folder ? Result<>() : refuse(kFileUnwritable, path);
  GRANARY_CHECK(make_folders(std::string(folder_of(path))));
  GRANARY_CHECK(spend_write(path));
  create(path, true);
  return {};
}

Result<> FakeDisk::rename(const std::string& from, const std::string& to) {
  const std::scoped_lock lock(mutex_);
  if (!find(from) || status(std::string(folder_of(to))).kind != FileKind::Folder ||
      own_status(to).kind == FileKind::Folder || !can_rename_between(from, std::string(folder_of(to)))) {
    return refuse(kFileUnwritable, to);
  }
  GRANARY_CHECK(spend_write(to));
  move(from, to);
  return {};
}

Result<> FakeDisk::remove_file(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Node> node = find_own(path);
  if (!node) return {};
  if (node->is_folder) return refuse(kFileUnwritable, path);
  GRANARY_CHECK(spend_write(path));
  unlink(path);
  return {};
}

bool FakeDisk::remove_empty_folder(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Node> node = find_own(path);
  if (!node || !node->is_folder || !node->children.empty() || !spend_write(path)) return false;
  unlink(path);
  return true;
}

}  // namespace granary::test
