#include "platforms/game/writer.hpp"

#include <algorithm>
#include <set>

#include "base/codes.hpp"
#include "base/parallel.hpp"
#include "base/virtual_path.hpp"
#include "platforms/game/codes.hpp"
#include "platforms/game/plan.hpp"
#include "platforms/game/rules.hpp"
#include "platforms/game/staged_pack.hpp"
#include "platforms/game/storeroom.hpp"

namespace granary::game {
namespace {

constexpr const char* kOrderFile = "pack/Index";

// What became of one plan.
struct Outcome {
  std::optional<PackNotes> notes;  // Nothing if it was refused.
  std::vector<std::string> written;
};

class PackWriter final : public cook::PackageWriter {
 public:
  PackWriter(cook::OutputFolder& folder, std::shared_ptr<const WriterSetup> setup)
      : folder_(folder),
        setup_(std::move(setup)),
        targets_(setup_->source(), setup_->keys, folder.disk().now_ns()),
        storeroom_(folder, targets_, setup_->state_folder + "/game.packs") {}

  bool holds(const std::string& name, cook::Artifact& output) override {
    return storeroom_.find(name, output.hash) != nullptr;
  }

  Result<Bytes> read(const std::string& name) override {
    const Placed* placed = storeroom_.find(name, std::nullopt);
    if (placed == nullptr) return fail(kFileNotFound, "no pack holds it");
    const Target& target = targets_.receiving(placed->label.pack);
    GRANARY_TRY(metin2::StoredEntry stored, storeroom_.read(*placed, target));
    GRANARY_TRY(Bytes bytes, unpack(std::move(stored), target.keys));
    return write_parcel({.label = placed->label, .bytes = std::move(bytes)});
  }

  Result<> commit(const std::string& name, cook::Artifact& output, ByteView bytes) override {
    GRANARY_TRY(Parcel parcel, read_parcel(bytes));
    return storeroom_.put(name, output.hash, std::move(parcel));
  }

  // The source's packs and its Index can change where no record shows it.
  bool is_unfinished() const override { return true; }

  Result<> prepare(std::span<const cook::OutputFile> shipped, const cook::Omissions& omissions) override {
    GRANARY_CHECK(sort_into_packs(shipped));
    parallel_for(plans_.size(), [&](size_t i) {
      complete(plans_[i], setup_->config);
      hold_back(plans_[i], omissions.faulty);
    });
    std::erase_if(plans_, [](const PackPlan& plan) {
      return plan.items.empty() && plan.problems.empty() && !plan.target->has_pack_files();
    });
    note_left_out(omissions.unused);
    return {};
  }

  std::vector<std::string> containers(std::span<const cook::OutputFile> /*shipped*/) const override {
    std::vector<std::string> files{kOrderFile};
    for (const PackPlan& plan : plans_) files.append_range(files_of(plan));
    return files;
  }

  Result<> finish(std::span<const cook::OutputFile> /*shipped*/) override {
    std::vector<Outcome> outcomes(plans_.size());
    parallel_for(plans_.size(), [&](size_t i) {
      if (has_errors(plans_[i].problems)) return;
      if (Result<> done = update(plans_[i], outcomes[i]); !done) {
        plans_[i].problems.push_back(std::move(done.error()).in(plans_[i].target->data_file));
      }
    });
    std::vector<PackNotes> notes;
    std::vector<std::string> present;
    for (size_t i = 0; i < plans_.size(); ++i) {
      const std::string& key = plans_[i].target->key;
      note_outcome(plans_[i], outcomes[i]);
      if (!files_of(plans_[i]).empty()) present.push_back(key);
      if (outcomes[i].notes) {
        notes.push_back(std::move(*outcomes[i].notes));
      } else if (const Storeroom::OldPack* old = storeroom_.old_pack(key)) {
        notes.push_back(old->notes);
      }
    }
    append(report_.diagnostics, find_clashes_between(plans_), {});
    GRANARY_CHECK(update_order(present));
    return storeroom_.save(std::move(notes));
  }

  cook::WriterReport report() override {
    std::ranges::sort(report_.written);
    std::ranges::sort(report_.refused);
    return std::move(report_);
  }

 private:
  // One plan for each pack, sorted by key.
  Result<> sort_into_packs(std::span<const cook::OutputFile> shipped) {
    std::map<std::string_view, PackPlan> plans;
    for (const Target* target : targets_.of_source()) plans[target->key].target = target;
    // An old pack that is to hold nothing is still needed if a file of it has an error.
    for (const Storeroom::OldPack& old : storeroom_.old_packs()) {
      const Target& target = targets_.receiving(old.notes.key);
      plans[target.key].target = &target;
    }
    for (const cook::OutputFile& file : shipped) {
      const Placed* placed = storeroom_.find(file.name, file.hash);
      if (placed == nullptr) {
        return Failure(
            error(kPackNotWritten, "no pack was written, since it is missing from its pack; cook without --only")
                .in(file.name));
      }
      const Target& target = targets_.receiving(placed->label.pack);
      PackPlan& plan = plans[target.key];
      plan.target = &target;
      plan.outputs.push_back(placed);
    }
    for (auto& [key, plan] : plans) plans_.push_back(std::move(plan));
    return {};
  }

