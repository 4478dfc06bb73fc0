#include "formats/metin2/pack_writer.hpp"

#include <algorithm>

#include "base/byte_order_mark.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/compress.hpp"
#include "formats/metin2/property.hpp"

namespace granary::metin2 {
namespace {

constexpr size_t kPathField = 164;

constexpr auto kPlainExtensions =
    std::to_array<std::string_view>({".mp3", ".wav", ".ogg", ".jpg", ".jpeg", ".png", ".mdatr", ".sub", ".msenv"});
constexpr auto kEncryptedExtensions = std::to_array<std::string_view>({".py", ".msm", ".msa", ".msk", ".txt"});

// Stock packs encrypt the magic, the stream, and at least 15 zeros.
constexpr size_t encrypted_size(size_t stream_size) { return round_up(stream_size + 19, 8); }

}  // namespace

Storage usual_storage(std::string_view name) {
  const std::string_view extension = extension_of(name);
  if (std::ranges::contains(kPlainExtensions, extension) || is_property_name(name) || name == "property/reserve") {
    return Storage::Plain;
  }
  return std::ranges::contains(kEncryptedExtensions, extension) ? Storage::Encrypted : Storage::Compressed;
}

StoredEntry store_entry(ByteView file, Storage wanted, const std::optional<XteaKey>& key, const PackMagics& magics) {
  if (wanted == Storage::Plain || file.empty()) return {.storage = Storage::Plain, .bytes = to_bytes(file)};
  const bool encrypts = key && wanted != Storage::Compressed;
  return {.storage = encrypts ? Storage::Encrypted : Storage::Compressed,
          .bytes = wrap_lzo(compress_lzo(file), file.size(), encrypts ? key : std::nullopt, magics.wrapper)};
}

Bytes wrap_lzo(ByteView stream, size_t real_size, const std::optional<XteaKey>& key, std::string_view magic) {
  const size_t encrypted = key ? encrypted_size(stream.size()) : 0;
  ByteWriter out;
  out.text(magic);
  for (const size_t size : {encrypted, stream.size(), real_size}) out.write(static_cast<uint32_t>(size));
  const size_t body = out.size();
  out.text(magic);
  out.bytes(stream);
  Bytes bytes = out.take();
  if (key) {
    bytes.resize(body + encrypted + 4);  // Four zeros follow, outside the cipher.
    xtea_encrypt(std::span(bytes).subspan(body, encrypted), *key);
  }
  return bytes;
}

Result<> check_pack_size(uint64_t data_size) {
  if (data_size < kPackSizeLimit) return {};
  return fail(kPackTooLarge, "it would have {} bytes or more, and a pack must stay below 2 GiB", data_size);
}

Result<> IndexWriter::add(std::string_view path, Storage storage, ByteView stored) {
  assert(path.size() < kPathField);
  const uint64_t reserved = reserved_size(stored.size());
  GRANARY_CHECK(check_pack_size(data_size_ + reserved));
  entries_.write(count_++);
  entries_.text(path);
  entries_.zeros(kPathField - path.size());
  entries_.write(crc32(as_bytes(path)));
  entries_.write(static_cast<uint32_t>(reserved));
  entries_.write(static_cast<uint32_t>(stored.size()));
  entries_.write(crc32(stored));
  entries_.write(static_cast<uint32_t>(data_size_));
  entries_.write(static_cast<uint32_t>(storage));
  data_size_ += reserved;
  return {};
}

Bytes IndexWriter::finish(const std::optional<XteaKey>& key, const PackMagics& magics) const {
  ByteWriter plain;
  plain.text(magics.index);
  plain.write(kIndexVersion);
  plain.write(count_);
  plain.bytes(entries_.view());
  return key ? wrap_lzo(compress_lzo(plain.view()), plain.size(), key, magics.wrapper) : plain.take();
}

std::string extend_pack_order(std::string_view text, std::span<const std::string> first,
                              std::span<const std::string> last) {
  text = without_byte_order_mark(text);
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  const size_t first_break = std::min(text.find_first_of("\r\n"), text.size());
  const bool is_crlf = first_break == text.size() || text.substr(first_break).starts_with("\r\n");
  const std::string_view line_end = is_crlf ? "\r\n" : text.substr(first_break, 1);

  std::string_view rows = text;
  if (equal_ignoring_case(trim(text.substr(0, first_break)), "PACK")) {
    rows.remove_prefix(std::min(first_break + line_end.size(), text.size()));
  }
  const bool has_prefixes = trim(rows).empty() || rows.find_first_of("*/\\") != std::string_view::npos;

  std::string result = "PACK" + std::string(line_end);
  const auto add = [&](std::span<const std::string> names) {
    for (const std::string& name : names) {
      if (has_prefixes) result.append("*").append(line_end);
      result.append(name).append(line_end);
    }
  };
  add(first);
  // An empty line before the last ones would put the pairs out of step.
  if (!last.empty()) rows = trim(rows);
  result += rows;
  if (!last.empty() && !rows.empty()) result += line_end;
  add(last);
  return result;
}

}  // namespace granary::metin2
