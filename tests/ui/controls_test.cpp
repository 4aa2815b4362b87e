#include <QLineEdit>
#include <QPushButton>
#include <QSlider>

#include "ui/window_test.h"

namespace launchscope::ui {
namespace {

void retype(QLineEdit& field, const QString& text) {
    field.selectAll();
    QTest::keyClicks(&field, text);
}

TEST_F(Window, TypingASizeRequestsARunAtOnce) {
    retype(findWidget<QLineEdit>(window, "n"), "2^12");
    EXPECT_EQ(requests.back().n, Dim3{4096});
    EXPECT_EQ(findWidget<QLineEdit>(window, "n").text(), "2^12");
    retype(findWidget<QLineEdit>(window, "block"), "16x16");
    EXPECT_EQ(requests.back().block, (Dim3{16, 16}));
    retype(findWidget<QLineEdit>(window, "grid"), "auto");
    EXPECT_EQ(requests.back().grid, GridChoice{});
    retype(findWidget<QLineEdit>(window, "work"), "1k");
    EXPECT_EQ(requests.back().work, 1000);
}

TEST_F(Window, ASliderUpdatesItsField) {
    QTest::keyClick(&findWidget<QSlider>(window, "block"), Qt::Key_Right);
    ASSERT_EQ(requests.size(), 1);
    EXPECT_EQ(requests.back().block, Dim3{288});
    EXPECT_EQ(findWidget<QLineEdit>(window, "block").text(), "288");
}

TEST_F(Window, InvalidInputShowsAnErrorAndRequestsNoRun) {
    auto& field = findWidget<QLineEdit>(window, "n");
    retype(field, "<i>many");
    QTest::keyClick(&field, Qt::Key_Return);
    EXPECT_THAT(getLabelText(window, "status"), testing::StartsWith("N: \"<i>many\" is not a count"));
    EXPECT_EQ(findWidget<QLabel>(window, "status").textFormat(), Qt::PlainText);
    EXPECT_TRUE(requests.empty());

    retype(field, "1000");
    EXPECT_EQ(requests.back().n, Dim3{1000});
}

TEST_F(Window, SelectingAWorkloadRestoresItsDefaults) {
    QTest::keyClick(&findWidget<QComboBox>(window, "workload"), Qt::Key_Down);
    EXPECT_THAT(requests, testing::ElementsAre(Request{.workload = "other"}));
    EXPECT_EQ(findWidget<QLineEdit>(window, "n").text(), "100");
    EXPECT_FALSE(findWidget<QLineEdit>(window, "streams").isEnabled());
}

TEST_F(Window, AGpuCanBeChosenOnceItIsFound) {
    window.showMachine({.gpus = {{.index = 0, .name = "First"}, {.index = 1, .name = "Second"}}});
    QTest::keyClicks(&findWidget<QComboBox>(window, "run on"), "Second");
    ASSERT_FALSE(requests.empty());
    EXPECT_EQ(requests.back().backend, BackendChoice::Gpu);
    EXPECT_EQ(requests.back().device, 1);
}

TEST_F(Window, AFindingIsShownAndFixedByItsButtons) {
    const LaunchResult result = samples::makeAddResult(1000, 256, 3);
    show(result);
    EXPECT_THAT(getLabelText(window, "status"), testing::HasSubstr("232 elements never written"));
    QTest::mouseClick(&findWidget<QPushButton>(window, "show"), Qt::LeftButton);
    EXPECT_EQ(getLabelText(window, "selectionTitle"), "out[768]");
    QTest::mouseClick(&findWidget<QPushButton>(window, "fix"), Qt::LeftButton);
    EXPECT_THAT(requests, testing::ElementsAre(result.findings[0].fixedRequest));
    show(samples::makeAddResult(1000, 256, 4));
    EXPECT_EQ(window.findChild<QPushButton*>("fix"), nullptr);
}

TEST_F(Window, ARepeatedFindingUsesTheMessageAndFixOfTheLatestRun) {
    show(samples::makeAddResult(1000, 256, 3));
    const LaunchResult result = samples::makeAddResult(900, 256, 2);
    show(result);
    QStringList texts;
    for (const QLabel* label : window.findChildren<QLabel*>()) texts << label->text();
    EXPECT_TRUE(texts.contains(QString::fromStdString(result.findings[0].message)));
    QTest::mouseClick(&findWidget<QPushButton>(window, "show"), Qt::LeftButton);
    EXPECT_EQ(getLabelText(window, "selectionTitle"), "out[512]");
    QTest::mouseClick(&findWidget<QPushButton>(window, "fix"), Qt::LeftButton);
    EXPECT_THAT(requests, testing::ElementsAre(result.findings[0].fixedRequest));
}

TEST_F(Window, AFailureKeepsTheLastResultAndMarksItOutdated) {
    show(samples::makeAddResult(1000, 256, 3));
    window.setRequest({.n = Dim3{0}});
    window.showFailure("N must be at least 1.");
    EXPECT_EQ(getLabelText(window, "status"), "N must be at least 1.");
    EXPECT_EQ(getScene().getBuffer().accesses.elements, 1000);
    EXPECT_FALSE(getScene().resultIsCurrent);
    EXPECT_FALSE(findWidget<QPushButton>(window, "fix").isEnabled());
}

TEST_F(Window, CancellingAfterTheTraceExplainsTheMissingTimes) {
    LaunchResult partial = samples::makeAddResult(500, 256, 2);
    partial.timings = {};
    partial.gpuTimingStatus = {};
    partial.finished = false;
    show(partial);
    EXPECT_FALSE(getScene().timesAreCurrent);
    window.showCancelled();
    EXPECT_TRUE(getScene().resultIsCurrent);
    EXPECT_THAT(getView("streams").getFigure().getPlaceholderText(getScene()).toStdString(),
                testing::HasSubstr("cancelled"));
}

TEST_F(Window, TextSizeAppliesToLabelsAndFigures) {
    window.activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(&window));
    QTest::keyClick(&window, Qt::Key_Equal, Qt::ControlModifier);
    EXPECT_EQ(getScene().theme.fontPixels, 16);
    EXPECT_EQ(findWidget<QLabel>(window, "status").font().pixelSize(), 16);
}

}  // namespace
}  // namespace launchscope::ui
