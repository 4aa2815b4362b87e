#include "desktop/desktop.h"

#include <QLineEdit>
#include <QPushButton>
#include <QTemporaryDir>

#include "desktop/controller.h"
#include "desktop/export.h"
#include "support/error.h"
#include "ui/qt_test.h"
#include "ui/samples.h"

namespace launchscope {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(ExportViews, BadRequestsAreNamedBeforeAnythingRuns) {
    const auto makeCheckCall = [](const ViewExport& viewExport, Dim3 size) {
        return [=] { checkExports({viewExport}, size); };
    };
    EXPECT_NO_THROW(makeCheckCall({"window", "a.PNG"}, {800, 600})());
    EXPECT_THAT(makeCheckCall({"map", "a.png"}, {800, 600}),
                ThrowsMessage<InputError>(HasSubstr("index, threads")));
    EXPECT_THAT(makeCheckCall({"index", "a.gif"}, {800, 600}), ThrowsMessage<InputError>(HasSubstr("a.gif")));
    for (const Dim3 size : {Dim3{800}, Dim3{800, 99}, Dim3{10'001, 600}, Dim3{800, 600, 2}})
        EXPECT_THAT(makeCheckCall({"index", "a.png"}, size),
                    ThrowsMessage<InputError>(HasSubstr("100 to 10,000")));
}

TEST(ExportViews, WritesEachFormatWithNoApplicationOrDisplay) {
    const QTemporaryDir directory;
    const auto path = [&](const char* name) { return directory.filePath(name).toStdString(); };
    const auto contents = [&](const char* name) {
        QFile file(directory.filePath(name));
        file.open(QIODevice::ReadOnly);
        return file.readAll().toStdString();
    };
    exportViews(samples::makeStreamedResult(4, 2),
                {{"window", path("w.png")}, {"streams", path("s.svg")}, {"timing", path("t.pdf")}},
                {1000, 600});
    const QImage window(directory.filePath("w.png"));
    EXPECT_EQ(window.size(), QSize(1000, 600));
    EXPECT_GT(countPixels(window, ui::Theme().getCategoryColour(0)), 1000);
    EXPECT_THAT(contents("s.svg"), HasSubstr(">stream 1<"));
    EXPECT_THAT(contents("t.pdf"), testing::AllOf(testing::StartsWith("%PDF"), HasSubstr("/ToUnicode")));
}

TEST(ExportViews, AnUnwritablePathIsAnInputError) {
    const QTemporaryDir directory;
    const ViewExport viewExport{"index", directory.filePath("missing/a.png").toStdString()};
    EXPECT_THAT([&] { exportViews(samples::makeAddResult(10, 32, 1), {viewExport}, {800, 600}); },
                ThrowsMessage<InputError>(HasSubstr("missing/a.png")));
}

using RealEngine = QtTest;

TEST_F(RealEngine, ASweepRunsOnTheWorker) {
    Controller controller;
    ui::MainWindow& window = controller.getWindow();
    const ui::Scene& scene = window.getModel().getScene();
    window.setRequest(getDefaultRequest());
    findWidget<QLineEdit>(window, "values").setText("100, 2k");
    QTest::keyClick(&findWidget<QLineEdit>(window, "values"), Qt::Key_Return);
    ASSERT_TRUE(QTest::qWaitFor([&] { return scene.sweep && scene.sweep->finished; }, 60'000));
    ASSERT_EQ(scene.sweep->points.size(), 2);
    EXPECT_EQ(scene.sweep->points[1].bytes, 2000 * 12);
    EXPECT_TRUE(scene.result.finished);
    EXPECT_EQ(scene.result.launch.elements(), 1000);
}

TEST_F(RealEngine, AShortGridIsFoundAndFixedInTheWindow) {
    Controller controller;
    ui::MainWindow& window = controller.getWindow();
    const auto waitForStatus = [&](const char* text) {
        return QTest::qWaitFor([&] { return getLabelText(window, "status").find(text) != std::string::npos; },
                               60'000);
    };
    window.show();
    window.setRequest(getDefaultRequest());
    ASSERT_TRUE(waitForStatus("Correct"));
    QTest::keyClicks(&findWidget<QLineEdit>(window, "grid"), "3");
    ASSERT_TRUE(waitForStatus("232 elements never written"));
    QTest::mouseClick(&findWidget<QPushButton>(window, "fix"), Qt::LeftButton);
    ASSERT_TRUE(waitForStatus("Correct"));
    EXPECT_THAT(getLabelText(window, "launchLine"), HasSubstr("<<<4, 256"));
}

}  // namespace
}  // namespace launchscope
