#pragma once

// The user's file of keys. It is a secret, so no message quotes it.

#include "client/client.hpp"
#include "formats/metin2/proto.hpp"

namespace granary::client {

struct Keys {
  metin2::PackKeys packs;
  metin2::TableKeys tables;

  // `name` is one of kKeyNames.
  std::optional<metin2::XteaKey>& named(std::string_view name);
};

inline constexpr std::array<std::string_view, 4> kKeyNames = {"index", "data", "item", "mob"};

// TOML, with one or more of those names. Each is 32 hexadecimal digits in the key's byte order, or four 32-bit numbers.
Result<Keys> parse_keys(std::string_view text);
std::string key_as_line(std::string_view name, const metin2::XteaKey& key);

// An empty path gives no keys.
Result<Keys> load_keys(const Path& path);

// Those of `options.keys`; or else of the file that the first of its roots names, with `root` last. That may be empty.
Result<Keys> keys_for(const ClientOptions& options, const Path& root = {});

}  // namespace granary::client
