#pragma once

// One platform's packages during one cook, and the deciding of each: keep it, fetch it, or run its recipe.
//
// The edges are found on the way, so packages are visited in waves: first the roots, then what those generate and
// need. A recipe that asks for another's result evaluates that package there and then, or waits for the thread that
// is doing so.

#include <deque>

#include "cook/cook.hpp"
#include "cook/graph/recorder.hpp"
#include "cook/graph/shelf.hpp"
#include "cook/store/cache.hpp"
#include "cook/store/registry.hpp"

namespace granary::cook {

// What the platforms of one cook have in common. Either cache may be null.
struct Run {
  const Project& project;
  const CookOptions& options;
  const Sources& sources;
  const std::atomic<bool>& stop;
  Cache* local = nullptr;
  Cache* shared = nullptr;
  std::vector<std::string> unlisted;  // Folders that the scan could not read; "" if any name may be in one.
  std::span<const Diagnostic> scan_problems;

  bool writes() const { return !options.dry_run && !options.shard; }
  bool selects(std::string_view name) const { return options.only.empty() || matches_any(options.only, name); }
};

struct Node {
  enum class Progress : uint32_t { Untouched, Evaluating, Evaluated };

  std::string_view name;
  const Recipe* recipe = nullptr;   // Null if none claims it.
  const Node* generator = nullptr;  // Null for a source.
  size_t file = 0;                  // The index in Sources of its source.
  Record* previous = nullptr;

  // Set between waves.
  bool never_cook = false;
  bool selected = false;  // This cook may change its record and outputs.
  bool queued = false;
  bool wanted = false;  // Its outputs are to ship.

  // Set by the thread that evaluates it, and then read by any.
  std::atomic<Progress> progress = Progress::Untouched;
  const Record* evaluated = nullptr;  // `previous` or `fresh`; null if it could not be evaluated.
  std::unique_ptr<Record> fresh;
  std::unique_ptr<Diagnostic> obstacle;  // Why it could not.

  // Set by the thread that evaluates it, and then changed only by the one that visits it.
  Record* record = nullptr;             // What to remember of it.
  std::unique_ptr<Record> redone;       // If restoring its outputs took a new run of the recipe.
  std::unique_ptr<Diagnostic> trouble;  // A failure that is not the content's, and is not remembered.
  Outcome outcome = Outcome::Kept;
  bool committed = false;  // Its outputs have been offered to the writer.
  bool blocked = false;    // Something was in their way, which may yet turn out to be a stale output.
  bool claimed = false;    // The journal names them.
  bool predicted = false;  // A dry run found that its recipe would run, and had no need to run it.
  float seconds = 0;
};

class Graph {
 public:
  // A shard has no registry and no writer. `loose` is the folder if each output is a file in it, and else null.
  Graph(const Run& run, const Platform& platform, Registry* registry, PackageWriter* writer, OutputFolder* loose);

  const Platform& platform() const { return platform_; }
  // Empty if everything ships.
  std::span<const Glob> roots() const;
  uint64_t cook_number() const { return cook_number_; }
  // In the order of Sources.
  std::span<Node> sources() { return sources_; }
  std::deque<Node>& generated() { return generated_; }
  Diagnostics& problems() { return problems_; }

  std::vector<Node*> first_wave();
  // What the packages of a finished wave lead to.
  std::vector<Node*> next_wave(std::span<Node* const> wave);
  // Brings one package of a wave up to date. Threads may do so for different ones at once, each with its own cursor.
  void visit(Node& node, Decoded& decoded, FolderCursor& cursor);
  // Ships a blocked package once the stale outputs are gone, or gives it its trouble. No other thread may be writing.
  void ship_blocked(Node& node);

 private:
  // The products that one run of a recipe has drawn on. It may ask one of them for thousands of parts.
  struct Borrowed {
    std::mutex mutex;
    std::map<const Node*, std::shared_ptr<const Product>> products;
  };

  // Waves, in waves.cpp.
  void describe_sources(size_t first, size_t end);
  void enqueue(Node& node, bool wanted, std::vector<Node*>& wave);
  void generate(Node& generator, std::vector<Node*>& wave);
  Node* find_source(std::string_view name);

  // Evaluation: what a package's work is.
  Record outline(const Node& node) const;
  std::optional<History> reason_to_cook(Node& node);
  Hash answer(Node& node, const Read& read);
  ReadsHold reads_hold(Node& node);
  void evaluate(Node& node, Decoded& decoded);
  void evaluate_afresh(Node& node, History history, Decoded& decoded);
  Result<Product> run(Node& node, Decoded& decoded);
  bool can_predict(Node& node);

  // Results that one package needs of another.
  Result<Node*> need(Node& asker, std::string_view package);
  bool find_path(const Node* from, const Node* to, std::vector<std::string>& path) const;
  Result<std::shared_ptr<const Product>> borrow(Node& lender, std::string_view part);
  Result<Bytes> result(Node& asker, std::string_view package, std::string_view part, Borrowed& borrowed);

  // Caches and outputs, in shipping.cpp.
  std::optional<Product> fetch(Record& record, const ReadsHold& hold);
  std::optional<Product> fetch_again(const Record& record);
  void store(Record& record, const Product& product);
  void share(Record& record);
  Result<> check_ways(const Record& record) const;
  Result<> claim(Node& node);
  void commit(Node& node, const Product& product);
  void ship(Node& node, Decoded& decoded, FolderCursor& cursor);
  void restore(Node& node, std::string damaged, Decoded& decoded);
  void verify(Node& node, Decoded& decoded);

  const Run& run_;
  const Platform& platform_;
  Registry* registry_;
  PackageWriter* writer_;
  OutputFolder* loose_;
  uint64_t cook_number_;
  std::vector<Hash> recipe_hashes_;
  std::vector<Node> sources_;
  std::deque<Node> generated_;
  std::map<std::string_view, const Node*> generated_by_;
  Diagnostics problems_;
  Shelf shelf_;
  std::mutex waits_mutex_;
  std::multimap<const Node*, const Node*> waits_;
};

}  // namespace granary::cook
