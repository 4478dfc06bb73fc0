#include <fmt/format.h>

#include "base/codes.hpp"
#include "base/encoding.hpp"
#include "base/os/signals.hpp"
#include "catalogue/live_site.hpp"
#include "catalogue/publish.hpp"
#include "catalogue/server.hpp"
#include "cli/output.hpp"
#include "cli/project.hpp"
#include "cook/codes.hpp"

namespace granary::cli {
namespace {

constexpr int kDefaultPort = 8642;

struct CatalogueFlags {
  std::string root;
  std::string output;
  std::string title = catalogue::SiteOptions().title;
  std::vector<std::string> only;
  std::string config;
  ClientFlags client;
  std::optional<int> port;
  bool serve = false;
  bool no_pictures = false;
  bool json = false;

  Result<> check() const {
    if (root.empty()) return fail(kUsage, "ROOT must not be empty");
    if (serve == !output.empty()) return fail(kUsage, "give either -o DIR to write the site, or --serve to show it");
    if (port && !serve) return fail(kUsage, "--port needs --serve");
    return {};
  }

  catalogue::SiteOptions site(const catalogue::Studio* studio) const {
    return {.title = to_utf8(title),
            .only = std::vector<cook::Glob>(only.begin(), only.end()),
            .has_pictures = studio != nullptr};
  }
};

Result<catalogue::Published> publish_with_bar(const CatalogueFlags& flags, catalogue::Studio* studio,
                                              Diagnostics& problems) {
  ProgressBar bar("Making the site");
  // It finds out whether standard error is a terminal, which it cannot while the device holds that back.
  bar.update(0, 1);
  catalogue::PublishRequest request{.client = flags.client.options(flags.root, flags.config),
                                    .site = flags.site(studio),
                                    .studio = studio,
                                    .output = to_path(flags.output)};
  request.cooking.program_ends = true;
  request.cooking.stop = &os::catch_stop_signals();
  request.cooking.progress = [&](size_t done, size_t total) { bar.update(done, total); };
  request.cooking.waiting = [&] { print_note("Waiting for another run to finish with " + flags.output); };
  return catalogue::publish(request, problems);
}

Exit write_site(const CatalogueFlags& flags, catalogue::Studio* studio) {
  Diagnostics problems;
  const Result<catalogue::Published> site = publish_with_bar(flags, studio, problems);
  report_once(problems);
  sum_up_warnings();
  if (!site) {
    const Exit exit = give_up(site.error(), flags.json);
    return site.error().is(cook::kInterrupted) ? static_cast<Exit>(os::stopped_status()) : exit;
  }
  const cook::PlatformReport& files = site->files;
  if (flags.json) {
    print_json(site->catalogue);
  } else {
    print_line(fmt::format("{}: {}", to_text(to_path(flags.output) / "index.html"), site->summary));
    print_line(fmt::format("Files: {} made, {} unchanged, {} removed, {} failed",
                           files.cooked.size() + files.from_cache.size() + files.restored.size(),
                           files.unchanged + files.spared.size(), files.removed.size(), files.failed.size()));
  }
  return has_errors(problems) ? Exit::Failed : Exit::Done;
}

void print_address(int port, bool as_json) {
  const std::string address = fmt::format("http://127.0.0.1:{}/", port);
  if (as_json) {
    JsonWriter json;
    json.object([&] { json.field("address", address); });
    print_json(json);
  } else {
    print_line(address);
  }
  print_note("Open that address in a browser; press Ctrl-C to stop");
}

Result<> serve_site(const CatalogueFlags& flags, catalogue::Studio* studio) {
  const std::atomic<bool>& stop = os::catch_stop_signals();
  catalogue::LiveOptions options{.client = flags.client.options(flags.root, flags.config),
                                 .site = flags.site(studio),
                                 .studio = studio,
                                 .on_warnings = [](const Diagnostics& warnings) { report_once(warnings); }};
  GRANARY_TRY(options.silence, tasks::silenced_codes(flags.root, flags.config));
  GRANARY_TRY(const auto site, catalogue::LiveSite::open(std::move(options)));
  sum_up_warnings();
  const auto get = [&](std::string_view name, const std::string& id) { return site->get(name, id); };
  return catalogue::serve(get, flags.port.value_or(kDefaultPort), [&](int port) {
    print_address(port, flags.json);
    site->follow(stop);
  });
}

Exit run_catalogue(const CatalogueFlags& flags) {
  if (Result<> usage = flags.check(); !usage) return give_up(std::move(usage.error()), flags.json);
  Diagnostics warnings;
  std::unique_ptr<catalogue::Studio> studio;
  if (!flags.no_pictures) {
    studio = catalogue::open_studio([&](const Diagnostic& failure) { give_up(failure, flags.json); }, warnings);
  }
  report(warnings);
  if (!flags.serve) return write_site(flags, studio.get());
  const Result<> served = serve_site(flags, studio.get());
  return served ? Exit::Done : give_up(served.error(), flags.json);
}

}  // namespace

void add_catalogue_command(Command& program) {
  const auto flags = std::make_shared<CatalogueFlags>();
  Command command{
      .name = "catalogue",
      .summary = "Write a web site of a client, or show it in a browser",
      .examples = {"granary catalogue client -o site --keys keys.toml --title \"My server\"",
                   "granary catalogue client -o site --only \"ymir work/monster/**\"",
                   "granary catalogue client --serve"},
      .options = {{.names = "ROOT", .target = &flags->root, .help = "The client's folder", .required = true},
                  {"-o,--output", &flags->output, "The site's folder, which any web server can host", "DIR"},
                  {"--serve", &flags->serve, "Show the site on this machine, and follow saved edits"},
                  {.names = "--port",
                   .target = &flags->port,
                   .help = fmt::format("The port of --serve; 0 takes a free one (default: {})", kDefaultPort),
                   .value_name = "N",
                   .range = {{0, 65535}}},
                  {"--only", &flags->only, "List only the entries whose file or number (item:19) matches", "GLOB"},
                  {"--title", &flags->title, "The site's name", "TEXT"},
                  {"--no-pictures", &flags->no_pictures, "Draw no pictures; icons and 3D views stay"},
                  {"--json", &flags->json, "Print catalogue.json, or with --serve the address, as JSON"},
                  config_option(&flags->config)},
      .run = [flags] { return run_catalogue(*flags); }};
  flags->client.add_to(command);
  flags->client.add_table_flags_to(command);
  program.subcommands.push_back(std::move(command));
}

}  // namespace granary::cli
