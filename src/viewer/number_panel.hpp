#pragma once

// The panel that finds items and monsters by name or number, and dresses the open figure from them.

#include <map>

#include "kinds/table/numbers.hpp"
#include "viewer/background.hpp"
#include "viewer/view.hpp"
#include "viewer/widgets.hpp"

namespace granary::viewer {

// All that the panel needs of a client. Reading it takes a while.
struct Numbers {
  kinds::Library library;
  std::shared_ptr<const kinds::Tables> tables;
  kinds::TableSearch search;
  std::vector<std::string> races;  // Those that have a script.
  Diagnostics warnings;
};

// Null if the client has no items and no monsters.
std::shared_ptr<const Numbers> read_numbers(tasks::Opener& opener, const client::Input& input);

// Adds an item to an outfit, and takes off whatever would hide it.
void put_on(kinds::Outfit& outfit, const kinds::Tables& tables, const kinds::Item& item);

class NumberPanel {
 public:
  // `wake` is called, from another thread, when update() has something to do.
  explicit NumberPanel(std::function<void()> wake) : wake_(std::move(wake)) {}

  void set_numbers(std::shared_ptr<const Numbers> numbers);
  bool empty() const { return numbers_ == nullptr; }

  // Takes the icons that have been read in the background, and starts on those that are wanted. True if it took any.
  bool update();

  // `input` is what is open, and `wearer` as View::wearer gives it. Gives the input that was clicked, or "".
  std::string show(PanelContext& context, const Path& input, const std::optional<std::string>& wearer);

 private:
  using Icons = std::map<uint32_t, kinds::SharedTexture>;  // By vnum. Null for an item with none.

  void show_race();
  void show_worn();
  void show_item(const kinds::Item& item);
  void show_mob(const kinds::Mob& mob);
  // True when its button, which may be null, is clicked.
  bool show_row(kinds::Number number, std::string_view name, std::string_view kind, const char* button);
  kinds::SharedTexture icon(uint32_t vnum);
  void outfit_changed();

  std::function<void()> wake_;
  std::shared_ptr<const Numbers> numbers_;
  SearchBox search_;
  kinds::Matches matches_;
  float worn_height_ = 0;  // In the frame before.
  Icons icons_;
  std::vector<uint32_t> icons_wanted_;

  // For one call of show().
  PanelContext* context_ = nullptr;
  std::optional<std::string> wearer_;
  std::string open_;
  std::string clicked_;

  std::shared_ptr<const Numbers> reading_from_;
  Background<Icons> reading_;
};

}  // namespace granary::viewer
