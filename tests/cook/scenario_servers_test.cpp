// Servers as people really run them: the manual's nginx, and one that refuses as bazel-remote does.

#ifndef _WIN32
#include <unistd.h>
#endif

#include "base/parallel.hpp"
#include "cook/kitchen.hpp"
#include "cook/mock_server.hpp"
#include "cook/nginx.hpp"

namespace granary::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Request = MockServer::Request;

constexpr size_t kLarge = 2 << 20;

// The largest is cooked first.
Tree served_files() { return {{"a.tex", std::string(kLarge, 'x')}, {"b.tex", "b"}, {"c.tex", "c"}}; }

// A fresh checkout, cooked once with that server.
struct Visit : Kitchen {
  explicit Visit(const std::string& url, const cook::ServerAccess& access = {}, const Tree& sources = served_files(),
                 std::optional<cook::Shard> shard = {})
      : store(cook::open_http_store(url, access)) {
    options = {.shared_cache = store.get(), .shard = shard};
    put(sources);
    with_jobs(1, [&] { work = cook_partly(); });
  }

  std::vector<std::string> faults() const { return codes_of(report.diagnostics); }

  std::unique_ptr<cook::CacheStore> store;
  std::string work;
};

int refuse_large(const Request& request) { return request.size > kLarge ? 400 : 0; }

TEST(Servers, AnItemThatIsTooLargeIsTheOnlyOneLost) {
  const MockServer server(refuse_large);
  EXPECT_THAT(Visit(server.url()).faults(), ElementsAre("cache-fault"));
  EXPECT_EQ(Visit(server.url()).work, "cooked a.tex; from_cache b.tex c.tex");
}

TEST(Servers, OneRefusalDoesNotEndTheUploadsOfWhatWasCookedBefore) {
  const MockServer server(refuse_large);
  const auto store = cook::open_http_store(server.url());
  Kitchen kitchen;
  kitchen.start(served_files());
  kitchen.options.shared_cache = store.get();
  with_jobs(1, [&] { EXPECT_EQ(kitchen.cook_partly(), ""); });
  EXPECT_EQ(Visit(server.url()).work, "cooked a.tex; from_cache b.tex c.tex");
}

TEST(Servers, ABusyServerIsAskedAgain) {
  const MockServer server([count = 0](const Request&) mutable { return ++count % 3 == 0 ? 507 : 0; });
  const Tree small{{"b.tex", "b"}, {"c.tex", "c"}};
  EXPECT_THAT(Visit(server.url(), {}, small).faults(), IsEmpty());
  EXPECT_EQ(Visit(server.url(), {}, small).work, "from_cache b.tex c.tex");
}

Tree many_files() {
  Tree many;
  for (int i = 0; i < 100; ++i) many[fmt::format("{}.tex", i)] = "pixels";
  return many;
}

TEST(Servers, UploadsGoOnAfterALongOverload) {
  const MockServer server(
      [left = 60](const Request& request) mutable { return request.uploads && left-- > 0 ? 507 : 0; });
  EXPECT_THAT(Visit(server.url(), {}, many_files()).faults(), ElementsAre("cache-fault"));
  EXPECT_GE(Visit(server.url(), {}, many_files()).report.platforms[0].from_cache.size(), 40);
}

TEST(Servers, OneThatForbidsEveryUploadIsSparedTheRest) {
  std::atomic<int> uploads = 0;
  const MockServer server([&](const Request& request) { return request.uploads && ++uploads != 0 ? 403 : 0; });
  EXPECT_THAT(Visit(server.url(), {}, many_files()).faults(), ElementsAre("cache-fault"));
  EXPECT_EQ(uploads, 32);
}

TEST(Servers, APasswordIsUsedInsteadOfAToken) {
  const MockServer server(
      [](const Request& request) { return request.authorization == "Basic bWU6czNjcmV0" ? 0 : 401; });
  EXPECT_THAT(Visit(server.url(), {.token = "t"}).report.diagnostics.at(0).message,
              HasSubstr("GRANARY_CACHE_PASSWORD"));
  EXPECT_THAT(Visit(server.url(), {.token = "t", .user = "me", .password = "s3cret"}).faults(), IsEmpty());
  const std::string with_password = "http://me:s3cret@" + server.url().substr(std::strlen("http://"));
  EXPECT_EQ(Visit(with_password, {.token = "t"}).work, "from_cache a.tex b.tex c.tex");
}

