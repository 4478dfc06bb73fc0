#pragma once

// The files of figures/: what a script can wear and play, as orders for models and clips.

#include <optional>

#include "catalogue/orders.hpp"
#include "kinds/actor/plan.hpp"

namespace granary::catalogue {

// A figure lists only the shapes and hair that were asked of it, so it is ordered last, by `finish`.
class SiteFigure {
 public:
  // A script that cannot be read gives a figure with no body, and a warning. Both references must outlive it.
  SiteFigure(const kinds::Library& library, std::string_view script, bool is_player, Diagnostics& warnings);
  // Of a lone model with clips, or of a clip on the model that was found for it.
  SiteFigure(const kinds::Library& library, std::string_view input, const kinds::Opened& opened, Diagnostics& warnings);

  const std::string& name() const { return name_; }
  const Look& body() const { return body_; }

  // The package that the script names for it, whether or not that is there; or empty.
  std::string_view model_of(const kinds::VariantList& list, int id) const;
  // Null if the script lacks it, or its model is missing.
  const Look* look(const kinds::VariantList& list, int id);
  // Has the figure list it. It must have a look.
  void offer(const kinds::VariantList& list, int id);
  void offer_all();

  // In its default shape and hair, but for those that are given.
  Portrait portrait(const Look* shape = nullptr, const Look* hair = nullptr);

  void finish(Orders& orders);

 private:
  struct Variant {
    Look look;
    bool is_offered = false;
  };
  using Variants = std::map<int, Variant>;

  Variants& variants_of(const kinds::VariantList& list) { return &list == &kinds::kShapes ? shapes_ : hair_; }
  std::span<const Choice> choices_of(const kinds::VariantList& list) const;
  Look default_body();
  void read_clips();
  ClipFile order_of(const ClipEntry& clip) const;

  const kinds::Library& library_;
  Diagnostics& warnings_;
  std::string name_;
  bool is_player_ = false;
  kinds::Figure figure_;
  Look body_;
  Variants shapes_;
  Variants hair_;
  std::optional<std::vector<ClipEntry>> clips_;  // Each names its Granny file.
  std::string idle_;
};

}  // namespace granary::catalogue
