// Finding out what a package's work is.

#include "cook/graph/graph.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cook/codes.hpp"

namespace granary::cook {
namespace {

std::string describe_setting(Hash answer) {
  if (answer == Hash{}) return "unset";
  const std::optional<double> number = number_of(answer);
  return number ? fmt::format("{}", *number) : "some text";
}

// Only the hash of a text is kept, so the values themselves can be named only for numbers.
std::string describe_change(const Read& setting, Hash now) {
  const std::string before = describe_setting(setting.answer);
  const std::string after = describe_setting(now);
  return before == after ? setting.name : fmt::format("{} ({} to {})", setting.name, before, after);
}

History history_of(const Read& read, Hash now) {
  switch (read.kind) {
    case ReadKind::Listing: return {.cause = Cause::ListingChanged, .subject = read.name};
    case ReadKind::Result: return {.cause = Cause::ResultChanged, .subject = read.name};
    case ReadKind::Setting: return {.cause = Cause::SettingChanged, .subject = describe_change(read, now)};
    case ReadKind::Provenance:
      if (read.answer != Hash{} && now != Hash{}) return {.cause = Cause::ProvenanceChanged, .subject = read.name};
      break;
    case ReadKind::File:
    case ReadKind::Lookup: break;
  }
  if (read.answer == Hash{}) return {.cause = Cause::FileAppeared, .subject = read.name};
  return {.cause = now == Hash{} ? Cause::FileVanished : Cause::FileChanged, .subject = read.name};
}

// Ends a node's evaluation however its scope is left, since other threads may be waiting for that.
class Evaluation {
 public:
  explicit Evaluation(Node& node) : node_(node) {}
  Evaluation(const Evaluation&) = delete;
  Evaluation& operator=(const Evaluation&) = delete;

  ~Evaluation() {
    node_.evaluated = node_.record;
    node_.progress = Node::Progress::Evaluated;
    node_.progress.notify_all();
  }

