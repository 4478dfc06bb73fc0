#include "platforms/archive_writer.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/codes.hpp"
#include "base/virtual_path.hpp"
#include "formats/archive/archive.hpp"

namespace granary::platforms {
namespace {

using archive::Entry;
using cook::kArchiveName;

class ArchiveWriter final : public cook::PackageWriter {
 public:
  ArchiveWriter(cook::OutputFolder& folder, cook::Stamp& stamp) : folder_(folder), stamp_(stamp) {
    const std::string path = folder.path_of(kArchiveName);
    if (auto file = folder.disk().open(path, OpenMode::Read)) {
      old_ = archive::Archive::open(std::move(*file), path).value_or(nullptr);
    }
    if (old_) folder.adopt(kArchiveName);
    // Frames from another compressor would make the archive differ from that of a clean cook.
    if (old_ && old_->packed_by() != archive::packer()) old_.reset();
    const auto is_sound = [&](const Entry& entry) { return old_->frame_of(entry).has_value(); };
    const auto all_are_sound = [&] { return std::ranges::all_of(old_->entries(), is_sound); };
    intact_ = old_ && folder.are_intact(std::array{std::string(kArchiveName)}, stamp, all_are_sound);
  }

  ~ArchiveWriter() override {
    spool_.reset();
    if (!spool_path_.empty()) std::ignore = folder_.disk().remove_file(spool_path_);
  }

  bool holds(const std::string& name, cook::Artifact& output) override {
    return kept_entry(name, output.hash) != nullptr;
  }

  Result<Bytes> read(const std::string& name) override {
    std::unique_lock lock(mutex_);
    if (const auto spooled = spooled_.find(name); spooled != spooled_.end()) {
      GRANARY_TRY(const Bytes frame, spool_->read_exactly(spooled->second.offset, spooled->second.stored_size));
      return archive::unpack(spooled->second, frame);
    }
    lock.unlock();
    return old_ ? old_->read(name) : fail(kFileNotFound, "there is no archive");
  }

  // New frames wait in a file, so that memory does not grow with the size of the cook.
  Result<> commit(const std::string& name, cook::Artifact& /*output*/, ByteView bytes) override {
    archive::Packed packed = archive::pack(name, bytes);
    const std::scoped_lock lock(mutex_);
    if (!spool_) {
      spool_path_ = folder_.stage();
      GRANARY_TRY(spool_, create(spool_path_));
    }
    GRANARY_CHECK(spool_->write(spool_end_, packed.frame));
    packed.entry.offset = std::exchange(spool_end_, spool_end_ + packed.frame.size());
    spooled_[name] = std::move(packed.entry);
    return {};
  }

  bool is_unfinished() const override { return !intact_; }

  std::vector<std::string> containers(std::span<const cook::OutputFile> /*shipped*/) const override {
    return {std::string(kArchiveName)};
  }

  Result<> finish(std::span<const cook::OutputFile> shipped) override {
    std::vector<Entry> entries;
    entries.reserve(shipped.size());
    for (const cook::OutputFile& file : shipped) {
      // A partial cook leaves damage outside its selection for the next cook to restore.
      const auto spooled = spooled_.find(file.name);
      const Entry* entry = spooled != spooled_.end() ? &spooled->second : kept_entry(file.name, file.hash);
      if (entry != nullptr) entries.push_back(*entry);
    }
    const auto is_same = [](const Entry& a, const Entry& b) { return a.name == b.name && a.hash == b.hash; };
    if (intact_ && std::ranges::equal(entries, old_->entries(), is_same)) return {};

    const std::string staged = folder_.stage();
    const std::string path = folder_.path_of(kArchiveName);
    Result<> done = write_archive(staged, entries);
    old_.reset();
    if (done) done = folder_.disk().make_folders(std::string(folder_of(path)));
    if (done) done = folder_.disk().rename(staged, path);
    if (done) stamp_ = folder_.stamp_of(kArchiveName);
    if (!done) std::ignore = folder_.disk().remove_file(staged);
    return done;
  }

 private:
  const Entry* kept_entry(const std::string& name, Hash hash) const {
    const Entry* entry = old_ ? old_->find(name) : nullptr;
    return entry != nullptr && entry->hash == hash && (intact_ || old_->frame_of(*entry)) ? entry : nullptr;
  }

  Result<std::unique_ptr<OpenFile>> create(const std::string& path) {
    GRANARY_CHECK(folder_.disk().make_folders(std::string(folder_of(path))));
    return folder_.disk().open(path, OpenMode::Replace);
  }

  Result<> write_archive(const std::string& path, std::span<const Entry> entries) {
    constexpr size_t kBatch = 1 << 20;
    GRANARY_TRY(const auto file, create(path));
    Bytes pending = archive::write_index(entries);
    uint64_t written = 0;
    for (const Entry& entry : entries) {
      GRANARY_TRY(const Bytes frame, spooled_.contains(entry.name)
                                         ? spool_->read_exactly(entry.offset, entry.stored_size)
                                         : old_->frame_of(entry));
      pending.insert(pending.end(), frame.begin(), frame.end());
      if (pending.size() < kBatch) continue;
      GRANARY_CHECK(file->write(written, pending));
      written += pending.size();
      pending.clear();
    }
    return file->write(written, pending);
  }

  cook::OutputFolder& folder_;
  cook::Stamp& stamp_;
  std::unique_ptr<archive::Archive> old_;
  bool intact_ = false;  // Whether every frame of the old archive is known to be sound.
  std::mutex mutex_;
  std::string spool_path_;
  std::unique_ptr<OpenFile> spool_;
  uint64_t spool_end_ = 0;
  std::map<std::string, Entry> spooled_;
};

}  // namespace

cook::WriterKind archive_writer() {
  const auto open = [](cook::OutputFolder& folder, cook::Stamp& stamp) {
    return std::make_unique<ArchiveWriter>(folder, stamp);
  };
  return {.name = std::string(cook::kArchiveWriter), .open = open};
}

}  // namespace granary::platforms
