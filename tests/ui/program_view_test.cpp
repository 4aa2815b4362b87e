#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QSlider>
#include <QToolButton>

#include <gmock/gmock.h>

#include "program_samples.h"
#include "ui/window_test.h"

namespace launchscope::ui {
namespace {

using testing::HasSubstr;

class ProgramView : public Window {
protected:
    ProgramView() { show(samples::makeProgramResult(samples::makeLoopProgram(4))); }

    /// Clicks the bar of `call` in the host's track, which follows that of the loops.
    void clickCall(size_t call) {
        const Interval time = getScene().programTimelines->byOrder.tracks.at(1).bars.at(call).time;
        FigureView& view = getView("program");
        QTest::mouseClick(&view, Qt::LeftButton, {}, getCellPixel(view, (time.begin + time.end) / 2, 1.5));
    }
};

TEST_F(ProgramView, ShowsLoopsAllocationsAndOutputAsText) {
    EXPECT_TRUE(getView("program").isVisible());
    EXPECT_FALSE(findWidget<QLineEdit>(window, "n").isVisible());
    EXPECT_THAT(getLabelText(window, "status"), HasSubstr("The program has 1 error"));
    EXPECT_THAT(renderToSvg("program", getScene()),
                testing::AllOf(HasSubstr("add × 4"), HasSubstr(">d_a<"), HasSubstr("sum &lt;b&gt;42"),
                               HasSubstr("Exit status 3"), testing::Not(HasSubstr("\x1b"))));
    window.getModel().setProgramByTime(true);
    EXPECT_THAT(renderToSvg("program", getScene()), HasSubstr("modelled for an H100"));
}

TEST_F(ProgramView, AClickShowsAKeptLaunchWithoutARun) {
    EXPECT_EQ(getScene().result.launchIndex, 3U);
    clickCall(2);
    EXPECT_EQ(getScene().result.launchIndex, 0U);
    EXPECT_EQ(getScene().result.launch.grid, Dim3{4});
    EXPECT_EQ(getScene().result.request, window.getRequest());
    clickCall(1);
    EXPECT_EQ(getScene().state.selectedCall, 1U);
    EXPECT_EQ(getScene().result.launchIndex, 0U);
    EXPECT_TRUE(requests.empty());
}

TEST_F(ProgramView, ADroppedLaunchIsRequestedUnlessItIsRecorded) {
    ProgramRun run = samples::makeLoopProgram(4);
    run.launches[0].result.reset();
    LaunchResult result = samples::makeProgramResult(run);
    show(result);
    clickCall(2);
    ASSERT_EQ(requests.size(), 1U);
    EXPECT_EQ(requests[0].program->selectedLaunch, 0U);

    result.recordedOn = "2027-01-31";
    show(result);
    clickCall(2);
    EXPECT_TRUE(requests.empty());
    for (const char* figure : {"index", "threads", "timing", "blocks", "occupancy", "warp", "steps", "table"})
        EXPECT_THAT(renderToSvg(figure, getScene()), HasSubstr("launch 0 was not kept")) << figure;
}

TEST_F(ProgramView, EveryViewDrawsAProgramWithoutALaunch) {
    show(samples::makeProgramResult(samples::makeLoopProgram(0)));
    for (const Figure* figure : getAllFigures()) {
        EXPECT_THAT(renderToSvg(figure->getName().c_str(), getScene()),
                    HasSubstr(figure->getName() == "program" ? "Exit status 3" : "launched no kernel"));
    }
    EXPECT_FALSE(findWidget<QLineEdit>(window, "block").isEnabled());
}

TEST_F(ProgramView, PlayVisitsEveryLaunchInOrder) {
    std::vector<uint32_t> shown;
    QObject::connect(&window.getModel(), &SceneModel::resultChanged,
                     [&] { shown.push_back(getScene().result.launchIndex.value()); });
    findWidget<QToolButton>(window, "playLaunches").click();
    EXPECT_TRUE(QTest::qWaitFor([&] { return shown.size() == 4; }, 20'000));
    EXPECT_THAT(shown, testing::ElementsAre(0, 1, 2, 3));
}

TEST_F(ProgramView, ABlockSizeMakesAWhatIfThatAnotherLaunchEnds) {
    QTest::keyClicks(&findWidget<QLineEdit>(window, "block"), "64");
    ASSERT_EQ(requests.back().block, Dim3{64});
    LaunchResult whatIf = getScene().result;
    whatIf.request = requests.back();
    whatIf.isWhatIf = true;
    window.showResult(whatIf);
    EXPECT_THAT(getLabelText(window, "checked"), HasSubstr("What-if: launch 3"));
    EXPECT_THAT(renderToSvg("index", getScene()), HasSubstr("what-if for launch 3"));
    findWidget<QSlider>(window, "launch").setValue(1);
    EXPECT_FALSE(window.getRequest().block || getScene().result.isWhatIf);
}

TEST_F(ProgramView, AMissingSandboxNeedsConsentOrKernelMode) {
    window.rerun();
    window.showFailure("There is no sandbox. Pass --no-sandbox.");
    findWidget<QToolButton>(window, "noSandbox").click();
    EXPECT_FALSE(window.getRequest().program->isSandboxDisabled);
    findWidget<QMessageBox>(window).button(QMessageBox::Yes)->click();
    EXPECT_TRUE(requests.back().program->isSandboxDisabled);

    window.showSourceErrors({{1, Severity::Error, "expected a ;"}}, {});
    window.showFailure("lab.cu does not compile.");
    EXPECT_FALSE(findWidget<QToolButton>(window, "noSandbox").isVisible());
    ASSERT_TRUE(findWidget<QToolButton>(window, "kernelMode").isVisible());
    findWidget<QToolButton>(window, "kernelMode").click();
    EXPECT_TRUE(requests.back().file && !requests.back().program);
    EXPECT_FALSE(getView("program").isVisible());
}

}  // namespace
}  // namespace launchscope::ui
