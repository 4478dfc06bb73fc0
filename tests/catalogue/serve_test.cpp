#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include <arpa/inet.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <unistd.h>

#include "catalogue/live_site.hpp"
#include "catalogue/making.hpp"
#include "catalogue/publish.hpp"
#include "formats/image/image.hpp"
#include "glb.hpp"
#include "support/process.hpp"
#include "support/sample_client.hpp"

namespace granary::catalogue {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using test::must;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kIconFile = "icon/item/00010.tga";

Bytes one_pixel(uint8_t red) { return image::write_tga({.width = 1, .height = 1, .data = {red, 8, 7, 255}}); }

std::unique_ptr<LiveSite> open_live(client::ClientOptions client) {
  return must(LiveSite::open(
      {.client = std::move(client), .site = {.has_pictures = false}, .on_warnings = [](const Diagnostics&) {}}));
}

std::string bytes_at(LiveSite& site, const std::string& name, const std::string& id = {}) {
  const SharedText bytes = site.get(name, id);
  if (!bytes) throw std::runtime_error("the site has no " + name);
  return *bytes;
}

json json_at(LiveSite& site, const std::string& name, const std::string& id = {}) {
  return json::parse(bytes_at(site, name, id));
}

std::string clip_called(const json& figure, const std::string& name) {
  for (const json& clip : figure["clips"]) {
    if (clip["name"] == name) return clip["file"];
  }
  throw std::runtime_error("the figure has no clip " + name);
}

using Live = test::SampleClient;

TEST_F(Live, GivesTheSameBytesAsTheWrittenSite) {
  fs::remove_all(at("farm"));
  Diagnostics problems;
  const PublishRequest request{.client = {.roots = {root()}},
                               .site = {.has_pictures = false},
                               .output = outside("site"),
                               .records = outside("records")};
  const std::vector<std::string> names = must(publish(request, problems)).files.cooked;
  ASSERT_GT(names.size(), 30u);
  const auto site = open_live(request.client);
  for (const std::string& name : names) {
    EXPECT_EQ(bytes_at(*site, name) == test::read_text(outside("site") / name), name != "data/index.json") << name;
  }
  EXPECT_EQ(json_at(*site, "data/index.json")["live"], true);
}

TEST_F(Live, ViewsEachKindOfFile) {
  const auto site = open_live({.roots = {root()}});
  const json clip = json_at(*site, "live/file.json", keeper("walk.msa"));
  EXPECT_EQ(clip["kind"], "clip");
  const json figure = json_at(*site, clip["figure"]);
  EXPECT_TRUE(test::json_of_glb(bytes_at(*site, clip_called(figure, clip["clip"]))).contains("animations"));
  EXPECT_EQ(json_at(*site, "live/file.json", keeper("walk.gr2"))["kind"], "clip");
  for (const std::string id : {"ymir work/pc/keeper/keeper.gr2", "ymir work/tree/farm/oak.spt"}) {
    EXPECT_TRUE(test::json_of_glb(bytes_at(*site, json_at(*site, "live/file.json", id)["model"])).contains("meshes"));
  }
  EXPECT_THAT(bytes_at(*site, json_at(*site, "live/file.json", keeper("keeper.dds"))["picture"]), HasSubstr("PNG"));
  EXPECT_EQ(json_at(*site, "live/file.json", "gone.gr2")["bytes"], nullptr);
}

TEST_F(Live, FollowsEditsAndKeepsWhatTheyDoNotTouch) {
  // A file that has only just been written is not trusted to be unchanged.
  while (!is_settled(real_disk().status(to_text(at(sample::files().back().path))).version, real_disk().now_ns())) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  const auto site = open_live({.roots = {root()}});
  const json fork = json_at(*site, "catalogue.json")["items"][0];
  const std::string revision = bytes_at(*site, "live/revision.json");
  const std::string icon = bytes_at(*site, fork["icon"]);
  const SharedText model = site->get(fork["model"].get<std::string>());
  EXPECT_THAT(json_at(*site, "live/findings.json")["findings"], testing::IsEmpty());
  site->refresh(false);
  EXPECT_EQ(bytes_at(*site, "live/revision.json"), revision);

  test::write_bytes(at(kIconFile), one_pixel(1));
  site->refresh(true);
  EXPECT_NE(bytes_at(*site, "live/revision.json"), revision);
  EXPECT_NE(bytes_at(*site, fork["icon"]), icon);
  EXPECT_TRUE(site->get(fork["model"].get<std::string>()) == model) << "it was made again";

  fs::remove(at(sample::kKeeperWeapon));
  site->refresh(true);
  EXPECT_EQ(bytes_at(*site, fork["model"]), as_text(placeholder_for(".glb")));
  const json finding = json_at(*site, "live/findings.json")["findings"][0];
  EXPECT_EQ(finding["code"], "missing-model");
  EXPECT_EQ(finding["file"], "locale/en/item_list.txt");
}

TEST_F(Live, ReadsNoKeysNoSettingsAndNothingBeyondALink) {
  test::write_text(at("secret.msm"), "index = [305419896, 2, 3, 4]\n");
  test::write_text(at("granary.toml"), "");
  fs::create_symlink(at("secret.msm"), at("alias.msm"));
  fs::create_symlink(at("granary.toml"), at("settings.txt"));
  test::write_bytes(outside("private/photo.tga"), one_pixel(2));
  fs::create_directory_symlink(outside("private"), at("linked"));
  fs::create_symlink(at(kIconFile), at("inside.tga"));
  const auto site = open_live({.roots = {root()}, .keys = at("secret.msm")});

  const std::string told = bytes_at(*site, "live/files.json") + bytes_at(*site, "live/findings.json");
  EXPECT_THAT(told, HasSubstr("inside.tga"));
  for (const std::string name :
       {"secret.msm", "alias.msm", "granary.toml", "settings.txt", "linked/photo.tga", "../private/photo.tga"}) {
    EXPECT_THAT(told, Not(HasSubstr(name)));
    EXPECT_EQ(site->get(name), nullptr);
    EXPECT_EQ(json_at(*site, "live/file.json", name)["bytes"], nullptr);
  }

  const std::string picture = json_at(*site, "live/file.json", "inside.tga")["picture"];
  fs::remove(at("inside.tga"));
  fs::create_symlink(outside("private/photo.tga"), at("inside.tga"));
  EXPECT_EQ(bytes_at(*site, picture), as_text(placeholder_for(picture)));
}

TEST(LiveCorpus, TheIndexADressedWarriorAndHisLongestClipAreSmall) {
  REQUIRE_CORPUS();
  const auto site = open_live({.roots = {test::corpus("metin2")}, .keys = test::corpus("tables/test-keys.toml")});
  const json index = json_at(*site, "data/index.json");
  ASSERT_GT(index["items"].size(), 1000u);
  EXPECT_LT(bytes_at(*site, "data/index.json").size(), 600'000u);

  const json figure = json_at(*site, index["races"][0]["figure"]);
  const json sword = json_at(*site, "data/items-0.json")["items"][12];
  ASSERT_EQ(sword["role"], "weapon");
  const json idle = clip_called(figure, figure["idle"]);
  for (const json& shape : figure["shapes"]) {
    size_t size = 0;
    for (const std::string model : {shape, figure["hair"]["0"], sword["model"], idle}) {
      const std::string glb = bytes_at(*site, model);
      ASSERT_TRUE(test::json_of_glb(glb).contains("nodes")) << model;
      size += glb.size();
      for (const std::string& texture : test::textures_of_glb(glb)) size += bytes_at(*site, texture).size();
    }
    EXPECT_LT(size, 1'000'000u) << shape;
  }
  EXPECT_LT(bytes_at(*site, clip_called(figure, "action/dance_5")).size(), 1'200'000u);
}

// An export leaves a bone's scale at rest out of its node, and then two files need not agree on it.
TEST(LiveCorpus, ANodeKeepsTheMirrorOfItsBone) {
  REQUIRE_CORPUS();
  const auto site = open_live({.roots = {test::corpus("metin2")}, .keys = test::corpus("tables/test-keys.toml")});
  const json figure = json_at(*site, json_at(*site, "data/index.json")["races"][0]["figure"]);
  for (const std::string file : {figure["body"], figure["clips"][0]["file"]}) {
    const json nodes = test::json_of_glb(bytes_at(*site, file))["nodes"];
    const auto mirrors = [](const json& node) { return node.contains("scale") && node["scale"][0] < 0; };
    EXPECT_TRUE(std::ranges::any_of(nodes, mirrors)) << file;
  }
}

// The real program on the sample, asked in HTTP's own words.
class Served : public test::SampleClient {
 protected:
  std::vector<std::string> command(int port) const {
    return {to_text(test::granary_program()),
            "catalogue",
            to_text(root()),
            "--serve",
            "--no-pictures",
            "--port",
            std::to_string(port)};
  }

  void SetUp() override {
    ASSERT_TRUE(eventually([&] { return server.out().ends_with("/\n"); })) << server.err();
    ASSERT_THAT(server.out(), testing::StartsWith("http://127.0.0.1:"));
    port = std::stoi(server.out().substr(server.out().rfind(':') + 1));
  }

  static bool eventually(const std::function<bool()>& holds) {
    for (int tries = 0; tries < 3000; ++tries) {
      if (holds()) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return false;
  }

  // The whole answer. `headers` are lines.
  std::string ask(std::string_view request, std::string_view headers = "Host: localhost\r\n") const {
    const int connection = socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in server{};
    server.sin_family = AF_INET;
    server.sin_port = htons(static_cast<uint16_t>(port));
    server.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    EXPECT_EQ(connect(connection, reinterpret_cast<const sockaddr*>(&server), sizeof server), 0);
    const std::string sent =
        fmt::format("{} HTTP/1.1\r\n{}Content-Length: 0\r\nConnection: close\r\n\r\n", request, headers);
    EXPECT_EQ(write(connection, sent.data(), sent.size()), std::ssize(sent));
    std::string answer;
    std::array<char, 4096> piece{};
    for (ssize_t size = 0; (size = read(connection, piece.data(), piece.size())) > 0;)
      answer.append(piece.data(), size);
    close(connection);
    return answer;
  }

  int status_of(std::string_view request, std::string_view headers = "Host: localhost\r\n") const {
    return std::stoi(ask(request, headers).substr(std::size("HTTP/1.1")));
  }

  test::Process server{command(0)};
  int port = 0;
};

TEST_F(Served, AnswersOnlyItsOwnPageAndOnlyWithTheSitesFiles) {
  const std::string own = fmt::format("Host: 127.0.0.1:{0}\r\nOrigin: http://127.0.0.1:{0}\r\n", port);
  EXPECT_THAT(ask("GET /", own), testing::AllOf(HasSubstr(" 200 "), HasSubstr("text/html"), HasSubstr("<html")));
  EXPECT_EQ(status_of("HEAD /catalogue.json", "Host: LOCALHOST:9\r\n"), 200);
  for (const std::string_view headers :
       {"", "Host: other.example\r\n", "Host: localhost.other.example\r\n", "Host: 127.0.0.1.other.example:80\r\n",
        "Host: localhost\r\nHost: other.example\r\n", "Host: localhost\r\nOrigin: http://other.example\r\n",
        "Host: localhost\r\nOrigin: null\r\n", "Host: localhost:1\r\nOrigin: http://localhost:2\r\n",
        "Host: localhost\r\nSec-Fetch-Site: cross-site\r\nSec-Fetch-Mode: no-cors\r\n"}) {
    EXPECT_EQ(status_of("GET /catalogue.json", headers), 403) << headers;
  }
  for (const std::string method : {"POST", "PUT", "DELETE", "OPTIONS"}) EXPECT_EQ(status_of(method + " /"), 405);
  test::write_text(outside("beside.txt"), "private");
  for (const std::string path :
       {"/../beside.txt", "/%2e%2e/beside.txt", "/warrior_m.msm", "/granary.toml", "/models/"}) {
    EXPECT_EQ(status_of("GET " + path), 404) << path;
  }

#ifdef __linux__
  std::string sockets;
  std::getline(std::ifstream("/proc/net/tcp"), sockets, '\0');
  EXPECT_THAT(sockets, HasSubstr(fmt::format("0100007F:{:04X} 00000000:0000 0A", port)));
#endif
}

TEST_F(Served, FollowsASavedEditKeepsItsPortAndStopsOnCtrlC) {
  const std::string before = ask("GET /live/revision.json");
  const size_t tag = before.find("ETag: ") + std::size("ETag:");
  const std::string unchanged =
      fmt::format("Host: localhost\r\nIf-None-Match: {}\r\n", before.substr(tag, before.find('\r', tag) - tag));
  EXPECT_EQ(status_of("GET /live/revision.json", unchanged), 304);
  test::write_text(at("new file.msm"), "");
  EXPECT_TRUE(eventually([&] { return status_of("GET /live/revision.json", unchanged) == 200; }));
  EXPECT_THAT(ask("GET /live/file.json?id=new%20file.msm"), HasSubstr(R"("bytes":0)"));

  const test::Outcome second = test::run(command(port));
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.err, HasSubstr("catalogue-port-taken"));

  server.signal(SIGINT);
  EXPECT_EQ(server.wait(std::chrono::seconds(60)).status, 0);
}

}  // namespace
}  // namespace granary::catalogue
