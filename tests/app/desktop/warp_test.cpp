#include <QSlider>
#include <QSpinBox>
#include <QTabBar>
#include <future>

#include "app/cli/command_line.h"
#include "app/desktop/editing.h"
#include "engine/engine.h"
#include "ui/window_test.h"
#include "views/warp/warp_focus.h"

namespace launchscope {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

LaunchResult runOnInterpreter(Request request) {
    request.backend = BackendChoice::Cpu;
    request.timing = false;
    return Engine().run(request);
}

std::vector<FindingKind> getAdviceKinds(const std::string& workload) {
    std::vector<FindingKind> kinds;
    for (const Finding& note : runOnInterpreter({.workload = workload}).advice) kinds.push_back(note.kind);
    return kinds;
}

MemoryOperationCounts countBlockOperations(const std::string& workload) {
    const auto log = runOnInterpreter({.workload = workload}).logs(5);
    return countMemoryOperations(*log, log->steps.size());
}

TEST(BlockLogging, TilingReducesGlobalLoadsSixteenfold) {
    EXPECT_EQ(countBlockOperations("matmul-naive").globalLoads, 256 * 2 * 64);
    const MemoryOperationCounts tiled = countBlockOperations("matmul-tiled");
    EXPECT_EQ(tiled.globalLoads, 256 * 2 * 64 / 16);
    EXPECT_EQ(tiled.globalStores, 256);
    EXPECT_EQ(tiled.barriers, 8);
}

TEST(BlockLogging, TheLogsOfAllBlocksAddUpToTheCosts) {
    for (const char* workload : {"transpose-tiled", "copy-strided", "reduce-interleaved"}) {
        const LaunchResult result = runOnInterpreter({.workload = workload});
        uint64_t logged = 0;
        for (uint64_t block = 0; block < result.launch.blocks(); ++block) {
            const auto log = result.logs(block);
            for (const WarpAccess& access : log->accesses) logged += access.transactions;
        }
        uint64_t costs = 0;
        for (const AccessCost& cost : result.accesses) costs += cost.transactions;
        EXPECT_EQ(logged, costs) << workload;
    }
}

TEST(BlockLogging, SharedMemoryHoldsWhatWasLoaded) {
    const LaunchResult result = runOnInterpreter({.workload = "transpose-tiled"});
    const auto log = result.logs(0);
    const auto store =
        std::ranges::find_if(log->accesses, [](const WarpAccess& item) { return !item.stored.empty(); });
    ASSERT_NE(store, log->accesses.end());
    for (uint32_t lane = 0; lane < kWarpSize; ++lane)
        EXPECT_EQ(store->stored[lane], result.trace->buffers[0].values.number(lane));
}

TEST(WarpAdvice, OnlyInefficientVariantsGetAdvice) {
    EXPECT_THAT(getAdviceKinds("copy-strided"), ElementsAre(FindingKind::Uncoalesced));
    EXPECT_THAT(getAdviceKinds("transpose-tiled"), ElementsAre(FindingKind::BankConflict));
    EXPECT_THAT(getAdviceKinds("branch-divergent"), ElementsAre(FindingKind::DivergentBranch));
    for (const char* workload :
         {"saxpy", "matrix-add", "transpose-padded", "branch-uniform", "matmul-tiled", "reduce-shuffle"})
        EXPECT_THAT(getAdviceKinds(workload), ElementsAre()) << workload;
}

TEST(WarpAdvice, IsANoteThatLeavesTheRunCorrect) {
    const CliResult outcome = runCli("run copy-strided --backend cpu --json");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.parseJson()["result"], "correct");
    EXPECT_EQ(outcome.parseJson()["findings"][0]["kind"], "uncoalesced");
    EXPECT_EQ(outcome.parseJson()["findings"][0]["severity"], "note");
}

using WarpViews = QtTest;

TEST_F(WarpViews, DefaultToTheMostExpensiveLine) {
    const auto drawing = [](const char* workload) {
        return ui::renderToSvg("warp", runOnInterpreter({.workload = workload}));
    };
    EXPECT_THAT(drawing("copy-strided"), HasSubstr("32 sectors per request. It uses 128 of the 1,024 bytes"));
    EXPECT_THAT(drawing("transpose-tiled"), HasSubstr("32 wavefronts: 31 bank conflicts"));
    EXPECT_THAT(drawing("branch-divergent"), AllOf(HasSubstr("16 lanes to line 10"),
                                                   HasSubstr("16 lanes to line 13"), HasSubstr("is 0%")));
}