  // Where a file would go that has an error, and so no output to say it. A packed one has its entry to stay in.
  bool is_meant_for(const Target& target, const std::string& name) const {
    if (is_left_out(name)) return false;
    for (const Target* other : targets_.of_source()) {
      const auto has_it = [&](const SourcePack* pack) {
        return pack->folder != nullptr && pack->folder->contains(name);
      };
      if (std::ranges::any_of(other->sources, has_it)) return other == &target;
      if (other->twin_of(name) != nullptr) return false;
    }
    const auto* chosen = std::get_if<std::string>(setup_->config.setting(kPlatformName, name, kPackSetting.key));
    return pack_key(chosen != nullptr ? *chosen : default_pack(name)) == target.key;
  }

  // A file that has an error must not vanish from its pack, and of two with one name neither may be chosen.
  void hold_back(PackPlan& plan, std::span<const std::string> faulty) const {
    if (faulty.empty()) return;
    std::set<std::string_view> found;
    const auto look_at = [&](const Placed& placed) {
      for (std::string_view name = placed.label.source; !name.empty(); name = folder_of(name)) {
        if (std::ranges::binary_search(faulty, name)) found.insert(name);
      }
    };
    for (const Placed* output : plan.outputs) look_at(*output);
    if (const Storeroom::OldPack* old = storeroom_.old_pack(plan.target->key)) {
      std::ranges::for_each(old->notes.outputs, look_at);
    }
    for (const std::string& name : faulty) {
      if (is_meant_for(*plan.target, name)) found.insert(name);
    }
    if (found.empty()) return;
    plan.problems.push_back(error(kPackNotWritten, "it is left as it was, since '{}' has an error", *found.begin())
                                .in(plan.target->index_file));
  }

  void note_left_out(std::span<const std::string> unused) {
    const auto is_carried = [&](const std::string& name) {
      return !cook::matches_any(setup_->config.never_cook, name) &&
             std::ranges::any_of(plans_, [&](const PackPlan& plan) { return plan.target->twin_of(name) != nullptr; });
    };
    std::ranges::copy_if(unused, std::back_inserter(report_.left_out), std::not_fn(is_carried));
  }

  // For a pack that is refused, those that it has already.
  std::vector<std::string> files_of(const PackPlan& plan) const {
    std::vector<std::string> files{plan.target->data_file, plan.target->index_file};
    if (!has_errors(plan.problems)) return files;
    if (const Storeroom::OldPack* old = storeroom_.old_pack(plan.target->key)) files = old->notes.file_names();
    std::erase_if(files, [&](const std::string& name) {
      return folder_.disk().status(folder_.path_of(name)).kind != FileKind::File;
    });
    return files;
  }

  Result<> update(const PackPlan& plan, Outcome& outcome) {
    const Target& target = *plan.target;
    PackNotes notes{
        .key = target.key, .style = target.style, .source_token = target.source_token, .contents = plan.contents};
    for (const Placed* output : plan.outputs) notes.outputs.push_back(*output);

    const Storeroom::OldPack* old = storeroom_.old_pack(target.key);
    if (old != nullptr && !old->intact) old = nullptr;
    if (old != nullptr && is_current(old->notes, notes)) {
      outcome.notes = old->notes;
      return {};
    }
    StagedPack staged(folder_.disk(), folder_.stage(), folder_.stage());
    GRANARY_CHECK(target.sealed != nullptr ? copy_sealed(*target.sealed, staged) : fill(plan, staged, notes));
    GRANARY_TRY(const Hash data, staged.data.close());
    GRANARY_TRY(const Hash index, staged.index.close());
    notes.files = {{.name = target.data_file, .digest = data}, {.name = target.index_file, .digest = index}};
    GRANARY_CHECK(install(staged.data, notes.files[0], outcome));
    GRANARY_CHECK(install(staged.index, notes.files[1], outcome));
    notes.stamp = folder_.stamp_of(notes.file_names());
    outcome.notes = std::move(notes);
    return {};
  }

  static bool is_current(const PackNotes& old, const PackNotes& wanted) {
    const auto is_same = [](const Placed& a, const Placed& b) { return a.output == b.output && a.hash == b.hash; };
    return wanted.source_token != 0 && old.source_token == wanted.source_token && old.style == wanted.style &&
           old.contents == wanted.contents && std::ranges::equal(old.outputs, wanted.outputs, is_same);
  }

  static Result<> copy_sealed(const SourcePack& source, StagedPack& staged) {
    GRANARY_CHECK(staged.data.append_file(source.data_path));
    return staged.index.append_file(source.index_path);
  }

  static bool is_in_place(const Item& item, uint64_t offset, uint64_t size) {
    return item.output == nullptr && item.folder == nullptr && item.twin->entry->offset == offset &&
           item.twin->entry->stored_size == size;
  }

