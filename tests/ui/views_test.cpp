#include <QScrollBar>
#include <QToolTip>

#include "ui/window_test.h"
#include "views/table/table_figure.h"

namespace launchscope::ui {
namespace {

using testing::HasSubstr;

TEST_F(Window, FitsIn1280x720) {
    EXPECT_EQ(window.size(), QSize(1280, 720));
    EXPECT_LE(window.minimumSizeHint().width(), 1280);
    EXPECT_GT(getView("index").width(), 400);
}

TEST_F(Window, ClickingAnElementShowsItsThreadAndIndexFormula) {
    QTest::mouseClick(&getView("index"), Qt::LeftButton, {}, getElementPixel(785));
    EXPECT_EQ(getScene().highlight.threads, (ThreadRange{785, 786}));
    EXPECT_EQ(getLabelText(window, "selectionTitle"), "out[785]");
    EXPECT_THAT(getLabelText(window, "arithmetic"), HasSubstr("3 × 256 + 17 = 785"));
}

TEST_F(Window, ClickingAThreadHighlightsItsElement) {
    const auto columns = int(getView("threads").getPlane().value().x.extent);
    const auto tile = std::div(2, columns);
    QTest::mouseClick(&getView("threads"), Qt::LeftButton, {},
                      getCellPixel(getView("threads"), tile.rem + 0.5, tile.quot + 0.6));
    const ThreadId thread = std::get<ThreadSelection>(getScene().state.selection).thread;
    EXPECT_EQ(thread / 256, 2);
    EXPECT_EQ(getScene().highlight.elements, IndexSet({{thread, thread + 1}}));
}

TEST_F(Window, KeysMoveAndClearTheSelection) {
    QTest::mouseClick(&getView("index"), Qt::LeftButton, {}, getElementPixel(998));
    for (int i = 0; i < 3; ++i) QTest::keyClick(&getView("index"), Qt::Key_Right);
    EXPECT_EQ(getScene().highlight.index, 999);
    QTest::keyClick(&getView("index"), Qt::Key_Escape);
    EXPECT_FALSE(getScene().highlight.index);
}

TEST_F(Window, HoverDescribesAnElement) {
    QTest::mouseMove(window.windowHandle(), getView("index").mapTo(&window, getElementPixel(300)));
    EXPECT_THAT(QToolTip::text().toStdString(), HasSubstr("300 + 600 = 900"));
}

TEST_F(Window, ZoomKeepsTheCellUnderTheMouseAndDraggingPans) {
    FigureView& map = getView("index");
    const QPoint position = getElementPixel(528);
    sendWheelEvent(map, position, 3);
    EXPECT_GT(getScene().getViewport("index").x.factor, 3);
    EXPECT_LE((getElementPixel(528) - position).manhattanLength(), 6);

    const QPoint before = getElementPixel(528);
    QTest::mousePress(&map, Qt::LeftButton, {}, position);
    QTest::mouseMove(&map, position + QPoint(30, 20));
    QTest::mouseRelease(&map, Qt::LeftButton, {}, position + QPoint(30, 20));
    EXPECT_EQ(getElementPixel(528) - before, QPoint(30, 20));
    EXPECT_FALSE(getScene().highlight.index);

    QTest::keyClick(&map, Qt::Key_0);
    EXPECT_EQ(getElementPixel(528), position);
}

TEST_F(Window, ColoursCellsByTheChosenMode) {
    const auto getColour = [&](int64_t index) {
        return getView("index").grab().toImage().pixel(getElementPixel(index));
    };
    EXPECT_EQ(getColour(258), getScene().theme.getCategoryColour(1));
    for (int i = 0; i < int(ColourMode::Warp); ++i)
        QTest::keyClick(&findWidget<QComboBox>(window, "colour"), Qt::Key_Down);
    EXPECT_EQ(getColour(258), getScene().theme.getCategoryColour(0));
    EXPECT_EQ(getColour(322), getScene().theme.getCategoryColour(2));
}

TEST_F(Window, ColoursFollowTheStreamsUntilAModeIsChosen) {
    show(samples::makeStreamedResult(4, 2));
    EXPECT_EQ(getScene().state.colourMode, ColourMode::Stream);
    QTest::keyClick(&findWidget<QComboBox>(window, "colour"), Qt::Key_Home);
    show(samples::makeStreamedResult(8, 4));
    EXPECT_EQ(getScene().state.colourMode, ColourMode::Block);
}

TEST_F(Window, OneWrongElementAmongMillionsIsVisible) {
    const LaunchResult clean = samples::makeAddResult(1 << 28, 256, 1 << 20);
    const auto countRedPixels = [&] {
        const QRect cells = getView("index").getPlane().value().getBox().toRect();
        return countPixels(getView("index").grab(cells).toImage(), getScene().theme.error.rgb());
    };
    show(clean);
    EXPECT_EQ(countRedPixels(), 0);
    const auto indexUnderLabel = uint32_t((1 << 23) + getView("index").getPlane().value().x.extent / 2);
    for (const uint64_t index : {0U, indexUnderLabel, 123'456'789U, (1U << 28) - 1}) {
        show(samples::withTrace(clean,
                                [&](Trace& trace) { trace.buffers[2].wrong.append({index, index + 1}); }));
        EXPECT_GT(countRedPixels(), 15) << index;
    }
}

TEST_F(Window, TheTableReachesTheLastOfMillionsOfRows) {
    show(samples::makeAddResult(1 << 28, 256, 1 << 20));
    FigureView& table = openTab("table");
    auto& bar = findWidget<QScrollBar>(*table.parentWidget());
    ASSERT_TRUE(QTest::qWaitFor([&] { return bar.isVisible(); }));
    QTest::keyClick(&bar, Qt::Key_End);
    QTest::mouseClick(&table, Qt::LeftButton, {}, getCellPixel(table, 0.5, (1 << 28) - 0.5));
    EXPECT_EQ(getLabelText(window, "selectionTitle"), "out[268,435,455]");
}

TEST_F(Window, TheTableScrollsToASelectionMadeElsewhere) {
    QTest::mouseClick(&getView("index"), Qt::LeftButton, {}, getElementPixel(785));
    FigureView& table = openTab("table");
    EXPECT_TRUE(table.rect().contains(getCellPixel(table, 0.5, 785.5)));
    const TableFigure::Row row = getTraceTable().getRow(getScene(), 785);
    EXPECT_TRUE(row.isHighlighted);
    EXPECT_EQ(row.cells.join('|').toStdString(), "785|785|1570|2355|0|1|3|17|0|17|0|");
}

TEST_F(Window, ClickingACopyHighlightsItsSegment) {
    const LaunchResult result = samples::makeStreamedResult(4, 2);
    show(result);
    FigureView& timeline = openTab("streams");
    const Operation& download = result.streams->operations[7];
    QTest::mouseClick(&timeline, Qt::LeftButton, {}, getCellPixel(timeline, download.device.begin + 5, 1.5));
    EXPECT_EQ(getLabelText(window, "selectionTitle"), "Device-to-host copy of out, 4 KiB");
    EXPECT_EQ(getScene().highlight.elements, IndexSet({{1024, 2048}}));
}

TEST_F(Window, AnElementStaysSelectedUnderANewLaunch) {
    QTest::mouseClick(&getView("index"), Qt::LeftButton, {}, getElementPixel(785));
    show(samples::makeAddResult(1000, 128, 8));
    EXPECT_THAT(getLabelText(window, "arithmetic"), HasSubstr("6 × 128 + 17 = 785"));
    show(samples::makeAddResult(100, 128, 1));
    EXPECT_FALSE(findWidget<QLabel>(window, "selectionTitle").isVisible());
    show(samples::makeAddResult(1000, 256, 4));
    EXPECT_EQ(getScene().highlight.index, 785);
}

}  // namespace
}  // namespace launchscope::ui
