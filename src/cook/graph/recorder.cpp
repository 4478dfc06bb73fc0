#include "cook/graph/recorder.hpp"

#include <algorithm>
#include <cassert>
#include <set>

#include <fmt/format.h>

#include "base/codes.hpp"
#include "base/virtual_path.hpp"
#include "cook/codes.hpp"
#include "cook/writer.hpp"

namespace granary::cook {
namespace {

using NamedBytes = std::map<std::string, Bytes>;

void add_artifacts(NamedBytes& named, std::vector<Artifact>& artifacts, std::vector<Bytes>& contents) {
  for (auto& [name, bytes] : named) {
    artifacts.push_back({name, hash_bytes(bytes), bytes.size()});
    contents.push_back(std::move(bytes));
  }
}

class Recorder final : public Context {
 public:
  Recorder(const Record& record, const Surroundings& world) : record_(record), world_(world) {}

  const std::string& name() const override { return record_.name; }
  const std::string& source_name() const override { return record_.source(); }
  const std::string& platform() const override { return world_.platform; }
  Diagnostics& diagnostics() override { return diagnostics_; }

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& /*problems*/) const override {
    note(ReadKind::Listing, folder, world_.sources.answer(ReadKind::Listing, folder));
    std::vector<FileEntry> entries;
    for (const FileEntry& file : world_.sources.below(folder)) entries.push_back({.name = file.name});
    return entries;
  }

  std::optional<FileVersion> version(std::string_view file) const override {
    const Hash content = world_.sources.answer(ReadKind::File, file);
    note(ReadKind::File, file, content);
    return content == Hash{} ? std::nullopt : std::optional(FileVersion{.token = content.low});
  }

  bool contains(std::string_view file) const override {
    const Hash found = world_.sources.answer(ReadKind::Lookup, file);
    note(ReadKind::Lookup, file, found);
    return found != Hash{};
  }

  Result<Bytes> read(std::string_view file) const override {
    if (world_.stop) return abandon(error(kInterrupted, "the cook was stopped"));
    Result<Bytes> bytes = Failure(error(kFileNotFound, "there is no such file").in(file));
    if (world_.sources.find(file)) bytes = world_.sources.source().read(file);
    // Of the bytes handed over, not of those that the scan saw: an edit in between cannot poison the record.
    note(ReadKind::File, file, answer_of(bytes));
    return bytes;
  }

  Provenance provenance(std::string_view file) const override {
    if (!world_.sources.find(file)) {
      note(ReadKind::Provenance, file, Hash{});
      return Context::provenance(file);
    }
    Provenance found = world_.sources.source().provenance(file);
    note(ReadKind::Provenance, file, answer_of(found));
    return found;
  }

  std::optional<double> setting(std::string_view key) override { return setting_as<double>(key); }
  std::optional<std::string> text_setting(std::string_view key) override { return setting_as<std::string>(key); }

  Result<Bytes> result(std::string_view package, std::string_view part) override {
    Result<Bytes> bytes = world_.result(package, part);
    if (!bytes && !bytes.error().is(kNoResult)) return abandon(std::move(bytes.error()));
    Read read{.kind = ReadKind::Result, .name = std::string(package), .part = std::string(part)};
    if (bytes) read.answer = hash_bytes(*bytes);
    const std::scoped_lock lock(mutex_);
    if (results_seen_.insert(read).second) results_.push_back(std::move(read));
    return bytes;
  }

  void write(std::string_view suffix, Bytes bytes) override {
    const std::scoped_lock lock(mutex_);
    outputs_[std::string(suffix)] = std::move(bytes);
  }

  void publish(std::string_view part, Bytes bytes) override {
    const std::scoped_lock lock(mutex_);
    parts_[std::string(part)] = std::move(bytes);
  }

  void needs(std::string_view package) override {
    const std::scoped_lock lock(mutex_);
    hard_edges_.emplace(package);
  }

  void generate(std::string_view package, std::string_view recipe) override {
    const std::scoped_lock lock(mutex_);
    generated_.emplace(package, recipe);
  }

  void owns(std::string_view file) override {
    const std::scoped_lock lock(mutex_);
    external_actors_.emplace(file);
  }