 private:
  Node& node_;
};

}  // namespace

Record Graph::outline(const Node& node) const {
  Record record{.name = std::string(node.name),
                .recipe = node.recipe->name,
                .recipe_hash = recipe_hashes_[node.recipe - platform_.recipes.data()]};
  if (node.generator != nullptr) {
    record.generator = node.generator->name;
  } else {
    record.content = run_.sources.content(node.file);
    record.source_token = run_.sources.token(node.file);
  }
  return record;
}

Hash Graph::answer(Node& node, const Read& read) {
  if (read.kind == ReadKind::Setting) {
    return answer_of(run_.project.config.setting(platform_.name, node.name, read.name));
  }
  if (read.kind != ReadKind::Result) return run_.sources.answer(read.kind, read.name);
  const Result<Node*> other = need(node, read.name);
  if (!other) return {~read.answer.high, 0};  // Unknown, so different.
  const Artifact* artifact = *other != nullptr ? (*other)->evaluated->work.artifact(read.part) : nullptr;
  return artifact != nullptr ? artifact->hash : Hash{};
}

ReadsHold Graph::reads_hold(Node& node) {
  return [this, &node](std::span<const Read> reads) {
    return std::ranges::all_of(reads, [&](const Read& read) { return answer(node, read) == read.answer; });
  };
}

// The recorded reads have the last word. They are checked for every package, not just for those that the difference
// walk reaches: that costs a look-up each, and holds after partial cooks, kills and edits in mid-cook.
std::optional<History> Graph::reason_to_cook(Node& node) {
  const Record* previous = node.previous;
  if (run_.options.full && node.selected) return History{.cause = Cause::FullCook};
  if (previous == nullptr) return History{.cause = Cause::New};
  if (previous->generator != (node.generator != nullptr ? node.generator->name : "")) return History{};
  if (node.generator == nullptr && previous->content != run_.sources.content(node.file)) {
    return History{.cause = Cause::FileChanged, .subject = previous->name};
  }
  if (previous->recipe.empty()) return History{.cause = Cause::NowWanted};
  if (previous->recipe_hash != recipe_hashes_[node.recipe - platform_.recipes.data()]) {
    return History{
        .cause = Cause::RecipeChanged,
        .subject = fmt::format("{}{} (now version {})", kScriptPrefix, node.recipe->name, node.recipe->version)};
  }
  for (const Read& read : previous->work.reads) {
    if (const Hash now = answer(node, read); now != read.answer) return history_of(read, now);
  }
  return std::nullopt;
}

Result<Product> Graph::run(Node& node, Decoded& decoded) {
  if (run_.stop) return fail(kInterrupted, "the cook was stopped");
  Borrowed borrowed;
  const auto ask = [&](std::string_view package, std::string_view part) {
    return result(node, package, part, borrowed);
  };
  return run_recipe(*node.recipe, outline(node),
                    {.platform = platform_.name,
                     .sources = run_.sources,
                     .config = run_.project.config,
                     .stop = run_.stop,
                     .decoded = decoded,
                     .result = ask});
}

void Graph::evaluate_afresh(Node& node, History history, Decoded& decoded) {
  auto record = std::make_unique<Record>(outline(node));
  std::optional<Product> product = history.cause == Cause::FullCook ? std::nullopt : fetch(*record, reads_hold(node));
  node.outcome = product ? Outcome::FromCache : Outcome::Cooked;
  if (!product) {
    const auto start = std::chrono::steady_clock::now();
    Result<Product> made = run(node, decoded);
    node.seconds = std::chrono::duration<float>(std::chrono::steady_clock::now() - start).count();
    if (!made) {
      node.obstacle = std::make_unique<Diagnostic>(std::move(made.error()));
      return;
    }
    product = std::move(*made);
    store(*record, *product);
  }
  if (!product->parts.empty()) shelf_.keep(node.name, *product, false);
  record->work = product->work;
  record->history = std::move(history);
  record->history.cook = cook_number_;
  record->history.outcome = node.outcome;
  node.fresh = std::move(record);
  node.record = node.fresh.get();
  if (node.wanted) commit(node, *product);
}

void Graph::evaluate(Node& node, Decoded& decoded) {
  auto progress = Node::Progress::Untouched;
  if (!node.progress.compare_exchange_strong(progress, Node::Progress::Evaluating)) {
    node.progress.wait(Node::Progress::Evaluating);
    return;
  }
  const Evaluation evaluation(node);
  try {
    if (std::optional<History> reason = reason_to_cook(node)) {
      evaluate_afresh(node, std::move(*reason), decoded);
    } else {
      node.record = node.previous;
    }
  } catch (...) {
    node.record = nullptr;
    node.obstacle = std::make_unique<Diagnostic>(describe_exception());
  }
}

// A dry run runs a recipe, in memory, only where what else would be cooked depends on what it gives.
bool Graph::can_predict(Node& node) {
  if (node.recipe->generates || !roots().empty()) return false;
  const std::optional<History> reason = reason_to_cook(node);
  if (!reason) return false;
  if (reason->cause == Cause::FullCook) return true;
  const CacheKey key = cache_key(platform_.name, outline(node));
  return std::ranges::none_of(std::array{run_.local, run_.shared},
                              [&](Cache* cache) { return cache != nullptr && cache->lists(key, reads_hold(node)); });
}

void Graph::visit(Node& node, Decoded& decoded, FolderCursor& cursor) {
  node.predicted = run_.options.dry_run && can_predict(node);
  if (node.predicted) return;
  evaluate(node, decoded);
  if (node.record == nullptr || !node.wanted) return;
  if (!node.committed && writer_ != nullptr) ship(node, decoded, cursor);
  if (node.trouble) return;
  share(*node.record);
  if (run_.options.verify && node.outcome != Outcome::Cooked) verify(node, decoded);
}

bool Graph::find_path(const Node* from, const Node* to, std::vector<std::string>& path) const {
  path.emplace_back(from->name);
  if (from == to) return true;
  for (auto [wait, end] = waits_.equal_range(from); wait != end; ++wait) {
    if (find_path(wait->second, to, path)) return true;
  }
  path.pop_back();
  return false;
}

// The evaluated package, or null if no recipe cooks one of that name.
Result<Node*> Graph::need(Node& asker, std::string_view package) {
  Node* other = find_source(package);
  if (other == nullptr || other->recipe == nullptr) return nullptr;
  if (other->progress != Node::Progress::Evaluated) {
    std::unique_lock lock(waits_mutex_);
    if (std::vector<std::string> cycle; find_path(other, &asker, cycle)) {
      std::ranges::rotate(cycle, std::ranges::min_element(cycle));  // The same text, whoever closed it.
      return fail(kCycle, "each of these needs the result of the next: {} -> {}", join(cycle, " -> "), cycle.front());
    }
    const auto wait = waits_.emplace(&asker, other);
    lock.unlock();
    Decoded decoded;
    evaluate(*other, decoded);
    lock.lock();
    waits_.erase(wait);
  }
  if (other->evaluated != nullptr) return other;
  if (other->obstacle && other->obstacle->is(kCycle)) return Failure(*other->obstacle);
  return fail(kUnfinished, "it needs '{}', which could not be cooked", package);
}

Result<std::shared_ptr<const Product>> Graph::borrow(Node& lender, std::string_view part) {
  if (std::shared_ptr<const Product> kept = shelf_.find(lender.name, part)) return kept;
  std::optional<Product> product = fetch_again(*lender.evaluated);
  if (!product) {
    Decoded decoded;
    GRANARY_TRY(product, run(lender, decoded));
  }
  const bool is_output = !std::ranges::contains(product->work.parts, part, &Artifact::name);
  return shelf_.keep(lender.name, *product, is_output);
}

Result<Bytes> Graph::result(Node& asker, std::string_view package, std::string_view part, Borrowed& borrowed) {
  GRANARY_TRY(Node* const other, need(asker, package));
  if (const Artifact* artifact = other != nullptr ? other->evaluated->work.artifact(part) : nullptr) {
    if (artifact->size == 0) return Bytes();
    const std::scoped_lock lock(borrowed.mutex);
    std::shared_ptr<const Product>& product = borrowed.products[other];
    if (!product || product->bytes_of(part) == nullptr) {
      GRANARY_TRY(product, borrow(*other, part));
    }
    if (const Bytes* bytes = product->bytes_of(part)) return *bytes;
  }
  return fail(kNoResult, "it needs the result '{}' of '{}', and there is none", part, package);
}

}  // namespace granary::cook
