// Moving a package's bytes between its recipe, the caches and the writer.

#include <algorithm>

#include "cook/codes.hpp"
#include "cook/graph/graph.hpp"

namespace granary::cook {
namespace {

ReadsHold same_as(const Record& record) {
  return [&record](std::span<const Read> reads) { return std::ranges::equal(reads, record.work.reads); };
}

Work without_stamps(Work work) {
  for (Artifact& output : work.outputs) output.stamp = {};
  return work;
}

}  // namespace

std::optional<Product> Graph::fetch(Record& record, const ReadsHold& hold) {
  const CacheKey key = cache_key(platform_.name, record);
  std::optional<Product> product = run_.local != nullptr ? run_.local->find(key, hold) : std::nullopt;
  if (product || run_.shared == nullptr) return product;
  product = run_.shared->find(key, hold);
  if (product) record.shared_with = run_.shared->id();
  if (product && run_.local != nullptr) run_.local->store(key, *product);
  return product;
}

// The bytes of work that is known already.
std::optional<Product> Graph::fetch_again(const Record& record) {
  const CacheKey key = cache_key(platform_.name, record);
  for (Cache* cache : {run_.local, run_.shared}) {
    if (auto product = cache != nullptr ? cache->find(key, same_as(record)) : std::nullopt) return product;
  }
  return std::nullopt;
}

void Graph::store(Record& record, const Product& product) {
  const CacheKey key = cache_key(platform_.name, record);
  if (run_.local != nullptr) run_.local->store(key, product);
  if (run_.shared != nullptr && run_.shared->store(key, product)) record.shared_with = run_.shared->id();
}

// Gives the shared cache a result that was cooked before the cache was named, or while it was down.
void Graph::share(Record& record) {
  Cache* shared = run_.shared;
  if (shared == nullptr || record.shared_with == shared->id() || !shared->takes_uploads()) return;
  const CacheKey key = cache_key(platform_.name, record);
  if (!shared->lists(key, same_as(record))) {
    const auto product = run_.local != nullptr ? run_.local->find(key, same_as(record)) : std::nullopt;
    // With nothing to upload it counts as shared too, or every later cook would ask again.
    const bool is_done = product ? shared->store(key, *product) : shared->takes_uploads();
    if (!is_done) return;
  }
  record.shared_with = shared->id();
  record.checksum = 0;
}

Result<> Graph::check_ways(const Record& record) const {
  for (const Artifact& output : record.work.outputs) {
    GRANARY_CHECK(loose_->check_way(record.name + output.name, output.hash));
  }
  return {};
}

// The journal proves that a file is the cook's, so it must never name one of the user's.
Result<> Graph::claim(Node& node) {
  const Record& record = *node.record;
  if (loose_ == nullptr) {
    Record contained = record;
    if (!record.work.outputs.empty()) contained.kind = Kind::Uncooked;
    return registry_->journal(contained);
  }
  if (is_shipped(node.previous) && registry_->has_loose_files()) {
    for (const Artifact& output : node.previous->work.outputs) loose_->adopt(record.name + output.name);
  }
  GRANARY_CHECK(check_ways(record));
  node.claimed = true;
  return registry_->journal(record);
}

void Graph::commit(Node& node, const Product& product) {
  node.committed = true;
  Record& record = *node.record;
  record.kind = record.work.ships() ? Kind::Cooked : Kind::Uncooked;
  if (!run_.writes()) return;
  Result<> done = claim(node);
  for (size_t i = 0; done && i < record.work.outputs.size(); ++i) {
    Artifact& output = record.work.outputs[i];
    const std::string name = record.name + output.name;
    // An output that comes out the same keeps its date, so that whatever is built from it is spared too.
    const Artifact* old = node.previous != nullptr ? node.previous->work.artifact(output.name) : nullptr;
    const bool same = old != nullptr && old->hash == output.hash && !run_.options.full;
    if (same) output.stamp = old->stamp;
    if (!same || !writer_->holds(name, output)) done = writer_->commit(name, output, product.outputs[i]);
  }
  if (done) return;
  if (loose_ != nullptr && done.error().is(kInTheWay) && !node.blocked) {
    node.blocked = true;
  } else {
    node.trouble = std::make_unique<Diagnostic>(std::move(done.error()));
  }
}

void Graph::ship_blocked(Node& node) {
  for (const Artifact& output : node.record->work.outputs) {
    loose_->remove_empty_folders(node.record->name + output.name);
  }
  if (Result<> clear = check_ways(*node.record); !clear) {
    node.trouble = std::make_unique<Diagnostic>(std::move(clear.error()));
    return;
  }
  Decoded decoded;
  restore(node, {}, decoded);
}

void Graph::ship(Node& node, Decoded& decoded, FolderCursor& cursor) {
  Record& record = *node.record;
  for (Artifact& output : record.work.outputs) {
    const Stamp before = output.stamp;
    std::string name;
    name.reserve(record.name.size() + output.name.size());
    name.append(record.name).append(output.name);
    const bool is_there = loose_ != nullptr ? loose_->is_intact(name, output, cursor) : writer_->holds(name, output);
    if (!is_there) {
      restore(node, std::move(name), decoded);
      return;
    }
    if (output.stamp != before) record.checksum = 0;
  }
}

void Graph::restore(Node& node, std::string damaged, Decoded& decoded) {
  // A copy, since other threads may be reading the evaluated record.
  auto record = std::make_unique<Record>(*node.record);
  std::optional<Product> product = fetch_again(*record);
  const bool was_shipped = record->kind == Kind::Cooked;
  if (node.outcome == Outcome::Kept) {
    node.outcome = was_shipped ? Outcome::Restored : Outcome::FromCache;
    record->history = {.cause = was_shipped ? Cause::OutputDamaged : Cause::NowWanted, .subject = std::move(damaged)};
  }
  if (!product) {
    Result<Product> made = run(node, decoded);
    if (!made) {
      node.trouble = std::make_unique<Diagnostic>(std::move(made.error()));
      return;
    }
    product = std::move(*made);
    node.outcome = Outcome::Cooked;
    store(*record, *product);
  }
  record->work = product->work;
  record->history.cook = cook_number_;
  record->history.outcome = node.outcome;
  record->checksum = 0;
  node.redone = std::move(record);
  node.record = node.redone.get();
  commit(node, *product);
}

void Graph::verify(Node& node, Decoded& decoded) {
  const auto compare = [&]() -> Result<> {
    GRANARY_TRY(const Product again, run(node, decoded));
    const Work kept = without_stamps(node.record->work);
    if (again.work == kept) return {};
    for (size_t i = 0; i < std::min(kept.outputs.size(), again.outputs.size()); ++i) {
      if (kept.outputs[i].name != again.work.outputs[i].name || kept.outputs[i] == again.work.outputs[i]) continue;
      const std::string name = node.record->name + kept.outputs[i].name;
      const std::optional<Product> cached = fetch_again(*node.record);
      Bytes old;
      if (cached && cached->work == kept) {
        old = cached->outputs[i];
      } else if (writer_ != nullptr) {
        old = writer_->read(name).value_or(Bytes{});
      }
      const auto offset = std::ranges::mismatch(old, again.outputs[i]).in1 - old.begin();
      return fail(kNotReproducible, "cooking it again gives another '{}', from byte {} on", name, offset);
    }
    return fail(kNotReproducible, "cooking it again gives other outputs, reads, edges or diagnostics");
  };
  if (Result<> same = compare(); !same) node.trouble = std::make_unique<Diagnostic>(std::move(same.error()));
}

}  // namespace granary::cook
