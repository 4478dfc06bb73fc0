#include "tasks/tables.hpp"

#include "base/codes.hpp"
#include "base/folder_source.hpp"
#include "base/virtual_path.hpp"
#include "client/keys.hpp"
#include "kinds/table/codes.hpp"

namespace granary::tasks {

Result<client::Input> locate_client(client::Locator& locator, const client::ClientOptions& options,
                                    Diagnostics& problems) {
  GRANARY_TRY(client::Input folder, locator.locate(options.roots.empty() ? Path(".") : options.roots[0], problems));
  if (!folder.is_folder) return fail(kUsage, "--root must name a folder, and {} is a file", to_text(folder.path));
  return folder.package.empty() ? folder : locator.locate(folder.root, problems);
}

Result<kinds::TableOptions> table_options(const client::ClientOptions& options, const Path& root) {
  GRANARY_TRY(const client::Keys keys, client::keys_for(options, root));
  kinds::TableOptions tables{.keys = keys.tables, .locale = options.locale};
  if (options.tables.empty()) return tables;
  const std::string folder = to_text(options.tables);
  if (real_disk().status(folder).kind != FileKind::Folder) {
    return Failure(error(kFileNotFound, "there is no such folder").in(folder));
  }
  tables.dumps = std::make_shared<FolderSource>(folder);
  return tables;
}

Result<kinds::Tables> read_tables(const client::Input& client, const client::ClientOptions& options,
                                  Diagnostics& warnings) {
  GRANARY_TRY(const kinds::TableOptions wanted, table_options(options, client.root));
  Diagnostics problems;
  GRANARY_TRY(kinds::Tables tables, kinds::load_tables(*client.files, wanted, problems));
  const bool has_records = !tables.files.items.empty() || !tables.files.mobs.empty();
  const auto is_about_a_table = [](const Diagnostic& problem) { return stem_of(problem.file).ends_with("_proto"); };
  if (!has_records && std::ranges::none_of(problems, is_about_a_table)) {
    problems.push_back(warning(kinds::kNoTables, "it has no item_proto or mob_proto, so only its lists are used")
                           .in(to_text(client.root)));
  }
  for (Diagnostic& problem : problems) {
    if (is_about_a_table(problem) && !has_records) problem.message += "; only the lists are used";
    warnings.push_back(std::move(problem).as(Severity::Warning));
  }
  return tables;
}

}  // namespace granary::tasks
