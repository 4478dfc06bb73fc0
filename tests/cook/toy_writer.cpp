#include "cook/toy_writer.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/codes.hpp"
#include "cook/store/serial.hpp"

namespace granary::test {
namespace {

constexpr const char* kIndex = "boxes/index";
constexpr std::string_view kMagic = "boxes\n";

struct Entry {
  std::string name;
  Hash hash;

  bool operator==(const Entry&) const = default;
  friend void fields(auto& io, cook::Is<Entry> auto& e) { io(e.name, e.hash); }
};

// Its file holds the bytes of each entry, in this order.
struct Box {
  std::string file;
  Hash hash;
  std::vector<Entry> entries;

  friend void fields(auto& io, cook::Is<Box> auto& b) { io(b.file, b.hash, b.entries); }
};

std::string box_file_of(std::string_view name, std::string_view text) {
  std::string_view box = name.contains('/') ? "deep" : "top";
  if (text.starts_with("box ")) box = text.substr(4, text.find('\n') - 4);
  return "boxes/" + std::string(box) + ".box";
}

class BoxWriter final : public cook::PackageWriter {
 public:
  BoxWriter(cook::OutputFolder& folder, cook::Stamp& stamp) : folder_(folder), stamp_(stamp) {
    if (!cook::unseal(read_whole(kIndex), kMagic, boxes_)) {
      boxes_.clear();
      return;
    }
    std::vector<std::string> files;
    files.reserve(boxes_.size() + 1);
    for (const Box& box : boxes_) files.push_back(box.file);
    files.emplace_back(kIndex);
    const auto is_damaged = [&](const Box& box) { return hash_bytes(read_whole(box.file)) != box.hash; };
    intact_ = folder.are_intact(files, stamp, [&] { return std::ranges::none_of(boxes_, is_damaged); });
    if (!intact_) std::erase_if(boxes_, is_damaged);
  }

  bool holds(const std::string& name, cook::Artifact& output) override {
    return box_holding({.name = name, .hash = output.hash}) != nullptr;
  }

  Result<Bytes> read(const std::string& name) override {
    const std::scoped_lock lock(mutex_);
    if (committed_.contains(name)) return committed_[name];
    for (const Box& box : boxes_) {
      const auto entry = std::ranges::find(box.entries, name, &Entry::name);
      std::vector<Bytes> contents;
      if (entry == box.entries.end() || !cook::unseal(read_whole(box.file), kMagic, contents)) continue;
      return contents.at(entry - box.entries.begin());
    }
    return fail(kFileNotFound, "no box holds it");
  }

  Result<> commit(const std::string& name, cook::Artifact& /*output*/, ByteView bytes) override {
    const std::scoped_lock lock(mutex_);
    committed_[name] = to_bytes(bytes);
    return {};
  }

  bool is_unfinished() const override { return !intact_; }

  std::vector<std::string> containers(std::span<const cook::OutputFile> shipped) const override {
    std::vector<std::string> files;
    for (const auto& [file, entries] : sort_into_boxes(shipped)) files.push_back(file);
    files.emplace_back(kIndex);
    return files;
  }

  Result<> finish(std::span<const cook::OutputFile> shipped) override {
    // Everything is read before anything is replaced.
    std::vector<Box> boxes;
    std::map<std::string, Bytes> changed;
    for (const auto& [file, entries] : sort_into_boxes(shipped)) {
      const auto old = std::ranges::find(boxes_, file, &Box::file);
      if (old != boxes_.end() && old->entries == entries) {
        boxes.push_back(*old);
        continue;
      }
      GRANARY_TRY(changed[file], fill_box(entries));
      boxes.push_back({.file = file, .hash = hash_bytes(changed[file]), .entries = entries});
    }
    const Bytes index = cook::seal(kMagic, boxes);
    if (intact_ && index == read_whole(kIndex)) return {};
    for (const auto& [file, bytes] : changed) GRANARY_CHECK(folder_.write(file, bytes));
    GRANARY_CHECK(folder_.write(kIndex, index));
    stamp_ = folder_.stamp_of(containers(shipped));
    return {};
  }

 private:
  Bytes read_whole(std::string_view file) const { return folder_.disk().read(folder_.path_of(file)).value_or(Bytes{}); }

  const Box* box_holding(const Entry& entry) const {
    const auto holds_it = [&](const Box& box) { return std::ranges::contains(box.entries, entry); };
    const auto box = std::ranges::find_if(boxes_, holds_it);
    return box != boxes_.end() ? &*box : nullptr;
  }

  // What a partial cook found damaged outside its selection is left out, for the next cook to restore.
  std::map<std::string, std::vector<Entry>> sort_into_boxes(std::span<const cook::OutputFile> shipped) const {
    std::map<std::string, std::vector<Entry>> sorted;
    for (const cook::OutputFile& output : shipped) {
      const Entry entry{.name = output.name, .hash = output.hash};
      if (const auto bytes = committed_.find(entry.name); bytes != committed_.end()) {
        sorted[box_file_of(entry.name, as_text(bytes->second))].push_back(entry);
      } else if (const Box* box = box_holding(entry)) {
        sorted[box->file].push_back(entry);
      }
    }
    return sorted;
  }

  Result<Bytes> fill_box(std::span<const Entry> entries) {
    std::vector<Bytes> contents;
    for (const Entry& entry : entries) {
      GRANARY_TRY(contents.emplace_back(), read(entry.name));
    }
    return cook::seal(kMagic, contents);
  }

  cook::OutputFolder& folder_;
  cook::Stamp& stamp_;
  std::vector<Box> boxes_;  // Those that are sound.
  bool intact_ = false;
  std::mutex mutex_;
  std::map<std::string, Bytes> committed_;
};

}  // namespace

cook::WriterKind box_writer() {
  const auto open = [](cook::OutputFolder& folder, cook::Stamp& stamp) {
    return std::make_unique<BoxWriter>(folder, stamp);
  };
  return {.name = "boxes", .open = open};
}

}  // namespace granary::test
