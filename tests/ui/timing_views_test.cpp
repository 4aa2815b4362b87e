#include <QCheckBox>
#include <QLineEdit>
#include <QSlider>

#include "ui/window_test.h"
#include "views/catalogue.h"

namespace launchscope::ui {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class TimingViews : public Window {
protected:
    std::string renderFigure(const char* figure) { return renderToSvg(figure, getScene()); }
    void clickButton(const char* button) {
        QTest::mouseClick(&findWidget<QAbstractButton>(window, button), Qt::LeftButton, {}, {8, 10});
    }
    void selectNextItem(const char* comboBox) {
        QTest::keyClick(&findWidget<QComboBox>(window, comboBox), Qt::Key_Down);
    }

    /// Returns a sweep over grids of 3 blocks, which is too few, and 8 blocks.
    Sweep makeGridSweep() {
        Sweep sweep{{window.getRequest(), SweepAxis::Grid, {{3}, {8}}}, getScene().timed};
        for (const Dim3& grid : sweep.plan.values) {
            const LaunchResult result = samples::makeAddResult(1000, 256, grid.x);
            sweep.points.push_back({result.request, result.launch, grid, result.verdict});
        }
        sweep.points[0].problem = "Too short.";
        sweep.points[1].timings.gpuKernel = Timing{0.5, 0.4, 0.6, 9};
        return sweep;
    }
};

TEST_F(TimingViews, AllTabsFitTheMinimumWindowSize) {
    const auto& tabs = findWidget<QTabBar>(window);
    EXPECT_LT(tabs.tabRect(tabs.count() - 2).right(), tabs.width());
    for (const Figure* figure : getTabFigures()) {
        if (figure->getName() == "program") continue;  // Its tab is hidden in kernel mode.
        EXPECT_GT(openTab(toQString(figure->getName())).height(), 220);
    }
    EXPECT_EQ(window.size(), QSize(1280, 720));
}

TEST_F(TimingViews, AClickOnABlockSelectsItsElements) {
    show(samples::makeScheduledResult(20));
    FigureView& blocks = openTab("blocks");
    QTest::mouseClick(&blocks, Qt::LeftButton, {}, getCellPixel(blocks, 15, 2.75));
    EXPECT_EQ(getScene().state.selection, Selection(BlockSelection{14}));
    EXPECT_EQ(getScene().highlight.index, 14 * 1024);
}

TEST_F(TimingViews, IdleSmsOfALargeGpuShareARow) {
    LaunchResult result = samples::makeScheduledResult(2);
    result.blocks = std::make_shared<BlockTimeline>(BlockTimeline{{{0, 10, 130}, {0, 10, 7}}, 132});
    show(result);
    FigureView& blocks = openTab("blocks");
    QTest::mouseClick(&blocks, Qt::LeftButton, {}, getCellPixel(blocks, 5, 1.5));
    EXPECT_EQ(getScene().state.selection, Selection(BlockSelection{0}));
    EXPECT_THAT(renderFigure("blocks"),
                AllOf(HasSubstr(">SM 130<"), HasSubstr("other 130 SMs had no block")));
}

TEST_F(TimingViews, AKernelWithoutBuffersStillHasEveryView) {
    LaunchResult result =
        samples::withTrace(samples::makeScheduledResult(4), [](Trace& trace) { trace = {}; });
    result.kernel.inputOperator.clear();
    show(result);
    window.getModel().select(ThreadSelection{5});
    for (const Figure* figure : getAllFigures())
        EXPECT_THAT(renderFigure(figure->getName().c_str()), HasSubstr("Test GPU"));
    EXPECT_THAT(renderFigure("index"), HasSubstr("no buffer"));
}

TEST_F(TimingViews, ZoomReachesTheSelectedBlockAmongAMillion) {
    show(samples::makeScheduledResult(1'000'000));
    FigureView& blocks = openTab("blocks");
    window.getModel().select(BlockSelection{777'777});
    for (int i = 0; i < 40; ++i) QTest::keyClick(&blocks, Qt::Key_Plus);
    EXPECT_THAT(renderFigure("blocks"),
                AllOf(HasSubstr(">block 777,777<"), Not(HasSubstr(">block 777,000<"))));
}

TEST_F(TimingViews, ThePlayHeadFillsTheIndexMapInTheOrderOfTheRun) {
    LaunchResult result = samples::makeScheduledResult(4);
    result.blocks = std::make_shared<BlockTimeline>(
        BlockTimeline{{{20, 30, 0}, {10, 20, 1}, {0, 10, 2}, {20, 30, 3}}, 4});
    show(result);
    openTab("blocks");
    auto& scrub = findWidget<QSlider>(window, "playHead");
    scrub.setValue(scrub.maximum() / 2);
    const Theme& theme = getScene().theme;
    const auto getColour = [&](int block) {
        return getView("index").grab().toImage().pixel(getElementPixel(block * 1024 + 261));
    };
    EXPECT_EQ(getColour(0), theme.emptyCell.rgb());
    EXPECT_EQ(getColour(1), theme.textColour.rgb());
    EXPECT_EQ(getColour(2), theme.getCategoryColour(2));
    QTest::keyClick(&findWidget<QComboBox>(window, "speed"), Qt::Key_Home);
    clickButton("play");
    EXPECT_TRUE(QTest::qWaitFor([&] { return !getScene().state.playHead; }, 60'000));
    EXPECT_EQ(getColour(0), theme.getCategoryColour(0));
}

TEST_F(TimingViews, EveryModelledViewNamesTheProfile) {
    LaunchResult result = samples::makeStreamedResult(4, 2);
    auto streams = std::make_shared<StreamTimeline>(*result.streams);
    auto blocks = std::make_shared<BlockTimeline>(*samples::makeScheduledResult(16).blocks);
    streams->source = blocks->source = TimeSource::Modelled;
    result.streams = streams;
    result.blocks = blocks;
    std::swap(result.gpu, result.modelledGpu);
    show(result);
    window.getModel().setColourMode(ColourMode::Multiprocessor);
    window.showSweep(makeGridSweep());
    for (const char* figure : {"index", "threads", "blocks", "streams", "timing", "sweep"})
        EXPECT_THAT(renderFigure(figure), HasSubstr("modelled on Test GPU")) << figure;
    EXPECT_THAT(renderFigure("timing"), HasSubstr("a different machine"));
}

TEST_F(TimingViews, StreamsGroupByEngine) {
    show(samples::makeStreamedResult(4, 2));
    FigureView& streams = openTab("streams");
    selectNextItem("group");
    EXPECT_THAT(renderFigure("streams"), AllOf(HasSubstr(">compute<"), HasSubstr("of an ideal 1.90×"),
                                               HasSubstr("pageable memory block")));
    QTest::mouseClick(&streams, Qt::LeftButton, {}, getCellPixel(streams, 50, 1.5));
    EXPECT_EQ(getScene().state.selection, Selection(OperationSelection{6}));
}

TEST_F(TimingViews, APinnedRunIsComparedWithTheNext) {
    show(samples::makeStreamedResult(4, 1));
    clickButton("baseline");
    LaunchResult faster = samples::makeStreamedResult(4, 2);
    faster.timings.gpuTotal = Timing{0.5, 0.49, 0.51, 9};
    show(faster);
    EXPECT_THAT(renderFigure("timing"), AllOf(HasSubstr("Baseline: 1 stream."), HasSubstr("2.00× as fast")));
    EXPECT_THAT(renderFigure("streams"), HasSubstr(">baseline compute<"));
    clickButton("baseline");
    EXPECT_THAT(renderFigure("timing"), Not(HasSubstr("aseline")));
}

TEST_F(TimingViews, OccupancyFollowsTheCapabilityAndLoadsABlock) {
    show(samples::makeScheduledResult(4));
    FigureView& occupancy = openTab("occupancy");
    EXPECT_THAT(renderFigure("occupancy"), HasSubstr("this launch: 100%"));
    QTest::keyClick(&findWidget<QComboBox>(window, "capability"), Qt::Key_Up);
    EXPECT_THAT(renderFigure("occupancy"),
                AllOf(HasSubstr("this launch: 67%"), HasSubstr("limited by warps")));
    QTest::mouseClick(&occupancy, Qt::LeftButton, {}, {occupancy.width() / 2, 60});
    ASSERT_EQ(requests.size(), 1);
    EXPECT_NEAR(double(requests[0].block.value_or(Dim3{}).x), 512, 64);
}

TEST_F(TimingViews, ASweepCanBeRequestedShownCancelledAndClicked) {
    std::vector<SweepPlan> plans;
    QObject::connect(&window, &MainWindow::sweepRequested,
                     [&](const SweepPlan& plan) { plans.push_back(plan); });
    FigureView& sweep = openTab("sweep");
    QTest::keyClicks(&findWidget<QLineEdit>(window, "values"), "3, 8");
    window.setRequest(window.getRequest());
    clickButton("startSweep");
    EXPECT_TRUE(plans.empty()) << "It waits for the run";
    show(samples::makeAddResult(1000, 256, 4));
    clickButton("startSweep");
    ASSERT_EQ(plans.size(), 1);
    EXPECT_THAT(plans[0].values, testing::ElementsAre(Dim3{3}, Dim3{8}));
    window.showSweep(makeGridSweep());
    EXPECT_TRUE(findWidget<QToolButton>(window, "cancel").isVisible());
    window.showCancelled();
    EXPECT_THAT(renderFigure("sweep"),
                AllOf(HasSubstr(">wrong<"), HasSubstr("Fastest: grid 8"), HasSubstr("cancelled")));
    EXPECT_THAT(getLabelText(window, "status"), HasSubstr("Correct"));
    for (int x = sweep.width() - 1; x > 0 && requests.empty(); x -= 15)
        QTest::mouseClick(&sweep, Qt::LeftButton, {}, {x, 60});
    EXPECT_EQ(window.getRequest().grid, GridChoice{Dim3{8}});
}

}  // namespace
}  // namespace launchscope::ui
