#include "catalogue/orders.hpp"

#include <cassert>

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/virtual_path.hpp"

namespace granary::catalogue {
namespace {

constexpr size_t kLongestStem = 32;
constexpr size_t kNameDigits = 12;

struct Label {
  std::string_view folder;
  std::string_view ending;
  std::string_view what;
  std::string subject;
  std::string details;
};

std::string details_of(const Look& look) {
  std::string text = fmt::format("{}\n{} {} {}\n", look.file, look.is_scripted, look.shines, look.is_held);
  for (const Remap& skin : look.skins)
    text += fmt::format("{}|{}|{}|{}\n", skin.from, skin.to, skin.to_path, skin.keeps);
  return text;
}

struct Labeller {
  Label operator()(const Given& given) const {
    return {.what = "given", .details = to_string(hash_text(*given.bytes))};
  }

  Label operator()(const ModelFile& model) const { return glb("model", model.look.file, details_of(model.look)); }

  Label operator()(const SashFile& sash) const {
    return glb("sash", sash.sash, fmt::format("{}\n{} {} {}", sash.body, sash.scale.x, sash.scale.y, sash.scale.z));
  }

  Label operator()(const MapFile& map) const { return glb("map", map.folder, {}); }

  Label operator()(const ClipFile& clip) const {
    Label label = glb("clip", clip.file, clip.body + '\n' + clip.animation);
    label.folder = "clips";
    return label;
  }

  Label operator()(const GroundTexture& ground) const {
    return {.folder = kTextureFolder,
            .ending = ".jpg",
            .what = "ground",
            .subject = ground.folder,
            .details = sector_name(ground.place)};
  }

  Label operator()(const TextureFile& texture) const {
    return {.folder = kTextureFolder,
            .ending = texture.channels == gltf::Channels::All ? ".png" : ".jpg",
            .what = texture.channels == gltf::Channels::Gloss ? "gloss" : "texture",
            .subject = texture.file};
  }

  Label operator()(const Icon& icon) const {
    return {.folder = "icons", .ending = ".png", .what = "icon", .subject = icon.file};
  }

  Label operator()(const Portrait& figure) const {
    return {.folder = "pictures",
            .ending = ".png",
            .what = figure.of_head ? "head" : "figure",
            .subject = figure.of_head ? figure.hair.file : figure.body.file,
            .details = details_of(figure.body) + details_of(figure.hair) + figure.idle};
  }

  Label operator()(const MapPicture& map) const {
    return {.folder = "pictures", .ending = ".jpg", .what = "map", .subject = map.folder};
  }

  Label operator()(const EffectPicture& effect) const {
    return {.folder = "pictures", .ending = ".jpg", .what = "effect", .subject = effect.file};
  }

  Label operator()(const EffectMovie& effect) const {
    return {.folder = "movies", .ending = ".png", .what = "effect", .subject = effect.file};
  }

  static Label glb(std::string_view what, std::string subject, std::string details) {
    return {.folder = "models",
            .ending = ".glb",
            .what = what,
            .subject = std::move(subject),
            .details = std::move(details)};
  }
};

std::string text_of(const Label& label) {
  return fmt::format("{}{}\n{}\n{}", label.what, label.ending, label.subject, label.details);
}

}  // namespace

std::string describe(const Order& order) { return text_of(std::visit(Labeller(), order)); }

std::string subject_of(const Order& order) { return std::visit(Labeller(), order).subject; }

std::string name_of(const Order& order) {
  assert(!std::holds_alternative<Given>(order));
  const Label label = std::visit(Labeller(), order);
  return safe_name(label.folder, label.subject, text_of(label), label.ending);
}

std::string safe_name(std::string_view folder, std::string_view subject, std::string_view identity,
                      std::string_view ending) {
  std::string stem;
  for (const char c : stem_of(subject)) {
    const bool is_plain = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_';
    if (is_plain && stem.size() < kLongestStem) stem += c;
  }
  // Some hosts leave out the files whose names start with an underscore.
  if (stem.empty() || stem.starts_with('_')) stem.insert(0, "x");
  return fmt::format("{}/{}-{}{}", folder, stem, to_string(hash_text(identity)).substr(0, kNameDigits), ending);
}

std::string add_order(Orders& orders, Order order) {
  std::string name = name_of(order);
  orders.emplace(name, std::move(order));
  return name;
}

void add_given(Orders& orders, std::string_view name, std::string_view bytes) {
  orders.insert_or_assign(std::string(name), Given{.bytes = std::make_shared<const std::string>(bytes)});
}

}  // namespace granary::catalogue
