#include "desktop/export_actions.h"

#include <QMenu>

#include "desktop/dialogs.h"
#include "export/image_dialog.h"
#include "files/run_files.h"
#include "window/main_window.h"

namespace launchscope {
namespace {

constexpr const char* kCsvFilter = "Tables (*.csv)";

void exportAllViews(ui::MainWindow& window) {
    const ui::Scene& scene = window.getModel().getScene();
    std::vector<ui::NamedImageExport> images = ui::makeImageExports(scene);
    images.push_back({"window", ui::makeImageExport(*window.centralWidget())});
    const QString name = ui::toQString(scene.result.kernel.name).section('<', 0, 0);
    (new ui::ImageDialog(&window, std::move(images), name, {1920, 1080}))->open();
}

/// Saves the result that was shown when the action was triggered.
void exportRun(ui::MainWindow& window, const char* suggestedName, const char* filter,
               void (*write)(const LaunchResult&, const Sink&)) {
    const LaunchResult result = window.getModel().getScene().result;
    saveInBackground(window, askForSavePath(window, "Export", suggestedName, filter),
                     [&](const Sink& sink) { write(result, sink); });
}

void exportSweep(ui::MainWindow& window) {
    const std::shared_ptr<const Sweep> sweep = window.getModel().getScene().sweep;
    saveInBackground(window, askForSavePath(window, "Export", "sweep.csv", kCsvFilter),
                     [&](const Sink& sink) { writeSweepCsv(*sweep, sink); });
}

}  // namespace

QMenu* makeExportMenu(ui::MainWindow& window) {
    auto* menu = new QMenu("&Export", &window);
    menu->setObjectName("export");
    menu->addAction("&All views…", QKeySequence("Ctrl+Shift+E"), &window,
                    [&window] { exportAllViews(window); });
    QAction* trace = menu->addAction("The &trace as CSV…", &window, [&window] {
        exportRun(window, "trace.csv", kCsvFilter, writeTraceCsv);
    });
    QAction* sweep = menu->addAction("The &sweep as CSV…", &window, [&window] { exportSweep(window); });
    QAction* timelines = menu->addAction("The timelines for &Perfetto…", &window, [&window] {
        exportRun(window, "timelines.json", "Chrome traces (*.json)", writeChromeTrace);
    });
    QObject::connect(menu, &QMenu::aboutToShow, &window, [=, &window] {
        const ui::Scene& scene = window.getModel().getScene();
        trace->setEnabled(scene.result.trace != nullptr);
        sweep->setEnabled(scene.sweep != nullptr);
        timelines->setEnabled(scene.result.streams || scene.result.program);
    });
    return menu;
}

}  // namespace launchscope
