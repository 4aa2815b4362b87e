#include <QClipboard>
#include <QLineEdit>
#include <QTemporaryDir>

#include "export/image_dialog.h"
#include "scene/stream_tracks.h"
#include "ui/window_test.h"
#include "views/catalogue.h"

namespace launchscope::ui {
namespace {

using ImageExports = QtTest;
using testing::AllOf;
using testing::HasSubstr;

TEST_F(ImageExports, EveryFigureHasACaptionWithLaunchAndDevice) {
    for (const Figure* figure : getAllFigures()) {
        EXPECT_THAT(renderToSvg(figure->getName().c_str(), samples::makeStreamedResult(4, 2)),
                    AllOf(HasSubstr("add&lt;&lt;&lt;4, 256, 0, stream&gt;&gt;&gt;"), HasSubstr("Test GPU")))
            << figure->getName();
    }
}

TEST_F(ImageExports, TimesAreLabelledWithTheirSource) {
    LaunchResult result = samples::makeStreamedResult(4, 2);
    result.timings.gpuTotal = Timing{1, 0.9, 1.1, 7, {}, TimeSource::Modelled};
    EXPECT_THAT(renderToSvg("timing", result), AllOf(HasSubstr("modelled, 900 µs to 1.10 ms, 7 samples"),
                                                     HasSubstr("measured, 1.90 ms to 2.20 ms, 50 samples")));
    EXPECT_THAT(renderToSvg("streams", result), HasSubstr("measured (CUPTI)"));
}

TEST_F(ImageExports, GpuViewsExplainMissingTimes) {
    for (const char* figure : {"streams", "timing"})
        EXPECT_THAT(renderToSvg(figure, samples::makeAddResult(1000, 256, 4)),
                    HasSubstr("No driver was found."));
}

TEST_F(ImageExports, EveryFigureShowsTheReasonForARejectedLaunch) {
    const LaunchResult rejected{.launch = {.grid = {0}},
                                .verdict = Verdict::LaunchRejected,
                                .findings = {{.message = "The grid is empty."}},
                                .finished = true};
    for (const Figure* figure : getAllFigures())
        EXPECT_THAT(renderToSvg(figure->getName().c_str(), rejected), HasSubstr("The grid is empty."));
}

TEST_F(ImageExports, BarLengthsAreProportionalToTimes) {
    const Scene scene = makeScene(samples::makeStreamedResult(4, 2));
    const std::vector<QColor> colours = getOperationColours(scene.theme);
    for (const char* figure : {"timing", "streams"}) {
        const QImage image = renderImage(makeImageExport(*findFigure(figure), scene), {1920, 1080});
        const double uploads = countPixels(image, colours[size_t(OperationKind::Upload)].rgb());
        EXPECT_NEAR(uploads / countPixels(image, colours[size_t(OperationKind::Download)].rgb()), 2, 0.2)
            << figure;
    }
}

TEST_F(ImageExports, TheIndexMapFillsImagesOfAnyAspectRatio) {
    const Scene scene = makeScene(samples::makeAddResult(1024, 256, 4));
    for (const QSize size : {QSize(100, 100), QSize(800, 600), QSize(600, 1500), QSize(2400, 500)}) {
        const QImage image = renderImage(makeImageExport(*findFigure("index"), scene), size);
        EXPECT_EQ(image.size(), size);
        EXPECT_GT(countPixels(image, scene.theme.getCategoryColour(3)), size.width() * size.height() / 16)
            << size.width();
    }
}

TEST_F(ImageExports, AnSvgKeepsItsClipsAndItsText) {
    const QTemporaryDir directory;
    QFile file(directory.filePath("clipped.svg"));
    const auto paint = [](QPainter& painter, QSize) {
        painter.scale(2, 2);
        painter.setClipRect(10, 20, 30, 40);
        painter.drawText(10, 30, "a<b");
    };
    saveImage({paint}, {2100, 1500}, file.fileName());
    ASSERT_TRUE(file.open(QIODevice::ReadOnly));
    EXPECT_THAT(
        file.readAll().toStdString(),
        AllOf(
            HasSubstr(R"(width="3.5in")"), HasSubstr(">a&lt;b</text>"),
            HasSubstr(
                R"x(<rect x="20" y="40" width="60" height="80"/></clipPath><g clip-path="url(#clip1)">)x")));
}

TEST_F(Window, CopyPutsTheViewOnTheClipboard) {
    QTest::mouseClick(&findWidget<QToolButton>(*getView("index").parentWidget(), "copy"), Qt::LeftButton);
    const QImage image = QApplication::clipboard()->image();
    EXPECT_EQ(image.size(), QSize(1920, 1080));
    EXPECT_GT(countPixels(image, getScene().theme.getCategoryColour(3)), 100'000);
}

TEST_F(Window, ThePngButtonSavesAtTheChosenSize) {
    const QTemporaryDir directory;
    QTest::mouseClick(&findWidget<QToolButton>(*getView("index").parentWidget(), "png"), Qt::LeftButton);
    auto& dialog = findWidget<ImageDialog>(window);
    const auto saveAt = [&](const QString& size) {
        findWidget<QComboBox>(dialog, "size").setCurrentText(size);
        auto& name = findWidget<QLineEdit>(dialog, "fileNameEdit");
        name.setText(directory.filePath("map"));
        QTest::keyClick(&name, Qt::Key_Return);
    };
    saveAt("5x5");
    EXPECT_TRUE(dialog.isVisible());
    EXPECT_THAT(getLabelText(dialog, "problem"), HasSubstr("from 100 to 10,000"));
    saveAt("900x700");
    EXPECT_EQ(QImage(directory.filePath("map.png")).size(), QSize(900, 700));
}

}  // namespace
}  // namespace launchscope::ui