TEST_F(WarpViews, ATruncatedBlockLogIsReported) {
    const LaunchResult result = runOnInterpreter({.workload = "scan", .n = Dim3{100'000}});
    EXPECT_EQ(result.logs(0)->events.size(), BlockLog::kMaxEventCount);
    EXPECT_THAT(ui::renderToSvg("steps", result), HasSubstr("too many events to log"));
}

TEST_F(WarpViews, TheWindowDoesNotWaitForASlowLog) {
    LaunchResult result = runOnInterpreter({.workload = "matmul-naive"});
    std::promise<void> gate;
    result.logs = [logs = result.logs, opened = gate.get_future().share()](uint64_t block) {
        opened.wait();
        return logs(block);
    };
    ui::SceneModel model;
    model.show(result);
    model.showBuffer(0);
    model.select(ui::ThreadSelection{1000});
    EXPECT_THAT(ui::renderToSvg("steps", model.getScene()), HasSubstr("Replaying the block"));
    gate.set_value();
    EXPECT_TRUE(QTest::qWaitFor([&] { return model.getScene().highlight.elements.count() == 64; }, 30'000));
    EXPECT_THAT(ui::renderToSvg("steps", model.getScene()), HasSubstr("Global loads: 32,768 of 32,768"));
}

TEST_F(WarpViews, AStepIsMadeForALineOfArithmetic) {
    const LaunchResult result = runOnInterpreter({.workload = "saxpy"});
    QStringList lines;
    for (const BlockStep& step : result.logs(0)->steps)
        lines << ui::toQString(result.kernel.source).section('\n', step.line - 1, step.line - 1);
    EXPECT_EQ(lines.filter("unsigned i =").size(), 1);
}

TEST_F(WarpViews, AnElementWithSeveralWritersShowsTheirCount) {
    EXPECT_THAT(ui::renderToSvg("index", runOnInterpreter({.workload = "histogram-privatised"})),
                AllOf(HasSubstr("4 atomics"), HasSubstr("b0 t5 to b3 t5")));
}

TEST_F(WarpViews, AMatmulThreadHighlightsItsRowAndColumn) {
    ui::Scene scene = ui::makeScene(runOnInterpreter({.workload = "matmul-naive"}));
    scene.select(ui::ElementSelection{2, 20 * 64 + 37});
    EXPECT_THAT(ui::renderToSvg("reads", scene),
                AllOf(HasSubstr("a: 64 elements"), HasSubstr("b: 64 elements")));
    scene.state.buffer = 0;
    scene.select(ui::ThreadSelection{ThreadId(scene.highlight.threads.begin)});
    EXPECT_THAT(scene.highlight.elements.ranges(), ElementsAre(IndexRange{1280, 1344}));
}

TEST_F(Editing, TheVerdictCountsTheOutputsElements) {
    window.setRequest({.workload = "histogram-atomic", .backend = BackendChoice::Cpu, .timing = false});
    EXPECT_TRUE(waitForStatus("16 elements checked"));
}

TEST_F(Editing, TheButtonsStepThroughABlockAndSelectAWarp) {
    window.setRequest({.workload = "matmul-tiled", .backend = BackendChoice::Cpu, .timing = false});
    ASSERT_TRUE(waitForResult());
    const auto openTab = [&](const char* name) {
        const std::vector<const ui::Figure*> tabs = ui::getTabFigures();
        findWidget<QTabBar>(window).setCurrentIndex(
            int(std::ranges::find(tabs, ui::findFigure(name)) - tabs.begin()));
    };
    auto& slider = findWidget<QSlider>(window, "step");
    const auto clickAndCountLoads = [&](const QString& text) {
        for (QToolButton* button : slider.parent()->findChildren<QToolButton*>()) {
            if (button->text() == text) button->click();
        }
        const ui::WarpFocus focus(window.getModel().getScene());
        return countMemoryOperations(*focus.log, focus.getCompletedStepCount()).globalLoads;
    };
    openTab("steps");
    ASSERT_TRUE(QTest::qWaitFor([&] { return ui::WarpFocus(window.getModel().getScene()).log != nullptr; }));
    QApplication::processEvents();
    slider.setValue(0);
    EXPECT_EQ(clickAndCountLoads("Barrier »"), 512);
    EXPECT_EQ(clickAndCountLoads("Barrier »"), 512);
    EXPECT_EQ(clickAndCountLoads("Barrier »"), 1024);
    EXPECT_EQ(clickAndCountLoads("‹ Line"), 1024);
    EXPECT_EQ(clickAndCountLoads("« Barrier"), 512);
    const auto getMarkedLine = [&] {
        const auto shades = getEditor().extraSelections();
        return shades.empty() ? QString() : shades.front().cursor.block().text();
    };
    EXPECT_TRUE(QTest::qWaitFor([&] { return getMarkedLine().contains("__syncthreads"); }));
    openTab("warp");
    findWidget<QSpinBox>(window, "warpNumber").setValue(3);
    EXPECT_EQ(window.getModel().getScene().highlight.threads.begin, 96);
}

}  // namespace
}  // namespace launchscope
