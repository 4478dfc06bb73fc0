#include "client/sampling.hpp"

#include <algorithm>
#include <functional>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "client/game_names.hpp"
#include "formats/granny/texture_paths.hpp"

namespace granary::client {
namespace {

// The limits of one sample.
constexpr size_t kMostFolders = 48;
constexpr size_t kMostFiles = 12;
constexpr size_t kMostFilesOfAFolder = 4;
constexpr uint64_t kMostBytesOfAFile = 8 << 20;

using NameTest = bool (*)(std::string_view);

// Scripts come first, since a model has to be decompressed.
void add_files(const DiskFolder& folder, NameTest is_wanted, std::vector<Path>& files) {
  std::vector<std::string> names = folder.names();
  std::erase_if(names, [&](const std::string& name) { return !is_wanted(to_lower(name)); });
  std::ranges::stable_partition(names, [](const std::string& name) { return !to_lower(name).ends_with(".gr2"); });
  names.resize(std::min(names.size(), kMostFilesOfAFolder));
  for (const std::string& name : names) files.push_back(folder.path() / to_path(name));
}

// Depth first, because the files lie in the leaves.
std::vector<Path> sample_below(const Path& top, NameTest is_wanted) {
  std::vector<Path> files;
  std::vector<Path> waiting{top};
  for (size_t visited = 0; !waiting.empty() && visited < kMostFolders && files.size() < kMostFiles; ++visited) {
    const DiskFolder folder(std::move(waiting.back()));
    waiting.pop_back();
    add_files(folder, is_wanted, files);
    waiting.append_range(folder.subfolders());
  }
  return files;
}

bool may_name_assets(std::string_view name) {
  const std::string_view extension = extension_of(name);
  return extension == ".gr2" || extension == ".txt" || extension.starts_with(".ms") || extension.starts_with(".pr");
}

// A script's text, or a line for each texture of a model.
std::string paths_in(const Path& file) {
  if (status_of(file).version.size > kMostBytesOfAFile) return {};
  const Bytes bytes = read_file(file).value_or(Bytes());
  if (granny::is_granny(bytes)) return join(granny::texture_paths(bytes), "\n");
  std::string text(as_text(bytes));
  std::erase(text, '\0');  // All that UTF-16 adds to a plain letter.
  return text;
}

// Whether the file names a path whose folder, as a package name below `ymir work/`, passes the test.
bool names_folder(const Path& file, const std::function<bool(std::string_view)>& passes) {
  constexpr int kMostPaths = 16;
  const std::string text = paths_in(file);
  const std::string lower = to_lower(text);
  size_t start = lower.find(kAssetRoot);
  for (int tried = 0; tried < kMostPaths && start != std::string::npos; ++tried) {
    start += kAssetRoot.size();
    const size_t end = std::min(text.find_first_of("\"\t\r\n", start), text.size());
    // A script's PathName is a folder itself.
    const std::string path = package_name(std::string_view(text).substr(start, end - start));
    const std::string_view folder = extension_of(path).empty() ? path : folder_of(path);
    if (!folder.empty() && passes(folder)) return true;
    start = lower.find(kAssetRoot, end);
  }
  return false;
}

bool holds_folder(const DiskFolder& top, std::string_view package) {
  const size_t slash = package.find('/');
  const std::optional<Path> first = top.folder(package.substr(0, slash));
  return first && (slash == std::string_view::npos || holds_folder(DiskFolder(*first), package.substr(slash + 1)));
}

}  // namespace

bool stands_for_assets(const DiskFolder& folder) {
  if (folder.has_assets() || !folder.has_asset_folder()) return false;
  const auto is_proof = [&](const Path& file) {
    return names_folder(file, [&](std::string_view named) { return holds_folder(folder, named); });
  };
  std::vector<Path> at_the_top;
  add_files(folder, may_name_assets, at_the_top);
  if (std::ranges::any_of(at_the_top, is_proof)) return true;
  return std::ranges::any_of(folder.subfolders(), [&](const Path& inner) {
    const std::string name = name_of(inner);
    const bool has_referrers =
        is_asset_folder_name(name) || name == "root" || name == "property" || name == "textureset";
    return has_referrers && std::ranges::any_of(sample_below(inner, may_name_assets), is_proof);
  });
}

bool names_itself_as_asset(const DiskFolder& folder) {
  const std::string name = folder.name();
  const auto is_in_it = [&](std::string_view named) { return named.substr(0, named.find('/')) == name; };
  return std::ranges::any_of(sample_below(folder.path(), may_name_assets),
                             [&](const Path& file) { return names_folder(file, is_in_it); });
}

bool holds_art(const DiskFolder& folder) { return !sample_below(folder.path(), is_art_name).empty(); }

}  // namespace granary::client
