#pragma once

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QTemporaryDir>
#include <QTextBlock>

#include "desktop/controller.h"
#include "desktop/document.h"
#include "desktop/file_actions.h"
#include "ui/qt_test.h"

namespace launchscope {

constexpr const char* kDoublingKernel = R"(__global__ void twice(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 2 * in[i];
}
)";

/// The desktop application on the real engine, with its files in a temporary directory.
class Editing : public QtTest {
protected:
    Editing() {
        addFileActions(window, document);
        window.resize(1280, 720);
        window.show();
        EXPECT_TRUE(QTest::qWaitForWindowActive(&window));
        window.setRequest(
            {.n = Dim3{500}, .block = Dim3{64}, .backend = BackendChoice::Cpu, .timing = false});
        EXPECT_TRUE(waitForResult());
    }

    const LaunchResult& getResult() { return window.getModel().getScene().result; }
    QPlainTextEdit& getEditor() { return findWidget<QPlainTextEdit>(window, "source"); }

    bool waitForResult() {
        window.flushEdits();
        return QTest::qWaitFor(
            [&] { return getResult().finished && getResult().request == window.getRequest(); }, 30'000);
    }

    testing::AssertionResult waitForStatus(const char* text) {
        const auto hasText = [&] { return getLabelText(window, "status").find(text) != std::string::npos; };
        return testing::AssertionResult(QTest::qWaitFor(hasText, 30'000)) << getLabelText(window, "status");
    }

    QString writeFile(const QString& name, const QByteArray& bytes) {
        QFile file(directory.filePath(name));
        EXPECT_TRUE(file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size());
        return file.fileName();
    }

    std::string readFile(const QString& name) {
        QFile file(directory.filePath(name));
        return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
    }

    void openSource(const QByteArray& source) {
        document.open(writeFile("lab.cu", source));
        EXPECT_TRUE(waitForResult());
    }

    void replaceSourceText(const QString& before, const QString& after) {
        getEditor().setTextCursor(getEditor().document()->find(before));
        QTest::keyClicks(&getEditor(), after);
    }

    void enterText(const QString& name, const QString& text) {
        auto& field = findWidget<QLineEdit>(window, name);
        field.selectAll();
        QTest::keyClicks(&field, text);
        QTest::keyClick(&field, Qt::Key_Return);
    }

    void chooseItem(const QString& name, int item) {
        auto& box = findWidget<QComboBox>(window, name);
        box.showPopup();
        box.view()->setCurrentIndex(box.model()->index(item, 0));
        QTest::keyClick(box.view(), Qt::Key_Return);
    }

    /// Calls `handler` when the next dialog of type `Dialog` opens.
    template <class Dialog>
    void handleNextDialog(const std::function<void(Dialog&)>& handler) {
        auto* watch = new QTimer(&window);
        QObject::connect(watch, &QTimer::timeout, watch, [watch, handler] {
            auto* dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget());
            if (!dialog) return;
            watch->stop();
            handler(*dialog);
        });
        watch->start(1);
    }

    void answerNextMessageBox(QMessageBox::StandardButton button) {
        handleNextDialog<QMessageBox>([this, button](QMessageBox& box) {
            messageBoxText = box.text().toStdString();
            box.button(button)->click();
        });
    }

    void chooseFileInNextDialog(const QString& path) {
        handleNextDialog<QFileDialog>([path](QFileDialog& dialog) {
            findWidget<QLineEdit>(dialog, "fileNameEdit").setText(path);
            static_cast<QDialog&>(dialog).accept();
        });
    }

    QTemporaryDir directory;
    Controller controller;
    ui::MainWindow& window = controller.getWindow();
    Document document{window, directory.filePath("recovery")};
    std::string messageBoxText;
};

}  // namespace launchscope
