#include <random>

#include <gtest/gtest.h>

#include "scene/index_formula.h"
#include "ui/samples.h"
#include "views/cells/cell_grid.h"
#include "views/index/index_shader.h"

namespace launchscope::ui {
namespace {

TEST(CellGrid, CoversEveryVisibleMemberAtAnyZoom) {
    std::mt19937_64 random(7);
    std::uniform_real_distribution<double> fraction(0, 1);
    for (int trial = 0; trial < 200; ++trial) {
        const auto columns = int64_t(1 + random() % 3000);
        const auto rows = int64_t(1 + random() % 3000);
        const double zoom = trial % 2 == 0 ? 1 : 1 + 3 * fraction(random);
        const CellGrid grid = CellGrid::fitToBox({10, 10, 500, 400}, {columns, rows, 0.6, 3},
                                                 {{zoom, fraction(random)}, {zoom, fraction(random)}});
        std::vector<IndexRange> members(20);
        for (IndexRange& member : members) {
            member.begin = random() % (columns * rows);
            member.end = member.begin + 1;
        }
        const std::vector<QRectF> coveringRects = grid.computeCoveringRects(IndexSet(members));
        EXPECT_LE(coveringRects.size(), members.size());
        for (const IndexRange& member : members) {
            const QPointF centre = grid.getCellRect(int64_t(member.begin)).center();
            if (!grid.plane.getBox().contains(centre)) continue;
            EXPECT_EQ(grid.getCellIndex(centre), member.begin);
            EXPECT_TRUE(std::ranges::any_of(coveringRects,
                                            [&](const QRectF& rect) { return rect.contains(centre); }));
        }
    }
}

TEST(IndexShader, RowColoursMatchPerElementColours) {
    constexpr uint32_t kElements = 5000;
    std::mt19937 random(3);
    const Scene scene =
        makeScene(samples::withTrace(samples::makeAddResult(kElements, 96, 53), [&](Trace& trace) {
            auto& layers = trace.buffers[2].accesses.layers;
            layers = {{AccessKind::Write}, {AccessKind::Read}, {AccessKind::Atomic}};
            for (TraceLayer& layer : layers) {
                for (uint32_t position = random() % 40; position + 20 < kElements;
                     position += 20 + random() % 40) {
                    const ThreadId thread = random() % 4000;
                    layer.units.append({position,
                                        uint32_t(1 + random() % 20),
                                        {makeOwnerKey(thread, position % 3), thread, 1},
                                        makeOwnerKey(1, 0),
                                        1});
                }
            }
        }));
    std::vector<int64_t> columns;
    for (int64_t index = 0; index < kElements; index += int64_t(1 + random() % 5)) columns.push_back(index);
    for (size_t mode = 0; mode < kColourModeNames.size(); ++mode) {
        ColourMapper colourMapper(scene, ColourMode(mode), kElements, 1);
        IndexShader shader(scene.getBuffer(), colourMapper, scene.theme);
        std::vector<QRgb> colours(columns.size());
        shader.shadeRow(0, columns, colours);
        for (size_t i = 0; i < columns.size(); ++i)
            ASSERT_EQ(colours[i], shader.getElementColour(columns[i])) << mode;
    }
}

TEST(IndexFormula, IsReturnedOnlyIfItMatchesTheObservedIndex) {
    LaunchResult result = samples::makeAddResult(1000, 7, 5);
    const auto formatNumbers = [&](OwnerKey owner, int64_t index) {
        return explainIndex(result, {1000}, owner, index).value_or(IndexFormula()).numbers;
    };
    EXPECT_EQ(formatNumbers(makeOwnerKey(9, 0), 9), "1 × 7 + 2 = 9");
    EXPECT_EQ(formatNumbers(makeOwnerKey(9, 0), 500), "");
    result.kernel.builtins.insert("gridDim.x");
    EXPECT_EQ(formatNumbers(makeOwnerKey(9, 2), 79), "1 × 7 + 2 + 2 × 7 × 5 = 79");
}

}  // namespace
}  // namespace launchscope::ui
