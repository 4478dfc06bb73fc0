// The scene: its nodes and skins, and the order in which all else is read.

#include "formats/gltf/read/document.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <glm/gtc/type_ptr.hpp>

#include "base/encoding.hpp"
#include "formats/gltf/read/codes.hpp"
#include "formats/gltf/read/container.hpp"
#include "formats/gltf/read/parts.hpp"

namespace granary::gltf::read {
namespace {

// Those that are read, and those that change only what the game has no use for.
bool can_do_with(std::string_view extension) {
  return extension == "KHR_mesh_quantization" || extension == "KHR_texture_transform" ||
         extension == "KHR_lights_punctual" || extension.starts_with("KHR_materials_");
}

Result<> check_header(const Json& root) {
  const std::string_view version = root.lenient()["asset"]["version"].text();
  if (version.empty()) return fail(kNotGltf, "it is JSON, but has no asset.version");
  if (!version.starts_with("2.")) return fail(kNotGltf, "it is glTF {}, and only glTF 2 is read", name_of(version));
  for (const Json& extension : root["extensionsRequired"].items()) {
    if (!can_do_with(extension.text())) {
      return fail(kExtension, "it needs the extension {}, which Granary does not read", name_of(extension.text()));
    }
  }
  if (root["nodes"].size() > kMaxNodes) return fail(kOverLimit, "it has over {} nodes", kMaxNodes);
  return root.status();
}

Node read_node(const Json& source) {
  Node node{.name = name_of(source["name"].text())};
  source["translation"].numbers({glm::value_ptr(node.pose.translation), 3});
  source["scale"].numbers({glm::value_ptr(node.pose.scale), 3});
  if (vec4 turn; source["rotation"].numbers({glm::value_ptr(turn), 4})) {
    node.pose.rotation = glm::normalize(glm::dquat(turn.w, turn.x, turn.y, turn.z));
  }
  if (mat4 matrix; source["matrix"].numbers({glm::value_ptr(matrix), 16})) node.matrix = mat4(glm::mat4x3(matrix));
  return node;
}

size_t joints_named_by(const Mesh& mesh) {
  size_t count = 0;
  for (const std::vector<Influences>* set : {&mesh.influences, &mesh.more_influences}) {
    for (const Influences& influences : *set)
      count = std::max<size_t>(count, std::ranges::max(influences.bindings) + 1);
  }
  return count;
}

class SceneReader {
 public:
  SceneReader(const Json& root, Storage& storage)
      : root_(root), nodes_(root["nodes"]), storage_(storage), parents_(nodes_.size()), places_(nodes_.size()) {}

  Result<Document> read() {
    find_parents();
    for (const uint32_t top : scene_tops()) add_tree(top);
    const size_t shown = sources_.size();
    materials_ = read_materials(root_, storage_, document_);
    document_.shapes.resize(root_["meshes"].size());
    for (size_t i = 0; i < shown && root_.ok(); ++i) add_mesh(i);
    // An armature that is exported alone still says where its bones were bound.
    for (uint32_t i = 0; i < root_["skins"].size() && root_.ok(); ++i) {
      const Index first = root_["skins"].at(i)["joints"].at(0).index(places_.size());
      if (first && places_[*first]) add_skin(i);
    }
    for (const Json& animation : root_["animations"].items()) {
      document_.animations.push_back(read_animation(animation, places_, storage_));
    }
    GRANARY_CHECK(root_.status());
    return std::move(document_);
  }

 private:
  void find_parents() {
    for (uint32_t i = 0; i < parents_.size(); ++i) {
      for (const Json& entry : nodes_.at(i)["children"].items()) {
        const Index child = entry.required().index(parents_.size());
        if (!child) continue;
        if (parents_[*child]) entry.reject("is a node that has a parent already");
        parents_[*child] = i;
      }
    }
  }

  // A file with no scene shows all of its nodes.
  std::vector<uint32_t> scene_tops() const {
    std::vector<uint32_t> tops;
    const Json scenes = root_["scenes"];
    for (const Json& entry : scenes.at(root_["scene"].index(scenes.size()).value_or(0))["nodes"].items()) {
      if (const Index node = entry.required().index(parents_.size())) tops.push_back(*node);
    }
    for (uint32_t i = 0; scenes.size() == 0 && i < parents_.size(); ++i) {
      if (!parents_[i]) tops.push_back(i);
    }
    return tops;
  }

