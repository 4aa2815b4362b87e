#include <random>

#include <gmock/gmock.h>

#include "data/buffer_trace.h"

namespace launchscope {
namespace {

/// Stretches that are periodic, as 2D blocks and strides leave them, between irregular ones.
std::vector<AccessSummary> mixedTouches(std::mt19937& random) {
    std::vector<AccessSummary> touches;
    while (touches.size() < 3000) {
        std::vector<std::pair<AccessSummary, uint32_t>> period(random() % 12 + 1);
        for (auto& [touch, shift] : period) {
            const ThreadId thread = random() % 4 * 100;
            touch = {makeOwnerKey(thread, random() % 2), thread + ThreadId(random() % 2),
                     uint32_t(random() % 3)};
            shift = random() % 3 * 8;
        }
        for (uint32_t time = 0, times = random() % 30; time < times; ++time) {
            for (const auto& [touch, shift] : period) {
                const AccessSummary moved{touch.lowest + makeOwnerKey(time * shift, 0),
                                          touch.highest + time * shift, touch.count};
                touches.push_back(touch.count != 0 ? moved : AccessSummary{});
            }
        }
    }
    return touches;
}

AccessRunList inPieces(const std::vector<AccessSummary>& touches, size_t pieceUnits) {
    std::vector<AccessRunList> pieces(touches.size() / pieceUnits + 1);
    for (uint32_t unit = 0; unit < touches.size(); ++unit)
        pieces[unit / pieceUnits].append({unit, 1, touches[unit]});
    return AccessRunList::concatenate(std::move(pieces));
}

TEST(AccessRunList, EqualBruteForceHoweverTheyAreRead) {
    for (uint32_t seed = 0; seed < 40; ++seed) {
        std::mt19937 random(seed);
        const std::vector<AccessSummary> touches = mixedTouches(random);
        const BufferTrace trace{touches.size(), {{.units = inPieces(touches, 50 + 100 * seed)}}};
        const AccessRunList& runs = trace.layers[0].units;
        EXPECT_FALSE(runs.getStorage().repeats.empty());

        std::vector<AccessSummary> walked(touches.size());
        trace.forEachSpan({0, touches.size()}, [&](const TraceSpan& span) {
            for (uint64_t i = span.elements.begin; i < span.elements.end; ++i) walked[i] = span.cell(i).reads;
        });
        ASSERT_EQ(walked, touches);

        AccessRunList::Cursor cursor = runs.begin();
        for (uint64_t unit = 0; unit < touches.size(); unit += random() % (seed + 2)) {
            cursor.seek(unit);
            ASSERT_EQ(cursor.atEnd() || cursor->first > unit ? AccessSummary{} : cursor->at(unit),
                      touches[unit])
                << unit;
            ASSERT_EQ(runs.at(unit), touches[unit]) << unit;
        }

        const ThreadRange threads{300 + seed, 310 + seed};
        IndexSet touched;
        for (uint64_t i = 0; i < touches.size(); ++i) {
            if (threads.contains(getOwnerThread(touches[i].lowest)) || threads.contains(touches[i].highest))
                touched.append({i, i + 1});
        }
        EXPECT_EQ(trace.findElementsAccessedBy(threads), touched);
    }
}

TEST(AccessRunList, HoldAStrideOnce) {
    AccessRunList runs;
    for (ThreadId thread = 0; thread < 100'000; ++thread)
        runs.append({thread * 8, 1, {makeOwnerKey(thread, 0), thread, 1}});
    EXPECT_EQ(runs.size(), 100'000);
    EXPECT_LT(runs.bytes(), 200);
}

}  // namespace
}  // namespace launchscope
