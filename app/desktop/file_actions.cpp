#include "desktop/file_actions.h"

#include <QClipboard>
#include <QDropEvent>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMenu>
#include <QMimeData>

#include "desktop/data_actions.h"
#include "desktop/document.h"
#include "desktop/export_actions.h"
#include "files/data_file.h"
#include "files/kernel_loader.h"
#include "files/text_file.h"
#include "window/main_window.h"

namespace launchscope {
namespace {

constexpr const char* kNewFileTemplate = R"(__global__ void scale(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = 2 * in[i];
    }
}
)";

class DropTarget : public QObject {
public:
    DropTarget(ui::MainWindow& window, Document& document)
        : QObject(&document), window_(window), document_(document) {}

private:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        const QEvent::Type type = event->type();
        if (type != QEvent::DragEnter && type != QEvent::DragMove && type != QEvent::Drop) return false;
        auto* drop = static_cast<QDropEvent*>(event);
        QStringList paths;
        for (const QUrl& url : drop->mimeData()->urls()) paths << url.toLocalFile();
        if (paths.value(0).isEmpty()) return false;
        drop->setDropAction(Qt::CopyAction);
        drop->accept();
        // Deferred, because a dialog inside the drop event would block the drag's source application.
        if (type == QEvent::Drop) QTimer::singleShot(0, this, [this, paths] { open(paths); });
        return true;
    }

    void open(const QStringList& paths) {
        if (QFileInfo(paths[0]).isDir() || isDataFile(paths[0].toStdString()))
            return useDataFiles(window_, paths);
        SourceChoices sources;
        for (const QString& path : paths.mid(1)) {
            const std::string name = path.toStdString();
            if (isSourceFile(name) && getLowerCaseExtension(name) != ".cuh")
                sources.program.otherSourcePaths.push_back(name);
        }
        document_.open(paths[0], sources);
    }

    ui::MainWindow& window_;
    Document& document_;
};

std::string getClipboardSource() {
    return QGuiApplication::clipboard()->text().replace("\r\n", "\n").replace(QChar::Nbsp, ' ').toStdString();
}

}  // namespace

void addFileActions(ui::MainWindow& window, Document& document) {
    auto* menu = window.findChild<QMenu*>("file");
    QAction* first = menu->actions().constFirst();
    const auto add = [&](const QString& text, const char* keys, const std::function<void()>& handler) {
        auto* action = new QAction(text, &document);
        action->setShortcut(QKeySequence(keys));
        QObject::connect(action, &QAction::triggered, &document, handler);
        menu->insertAction(first, action);
    };
    add("&New", "Ctrl+N", [&document] { document.createSource(kNewFileTemplate, false); });
    add("New from clip&board", "Ctrl+Shift+N",
        [&document] { document.createSource(getClipboardSource(), true); });
    add("&Open…", "Ctrl+O", [&document] { document.chooseAndOpen(); });
    add("&Save", "Ctrl+S", [&document] {
        if (document.hasSource()) {
            document.save();
        } else {
            document.saveRecording();
        }
    });
    add("Save source &as…", "Ctrl+Shift+S", [&document] { document.saveAs(); });
    add("Save recor&ding…", "Ctrl+R", [&document] { document.saveRecording(); });
    menu->insertMenu(first, makeExportMenu(window));
    menu->insertSeparator(first);
    addDataMenu(window);
    window.setAcceptDrops(true);
    window.installEventFilter(new DropTarget(window, document));
}

}  // namespace launchscope
