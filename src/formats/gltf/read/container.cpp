#include "formats/gltf/read/container.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/byte_order_mark.hpp"
#include "base/byte_reader.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/gltf/read/codes.hpp"

namespace granary::gltf::read {
namespace {

constexpr std::string_view kGlbMagic = "glTF";
constexpr size_t kShownLength = 200;  // Of a URI in a message.

bool is_data_uri(std::string_view uri) { return equal_ignoring_case(uri.substr(0, 5), "data:"); }

// A % without two hex digits stands for itself, as careless exporters mean it to.
std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const char* digits = text.data() + i + 1;
    if (text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      decoded += static_cast<char>(byte);
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return decoded;
}

Result<Bytes> base64_decoded(std::string_view text) {
  static constexpr auto kValues = [] {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> values{};
    values.fill(-1);
    for (size_t i = 0; i < kDigits.size(); ++i) values[static_cast<uint8_t>(kDigits[i])] = static_cast<int>(i);
    return values;
  }();
  Bytes bytes;
  bytes.reserve(text.size() / 4 * 3);
  uint32_t bits = 0;
  int count = 0;
  for (const char c : text.substr(0, text.find_last_not_of('=') + 1)) {
    const int value = kValues[static_cast<uint8_t>(c)];
    if (value < 0) return fail(kCorrupt, "its data is not base64");
    bits = bits << 6 | static_cast<uint32_t>(value);
    count += 6;
    if (count < 8) continue;
    count -= 8;
    bytes.push_back(static_cast<uint8_t>(bits >> count));
  }
  return bytes;
}

}  // namespace

bool is_gltf(ByteView file) {
  std::string_view text = as_text(file);
  if (text.starts_with(kGlbMagic)) return true;
  text = without_byte_order_mark(text);
  return trim(text).starts_with('{');
}

Result<Container> open_container(ByteView file) {
  if (!is_gltf(file)) return fail(kNotGltf, "it is neither a .glb nor the JSON of a .gltf");
  if (file.size() > kMaxBytes) return fail(kOverLimit, "it is larger than {} MiB", kMaxBytes >> 20);
  if (!as_text(file).starts_with(kGlbMagic)) return Container{.json = as_text(file)};

  ByteReader header(file);
  header.skip(kGlbMagic.size());
  const auto version = header.read<uint32_t>();
  const auto length = header.read<uint32_t>();
  if (!header.ok() || length > file.size()) return fail(kCorrupt, "it is cut off at byte {}", file.size());
  if (version != 2) return fail(kNotGltf, "it is glTF {}, and only glTF 2 is read", version);

  Container container;
  ByteReader chunks(file.first(length));
  chunks.seek(header.offset());
  while (chunks.remaining() > 0) {
    const auto size = chunks.read<uint32_t>();
    const std::string_view type = chunks.padded_text(4);
    const ByteView content = chunks.bytes(size);
    if (!chunks.ok()) return fail(kCorrupt, "a chunk at byte {} reaches past its end", chunks.offset());
    if (type == "JSON" && container.json.empty()) container.json = as_text(content);
    if (type == "BIN" && container.binary.empty()) container.binary = content;
  }
  if (container.json.empty()) return fail(kCorrupt, "it has no JSON chunk");
  return container;
}

Result<std::string> file_of_uri(std::string_view uri) {
  if (is_data_uri(uri)) return "";
  std::string path = percent_decoded(uri);
  std::ranges::replace(path, '\\', '/');
  std::vector<std::string> parts;
  for (const std::string_view part : split(path, '/')) {
    if (part == ".." && !parts.empty() && is_safe_name(parts.back())) {
      parts.pop_back();
    } else if (part != ".") {
      parts.emplace_back(part);
    }
  }
  std::string name = join(parts, "/");
  if (!is_safe_name(name)) {
    return fail(kOutsideFolder, "it names '{}', which is not a file in its own folder", uri.substr(0, kShownLength));
  }
  return name;
}

Result<Bytes> read_uri(std::string_view uri, const SideFiles& side_files) {
  if (!is_data_uri(uri)) {
    GRANARY_TRY(const std::string name, file_of_uri(uri));
    return side_files(name);
  }
  const size_t comma = uri.find(',');
  if (comma == std::string_view::npos) return fail(kCorrupt, "its data URI has no comma");
  const std::string data = percent_decoded(uri.substr(comma + 1));
  if (uri.substr(0, comma).ends_with(";base64")) return base64_decoded(data);
  return to_bytes(data);
}

}  // namespace granary::gltf::read
