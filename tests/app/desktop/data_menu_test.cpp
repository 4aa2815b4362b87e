#include <QMenu>
#include <QMimeData>
#include <QProgressDialog>
#include <QThread>

#include "app/desktop/editing.h"
#include "desktop/dialogs.h"
#include "export/image_dialog.h"

namespace launchscope {
namespace {

using testing::HasSubstr;

class DataMenu : public Editing {
protected:
    void triggerMenuAction(const char* menu, const char* text) {
        for (QAction* action : findWidget<QMenu>(window, menu).actions()) {
            if (action->text().remove('&').contains(text)) return action->trigger();
        }
        FAIL() << text;
    }

    void dropFile(const QString& path) {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(path)});
        QDragEnterEvent enter({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent release({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&window, &enter);
        QApplication::sendEvent(&window, &release);
    }
};

TEST_F(DataMenu, ADroppedDirectorySetsTheInputsAndTheExpectedOutput) {
    writeFile("input0.raw", "3\n1\n2\n3");
    writeFile("input1.raw", "3\n10\n20\n30");
    writeFile("output.raw", "3\n11\n22.1\n33");
    dropFile(directory.path());
    ASSERT_TRUE(waitForStatus("1 element with a wrong value"));
    EXPECT_EQ(getLabelText(window, "dataInUse"), "Inputs: input0.raw, input1.raw\nExpected: output.raw");

    chooseFileInNextDialog(directory.filePath("sums"));
    triggerMenuAction("data", "Save the output");
    EXPECT_EQ(readFile("sums.raw"), "3\n11\n22\n33\n");

    chooseFileInNextDialog(writeFile("bad.csv", "1\n2\nthree"));
    triggerMenuAction("data", "expected output");
    EXPECT_TRUE(waitForStatus("bad.csv, line 3"));

    triggerMenuAction("data", "generated");
    EXPECT_TRUE(waitForStatus("against the CPU"));
}

TEST_F(DataMenu, ExportsTheTraceAndEveryNonEmptyView) {
    chooseFileInNextDialog(directory.filePath("trace"));
    triggerMenuAction("export", "trace");
    EXPECT_EQ(std::ranges::count(readFile("trace.csv"), '\n'), 501);

    triggerMenuAction("export", "All views");
    auto& name = findWidget<QLineEdit>(findWidget<ui::ImageDialog>(window), "fileNameEdit");
    name.setText(directory.filePath("sum.svg"));
    QTest::keyClick(&name, Qt::Key_Return);
    for (const char* file : {"sum-index.svg", "sum-table.svg", "sum-window.svg"})
        EXPECT_THAT(readFile(file), HasSubstr("</text>")) << file;
    EXPECT_EQ(readFile("sum-sweep.svg"), "");
}

TEST_F(DataMenu, CancellingALongSaveKeepsTheOldFile) {
    handleNextDialog<QProgressDialog>(
        [](QProgressDialog& dialog) { findWidget<QAbstractButton>(dialog).click(); });
    saveInBackground(window, writeFile("saved.csv", "old"), [](const Sink& sink) {
        for (;; QThread::msleep(1)) sink("new");
    });
    EXPECT_EQ(readFile("saved.csv"), "old");
}

}  // namespace
}  // namespace launchscope
