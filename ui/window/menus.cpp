#include "window/menus.h"

#include <QMenuBar>

#include "export/image_dialog.h"
#include "graphics/dark_theme.h"
#include "window/main_window.h"

namespace launchscope::ui {
namespace {

void addFileMenu(MainWindow& window) {
    QMenu* menu = window.menuBar()->addMenu("&File");
    menu->setObjectName("file");
    const auto getDoubleSize = [&window] { return window.centralWidget()->size() * 2; };
    menu->addAction("&Rerun", Qt::Key_F5, &window, &MainWindow::rerun);
    menu->addSeparator();
    menu->addAction("Save window as &image…", QKeySequence("Ctrl+E"), &window, [&window, getDoubleSize] {
        (new ImageDialog(&window, makeImageExport(*window.centralWidget()), "window", getDoubleSize()))
            ->open();
    });
    menu->addAction("&Copy window as image", QKeySequence("Ctrl+Shift+C"), &window, [&window, getDoubleSize] {
        copyImageToClipboard(&window, makeImageExport(*window.centralWidget()), getDoubleSize());
    });
    menu->addSeparator();
    menu->addAction("&Quit", QKeySequence("Ctrl+Q"), &window, &QWidget::close);
}

void addViewMenu(MainWindow& window) {
    QMenu* menu = window.menuBar()->addMenu("&View");
    const auto makeTextResizer = [&window](int pixels) {
        return [&window, pixels] {
            setTextSize(window, window.getModel().getScene().theme.fontPixels + pixels);
        };
    };
    menu->addAction("&Larger text", &window, makeTextResizer(2))->setShortcuts({{"Ctrl++"}, {"Ctrl+="}});
    menu->addAction("&Smaller text", QKeySequence::ZoomOut, &window, makeTextResizer(-2));
    menu->addAction("&Normal text", QKeySequence("Ctrl+0"), &window,
                    [&window] { setTextSize(window, Theme().fontPixels); });
    menu->addSeparator();
    menu->addAction("&Full screen", Qt::Key_F11, &window,
                    [&window] { window.setPresentationMode(!window.isFullScreen()); });
    QAction* dark = menu->addAction("&Dark theme");
    dark->setObjectName("dark");
    dark->setShortcut(QKeySequence("Ctrl+D"));
    dark->setCheckable(true);
    QObject::connect(dark, &QAction::toggled, &window, [&window](bool isDark) {
        Theme theme = isDark ? makeDarkTheme() : Theme();
        theme.fontPixels = window.getModel().getScene().theme.fontPixels;
        window.setTheme(theme);
    });
}

}  // namespace

void setTextSize(MainWindow& window, int pixels) {
    Theme theme = window.getModel().getScene().theme;
    theme.fontPixels = std::clamp(pixels, 10, window.isFullScreen() ? 64 : 32);
    window.setTheme(theme);
}

void addMenus(MainWindow& window) {
    addFileMenu(window);
    window.menuBar()->addMenu("&Edit")->setObjectName("edit");
    addViewMenu(window);
}

}  // namespace launchscope::ui
