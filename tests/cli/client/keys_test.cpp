#include "client/keys.hpp"

#include "support/pack_writer.hpp"
#include "support/process.hpp"
#include "support/sample_client.hpp"

namespace granary {
namespace {

using Json = nlohmann::json;
using test::must;
using test::run_granary;
using testing::HasSubstr;

constexpr metin2::XteaKey kItemKey{0x5EC2E701, 0x5EC2E702, 0x5EC2E703, 0x5EC2E704};
constexpr metin2::XteaKey kMobKey{4000000001, 77, 4000000003, 99};

// The sample, with its tables encrypted and moved into an encrypted pack.
class LockedClient : public test::SampleClient {
 protected:
  LockedClient() {
    test::PackWriter pack;
    for (const auto& [name, key] :
         {std::pair("locale/en/item_proto", kItemKey), std::pair("locale/en/mob_proto", kMobKey)}) {
      Bytes table = test::read_bytes(at(name));
      const ByteView wrapper = metin2::wrapper_of_table(table);
      const Bytes records = must(metin2::unwrap(to_bytes(wrapper), {}, ""));
      table.resize(table.size() - wrapper.size());
      table.append_range(test::wrap(records, key));
      pack.add(name, table, metin2::Storage::Encrypted);
      std::filesystem::remove(at(name));
    }
    pack.save(at("pack/locale_en"), true);
  }

  test::Outcome find_keys(ByteView file, const std::string& flag = "--json") const {
    test::write_bytes(outside("game.exe"), file);
    return run_granary(
        {"keys", "find", to_text(outside("game.exe")), "--root", to_text(root()), "-o", to_text(keys()), flag});
  }

  Path keys() const { return outside("keys.toml"); }
};

Bytes noise(size_t size) {
  std::mt19937 random(17);
  Bytes bytes(size);
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
  return bytes;
}

TEST_F(LockedClient, KeysAreFoundAtAnyOffsetAndNeverPrinted) {
  Bytes program = noise((size_t{1} << 20) + 1001);
  store(&program[0], test::kIndexKey);
  store(&program[(size_t{1} << 20) - 7], test::kDataKey);
  store(&program[4242], kItemKey);
  store(&program[program.size() - 16], kMobKey);
  for (const std::string flag : {"--json", "--all"}) {
    std::filesystem::remove(keys());
    const test::Outcome found = find_keys(program, flag);
    EXPECT_EQ(found.status, 0) << found.err;
    EXPECT_THAT(found.out + found.err, testing::Not(testing::ContainsRegex("e7c25e|5ec2e7|4000000001|00010203")));
    const client::Keys written = must(client::load_keys(keys()));
    EXPECT_TRUE(written.packs.index == test::kIndexKey && written.packs.data == test::kDataKey);
    EXPECT_TRUE(written.tables.item == kItemKey && written.tables.mob == kMobKey);
  }
  EXPECT_EQ(test::read_bytes(outside("game.exe")), program);

  const std::vector<std::string> search = {"find", "smock", "+9", "hunter", "--root", to_text(root()), "--json"};
  const test::Outcome locked = run_granary(search);
  EXPECT_EQ(Json::parse(locked.out)["items"], Json::array());
  EXPECT_THAT(locked.err, HasSubstr("granary keys find"));
  test::write_text(at("granary.toml"), "keys = '..\\keys.toml'");
  EXPECT_EQ(Json::parse(run_granary(search).out)["items"],
            Json::parse(R"([{"vnum": 11219, "name": "Hunter's Smock+9"}])"));
}

TEST_F(LockedClient, KeysAreFoundInTextAndAddedToThoseAlreadyKnown) {
  test::write_text(keys(), "# From the forum\ndata = [1, 2, 3, 4]");
  const test::Outcome first =
      find_keys(as_bytes(R"({"index": "000102030405060708090A0B0C0D0E0F", "data": [11, 22, 33, -1]})"));
  EXPECT_EQ(first.status, 0);
  EXPECT_EQ(Json::parse(first.out)["found"], Json::array({"index", "data"}));
  EXPECT_EQ(Json::parse(first.out)["missing"], Json::array({"item", "mob"}));
  const test::Outcome second =
      find_keys(as_bytes("{0x5EC2E701, 0x5ec2e702u, 0x5EC2E703, 0x5EC2E704};\n4000000001 77 4000000003 99"));
  EXPECT_EQ(Json::parse(second.out)["found"], Json::array({"index", "data", "item", "mob"}));
  EXPECT_THAT(test::read_text(keys()), HasSubstr("From the forum\n# data = [1, 2, 3, 4]\n"));

  test::write_text(at("granary.toml"), "keys = '../keys.toml'");
  const test::Outcome packed =
      run_granary({"pack", "create", to_text(at("icon")), "-o", to_text(at("pack/icon.eix")), "--json"});
  EXPECT_EQ(Json::parse(packed.out)["index_encrypted"], true);
}

TEST_F(LockedClient, AClientBesideAnotherKeepsItsOwnTables) {
  std::filesystem::remove_all(at("pack"));
  test::write_text(outside("other/locale/de/item_proto.xml"), "<Item vnum='10' name='Schwert'/>");
  test::write_text(outside("other/ymir work/a.txt"), "");
  const test::Outcome found = test::run({"env", "-C", to_text(root()), to_text(test::granary_program()), "find", "10"});
  EXPECT_EQ(found.out, "item:10 (weapon)\n");
}

TEST_F(LockedClient, WithNoKeyThereItSaysWhatToTryAndWritesNothing) {
  const test::Outcome none = find_keys(noise(5000), "--all");
  EXPECT_EQ(none.status, 1);
  EXPECT_THAT(none.err, testing::AllOf(HasSubstr("locale_en.eix"), HasSubstr("Try the game's .exe")));
  EXPECT_FALSE(std::filesystem::exists(keys()));

  test::write_text(keys(), "my notes");
  EXPECT_EQ(find_keys(memory_of(test::kIndexKey)).status, 1);
  EXPECT_EQ(test::read_text(keys()), "my notes");
}

}  // namespace
}  // namespace granary