  Result<Product> finish(Result<> verdict) {
    if (abandoned_) return Failure(std::move(*abandoned_));
    if (!verdict && (verdict.error().is(kFileUnreadable) || verdict.error().is(kOutOfMemory))) {
      return Failure(std::move(verdict.error()));
    }
    Product product;
    Work& work = product.work;
    add_artifacts(outputs_, work.outputs, product.outputs);
    add_artifacts(parts_, work.parts, product.parts);
    work.hard_edges.assign(hard_edges_.begin(), hard_edges_.end());
    for (const auto& [package, recipe] : generated_) work.generated.push_back({package, recipe});
    if (verdict) verdict = check_names(name(), work);
    if (!verdict) {
      const Severity severity = verdict.error().unsupported ? Severity::Warning : Severity::Error;
      diagnostics_.push_back(std::move(verdict.error()).as(severity));
    }
    if (!verdict || has_errors(diagnostics_)) product = {};
    work.reads.assign(reads_.begin(), reads_.end());
    work.reads.insert(work.reads.end(), results_.begin(), results_.end());
    work.external_actors.assign(external_actors_.begin(), external_actors_.end());
    append(work.diagnostics, std::move(diagnostics_), name());
    return product;
  }

 private:
  std::shared_ptr<const void> shared(std::string_view what, ByteView bytes,
                                     const std::function<std::shared_ptr<const void>()>& make) override {
    const std::pair key(std::string(what), hash_bytes(bytes));
    std::unique_lock lock(world_.decoded.mutex);
    if (const auto found = world_.decoded.items.find(key); found != world_.decoded.items.end()) return found->second;
    lock.unlock();
    std::shared_ptr<const void> made = make();
    lock.lock();
    return world_.decoded.items.emplace(key, std::move(made)).first->second;
  }

  template <class T>
  std::optional<T> setting_as(std::string_view key) const {
    const SettingValue* value = world_.config.setting(world_.platform, name(), key);
    note(ReadKind::Setting, key, answer_of(value));
    const T* typed = std::get_if<T>(value);
    if (typed == nullptr) return std::nullopt;
    return *typed;
  }

  void note(ReadKind kind, std::string_view subject, Hash answer) const {
    if (kind == ReadKind::File && subject == name() && answer == record_.content && record_.generator.empty()) return;
    const std::scoped_lock lock(mutex_);
    reads_.insert({.kind = kind, .name = std::string(subject), .answer = answer});
  }

  // Whatever the recipe makes of this error, its work is thrown away.
  Failure abandon(Diagnostic cause) const {
    const std::scoped_lock lock(mutex_);
    if (!abandoned_) abandoned_ = cause;
    return Failure(std::move(cause));
  }

  const Record& record_;
  const Surroundings& world_;
  Diagnostics diagnostics_;
  // Sorted containers, so that the work does not depend on the order in which a recipe's threads ran.
  mutable std::mutex mutex_;
  mutable std::set<Read> reads_;
  mutable std::optional<Diagnostic> abandoned_;
  std::vector<Read> results_;  // In the order first asked for.
  std::set<Read> results_seen_;
  NamedBytes outputs_;
  NamedBytes parts_;
  std::set<std::string> hard_edges_;
  std::set<std::string> external_actors_;
  std::map<std::string, std::string> generated_;
};

}  // namespace

Result<Product> run_recipe(const Recipe& recipe, const Record& record, const Surroundings& surroundings) {
  try {
    Recorder recorder(record, surroundings);
    Result<Product> product = recorder.finish(recipe.cook(recorder));
    assert(!product || product->work.generated.empty() || (recipe.generates && record.generator.empty()));
    return product;
  } catch (...) {
    return Failure(describe_exception());
  }
}

Diagnostic describe_exception() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return error(kOutOfMemory, "there is not enough memory to cook it");
  } catch (const std::exception& exception) {
    return error(kUnfinished, "a fault in the program stopped its cooking: {}", exception.what());
  } catch (...) {
    return error(kUnfinished, "a fault in the program stopped its cooking");
  }
}

Result<> check_names(std::string_view package, const Work& work) {
  std::vector<std::string> names;
  names.reserve(work.outputs.size() + work.generated.size());
  for (const Artifact& output : work.outputs) names.push_back(std::string(package) + output.name);
  for (const Generated& part : work.generated) names.push_back(part.name);
  for (const std::string& name : names) {
    const std::string_view top = std::string_view(name).substr(0, name.find('/'));
    if (!is_safe_name(name) || is_reserved(top)) {
      return fail(kUnsafeName, "'{}' cannot be the name of an output on every system", name);
    }
  }
  return {};
}

Hash hash_of(const Recipe& recipe) {
  return hash_text(fmt::format("{}\n{}\n{}", recipe.name, recipe.version, recipe.libraries));
}

}  // namespace granary::cook
