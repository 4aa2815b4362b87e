#include "support/lru_cache.h"

#include <stdexcept>

#include <gtest/gtest.h>

namespace launchscope {
namespace {

struct CacheEntry {
    CacheEntry(int entryKey, int* constructionCount) : key(entryKey) {
        if (key < 0) throw std::invalid_argument("The key is negative.");
        ++*constructionCount;
    }

    int key;
};

TEST(LruCache, EvictsTheLeastRecentlyUsedEntryAndNothingOnFailure) {
    LruCache<CacheEntry, 2> cache;
    int constructionCount = 0;
    const auto lookUp = [&](int key) {
        return cache
            .findOrEmplace([&](const CacheEntry& entry) { return entry.key == key; }, key, &constructionCount)
            .key;
    };
    for (const int key : {1, 2, 1, 3}) EXPECT_EQ(lookUp(key), key);
    EXPECT_THROW(lookUp(-1), std::invalid_argument);
    for (const int key : {1, 3}) lookUp(key);
    EXPECT_EQ(constructionCount, 3);
    lookUp(2);
    EXPECT_EQ(constructionCount, 4);
}

}  // namespace
}  // namespace launchscope
