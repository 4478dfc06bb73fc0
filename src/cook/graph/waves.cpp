// Which packages a cook visits.

#include <algorithm>

#include "base/parallel.hpp"
#include "cook/codes.hpp"
#include "cook/graph/graph.hpp"
#include "cook/graph/shards.hpp"

namespace granary::cook {
namespace {

// Drops the records up to `name` from the front of a sorted list, and gives the one of that name, if any.
Record* take_record(std::span<Record>& records, std::string_view name) {
  while (!records.empty()) {
    Record& record = records.front();
    const int order = record.name.compare(name);
    if (order > 0) break;
    records = records.subspan(1);
    if (order == 0) return &record;
  }
  return nullptr;
}

}  // namespace

Graph::Graph(const Run& run, const Platform& platform, Registry* registry, PackageWriter* writer, OutputFolder* loose)
    : run_(run),
      platform_(platform),
      registry_(registry),
      writer_(writer),
      loose_(loose),
      cook_number_(registry != nullptr ? registry->header().cook + 1 : 1),
      sources_(run.sources.files().size()) {
  for (const Recipe& recipe : platform.recipes) recipe_hashes_.push_back(hash_of(recipe));
  constexpr size_t kRun = 2048;
  parallel_for((sources_.size() + kRun - 1) / kRun,
               [&](size_t i) { describe_sources(i * kRun, std::min(i * kRun + kRun, sources_.size())); });
}

void Graph::describe_sources(size_t first, size_t end) {
  std::span<Record> records = registry_ != nullptr ? registry_->records() : std::span<Record>();
  records = {std::ranges::lower_bound(records, run_.sources.files()[first].name, {}, &Record::name), records.end()};
  for (size_t i = first; i < end; ++i) {
    Node& node = sources_[i];
    node.name = run_.sources.files()[i].name;
    node.file = i;
    const auto recipe =
        std::ranges::find_if(platform_.recipes, [&](auto& r) { return r.claims && r.claims(node.name); });
    if (recipe != platform_.recipes.end()) node.recipe = &*recipe;
    node.never_cook = matches_any(run_.project.config.never_cook, node.name);
    node.selected = run_.selects(node.name);
    node.previous = take_record(records, node.name);
  }
}

std::span<const Glob> Graph::roots() const {
  if (platform_.writer && platform_.writer->replaces_client) return {};
  return run_.project.config.roots;
}

Node* Graph::find_source(std::string_view name) {
  const std::optional<size_t> index = run_.sources.find(name);
  return index ? &sources_[*index] : nullptr;
}

void Graph::enqueue(Node& node, bool wanted, std::vector<Node*>& wave) {
  if (node.recipe == nullptr || node.never_cook || node.queued) return;
  node.queued = true;
  node.wanted = wanted;
  wave.push_back(&node);
}

std::vector<Node*> Graph::first_wave() {
  std::vector<Node*> wave;
  if (const std::optional<Shard>& shard = run_.options.shard) {
    const std::vector<size_t> shards =
        assign_shards(run_.sources.files(), platform_, run_.project.config, shard->count);
    for (Node& node : sources_) {
      if (node.selected && shards[node.file] == shard->index) enqueue(node, true, wave);
    }
    return wave;
  }

  const bool partial = !run_.options.only.empty();
  for (Node& node : sources_) {
    const bool is_start = partial ? node.selected : (roots().empty() || matches_any(roots(), node.name));
    if (is_start) enqueue(node, true, wave);
  }
  if (!partial) return wave;
  // A generated package that is asked for alone needs its generator evaluated, but not shipped.
  for (const Record& record : registry_->records()) {
    if (record.generator.empty() || !run_.selects(record.name)) continue;
    if (Node* generator = find_source(record.generator)) enqueue(*generator, false, wave);
  }
  return wave;
}

void Graph::generate(Node& generator, std::vector<Node*>& wave) {
  for (const Generated& part : generator.record->work.generated) {
    if (!generator.selected && !run_.selects(part.name)) continue;
    const auto recipe = std::ranges::find(platform_.recipes, part.recipe, &Recipe::name);
    if (recipe == platform_.recipes.end()) {
      problems_.push_back(error(kUnfinished, "there is no recipe '{}' for it", part.recipe).in(part.name));
      continue;
    }
    const Node* source = find_source(part.name);
    const Node* owner = source != nullptr ? source : generated_by_.emplace(part.name, &generator).first->second;
    if (source != nullptr || owner != &generator) {
      problems_.push_back(error(kOutputClash, "it generates '{}', a name that belongs to '{}'", part.name, owner->name)
                              .in(generator.name));
      continue;
    }
    Node& node = generated_.emplace_back();
    node.name = part.name;
    node.recipe = &*recipe;
    node.generator = &generator;
    node.file = generator.file;
    node.previous = registry_ != nullptr ? registry_->find(part.name) : nullptr;
    node.never_cook = matches_any(run_.project.config.never_cook, part.name);
    node.selected = true;
    enqueue(node, true, wave);
  }
}

std::vector<Node*> Graph::next_wave(std::span<Node* const> wave) {
  const bool follows_edges = !roots().empty() && run_.options.only.empty() && !run_.options.shard;
  std::vector<Node*> next;
  for (Node* node : wave) {
    if (node->record == nullptr) continue;
    if (node->generator == nullptr && node->recipe->generates) generate(*node, next);
    if (!follows_edges) continue;
    for (const std::string& name : node->record->work.hard_edges) {
      if (Node* target = find_source(name)) enqueue(*target, true, next);
    }
  }
  return next;
}

}  // namespace granary::cook