// The system's buffers take most of it at once, and for five seconds nothing seems to move.
TEST(Servers, ASlowAndSteadyUploadIsNoStall) {
  const MockServer server({}, 512 << 10);
  const Tree one{{"a.tex", std::string(3 << 20, 'x')}};
  EXPECT_THAT(Visit(server.url(), {}, one).faults(), IsEmpty());
  EXPECT_EQ(Visit(server.url(), {}, one).work, "from_cache a.tex");
}

TEST(Servers, AShardFailsOnlyIfNoneOfItsWorkIsStored) {
  const MockServer forbidding([](const Request& request) { return request.uploads ? 403 : 0; });
  const Visit lost(forbidding.url(), {}, served_files(), cook::Shard{});
  EXPECT_THAT(lost.faults(), ElementsAre("cache-fault", "cook-shard-lost"));
  EXPECT_TRUE(lost.report.failed());

  const MockServer choosy(refuse_large);
  EXPECT_FALSE(Visit(choosy.url(), {}, served_files(), cook::Shard{}).report.failed());
  const Visit repeated(choosy.url(), {}, {{"b.tex", "b"}}, cook::Shard{});
  EXPECT_EQ(repeated.work, "from_cache b.tex");
  EXPECT_FALSE(repeated.report.failed());
}

#ifndef _WIN32
// The first block of that language in the manual's section on nginx, with its paths moved below `root`.
std::string from_the_manual(const std::string& language, const std::string& root) {
  const std::string manual = read_text(project_folder() / "docs/sharing.md");
  const size_t start = manual.find('\n', manual.find("```" + language, manual.find("### nginx")));
  std::string text = manual.substr(start, manual.find("```", start) - start);
  for (const std::string folder : {"/var/", "/etc/"}) fill_in(text, folder, root + folder);
  return text;
}

TEST(Servers, TheManualsSetUpWorksOnDebiansNginx) {
  if (!fs::exists("/usr/sbin/nginx")) GTEST_SKIP() << "Debian's nginx is not installed";
  const TempFolder folder;
  const std::string root = to_text(folder.path());
  const std::string port = std::to_string(free_port());
  for (const char* name : {"var/cache", "etc/ssl"}) fs::create_directories(folder / name);
  for (const char* name : {"", "var", "var/cache"}) fs::permissions(folder / name, fs::perms(0755));
  make_certificate(root + "/etc/ssl/cache.key", root + "/etc/ssl/cache.pem");

  // Under root the workers run as www-data, as Debian has it. Otherwise they are this user, kept out by the mode.
  std::string commands = from_the_manual("sh", root);
  fill_in(commands, "sudo ", "");
  if (geteuid() != 0) fill_in(commands, "www-data", std::to_string(geteuid()));
  ASSERT_EQ(run({"sh", "-ec", commands}).err, "");
  fs::permissions(folder / "var/cache", fs::perms(0555));
  std::string server = from_the_manual("nginx", root);
  fill_in(server, "listen 443 ", "listen 127.0.0.1:" + port + " ");
  ASSERT_THAT(server, HasSubstr("listen 127.0.0.1:"));
  for (const char* use : {"client_body", "proxy", "fastcgi", "scgi", "uwsgi"}) {
    server += fmt::format("{}_temp_path {}/{};\n", use, root, use);
  }
  write_text(folder / "nginx.conf",
             fmt::format("daemon off; user www-data; pid {}/nginx.pid; events {{}} http {{ access_log off; {} }}", root,
                         server));
  Process nginx({"/usr/sbin/nginx", "-p", root, "-e", "stderr", "-c", root + "/nginx.conf"});
  wait_for_nginx(nginx, folder / "nginx.pid");

  setenv("no_proxy", "127.0.0.1", 1);
  const std::string url = "https://127.0.0.1:" + port + "/granary";
  cook::ServerAccess access{.token = "your-token", .certificates = root + "/etc/ssl/cache.pem"};
  EXPECT_THAT(Visit(url, access).faults(), IsEmpty()) << nginx.err();
  EXPECT_EQ(Visit(url, access).work, "from_cache a.tex b.tex c.tex");
  access.token = "another";
  EXPECT_EQ(Visit(url, access).work, "cooked a.tex b.tex c.tex");
  fs::permissions(folder / "var/cache", fs::perms(0755));
}
#endif

}  // namespace
}  // namespace granary::test
