#include "desktop/data_actions.h"

#include <QCollator>
#include <QFileDialog>
#include <QMenuBar>
#include <QRegularExpression>

#include "desktop/dialogs.h"
#include "files/data_file.h"
#include "graphics/background_task.h"
#include "support/error.h"
#include "window/main_window.h"

namespace launchscope {
namespace {

constexpr const char* kDataFilter =
    "Data and images (*.raw *.dat *.csv *.tsv *.txt *.text *.png *.ppm *.pgm *.pbm);;All files (*)";

/// Loads the files into the window's request. Empty `inputPaths` keep the current inputs.
void applyDataFiles(ui::MainWindow& window, const QStringList& inputPaths, const QString& expectedPath,
                    bool append = false) try {
    if (window.getRequest().program)
        throw InputError(
            "A program reads its own data. Name the files in its arguments, or use kernel mode.");
    std::vector<DataFilePtr> inputs;
    for (const QString& path : inputPaths) {
        if (!inputs.emplace_back(loadDataFileInBackground(window, path))) return;
    }
    const DataFilePtr expected =
        expectedPath.isEmpty() ? nullptr : loadDataFileInBackground(window, expectedPath);
    if (!expected && (!expectedPath.isEmpty() || inputs.empty())) return;
    Request request = window.getRequest();
    if (!inputs.empty()) {
        if (!append) request.inputs.clear();
        request.inputs.insert(request.inputs.end(), inputs.begin(), inputs.end());
        request.n.reset();
    }
    // Replacing the inputs invalidates the previous expected output.
    if (expected || !append) request.expected = expected;
    window.setRequest(request);
} catch (const InputError& error) {
    window.showProblem(error.what());
}

QStringList listDataFiles(const QStringList& paths) {
    QStringList files;
    for (const QString& path : paths) {
        if (!QFileInfo(path).isDir()) files << path;
        for (const QFileInfo& entry : QDir(path).entryInfoList(QDir::Files)) {
            if (isDataFile(entry.filePath().toStdString())) files << entry.filePath();
        }
    }
    QCollator order;
    order.setNumericMode(true);
    std::sort(files.begin(), files.end(), order);
    return files;
}

void useGeneratedData(ui::MainWindow& window) {
    Request request = window.getRequest();
    request.inputs.clear();
    request.expected.reset();
    window.setRequest(request);
}

void saveOutput(ui::MainWindow& window) {
    const LaunchResult result = window.getModel().getScene().result;
    const bool isImage = !result.request.inputs.empty() && result.request.inputs.front()->channels != 0;
    const QString path =
        askForSavePath(window, "Save the output", isImage ? "result.png" : "result.raw", kDataFilter);
    saveInBackground(window, path, [&](const Sink& sink) { writeOutput(result, path.toStdString(), sink); });
}

}  // namespace

DataFilePtr loadDataFileInBackground(QWidget& parent, const QString& path) {
    const QString name = QFileInfo(path).fileName();
    DataFilePtr numbers;
    ui::runInBackground(&parent, "Reading " + name + "…", [&](const std::stop_token& stop) {
        numbers = detachDirectory(readDataFile(path.toStdString(), stop));
    });
    return numbers;
}

void useDataFiles(ui::MainWindow& window, const QStringList& paths) {
    static const QRegularExpression kExpectedOutputName("^(out|expect|result)[^/]*$",
                                                        QRegularExpression::CaseInsensitiveOption);
    QStringList inputs;
    QStringList expected;
    for (const QString& file : listDataFiles(paths))
        (QFileInfo(file).fileName().contains(kExpectedOutputName) ? expected : inputs) << file;
    if (expected.size() > 1)
        return window.showProblem("Several files are named like an expected output. Choose one.");
    if (inputs.isEmpty() && expected.isEmpty() && !paths.isEmpty())
        return window.showProblem(paths[0] + " has no data files.");
    applyDataFiles(window, inputs, expected.value(0));
}

void addDataMenu(ui::MainWindow& window) {
    auto* menu = new QMenu("&Data", &window);
    menu->setObjectName("data");
    window.menuBar()->insertMenu(window.menuBar()->actions().value(2), menu);
    const auto askForFile = [&window](const char* title) {
        return QFileDialog::getOpenFileName(&window, title, {}, kDataFilter);
    };
    menu->addAction("&Open a data set…", QKeySequence("Ctrl+I"), &window, [&window] {
        useDataFiles(window, QFileDialog::getOpenFileNames(
                                 &window, "Choose the inputs, and any expected output", {}, kDataFilter));
    });
    menu->addAction("&Add an input…", &window, [&window, askForFile] {
        if (const QString path = askForFile("Choose the next input"); !path.isEmpty())
            applyDataFiles(window, {path}, {}, true);
    });
    menu->addAction("Open the &expected output…", &window, [&window, askForFile] {
        applyDataFiles(window, {}, askForFile("Choose the expected output"));
    });
    QAction* generated =
        menu->addAction("Use &generated data", &window, [&window] { useGeneratedData(window); });
    menu->addSeparator();
    menu->addAction("&Save the output…", &window, [&window] { saveOutput(window); });
    generated->setEnabled(false);
    QObject::connect(&window, &ui::MainWindow::requested, generated, [generated](const Request& request) {
        generated->setEnabled(!request.inputs.empty() || request.expected);
    });
}

}  // namespace launchscope
