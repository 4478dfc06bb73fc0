#pragma once

// A client as it would be with a mod installed. Nothing is written.

#include "client/client.hpp"
#include "tasks/mod/fragments.hpp"

namespace granary::tasks {

class ModdedClient final : public client::Client {
 public:
  // `files` are copied over the client, by package. All three must outlive it.
  ModdedClient(const client::Client& client, const std::map<std::string, const ModFile*>& files, const Merges& merges);

  // With the records of the mod's dumps among the client's. An item that only the mod's list has is given a record
  // too, since it is meant to be in the game.
  Result<kinds::Tables> load_tables(const kinds::TableOptions& options, Diagnostics& problems) const;

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override;
  std::optional<FileVersion> version(std::string_view name) const override;
  Result<Bytes> read(std::string_view name) const override;
  Result<std::vector<client::ShadowedFile>> shadowed() const override { return {}; }
  bool is_locked(std::string_view name) const override { return !own_.contains(name) && client_.is_locked(name); }
  bool is_stale() const override { return client_.is_stale(); }
  void forget_places() const override { client_.forget_places(); }
  bool moves_names() const override { return true; }

 private:
  // Of one form, since the loader reads one dump of each table.
  Result<> add_dumps(kinds::Tables& tables, std::string_view extension, kinds::TableOptions options,
                     Diagnostics& problems) const;

  const client::Client& client_;
  const Merges& merges_;
  std::map<std::string, ModFile, std::less<>> own_;  // By package.
};

}  // namespace granary::tasks
