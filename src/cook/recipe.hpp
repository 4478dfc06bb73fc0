#pragma once

// What the cook engine asks of a game: recipes, and a table of them for each platform.

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/file_source.hpp"

namespace granary::cook {

struct WriterKind;  // In writer.hpp, which a recipe must not see: it brings the disk with it.

// A recipe's whole world. Every answer that it gives is recorded, misses too, and the package is cooked again only
// when one of them would differ. So a recipe must read nothing else: no disk, clock, environment or random number.
//
// As a FileSource it is the source tree, including the files that no recipe claims. `contains` and `list` depend
// only on names (the versions in a listing are empty); `read` and `version` depend on the bytes, and
// `provenance` on its own answer. Any thread may call it.
class Context : public FileSource {
 public:
  // The package being cooked.
  virtual const std::string& name() const = 0;
  // The file that it comes from: its own name, or for a generated package that of its generator.
  virtual const std::string& source_name() const = 0;
  virtual const std::string& platform() const = 0;

  // The value that granary.toml gives this package on this platform, if any. Declare the key in Recipe::settings.
  virtual std::optional<double> setting(std::string_view key) = 0;
  virtual std::optional<std::string> text_setting(std::string_view key) = 0;

  // What the recipe of another source package published as `part`, or wrote with that suffix. It is cooked first if
  // need be, and this package depends on those bytes alone. Fails if there are none.
  virtual Result<Bytes> result(std::string_view package, std::string_view part) = 0;

  // Ships the file `name() + suffix`, such as ".cooked". With an empty suffix the output keeps the package's name.
  virtual void write(std::string_view suffix, Bytes bytes) = 0;
  // Offers bytes to other recipes' `result` without shipping them.
  virtual void publish(std::string_view part, Bytes bytes) = 0;
  // A hard edge: this package needs that one at run time, so whatever ships this ships that too.
  virtual void needs(std::string_view package) = 0;

  // For generators: adds a package that has no file, cooked by the recipe of that name and judged by its own reads.
  virtual void generate(std::string_view package, std::string_view recipe) = 0;
  // For generators: declares a file that belongs to this package, such as a sector's list of objects.
  virtual void owns(std::string_view file) = 0;

  // Kept with the package and repeated by every later cook. Those that name no file are given the package's name.
  // An error here fails the package. Only the recipe's own thread may use this.
  virtual Diagnostics& diagnostics() = 0;

  // `decode()`, computed once for all the platforms that cook this package in one run. It must depend on nothing
  // but `bytes`, so it may not use the context; let T hold its warnings. `what` names the decoder, and so fixes T.
  template <class Decode, class T = std::invoke_result_t<Decode>>
  std::shared_ptr<const T> decode_once(std::string_view what, ByteView bytes, Decode decode) {
    return std::static_pointer_cast<const T>(shared(what, bytes, [&] { return std::make_shared<const T>(decode()); }));
  }

 private:
  virtual std::shared_ptr<const void> shared(std::string_view what, ByteView bytes,
                                             const std::function<std::shared_ptr<const void>()>& make) = 0;
};

// A key that granary.toml may set under [[settings]]. Recipes that share a key must declare it alike.
struct SettingSpec {
  std::string_view key;  // A literal.
  double least = 0;
  double most = 0;
  bool whole = false;
  bool text = false;  // It takes a string, which Context::text_setting gives; the limits above do not apply.
  bool flag = false;  // It takes true or false, which Context::setting gives as 1 or 0.

  bool operator==(const SettingSpec&) const = default;
};

struct Recipe {
  std::string name;  // "texture", which is the package "script:texture".
  // Raise it whenever the same input would give other output, edges or diagnostics.
  uint32_t version = 1;
  // The versions of the libraries whose work shows in the output, in any fixed spelling.
  std::string libraries;
  // Which sources it cooks, by name alone. Empty in a recipe for generated packages.
  std::function<bool(std::string_view name)> claims;
  // Whether it may call `generate`. A generated package may not generate more.
  bool generates = false;
  // An error fails this package alone, and nothing that it wrote ships. An `unsupported` one is a warning instead,
  // and the package is skipped. Writing nothing is allowed, for a file that turns out to be of another kind.
  std::function<Result<>(Context& context)> cook;
  // The settings that it reads. granary.toml may hold no others.
  std::vector<SettingSpec> settings;
};

struct Platform {
  std::string name;
  std::vector<Recipe> recipes;  // The first that claims a source cooks it.
  // How its outputs are stored, unless the cook is told otherwise. Null for loose files.
  std::shared_ptr<const WriterKind> writer;
};

}  // namespace granary::cook
