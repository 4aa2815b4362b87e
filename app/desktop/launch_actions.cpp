#include "desktop/launch_actions.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

#include "lessons/launch_text.h"
#include "window/main_window.h"

namespace launchscope {
namespace {

class LaunchHistory : public QObject {
public:
    LaunchHistory(ui::MainWindow& window, QMenu& menu)
        : QObject(&window),
          window_(window),
          undo_(menu.addAction("&Undo launch change", QKeySequence::Undo, this,
                               [this] { restoreLaunch(currentIndex_ - 1); })),
          redo_(menu.addAction("&Redo launch change", QKeySequence("Ctrl+Shift+Z"), this,
                               [this] { restoreLaunch(currentIndex_ + 1); })) {
        undo_->setObjectName("undo");
        redo_->setObjectName("redo");
        connect(&window, &ui::MainWindow::requested, this, &LaunchHistory::recordLaunch);
        updateActions();
    }

private:
    static std::string getFileName(const Request& request) { return request.file ? request.file->name : ""; }

    void recordLaunch(Request request) {
        if (request.file) {
            request.file->text.clear();
            request.file->headers.clear();
            request.file->headerErrors.clear();
        }
        if (!launches_.empty() && launches_[currentIndex_] == request) return;
        // All changes during one slider drag merge into one undo step.
        const QObject* draggedWidget =
            QGuiApplication::mouseButtons() != Qt::NoButton ? window_.focusWidget() : nullptr;
        const bool isSameDrag = std::exchange(draggedWidget_, draggedWidget) == draggedWidget &&
                                draggedWidget && currentIndex_ > 0;
        const bool isSameFile =
            !launches_.empty() && getFileName(launches_[currentIndex_]) == getFileName(request);
        launches_.resize(!isSameFile ? 0 : isSameDrag ? currentIndex_ : currentIndex_ + 1);
        currentIndex_ = launches_.size();
        launches_.push_back(std::move(request));
        updateActions();
    }

    void restoreLaunch(size_t index) {
        currentIndex_ = index;
        draggedWidget_ = nullptr;
        updateActions();
        window_.loadLaunch(launches_.at(index));
    }

    void updateActions() {
        undo_->setEnabled(currentIndex_ > 0);
        redo_->setEnabled(currentIndex_ + 1 < launches_.size());
    }

    ui::MainWindow& window_;
    QAction* undo_;
    QAction* redo_;
    std::vector<Request> launches_;
    size_t currentIndex_ = 0;
    const QObject* draggedWidget_ = nullptr;
};

}  // namespace

void addUndoActions(ui::MainWindow& window) {
    new LaunchHistory(window, *window.findChild<QMenu*>("edit"));
}

void addCopyAsCommand(ui::MainWindow& window, std::function<QString()> sourcePath) {
    const auto copy = [&window, path = std::move(sourcePath)] {
        Request request = window.getRequest();
        if (request.file && !path().isEmpty()) request.file->name = path().toStdString();
        if (request.program) request.program->arguments = window.getProgramSettings().arguments;
        QGuiApplication::clipboard()->setText(QString::fromStdString(
            formatCommand(request, window.getModel().getScene(), window.getActiveView())));
    };
    window.findChild<QMenu*>("edit")->addAction("Copy as &command", QKeySequence("Ctrl+K"), &window, copy);
}

}  // namespace launchscope
