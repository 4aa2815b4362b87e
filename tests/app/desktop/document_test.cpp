#include <QMimeData>

#include "app/desktop/editing.h"

namespace launchscope {
namespace {

using testing::HasSubstr;

TEST_F(Editing, SavingKeepsTheLineEndings) {
    const QByteArray source = QByteArray(kDoublingKernel).replace('\n', "\r\n");
    openSource(source);
    replaceSourceText("2 *", "3 *");
    QTest::keyClick(&getEditor(), Qt::Key_S, Qt::ControlModifier);
    EXPECT_EQ(readFile("lab.cu"), QByteArray(source).replace("2 *", "3 *").toStdString());
    EXPECT_FALSE(window.isWindowModified());
}

TEST_F(Editing, OverwritingAnExternallyModifiedFileNeedsConfirmation) {
    openSource(kDoublingKernel);
    writeFile("lab.cu", "theirs");
    answerNextMessageBox(QMessageBox::Cancel);
    EXPECT_FALSE(document.save());
    EXPECT_EQ(readFile("lab.cu"), "theirs");
}

TEST_F(Editing, DiscardingEditsNeedsConfirmation) {
    replaceSourceText("a[i] +", "a[i] -");
    answerNextMessageBox(QMessageBox::Cancel);
    EXPECT_FALSE(window.close());
    answerNextMessageBox(QMessageBox::Cancel);
    chooseItem("workload", 1);
    EXPECT_EQ(findWidget<QComboBox>(window, "workload").currentText(), "add.cu");
    answerNextMessageBox(QMessageBox::Save);
    chooseFileInNextDialog(directory.filePath("mine"));
    openSource(kDoublingKernel);
    EXPECT_THAT(readFile("mine.cu"), HasSubstr("a[i] - b[i]"));
    EXPECT_EQ(getResult().kernel.name, "twice");
}

TEST_F(Editing, ADroppedFileOpensAndAnOversizedOneIsRejected) {
    const auto dropFile = [&](const QString& path) {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(path)});
        QDragEnterEvent arrival({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent release({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(getEditor().viewport(), &arrival);
        QApplication::sendEvent(getEditor().viewport(), &release);
    };
    dropFile(writeFile("lab.cu", kDoublingKernel));
    ASSERT_TRUE(waitForStatus("No fault"));
    answerNextMessageBox(QMessageBox::Ok);
    dropFile(writeFile("huge.cu", QByteArray((1 << 20) + 1, ' ')));
    ASSERT_TRUE(QTest::qWaitFor([&] { return !messageBoxText.empty(); }));
    EXPECT_THAT(messageBoxText, HasSubstr("1 MiB"));
    EXPECT_EQ(getEditor().toPlainText(), kDoublingKernel);
}

TEST_F(Editing, AutosaveIsLockedAndIsRemovedOnSave) {
    const auto listDrafts = [&] { return QDir(directory.filePath("recovery")).entryList({"*.json"}); };
    openSource(kDoublingKernel);
    replaceSourceText("2 *", "3 *");
    ASSERT_TRUE(QTest::qWaitFor([&] { return listDrafts().size() == 1; }));
    EXPECT_THAT(readFile("recovery/" + listDrafts().first()), HasSubstr("3 * in[i]"));
    EXPECT_FALSE(AutosaveStore(directory.filePath("recovery")).claimStaleAutosave());
    ASSERT_TRUE(document.save());
    EXPECT_TRUE(listDrafts().empty());
}

TEST_F(Editing, StaleAutosaveIsOfferedForRecovery) {
    AutosaveStore(directory.filePath("recovery"))
        .saveDraft({"lab.cu", writeFile("lab.cu", "old"), kDoublingKernel});
    answerNextMessageBox(QMessageBox::Cancel);
    document.offerRecovery();
    EXPECT_FALSE(window.getRequest().file);
    answerNextMessageBox(QMessageBox::Open);
    document.offerRecovery();
    EXPECT_TRUE(window.isWindowModified());
    ASSERT_TRUE(document.save());
    EXPECT_EQ(readFile("lab.cu"), kDoublingKernel);
}

}  // namespace
}  // namespace launchscope