  // For a plan whose entries all lie where they did. Real indexes have rubbish in their padding and are compressed
  // in other ways, so only a copy spares players the download. Nothing if it has other entries, or is to be encrypted.
  std::optional<Bytes> source_index(const PackPlan& plan) const {
    const Target& target = *plan.target;
    if (target.sources.size() != 1 || target.sources[0]->entries.size() != plan.items.size()) return std::nullopt;
    Result<Bytes> index = folder_.disk().read(target.sources[0]->index_path);
    if (!index || (target.keys.index && metin2::read_pack_index(*index, {}))) return std::nullopt;
    return std::move(*index);
  }

  // Also notes where each output lies.
  Result<> fill(const PackPlan& plan, StagedPack& staged, PackNotes& notes) const {
    std::map<std::string_view, uint64_t> offsets;
    size_t in_place = 0;
    for (const Item& item : plan.items) {
      GRANARY_TRY(const std::optional<metin2::StoredEntry> stored, stored_form(item, *plan.target));
      if (!stored) continue;
      GRANARY_TRY(const uint64_t offset, staged.add(item.path, *stored));
      if (item.output != nullptr) offsets[item.name] = offset;
      if (is_in_place(item, offset, stored->bytes.size())) ++in_place;
    }
    // Outputs with one name and equal bytes share an entry.
    for (Placed& output : notes.outputs) {
      if (!output.same_as_twin) output.offset = offsets.at(output.label.name);
    }
    if (const std::optional<Bytes> own = in_place == plan.items.size() ? source_index(plan) : std::nullopt) {
      return staged.index.append(*own);
    }
    return staged.write_index(plan.target->keys.index, plan.target->magics);
  }

  // Nothing for a file that proves to be one that no pack takes.
  Result<std::optional<metin2::StoredEntry>> stored_form(const Item& item, const Target& target) const {
    if (item.output != nullptr) return storeroom_.read(*item.output, target);
    if (item.folder != nullptr) {
      GRANARY_TRY(Bytes bytes, item.folder->read(item.name));
      if (!is_left_out(item.name, bytes)) {
        return store_in(target, item.twin, item.name, shipped_form(item.name, std::move(bytes)));
      }
    }
    if (item.twin == nullptr) return std::nullopt;
    return item.twin->read(folder_.disk());
  }

  // A file that has these bytes already keeps its date, so that no player downloads it again.
  Result<> install(const StagedFile& staged, const WrittenFile& file, Outcome& outcome) {
    Disk& disk = folder_.disk();
    const std::string path = folder_.path_of(file.name);
    if (disk.status(path).version.size == staged.size() && digest_of(disk, path) == file.digest) return {};
    GRANARY_CHECK(disk.make_folders(std::string(folder_of(path))));
    GRANARY_CHECK(disk.rename(staged.path(), path));
    outcome.written.push_back(file.name);
    return {};
  }

  Result<> update_order(std::span<const std::string> keys) {
    const Bytes order = to_bytes(targets_.order_of(keys));
    if (folder_.disk().read(folder_.path_of(kOrderFile)) == order) return {};
    report_.written.emplace_back(kOrderFile);
    return folder_.write(kOrderFile, order);
  }

  void note_outcome(const PackPlan& plan, const Outcome& outcome) {
    const Target& target = *plan.target;
    report_.written.append_range(outcome.written);
    report_.refused.append_range(plan.culprits);
    report_.diagnostics.append_range(plan.problems);
    const auto says_so = [](const Diagnostic& problem) { return problem.is(kPackNotWritten); };
    if (!outcome.notes && outcome.written.empty() && std::ranges::none_of(plan.problems, says_so)) {
      report_.diagnostics.push_back(
          error(kPackNotWritten, "it is left as it was, because of the error before this").in(target.index_file));
    }
    const auto is_diverted = [&](const Placed* output) { return pack_key(output->label.pack) != target.key; };
    if (const auto diverted = std::ranges::find_if(plan.outputs, is_diverted); diverted != plan.outputs.end()) {
      report_.diagnostics.push_back(warning(kPackSealed,
                                            "it takes the files meant for the pack '{}', whose index cannot be read",
                                            (*diverted)->label.pack)
                                        .in(target.index_file));
    }
    if (outcome.written.empty()) return;
    if (target.sealed != nullptr) {
      remark("packs whose index cannot be read were copied as they are");
    } else if (!target.keys.index) {
      remark("the indexes are not encrypted, since no index key is known");
    }
  }

  void remark(std::string_view clause) {
    if (!std::ranges::contains(report_.remarks, clause)) report_.remarks.emplace_back(clause);
  }

  cook::OutputFolder& folder_;
  std::shared_ptr<const WriterSetup> setup_;
  Targets targets_;
  Storeroom storeroom_;
  std::vector<PackPlan> plans_;
  cook::WriterReport report_;
};

}  // namespace

cook::WriterKind pack_writer(WriterSetup setup) {
  const auto open = [shared = std::make_shared<const WriterSetup>(std::move(setup))](cook::OutputFolder& folder,
                                                                                     cook::Stamp& /*containers*/) {
    return std::make_unique<PackWriter>(folder, shared);
  };
  return {.name = "packs", .open = open, .replaces_client = true};
}

}  // namespace granary::game
