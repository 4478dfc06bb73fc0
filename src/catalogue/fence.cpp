#include "catalogue/fence.hpp"

#include <algorithm>

#include "base/codes.hpp"
#include "base/disk.hpp"
#include "base/parallel.hpp"
#include "catalogue/codes.hpp"
#include "tasks/outputs.hpp"

namespace granary::catalogue {
namespace {

class FencedClient final : public client::Client {
 public:
  FencedClient(std::shared_ptr<const client::Client> client, const client::ClientOptions& options)
      : client_(std::move(client)), secrets_{options.keys} {
    for (const Path& root : options.roots) {
      roots_.push_back(real_path(root));
      if (options.keys_named_in) secrets_.push_back(options.keys_named_in(root));
    }
    std::erase(secrets_, Path());
  }

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override {
    GRANARY_TRY(std::vector<FileEntry> files, client_->list(folder, problems));
    std::vector<Verdict> verdicts(files.size());
    parallel_for(files.size(), [&](size_t i) { verdicts[i] = judge(files[i].name); });
    if (const auto first = std::ranges::find(verdicts, Verdict::Outside); first != verdicts.end()) {
      problems.push_back(
          warning(kOutsideClient, "links lead out of the client, so these files are not served: '{}' and {} more",
                  files[first - verdicts.begin()].name, std::ranges::count(verdicts, Verdict::Outside) - 1));
    }
    std::vector<FileEntry> served;
    for (size_t i = 0; i < files.size(); ++i) {
      if (verdicts[i] == Verdict::Served) served.push_back(std::move(files[i]));
    }
    return served;
  }

  std::optional<FileVersion> version(std::string_view name) const override {
    return judge(name) == Verdict::Served ? client_->version(name) : std::nullopt;
  }

  Result<Bytes> read(std::string_view name) const override {
    if (judge(name) == Verdict::Served) return client_->read(name);
    return Failure(error(kFileNotFound, "there is no such file").in(name));
  }

  Provenance provenance(std::string_view name) const override { return client_->provenance(name); }

  Result<std::vector<client::ShadowedFile>> shadowed() const override {
    GRANARY_TRY(std::vector<client::ShadowedFile> files, client_->shadowed());
    std::erase_if(files, [&](const client::ShadowedFile& file) { return judge(file.name) != Verdict::Served; });
    return files;
  }

  bool is_locked(std::string_view name) const override { return client_->is_locked(name); }
  bool is_stale() const override { return client_->is_stale(); }
  void forget_places() const override { client_->forget_places(); }
  bool moves_names() const override { return client_->moves_names(); }

 private:
  enum class Verdict : uint8_t { Served, Secret, Outside };

  // It is asked again for each read, since a link may have been changed since the listing.
  Verdict judge(std::string_view name) const {
    const Path path = real_path(to_path(client_->origin(name)));
    if (std::ranges::none_of(roots_, [&](const Path& root) { return tasks::is_within(path, root); })) {
      return Verdict::Outside;
    }
    const auto is_it = [&](const Path& secret) { return is_same_file(path, secret); };
    const bool is_secret =
        name.ends_with(".toml") || tasks::extension_of_path(path) == ".toml" || std::ranges::any_of(secrets_, is_it);
    return is_secret ? Verdict::Secret : Verdict::Served;
  }

  std::shared_ptr<const client::Client> client_;
  std::vector<Path> roots_;
  std::vector<Path> secrets_;
};

}  // namespace

std::shared_ptr<const client::Client> fenced(std::shared_ptr<const client::Client> client,
                                             const client::ClientOptions& options) {
  return std::make_shared<const FencedClient>(std::move(client), options);
}

}  // namespace granary::catalogue
