#include "formats/cooked/builder.hpp"

namespace granary::cooked {

void seal(std::span<uint8_t> file, uint32_t kind) {
  assert(file.size() >= sizeof(layout::Header) && file.size() % layout::kSizeMultiple == 0);
  const ByteView contents = file.subspan(sizeof(layout::Header));
  const layout::Checksum sum = layout::checksum(contents.data(), contents.size());
  layout::Header header{layout::version_of(kind), {}, kind, static_cast<uint32_t>(file.size()),
                        {sum.low, sum.high},      {}};
  std::memcpy(header.magic, layout::kMagic, sizeof header.magic);
  store(file.data(), header);
}

granary_transform to_runtime(const Transform& transform) {
  const auto& [p, q, s] = transform;
  return {{p.x, p.y, p.z, 0},
          {q.x, q.y, q.z, q.w},
          {{s[0].x, s[0].y, s[0].z, 0}, {s[1].x, s[1].y, s[1].z, 0}, {s[2].x, s[2].y, s[2].z, 0}}};
}

Transform from_runtime(const granary_transform& transform) {
  const auto& [p, q, s] = transform;
  return {{p[0], p[1], p[2]},
          {q[3], q[0], q[1], q[2]},
          {s[0][0], s[0][1], s[0][2], s[1][0], s[1][1], s[1][2], s[2][0], s[2][1], s[2][2]}};
}

}  // namespace granary::cooked
