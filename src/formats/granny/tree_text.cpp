#include "formats/granny/tree_text.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/encoding.hpp"
#include "formats/granny/tree.hpp"

namespace granary::granny {
namespace {

constexpr size_t kMaxPrintedDepth = 64;
constexpr size_t kShownNumbers = 16;
constexpr size_t kShownRows = 4;  // Of an array of plain records, such as vertices.

template <class T>
std::string spaced(const Column& column) {
  Column start = column;
  start.width = std::min(column.width, kShownNumbers);
  start.rows = std::min(column.rows, kShownNumbers / start.width);
  std::vector<T> values(start.rows * start.width);
  start.read(values.data(), start.width);
  std::string text;
  for (const T value : values) {
    text += column.kind == Kind::Int32 ? fmt::format(" {}", static_cast<int32_t>(value)) : fmt::format(" {}", value);
  }
  return values.size() < column.rows * column.width ? text + " ..." : text;
}

std::string describe(const Column& column) {
  const bool too_wide_for_floats = column.kind == Kind::Int32 || column.kind == Kind::UInt32;
  return too_wide_for_floats ? spaced<uint32_t>(column) : spaced<float>(column);
}

std::string describe(const Transform& transform) {
  const auto& [p, q, s] = transform;
  return fmt::format("position {} {} {}, orientation {} {} {} {}, scale-shear {} {} {} / {} {} {} / {} {} {}", p.x, p.y,
                     p.z, q.x, q.y, q.z, q.w, s[0][0], s[1][0], s[2][0], s[0][1], s[1][1], s[2][1], s[0][2], s[1][2],
                     s[2][2]);
}

class TreePrinter {
 public:
  TreePrinter(Tree& tree, const std::function<void(std::string_view)>& print) : tree_(tree), print_(print) {}

  // Objects that can be shared are labelled with their section and offset.
  void object(const std::string& label, const Object& object, bool can_be_shared, size_t depth) {
    if (!object) {
      line(depth, label + ": null");
      return;
    }
    const Address address = object.address();
    const std::string place = can_be_shared ? fmt::format(" @{}:{}", address.section, address.offset) : "";
    if (depth == kMaxPrintedDepth) {
      line(depth, label + place + " (nested too deeply to show)");
      return;
    }
    if (can_be_shared && !shown_.emplace(address.key(), object.type()).second) {
      line(depth, label + place + " (shown above)");
      return;
    }
    line(depth, label + place);
    for (const Member& each : object.type()->members) {
      const uint32_t repeats = is_number(each.kind) ? 1 : each.width;
      for (uint32_t i = 0; i < repeats && tree_.ok(); ++i) member(object, each, i, depth + 1);
    }
  }

 private:
  void line(size_t depth, const std::string& text) {
    if (tree_.spend(256 + 2 * depth + text.size())) print_(std::string(2 * depth, ' ') + text);
  }

  void member(const Object& owner, const Member& member, uint32_t repeat, size_t depth) {
    std::string label = to_utf8(member.name);
    if (is_number(member.kind)) {
      line(depth, label + ":" + describe(owner.numbers(&member)));
      return;
    }
    if (member.width > 1) label += fmt::format("[{}]", repeat);
    if (is_array(member.kind)) {
      array(label, owner.array(&member, repeat), member.kind, depth);
    } else if (member.kind == Kind::String) {
      line(depth, label + ": \"" + owner.text(&member, repeat) + '"');
    } else if (member.kind == Kind::Transform) {
      line(depth, label + ": " + describe(owner.transform(&member, repeat)));
    } else {
      object(label, owner.object(&member, repeat), member.kind != Kind::Inline, depth);
    }
  }

  void array(const std::string& name, const Array& array, Kind kind, size_t depth) {
    const std::string label = fmt::format("{} ({})", name, array.size());
    if (array.size() == 0) {
      line(depth, label);
      return;
    }
    const std::vector<Member>& members = array.type()->members;
    const bool of_references = kind == Kind::ReferenceArray;
    const bool is_plain = !of_references && std::ranges::all_of(members, is_number, &Member::kind);
    if (is_plain && members.size() == 1) {
      line(depth, label + ":" + describe(array.column(members.data())));
      return;
    }
    if (depth + 1 >= kMaxPrintedDepth) {
      line(depth, label + " (nested too deeply to show)");
      return;
    }
    if (!of_references && !shown_arrays_.insert(array[0].address().key()).second) {
      line(depth, label + " (shown above)");
      return;
    }

    line(depth, label);
    const size_t shown = is_plain ? std::min(array.size(), kShownRows) : array.size();
    for (size_t i = 0; i < shown && tree_.ok(); ++i) object(fmt::format("[{}]", i), array[i], of_references, depth + 1);
    if (shown < array.size()) line(depth + 1, fmt::format("... {} more", array.size() - shown));
  }

  Tree& tree_;
  const std::function<void(std::string_view)>& print_;
  std::set<std::pair<uint64_t, const Type*>> shown_;
  std::set<uint64_t> shown_arrays_;
};

}  // namespace

Result<> print_tree(ByteView file, const std::function<void(std::string_view)>& print) {
  GRANARY_TRY(Container container, read_container(file));
  Tree tree(std::move(container));
  TreePrinter(tree, print).object("Root", tree.root(), true, 0);
  return tree.status();
}

}  // namespace granary::granny