  // The whole tree that `member` is in, depth first.
  void add_tree(uint32_t member) {
    if (places_[member] || !root_.ok()) return;
    for (size_t steps = 0; parents_[member]; member = *parents_[member]) {
      if (++steps <= parents_.size()) continue;
      nodes_.at(member).reject("is its own ancestor");
      return;
    }
    std::vector<uint32_t> waiting{member};
    while (!waiting.empty()) {
      const uint32_t index = waiting.back();
      waiting.pop_back();
      const Json source = nodes_.at(index);
      places_[index] = document_.nodes.size();
      sources_.push_back(index);
      document_.nodes.push_back(read_node(source));
      if (parents_[index]) document_.nodes.back().parent = places_[*parents_[index]];
      for (const Json& child : source["children"].items() | std::views::reverse) waiting.push_back(child.whole());
    }
  }

  void add_mesh(size_t node) {
    const Json source = nodes_.at(sources_[node]);
    const Index mesh = source["mesh"].index(document_.shapes.size());
    if (!mesh) return;
    const auto [joints, is_new] = joints_named_.try_emplace(*mesh);
    if (is_new) {
      document_.shapes[*mesh] = read_shape(root_["meshes"].at(*mesh), materials_, storage_);
      joints->second = joints_named_by(document_.shapes[*mesh].mesh);
    }
    document_.nodes[node].mesh = mesh;
    const Index skin = source["skin"].index(root_["skins"].size());
    if (!skin || joints->second == 0) return;
    const uint32_t place = add_skin(*skin);
    document_.nodes[node].skin = place;
    if (const size_t count = document_.skins[place].joints.size(); joints->second > count) {
      source.reject(fmt::format("has a mesh that names joint {} of a skin that has {}", joints->second - 1, count));
    }
  }

  uint32_t add_skin(uint32_t index) {
    const auto [known, is_new] = skins_.try_emplace(index, document_.skins.size());
    if (!is_new) return known->second;
    const Json source = root_["skins"].at(index);
    Skin skin;
    for (const Json& entry : source["joints"].items()) {
      const Index joint = entry.required().index(places_.size());
      if (!joint) continue;
      add_tree(*joint);
      skin.joints.push_back(places_[*joint].value_or(0));
    }
    if (skin.joints.empty() || skin.joints.size() > kMaxNodes) source.reject("has no joints, or more than its nodes");
    const Json reference = source["inverseBindMatrices"];
    const Elements matrices = storage_.elements(reference, 16);
    if (reference && matrices.size() < skin.joints.size()) reference.reject("has fewer matrices than there are joints");
    storage_.spend(16 * skin.joints.size());
    for (size_t i = 0; i < skin.joints.size() && root_.ok(); ++i) {
      skin.inverse_binds.push_back(reference ? mat4(glm::mat4x3(glm::make_mat4(&matrices.numbers[16 * i]))) : mat4(1));
    }
    document_.skins.push_back(std::move(skin));
    return known->second;
  }

  Json root_;
  Json nodes_;
  Storage& storage_;
  Document document_;
  std::vector<UvChoice> materials_;
  // By the file's numbers.
  std::vector<Index> parents_;
  std::vector<Index> places_;
  std::map<uint32_t, size_t> joints_named_;
  std::map<uint32_t, uint32_t> skins_;
  // The file's number for each node of the document.
  std::vector<uint32_t> sources_;
};

}  // namespace

std::string name_of(std::string_view text) {
  text = text.substr(0, text.find('\0'));
  size_t length = std::min(text.size(), kMaxNameLength);
  const auto is_inside_character = [&] { return length < text.size() && (text[length] & 0xC0) == 0x80; };
  while (length > 0 && is_inside_character()) --length;
  return to_utf8(text.substr(0, length));
}

Result<Document> read_document(ByteView file, const SideFiles& side_files) {
  GRANARY_TRY(const Container container, open_container(file));
  GRANARY_TRY(const Json root, Json::parse(container.json));
  GRANARY_CHECK(check_header(root));
  Storage storage(root, container.binary, side_files);
  return SceneReader(root, storage).read();
}

}  // namespace granary::gltf::read
