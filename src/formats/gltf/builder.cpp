#include "formats/gltf/builder.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "asset/texture_alpha.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/gltf/codes.hpp"

namespace granary::gltf {
namespace {

constexpr std::array<std::string_view, static_cast<size_t>(List::Count)> kListNames{"meshes", "skins", "animations",
                                                                                    "materials", "accessors"};

bool is_plain(char c) {
  return (to_lower(c) >= 'a' && to_lower(c) <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '_';
}

std::string to_uri(std::string_view path) {
  std::string uri;
  for (const char c : path) {
    uri += is_plain(c) || c == '.' || c == '/' ? std::string(1, c) : fmt::format("%{:02X}", static_cast<uint8_t>(c));
  }
  return uri;
}

std::string to_json(const Fields& fields) {
  JsonWriter json;
  json.object([&] { fields(json); });
  return json.text();
}

std::string_view type_name(uint32_t components) {
  constexpr std::array<std::string_view, 4> kNames{"SCALAR", "VEC2", "VEC3", "VEC4"};
  return components == 16 ? "MAT4" : kNames[components - 1];
}

// As doubles, whose digits read back as exactly these floats at either precision.
void write_bounds(JsonWriter& json, std::span<const float> values, uint32_t components) {
  std::vector<double> low(values.begin(), values.begin() + components);
  std::vector<double> high = low;
  for (size_t i = 0; i < values.size(); ++i) {
    low[i % components] = std::min<double>(low[i % components], values[i]);
    high[i % components] = std::max<double>(high[i % components], values[i]);
  }
  json.key("min").values(low);
  json.key("max").values(high);
}

template <int N>
void write_unless(JsonWriter& json, std::string_view key, glm::vec<N, float> value, glm::vec<N, float> usual) {
  if (value != usual && std::isfinite(glm::dot(value, glm::vec<N, float>(1)))) write_vector(json, key, value);
}

void write_node(JsonWriter& json, const Node& node, const std::vector<uint32_t>& children) {
  const auto& [translation, rotation, scale] = node.pose;
  json.field("name", node.name);
  if (!children.empty()) json.key("children").values(children);
  write_unless(json, "translation", translation, vec3(0));
  write_unless(json, "rotation", to_xyzw(rotation), vec4(0, 0, 0, 1));
  write_unless(json, "scale", scale, vec3(1));
  if (node.mesh) json.field("mesh", *node.mesh);
  if (node.skin) json.field("skin", *node.skin);
  if (node.extras) json.key("extras").object([&] { node.extras(json); });
}

// glTF allows no empty list.
void write_list(JsonWriter& json, std::string_view key, size_t count, const std::function<void(size_t)>& write_fields) {
  if (count == 0) return;
  json.key(key).array([&] {
    for (size_t i = 0; i < count; ++i) json.object([&] { write_fields(i); });
  });
}

}  // namespace

std::string unique_name(std::string_view wanted, std::map<std::string, uint32_t>& taken) {
  const auto first = taken.try_emplace(std::string(wanted), 0).first;
  if (first->second++ == 0) return first->first;
  while (true) {
    std::string name = fmt::format("{}_{}", wanted, first->second);
    if (taken.try_emplace(name, 1).second) return name;
    ++first->second;
  }
}

std::string picture_name(const TextureSlot& slot) {
  return std::string(stem_of(slot.package.empty() ? package_name(slot.path) : slot.package));
}

uint32_t Builder::add_node(Node node) {
  assert(!node.parent || *node.parent < nodes_.size());
  nodes_.push_back(std::move(node));
  return nodes_.size() - 1;
}

uint32_t Builder::add(List list, const Fields& fields) {
  std::string entry = to_json(fields);  // May add to other lists, or to this one.
  lists_[static_cast<size_t>(list)].push_back(std::move(entry));
  return size_of(list) - 1;
}

uint32_t Builder::add_accessor(const Accessor& accessor) {
  assert(!accessor.data.empty());
  const uint32_t form = accessor.type << 16 | accessor.components << 8 | static_cast<uint32_t>(accessor.use) << 2 |
                        (accessor.is_fraction ? 2 : 0) | (accessor.with_bounds ? 1 : 0);
  const auto [known, is_new] =
      known_accessors_.try_emplace({hash_bytes(accessor.data), form}, size_of(List::Accessors));
  if (!is_new) return known->second;

  std::vector<float> floats(accessor.type == Accessor::Float ? accessor.data.size() / 4 : 0);
  for (size_t i = 0; i < floats.size(); ++i) {
    if (const auto value = load<float>(&accessor.data[4 * i]); std::isfinite(value)) floats[i] = value;
  }
  // Keys come in thousands of small runs, which share a view while nothing comes between them.
  if (accessor.use != Use::Other || views_.empty() || views_.back().use != Use::Other) {
    views_.push_back({0, buffer_.size(), accessor.use});
  }
  const size_t offset = buffer_.size() - views_.back().offset;
  buffer_.bytes(floats.empty() ? accessor.data : memory_of(floats));
  views_.back().size = buffer_.size() - views_.back().offset;
  buffer_.align(4);

  size_t component_size = 4;
  if (accessor.type == Accessor::U8) component_size = 1;
  if (accessor.type == Accessor::U16 || accessor.type == Accessor::S16) component_size = 2;
  return add(List::Accessors, [&](JsonWriter& json) {
    json.field("bufferView", views_.size() - 1);
    if (offset != 0) json.field("byteOffset", offset);
    json.field("componentType", static_cast<uint32_t>(accessor.type));
    if (accessor.is_fraction) json.field("normalized", true);
    json.field("count", accessor.data.size() / component_size / accessor.components);
    json.field("type", type_name(accessor.components));
    if (accessor.with_bounds) write_bounds(json, floats, accessor.components);
  });
}

bool Builder::has_alpha(const std::shared_ptr<const Texture>& image) {
  const auto [known, is_new] = known_alphas_.try_emplace(image);
  if (is_new) known->second = !is_opaque(*image);
  return known->second;
}

Index Builder::add_texture(const TextureSlot& slot, Channels channels) {
  const std::string link = options_.link(slot, channels);
  if (link.empty() && !slot.image) return std::nullopt;
  if (link.empty() && channels != Channels::All && !has_alpha(slot.image)) {
    if (channels == Channels::Gloss) return std::nullopt;
    channels = Channels::All;
  }
  const auto known = std::ranges::find_if(pictures_, [&](const Picture& picture) {
    if (!link.empty() || !picture.link.empty()) return picture.link == link;
    return picture.channels == channels && (picture.image == slot.image || *picture.image == *slot.image);
  });
  if (known != pictures_.end()) return known - pictures_.begin();
  pictures_.push_back({.name = picture_name(slot) + (channels == Channels::Gloss ? "_gloss" : ""),
                       .link = link,
                       .image = link.empty() ? slot.image : nullptr,
                       .channels = channels});
  return pictures_.size() - 1;
}

Result<Bytes> Builder::glb() const {
  std::vector<Bytes> files(pictures_.size());
  parallel_for(files.size(), [&](size_t i) {
    if (pictures_[i].image) files[i] = to_png(*pictures_[i].image, pictures_[i].channels);
  });
  Layout layout{.views = views_, .buffer_size = buffer_.size()};
  for (size_t i = 0; i < files.size(); ++i) {
    layout.picture_paths.push_back(pictures_[i].link);
    if (!files[i].empty()) layout.views.push_back({files[i].size(), layout.buffer_size});
    layout.buffer_size += round_up(files[i].size(), 4);
  }
  std::string text = json(layout);
  text.resize(round_up(text.size(), 4), ' ');
  const uint64_t size = 20 + text.size() + (layout.buffer_size == 0 ? 0 : 8 + layout.buffer_size);
  if (size > UINT32_MAX) return fail(kTooLarge, "the .glb would take {} MiB, and can hold 4096", size >> 20);

  Bytes out;
  out.reserve(size);
  const auto add = [&](ByteView bytes) { out.insert(out.end(), bytes.begin(), bytes.end()); };
  add(as_bytes("glTF"));
  add(memory_of(std::array<uint32_t, 3>{2, static_cast<uint32_t>(size), static_cast<uint32_t>(text.size())}));
  add(as_bytes("JSON"));
  add(as_bytes(text));
  if (layout.buffer_size == 0) return out;
  add(memory_of(std::array{static_cast<uint32_t>(layout.buffer_size)}));
  add(as_bytes({"BIN\0", 4}));
  add(buffer_.view());
  for (const Bytes& file : files) {
    add(file);
    out.resize(round_up(out.size(), 4));
  }
  return out;
}

std::vector<NamedFile> Builder::gltf(std::string_view stem) const {
  Layout layout{.views = views_, .buffer_path = fmt::format("{}.bin", stem), .buffer_size = buffer_.size()};
  std::vector<NamedFile> files;
  if (buffer_.size() != 0) files.push_back({layout.buffer_path, to_bytes(buffer_.view())});
  std::map<std::string, uint32_t> taken;
  for (const Picture& picture : pictures_) {
    if (!picture.image) {
      layout.picture_paths.push_back(picture.link);
      continue;
    }
    // The name comes from a file, so only its plain letters are used.
    std::string name = picture.name.substr(0, 64);
    std::ranges::replace_if(name, std::not_fn(is_plain), '_');
    layout.picture_paths.push_back(fmt::format("{}.{}.png", stem, unique_name(name.empty() ? "texture" : name, taken)));
    files.push_back({layout.picture_paths.back(), to_png(*picture.image, picture.channels)});
  }
  files.push_back({fmt::format("{}.gltf", stem), to_bytes(json(layout))});
  return files;
}

void Builder::write_scene(JsonWriter& json) const {
  std::vector<uint32_t> roots;
  std::vector<std::vector<uint32_t>> children(nodes_.size());
  for (uint32_t i = 0; i < nodes_.size(); ++i) (nodes_[i].parent ? children[*nodes_[i].parent] : roots).push_back(i);
  json.field("scene", 0);
  write_list(json, "scenes", 1, [&](size_t) {
    if (!roots.empty()) json.key("nodes").values(roots);
    if (extras_) json.key("extras").object([&] { extras_(json); });
  });
  write_list(json, "nodes", nodes_.size(), [&](size_t i) { write_node(json, nodes_[i], children[i]); });
}

void Builder::write_pictures(JsonWriter& json, const Layout& layout) const {
  // The first repeats, and the second clamps.
  const size_t sampler_count = std::ranges::any_of(pictures_, &Picture::is_clamped) ? 2 : 1;
  write_list(json, "samplers", pictures_.empty() ? 0 : sampler_count, [&](size_t i) {
    json.field("magFilter", 9729);  // LINEAR
    json.field("minFilter", 9987);  // LINEAR_MIPMAP_LINEAR
    if (i == 0) return;
    for (const char* axis : {"wrapS", "wrapT"}) json.field(axis, 33071);  // CLAMP_TO_EDGE
  });
  write_list(json, "textures", pictures_.size(), [&](size_t i) {
    json.field("sampler", pictures_[i].is_clamped ? 1 : 0);
    json.field("source", i);
  });
  size_t next_view = views_.size();
  write_list(json, "images", pictures_.size(), [&](size_t i) {
    json.field("name", pictures_[i].name);
    json.field("mimeType", "image/png");
    if (layout.picture_paths[i].empty()) {
      json.field("bufferView", next_view++);
    } else {
      json.field("uri", to_uri(layout.picture_paths[i]));
    }
  });
}

std::string Builder::json(const Layout& layout) const {
  std::string text = to_json([&](JsonWriter& json) {
    json.key("asset").object([&] {
      json.field("version", "2.0");
      json.field("generator", "Granary");
    });
    if (!extensions_.empty()) json.key("extensionsUsed").values(extensions_);
    write_scene(json);
    write_pictures(json, layout);
    write_list(json, "buffers", layout.buffer_size == 0 ? 0 : 1, [&](size_t) {
      json.field("byteLength", layout.buffer_size);
      if (!layout.buffer_path.empty()) json.field("uri", to_uri(layout.buffer_path));
    });
    write_list(json, "bufferViews", layout.views.size(), [&](size_t i) {
      const View& view = layout.views[i];
      json.field("buffer", 0);
      json.field("byteOffset", view.offset);
      json.field("byteLength", view.size);
      if (view.use == Use::Vertices) json.field("target", 34962);
      if (view.use == Use::Indices) json.field("target", 34963);
    });
  });
  text.pop_back();
  for (size_t i = 0; i < lists_.size(); ++i) {
    if (lists_[i].empty()) continue;
    text += fmt::format(",\"{}\":[", kListNames[i]);
    for (const std::string& entry : lists_[i]) text.append(entry).push_back(',');
    text.back() = ']';
  }
  text += '}';
  return text;
}

}  // namespace granary::gltf
