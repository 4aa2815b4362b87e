#include "desktop/export.h"

#include <QApplication>
#include <QLoggingCategory>

#include "engine/engine.h"
#include "export/image_export.h"
#include "graphics/widgets.h"
#include "options/view_settings.h"
#include "support/error.h"
#include "support/text.h"
#include "views/catalogue.h"
#include "window/main_window.h"

namespace launchscope {
namespace {

constexpr std::string_view kAllViews = "all";

QString getExportFileName(const ViewExport& viewExport) {
    return QString::fromStdString(viewExport.file.string());
}

ui::Scene makeExportScene(const LaunchResult& result, const ViewSettings& viewSettings) {
    ui::Scene scene = ui::makeScene(result);
    if (viewSettings.baseline) {
        const ui::Scene before = ui::makeScene(*viewSettings.baseline);
        scene.baseline = {before.timed, before.timelineCache, viewSettings.baselineSweep};
    }
    scene.sweep = viewSettings.sweep;
    if (viewSettings.thread && result.trace && *viewSettings.thread >= result.launch.threads())
        throw InputError(
            formatText("--thread: the launch has only {}.", formatCount(result.launch.threads(), "thread")));
    checkViewSettings(result, viewSettings);
    applyViewSettings(scene, viewSettings);
    return scene;
}

void exportWindow(const ui::Scene& scene, QSize size, const QString& file) {
    const LaunchResult& result = scene.result;
    ui::MainWindow window(listWorkloads());
    window.setAttribute(Qt::WA_DontShowOnScreen);
    window.setMenuBar(nullptr);
    window.centralWidget()->setContentsMargins(6, 6, 6, 6);
    window.showMachine(
        {.gpus = result.gpu ? std::vector{*result.gpu} : std::vector<Device>(), .cpu = result.cpu});
    window.resize(ui::computeLayoutSize(size, {1440, 810}, {1280, 680}).toSize());
    if (const std::optional<ProgramOptions>& program = result.request.program)
        window.setProgramSettings({.arguments = program->arguments, .standardInput = program->standardInput});
    window.setRequest(result.request);
    window.showResult(result);
    window.setTheme(scene.theme);
    window.getModel().replace(scene);
    if (scene.sweep) window.showTab("sweep");
    window.show();
    QApplication::processEvents();  // Processes pending layout requests.
    ui::saveImage(ui::makeImageExport(window), size, file);
}

void exportSceneViews(const ui::Scene& scene, const std::vector<ViewExport>& exports, QSize size) {
    for (const ViewExport& viewExport : exports) {
        if (const ui::Figure* figure = ui::findFigure(viewExport.view)) {
            ui::saveImage(ui::makeImageExport(*figure, scene), size, getExportFileName(viewExport));
        } else if (viewExport.view == kAllViews) {
            for (const ui::NamedImageExport& view : ui::makeImageExports(scene))
                ui::saveImage(view.imageExport, size,
                              ui::makeViewFileName(getExportFileName(viewExport), view.name));
            exportWindow(scene, size,
                         ui::makeViewFileName(getExportFileName(viewExport), ui::toQString(kWindowView)));
        } else {
            exportWindow(scene, size, getExportFileName(viewExport));
        }
    }
}

}  // namespace

void checkExports(const std::vector<ViewExport>& exports, const Dim3& size) {
    for (const ViewExport& viewExport : exports) {
        if (viewExport.view != kAllViews) checkView(viewExport.view);
        ui::checkImageExtension(getExportFileName(viewExport));
    }
    ui::validateImageSize(size);
}

std::vector<std::filesystem::path> listExportPaths(const std::vector<ViewExport>& exports) {
    std::vector<std::filesystem::path> paths;
    for (const ViewExport& viewExport : exports) {
        const auto addView = [&](std::string_view view) {
            paths.emplace_back(
                ui::makeViewFileName(getExportFileName(viewExport), ui::toQString(view)).toStdString());
        };
        if (viewExport.view != kAllViews) {
            paths.push_back(viewExport.file);
            continue;
        }
        for (const ui::Figure* figure : ui::getAllFigures()) addView(figure->getName());
        addView(kWindowView);
    }
    return paths;
}

void exportViews(const LaunchResult& result, const std::vector<ViewExport>& exports, const Dim3& size,
                 const ViewSettings& viewSettings) {
    if (exports.empty()) return;
    checkExports(exports, size);
    std::array<std::string, 3> words{"launchscope", "-platform", "offscreen"};
    std::array<char*, 4> argv{words[0].data(), words[1].data(), words[2].data(), nullptr};
    int argc = 3;
    std::optional<QApplication> application;
    if (!QApplication::instance()) {
        // The offscreen platform warns about every desktop feature that it lacks.
        QLoggingCategory::setFilterRules("default.warning=false");
        application.emplace(argc, argv.data());
        ui::styleApplication();
    }
    exportSceneViews(makeExportScene(result, viewSettings), exports, ui::validateImageSize(size));
}

}  // namespace launchscope
