#include "tasks/create_pack.hpp"

#include <algorithm>
#include <random>

#include <fmt/format.h>

#include "base/codes.hpp"
#include "base/folder_source.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "client/keys.hpp"
#include "client/pack_file.hpp"
#include "platforms/game/codes.hpp"
#include "platforms/game/plan.hpp"
#include "platforms/game/rules.hpp"
#include "platforms/game/staged_pack.hpp"

namespace granary::tasks {
namespace {

Result<CreatedPack> name_files(const Path& output) {
  const std::string index = to_text(output);
  if (!client::is_pack_index_name(index)) return fail(kUsage, "--output must end in .eix or .index");
  const std::string_view extension = equal_ignoring_case(extension_of(index), ".eix") ? ".epk" : ".data";
  const std::string data = std::string(without_extension(index)).append(extension);
  // An old data file may be spelled in other letter case.
  return CreatedPack{.index_path = index, .data_path = client::other_half_of_pack(output).value_or(data)};
}

class PackMaker {
 public:
  PackMaker(const PackRequest& request, const metin2::PackKeys& keys, CreatedPack& pack, Diagnostics& problems)
      : request_(request), keys_(keys), files_(to_text(request.folder)), pack_(pack), problems_(problems) {}

  Result<> make() {
    GRANARY_CHECK(choose_items());
    GRANARY_CHECK(check_problems());
    Disk& disk = real_disk();
    const std::string stem =
        to_text(request_.output.parent_path() / fmt::format(".granary-{:08x}", std::random_device{}()));
    game::StagedPack staged(disk, stem + ".data.tmp", stem + ".index.tmp");
    for (size_t done = 0; done < items_.size();) {
      GRANARY_TRY(done, add_batch(done, staged));
      if (request_.progress) request_.progress(done, items_.size());
    }
    GRANARY_CHECK(check_problems());
    if (pack_.entries == 0) return fail(game::kPackNotWritten, "{} has no file to pack", to_text(request_.folder));
    std::ranges::sort(pack_.left_out);
    pack_.data_size = staged.data.size();
    pack_.index_encrypted = keys_.index.has_value();
    GRANARY_CHECK(staged.write_index(keys_.index, {}));
    GRANARY_CHECK(staged.data.close());
    GRANARY_CHECK(staged.index.close());
    GRANARY_CHECK(disk.rename(staged.data.path(), pack_.data_path));
    return disk.rename(staged.index.path(), pack_.index_path);
  }

 private:
  Result<> check_problems() const {
    if (!has_errors(problems_)) return {};
    return fail(game::kPackNotWritten, "it is left as it was, because of the errors before this");
  }

  bool is_the_pack(const std::string& name) const {
    if (!client::is_pack_index_name(name) && !client::is_pack_data_name(name)) return false;
    const auto is_it = [&](const std::string& path) {
      return is_same_file(to_path(files_.origin(name)), to_path(path));
    };
    return is_it(pack_.index_path) || is_it(pack_.data_path);
  }

  Result<> choose_items() {
    GRANARY_TRY(std::vector<FileEntry> files, files_.list("", problems_));
    for (FileEntry& file : files) {
      if (game::is_left_out(file.name) || is_the_pack(file.name)) {
        pack_.left_out.push_back(std::move(file.name));
        continue;
      }
      Result<std::string> path = game::entry_path(file.name, files_.provenance(file.name).spelling, request_.code_page);
      if (!path) {
        problems_.push_back(std::move(path.error()).in(file.name));
        continue;
      }
      if (file.version.size == 0) problems_.push_back(game::empty_file_warning(file.name));
      items_.push_back({.name = std::move(file.name), .path = std::move(*path)});
      sizes_.push_back(file.version.size);
    }
    append(problems_, game::find_clashes(items_), {});
    return {};
  }

  // Nothing for a file that proves to be one that no pack takes.
  Result<std::optional<metin2::StoredEntry>> store(const std::string& name) const {
    GRANARY_TRY(Bytes bytes, files_.read(name));
    if (game::is_left_out(name, bytes)) return std::nullopt;
    return metin2::store_entry(game::shipped_form(name, std::move(bytes)), metin2::usual_storage(name), keys_.data, {});
  }

  // Compresses some files side by side, as many as memory easily holds. Gives the next to do.
  Result<size_t> add_batch(size_t first, game::StagedPack& staged) {
    constexpr uint64_t kBatchSize = 32 << 20;
    size_t end = first;
    for (uint64_t size = 0; end < items_.size() && size < kBatchSize; ++end) size += sizes_[end];
    std::vector<Result<std::optional<metin2::StoredEntry>>> batch(end - first);
    parallel_for(batch.size(), [&](size_t i) { batch[i] = store(items_[first + i].name); });
    for (size_t i = 0; i < batch.size(); ++i) {
      const game::Item& item = items_[first + i];
      if (!batch[i]) {
        problems_.push_back(std::move(batch[i].error()));
      } else if (const std::optional<metin2::StoredEntry>& stored = *batch[i]) {
        GRANARY_CHECK(staged.add(item.path, *stored));
        ++pack_.entries;
      } else {
        pack_.left_out.push_back(item.name);
      }
    }
    return end;
  }

  const PackRequest& request_;
  metin2::PackKeys keys_;
  FolderSource files_;
  CreatedPack& pack_;
  Diagnostics& problems_;
  std::vector<game::Item> items_;
  std::vector<uint64_t> sizes_;
};

}  // namespace

Result<CreatedPack> create_pack(const PackRequest& request, Diagnostics& problems) {
  GRANARY_TRY(CreatedPack pack, name_files(request.output));
  GRANARY_TRY(const client::Keys keys, client::load_keys(request.keys));
  GRANARY_CHECK(in_file(pack.index_path, PackMaker(request, keys.packs, pack, problems).make()));
  return pack;
}

}  // namespace granary::tasks
