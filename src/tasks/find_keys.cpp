#include "tasks/find_keys.hpp"

#include <fmt/format.h>

#include "base/byte_order_mark.hpp"
#include "base/codes.hpp"
#include "base/os/system.hpp"
#include "base/text.hpp"
#include "client/pack_file.hpp"
#include "client/root_finder.hpp"
#include "formats/metin2/key_search.hpp"
#include "kinds/table/sources.hpp"
#include "tasks/codes.hpp"

namespace granary::tasks {
namespace {

// A pack may come from another server, with keys of its own, so one sample is not enough. Each costs a whole search.
constexpr size_t kMostSamples = 2;

struct File {
  std::string path;
  Bytes bytes;
};

// Something that is encrypted with the key that is wanted.
using Samples = std::vector<File>;

void add_if_encrypted(Samples& samples, std::string name, ByteView wrapper) {
  if (metin2::is_encrypted(wrapper)) samples.push_back({.path = std::move(name), .bytes = to_bytes(wrapper)});
}

// The root pack comes first: no client runs without it.
std::vector<Path> packs_of(const std::vector<client::RootLayout>& layouts) {
  std::vector<Path> packs;
  for (const client::RootLayout& layout : layouts) {
    for (const client::PackPlace& pack : layout.packs) packs.push_back(pack.index);
  }
  std::ranges::stable_partition(packs,
                                [](const Path& pack) { return equal_ignoring_case(to_text(pack.stem()), "root"); });
  return packs;
}

Samples index_samples(const std::vector<Path>& packs) {
  Samples samples;
  for (size_t i = 0; i < packs.size() && samples.size() < kMostSamples; ++i) {
    const Result<Bytes> index = read_file(packs[i]);
    if (index && !metin2::read_pack_index(*index, {})) add_if_encrypted(samples, to_text(packs[i]), *index);
  }
  return samples;
}

Samples data_samples(const std::vector<Path>& packs, const metin2::PackKeys& keys) {
  Samples samples;
  for (size_t i = 0; i < packs.size() && samples.size() < kMostSamples; ++i) {
    const Result<client::PackFile> pack = client::PackFile::open(packs[i], keys);
    if (pack) add_if_encrypted(samples, pack->data_path(), pack->encrypted_sample());
  }
  return samples;
}

Samples table_samples(const FileSource& client, const std::string& package) {
  Samples samples;
  if (package.empty()) return samples;
  if (const Result<Bytes> table = client.read(package)) {
    add_if_encrypted(samples, package, metin2::wrapper_of_table(*table));
  }
  return samples;
}

KeyOutcome find_one(std::string_view name, const Samples& samples, const std::vector<File>& files, client::Keys& keys) {
  if (samples.empty()) return {.name = name};
  std::optional<metin2::XteaKey>& key = keys.named(name);
  for (const File& sample : samples) {
    if (key && metin2::key_fits(sample.bytes, *key)) {
      return {.name = name, .state = KeyState::Known, .opens = sample.path};
    }
  }
  for (const File& sample : samples) {
    for (const File& file : files) {
      if (const auto found = metin2::find_key(file.bytes, sample.bytes)) {
        key = found;
        return {.name = name, .state = KeyState::Found, .opens = sample.path, .found_in = file.path};
      }
    }
  }
  return {.name = name, .state = KeyState::Missing, .opens = samples[0].path};
}

Result<std::vector<client::RootLayout>> layouts_of(const KeySearch& search) {
  std::vector<client::RootLayout> layouts;
  for (const Path& root : search.client.roots) {
    GRANARY_TRY(layouts.emplace_back(), client::read_layout(root));
  }
  if (layouts.empty()) {
    GRANARY_TRY(const client::Location location, client::RootFinder().find(client::normal_path(search.files[0])));
    layouts.push_back(*location.layout);
  }
  return layouts;
}

struct KeyFile {
  std::string text;
  client::Keys keys;
};

// A file that is there and holds something else is never replaced.
Result<KeyFile> keys_so_far(const Path& output) {
  const Result<Bytes> bytes = read_file(output);
  if ((!bytes && bytes.error().is(kFileNotFound)) || (bytes && bytes->empty())) {
    return KeyFile{.text = "# The keys of a client. Keep this file secret.\n"};
  }
  if (!bytes) return Failure(bytes.error());
  const Result<client::Keys> keys = client::parse_keys(as_text(*bytes));
  if (!keys)
    return Failure(error(kOutputIsSource, "it is there already, and is not a file of keys").in(to_text(output)));
  return KeyFile{.text = std::string(without_byte_order_mark(as_text(*bytes))), .keys = *keys};
}

// Nothing in the old file is lost: if one of its keys was wrong, all its lines become comments.
std::string text_with(KeyFile old, client::Keys keys) {
  const auto was_wrong = [&](std::string_view name) {
    return old.keys.named(name) && old.keys.named(name) != keys.named(name);
  };
  const bool starts_anew = std::ranges::any_of(client::kKeyNames, was_wrong);
  std::string text;
  for (const std::string_view line : split(trim(old.text), '\n')) {
    text += fmt::format("{}{}\n", starts_anew ? "# " : "", line);
  }
  for (const std::string_view name : client::kKeyNames) {
    if (keys.named(name) && (starts_anew || !old.keys.named(name))) {
      text += client::key_as_line(name, *keys.named(name));
    }
  }
  return text;
}

Result<> save(const std::string& text, const Path& output) {
  GRANARY_CHECK(write_file(output, as_bytes(text)));
  os::make_private(to_text(output));
  return {};
}

}  // namespace

Result<std::vector<KeyOutcome>> find_keys(const KeySearch& search, Diagnostics& problems) {
  GRANARY_TRY(const KeyFile old, keys_so_far(search.output));
  client::Keys keys = old.keys;
  std::vector<File> files;
  for (const Path& path : search.files) {
    Result<Bytes> bytes = read_file(path);
    if (bytes) {
      files.push_back({.path = to_text(path), .bytes = std::move(*bytes)});
    } else {
      problems.push_back(std::move(bytes.error()));
    }
  }
  if (files.empty()) return fail(kFileUnreadable, "none of the files could be read");
  GRANARY_TRY(const std::vector<client::RootLayout> layouts, layouts_of(search));

  // Each key opens what shows the next: the index lists the entries, and the tables lie among those.
  const std::vector<Path> packs = packs_of(layouts);
  std::vector<KeyOutcome> outcomes;
  outcomes.push_back(find_one("index", index_samples(packs), files, keys));
  outcomes.push_back(find_one("data", data_samples(packs, keys.packs), files, keys));
  Diagnostics locked_packs;
  GRANARY_TRY(const auto client, client::open_roots(layouts, keys.packs, locked_packs));
  GRANARY_TRY(const kinds::BinaryTables tables, kinds::find_binary_tables(*client, search.client.locale));
  outcomes.push_back(find_one("item", table_samples(*client, tables.items), files, keys));
  outcomes.push_back(find_one("mob", table_samples(*client, tables.mobs), files, keys));

  if (std::ranges::contains(outcomes, KeyState::Found, &KeyOutcome::state)) {
    GRANARY_CHECK(save(text_with(old, keys), search.output));
  }
  const auto is_had = [](const KeyOutcome& key) {
    return key.state == KeyState::Found || key.state == KeyState::Known;
  };
  const Severity severity = std::ranges::any_of(outcomes, is_had) ? Severity::Warning : Severity::Error;
  for (const KeyOutcome& outcome : outcomes) {
    if (outcome.state != KeyState::Missing) continue;
    problems.push_back(
        error(kKeyNotFound, "its {} key is in none of the files", outcome.name).in(outcome.opens).as(severity));
  }
  return outcomes;
}

}  // namespace granary::tasks
