#pragma once

#include <QTabBar>
#include <QTemporaryDir>

#include "export/image_export.h"
#include "panels/figure_view.h"
#include "ui/qt_test.h"
#include "ui/samples.h"
#include "views/catalogue.h"
#include "window/main_window.h"

namespace launchscope::ui {

/// Renders `figure` as SVG, so that tests can search its text.
inline std::string renderToSvg(const char* figure, const Scene& scene) {
    const QTemporaryDir directory;
    QFile file(directory.filePath("figure.svg"));
    saveImage(makeImageExport(*findFigure(figure), scene), {1920, 1080}, file.fileName());
    file.open(QIODevice::ReadOnly);
    return file.readAll().toStdString();
}

inline std::string renderToSvg(const char* figure, const LaunchResult& result) {
    return renderToSvg(figure, makeScene(result));
}

/// A window at its minimum supported size, showing `add` at N = 1,000 with 4 blocks of 256 threads.
class Window : public QtTest {
protected:
    Window() {
        window.resize(1280, 720);
        window.show();
        EXPECT_TRUE(QTest::qWaitForWindowExposed(&window));
        show(samples::makeAddResult(1000, 256, 4));
        QObject::connect(&window, &MainWindow::requested,
                         [this](const Request& r) { requests.push_back(r); });
    }

    void show(const LaunchResult& result) {
        window.setRequest(result.request);
        window.showResult(result);
        requests.clear();
        QApplication::processEvents();
    }

    const Scene& getScene() { return window.getModel().getScene(); }
    FigureView& getView(const QString& name) { return findWidget<FigureView>(window, name); }

    FigureView& openTab(const QString& name) {
        auto& tabs = findWidget<QTabBar>(window);
        for (int i = 0; i < tabs.count() && !getView(name).isVisible(); ++i)
            QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(i).center());
        QApplication::processEvents();
        return getView(name);
    }

    static QPoint getCellPixel(const FigureView& figure, double column, double row) {
        return figure.getPlane().value().getRect(column, row, 0, 0).topLeft().toPoint();
    }

    QPoint getElementPixel(int64_t index) {
        const auto position = std::div(index, int64_t(getView("index").getPlane().value().x.extent));
        return getCellPixel(getView("index"), double(position.rem) + 0.5, double(position.quot) + 0.5);
    }

    static void sendWheelEvent(QWidget& widget, QPoint position, int notches) {
        QWheelEvent event(position, widget.mapToGlobal(position), {}, {0, 120 * notches}, {}, {},
                          Qt::NoScrollPhase, false);
        QApplication::sendEvent(&widget, &event);
    }

    std::vector<Request> requests;
    MainWindow window{samples::makeWorkloads()};
};

}  // namespace launchscope::ui
