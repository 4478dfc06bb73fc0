#pragma once

// The stored form of records. One `fields` function for each struct serves both directions, so the two cannot
// disagree. Numbers and lengths are LEB128; a hash is its 16 bytes.

#include <algorithm>
#include <optional>
#include <utility>

#include "base/byte_reader.hpp"
#include "cook/store/record.hpp"

namespace granary::cook {

template <class T, class Struct>
concept Is = std::same_as<std::remove_const_t<T>, Struct>;

void fields(auto& io, Is<Stamp> auto& s) { io(s.token, s.boot); }
void fields(auto& io, Is<Artifact> auto& a) { io(a.name, a.hash, a.size, a.stamp); }
void fields(auto& io, Is<Read> auto& r) { io(r.kind, r.name, r.part, r.answer); }
void fields(auto& io, Is<Generated> auto& g) { io(g.name, g.recipe); }
void fields(auto& io, Is<History> auto& h) { io(h.cook, h.outcome, h.cause, h.subject, h.spared_in); }

void fields(auto& io, Is<Diagnostic> auto& d) {
  io(d.code, d.severity, d.unsupported, d.file, d.line, d.message, d.remedy);
}

void fields(auto& io, Is<Work> auto& w) {
  io(w.reads, w.outputs, w.parts, w.hard_edges, w.generated, w.external_actors, w.diagnostics);
}

void fields(auto& io, Is<Record> auto& r) {
  io(r.name, r.kind, r.content, r.source_token, r.generator, r.recipe, r.recipe_hash, r.work, r.history, r.shared_with);
}

constexpr auto largest(Kind /*type*/) { return Kind::Script; }
constexpr auto largest(ReadKind /*type*/) { return ReadKind::Provenance; }
constexpr auto largest(Cause /*type*/) { return Cause::ProvenanceChanged; }
constexpr auto largest(Outcome /*type*/) { return Outcome::Restored; }
constexpr auto largest(Severity /*type*/) { return Severity::Error; }

class Encoder {
 public:
  explicit Encoder(Bytes& destination) : bytes_(destination) {}

  void operator()(const auto&... values) { (put(values), ...); }

 private:
  // It grows with room to spare, so that the few bytes after a large output do not have it copied again.
  void append(ByteView more) {
    constexpr size_t kSpare = 256;
    if (bytes_.capacity() - bytes_.size() < more.size()) bytes_.reserve(2 * bytes_.size() + more.size() + kSpare);
    bytes_.insert(bytes_.end(), more.begin(), more.end());
  }

  template <class T>
  void put(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      auto number = static_cast<uint64_t>(value);
      for (; number >= 0x80; number >>= 7) bytes_.push_back(static_cast<uint8_t>(number | 0x80));
      bytes_.push_back(static_cast<uint8_t>(number));
    } else if constexpr (std::same_as<T, Hash>) {
      append(memory_of(std::span(&value, 1)));
    } else if constexpr (std::same_as<T, std::string> || std::same_as<T, Bytes>) {
      put(value.size());
      append(memory_of(value));
    } else if constexpr (std::ranges::range<T>) {
      put(value.size());
      for (const auto& item : value) put(item);
    } else {
      fields(*this, value);
    }
  }

  Bytes& bytes_;
};

// Safe on untrusted bytes: memory grows only with what has really been read.
class Decoder {
 public:
  explicit Decoder(ByteView bytes) : bytes_(bytes), reader_(bytes) {}

  void operator()(auto&... values) { (get(values), ...); }
  bool finished() const { return ok() && reader_.remaining() == 0; }

 private:
  static constexpr uint64_t kMaxReserved = 1024;  // Items of a list, before any has been read.

  bool ok() const { return in_range_ && reader_.ok(); }

  // It looks ahead of the reader, which saves a check of bounds for each byte.
  uint64_t number() {
    constexpr size_t kMostBytes = 10;
    const ByteView ahead = bytes_.subspan(reader_.offset(), std::min(reader_.remaining(), kMostBytes));
    uint64_t value = 0;
    size_t used = 0;
    for (const uint8_t byte : ahead) {
      value |= uint64_t{byte & 0x7Fu} << (7 * used++);
      if (byte >= 0x80) continue;
      reader_.skip(used);
      return value;
    }
    in_range_ = false;
    return 0;
  }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      value = static_cast<T>(number());
      if constexpr (std::is_enum_v<T>) in_range_ = in_range_ && value <= largest(value);
    } else if constexpr (std::same_as<T, Hash>) {
      value = reader_.read<Hash>();
    } else if constexpr (std::same_as<T, std::string>) {
      if (const uint64_t length = number()) value = reader_.text(length);
    } else if constexpr (std::same_as<T, Bytes>) {
      value = to_bytes(reader_.bytes(number()));
    } else if constexpr (std::ranges::range<T>) {
      uint64_t count = number();
      value.reserve(std::min(count, kMaxReserved));
      for (; count != 0 && ok(); --count) get(value.emplace_back());
    } else {
      fields(*this, value);
    }
  }

  ByteView bytes_;
  ByteReader reader_;
  bool in_range_ = true;
};

// The values, then eight bytes of checksum. `magic` comes first, and names the format and its version.
Bytes seal(std::string_view magic, const auto&... values) {
  Bytes bytes = to_bytes(magic);
  Encoder{bytes}(values...);
  const uint64_t checksum = hash_bytes(bytes).low;
  bytes.resize(bytes.size() + sizeof checksum);
  store(&bytes[bytes.size() - sizeof checksum], checksum);
  return bytes;
}

inline uint64_t checksum_of(ByteView sealed) { return load<uint64_t>(sealed.last(sizeof(uint64_t)).data()); }

// Whether the bytes are whole and of that format. The values must start empty.
bool unseal(ByteView sealed, std::string_view magic, auto&... values) {
  if (sealed.size() < magic.size() + sizeof(uint64_t) || !as_text(sealed).starts_with(magic)) return false;
  const ByteView body = sealed.first(sealed.size() - sizeof(uint64_t));
  if (hash_bytes(body).low != checksum_of(sealed)) return false;
  Decoder decoder(body.subspan(magic.size()));
  decoder(values...);
  return decoder.finished();
}

}  // namespace granary::cook
