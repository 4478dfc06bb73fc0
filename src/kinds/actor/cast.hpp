#pragma once

// From numbers to files: who is shown, wearing what, and on which mount. This is the only code that decides it, for
// pictures, the viewer, poses and glTF alike. It loads no model to draw; wear.hpp and riding.hpp do.

#include "kinds/opened.hpp"
#include "kinds/table/numbers.hpp"

namespace granary::kinds {

// The items that show, each null if there is none. They point into Cast::tables.
struct Worn {
  const Item* body = nullptr;  // The costume, or else the armour.
  const Item* hair = nullptr;
  const Item* weapon = nullptr;  // The weapon's skin, or else the weapon.
  const Item* sash = nullptr;
};

struct Cast {
  std::shared_ptr<const Tables> tables;  // Null if no number was given.
  std::string package;                   // What to open: a script, a model or an icon.
  Outfit outfit;                         // To open it with. It has the items' shape and hair, and the body's shine.
  Worn worn;
  const Item* alone = nullptr;  // The item whose own model `package` is.
  std::string mount;            // The package of a script; may be empty.
  Numbered numbered;
};

// Whether the outfit needs the tables.
bool has_numbers(const Outfit& outfit);

// The warning for such an outfit on an input that cannot wear it.
Diagnostic no_figure();

// For a file in an outfit. `tables` may be null, unless the outfit has numbers.
Result<Cast> cast_file(const LibraryFile& file, std::shared_ptr<const Tables> tables, const Outfit& outfit,
                       Diagnostics& warnings);

// A monster is its script. Armour, a costume or hair is shown on a wearer, and so is a weapon, a sash or a mount if
// the outfit has a race or numbers. Any other item is its model; failing that its icon, or else the bag that it lies
// in.
Result<Cast> cast_number(const Library& library, std::shared_ptr<const Tables> tables, Number number,
                         const Outfit& outfit, const OpenOptions& options, Diagnostics& warnings);

// The script of the first of an item's values that is a race with a saddle; or empty.
std::string mount_called_by(const Library& library, const Tables& tables, const Item& item);

// Whether the input is a number, or its outfit has any.
bool is_by_number(const Opened& opened, const Outfit& outfit);

// From 0 to 100.
int shine_of(const Item& item, const Outfit& outfit);

}  // namespace granary::kinds
