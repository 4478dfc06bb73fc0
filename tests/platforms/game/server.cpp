#include "platforms/game/server.hpp"

namespace granary::test {
namespace {

using metin2::Storage;

// Nothing if the key does not fit.
std::optional<std::string> unwrap(std::string_view stored, const std::optional<metin2::XteaKey>& key) {
  const auto [magic, encrypted, compressed, real] = load<std::array<uint32_t, 4>>(as_bytes(stored).data());
  Bytes body = to_bytes(stored.substr(16));
  if (key) metin2::xtea_decrypt(std::span(body).first(encrypted), *key);
  if (load<uint32_t>(body.data()) != magic) return std::nullopt;
  Bytes file(real);
  lzo_uint size = real;
  EXPECT_EQ(lzo1x_decompress_safe(&body[4], compressed, file.data(), &size, nullptr), LZO_E_OK);
  EXPECT_EQ(size, real);
  return std::string(as_text(file));
}

std::string file_of(const StockEntry& entry) {
  if (entry.storage == Storage::Plain) return entry.stored;
  if (entry.storage > Storage::Encrypted) return "locked";
  return unwrap(entry.stored, entry.storage == Storage::Encrypted ? std::optional(kDataKey) : std::nullopt)
      .value_or("locked");
}

}  // namespace

Files files_in(const Path& folder) {
  Files files;
  if (!std::filesystem::exists(folder)) return files;
  for (const Path& file : files_below(folder)) files[to_text(file.lexically_relative(folder))] = read_text(file);
  return files;
}

std::vector<StockEntry> read_stock_pack(const Path& stem) {
  std::string index = read_text(Path(stem) += ".eix");
  const std::string data = read_text(Path(stem) += ".epk");
  if (index.starts_with("MCOZ")) index = unwrap(index, kIndexKey).value();
  const auto word = [&](size_t offset) { return load<uint32_t>(as_bytes(index).subspan(offset, 4).data()); };
  EXPECT_EQ(index.substr(0, 8), std::string("EPKD\2\0\0\0", 8));
  EXPECT_EQ(index.size(), 12 + 192 * word(8));
  std::vector<StockEntry> entries;
  size_t end = 0;
  for (size_t at = 12; at < index.size(); at += 192) {
    EXPECT_EQ(word(at), entries.size());
    StockEntry& entry = entries.emplace_back(index.c_str() + at + 4, static_cast<Storage>(word(at + 188)));
    EXPECT_EQ(index.substr(at + 4, 164), entry.path + std::string(164 - entry.path.size(), '\0'));
    EXPECT_EQ(word(at + 168), crc32(as_bytes(entry.path)));
    const size_t size = word(at + 176);
    const size_t reserved = (size / 256 + 1) * 256;
    EXPECT_EQ(word(at + 172), reserved);
    EXPECT_EQ(word(at + 184), end);
    entry.stored = data.substr(end, size);
    EXPECT_EQ(word(at + 180), crc32(as_bytes(entry.stored)));
    EXPECT_EQ(data.substr(end + size, reserved - size), std::string(reserved - size, '\0'));
    entry.file = file_of(entry);
    end += reserved;
  }
  EXPECT_EQ(data.size(), end);
  return entries;
}

Files contents_of(const Path& stem) {
  Files files;
  for (StockEntry& entry : read_stock_pack(stem)) files[entry.path] = std::move(entry.file);
  return files;
}

void Server::use_keys() {
  keys = to_text(folder / "keys.toml");
  write_text(keys, kKeysToml);
}

cook::Project Server::project() {
  opened_ = must(
      tasks::open_project({.root = to_text(root), .output = to_text(output), .platforms = {"game"}, .keys = keys}));
  opened_.project.disk = disk;
  return opened_.project;
}

Result<cook::CookReport> Server::try_cook() { return cook::cook(project(), options); }

std::vector<std::string> Server::cook() {
  report = must(try_cook()).platforms.at(0);
  return report.writer.value().written;
}

void Server::expect_clean() {
  Server clean;
  clean.root = root;
  clean.keys = keys;
  clean.cook();
  EXPECT_EQ(files_in(output / "game"), files_in(clean.output / "game"));
  EXPECT_EQ(report.diagnostics, clean.report.diagnostics);
}

std::vector<std::string> Server::problems() const {
  std::vector<std::string> found;
  for (const Diagnostic& diagnostic : report.diagnostics) found.push_back(diagnostic.code + " " + diagnostic.file);
  return found;
}

}  // namespace granary::test
