#include "builder/disk_cache.h"

#include "builder/content_hash.h"
#include "gpu/builder/builder_fixture.h"

namespace launchscope::builder {
namespace {

using BuildCache = BuilderFixture;

TEST_F(BuildCache, HashIsSha256) {
    EXPECT_EQ(computeSha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    EXPECT_EQ(computeSha256(std::string(1'000'000, 'a')),
              "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
    EXPECT_NE(hashParts(std::vector<std::string>{"ab", "c"}), hashParts(std::vector<std::string>{"a", "bc"}));
}

TEST_F(BuildCache, IsPrivateAndKeepsTheFirstEntryOfAKey) {
    const DiskCache cache;
    cache.storeEntry("key", {{"file", "first"}});
    cache.storeEntry("key", {{"file", "second"}});
    EXPECT_EQ(cache.readFile("key", "file"), "first");
    EXPECT_EQ(std::filesystem::status(cacheRoot.getPath() / "launchscope/programs").permissions(),
              std::filesystem::perms::owner_all);
}

TEST_F(BuildCache, EvictsTheLeastRecentlyUsedEntry) {
    const DiskCache cache(250'000);
    const std::string bytes(100'000, 'x');
    for (const char* key : {"used", "unused"}) {
        cache.storeEntry(key, {{"file", bytes}});
        std::filesystem::last_write_time(
            cache.getPath(key, ""), std::filesystem::file_time_type::clock::now() - std::chrono::hours(1));
    }
    ASSERT_TRUE(cache.readFile("used", "file"));
    cache.storeEntry("new", {{"file", bytes}});
    EXPECT_FALSE(cache.readFile("unused", "file"));
    EXPECT_TRUE(cache.readFile("used", "file"));
    EXPECT_TRUE(cache.readFile("new", "file"));
}

}  // namespace
}  // namespace launchscope::builder
