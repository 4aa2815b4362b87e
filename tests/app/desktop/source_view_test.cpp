#include <QAction>
#include <QScrollBar>

#include "app/desktop/editing.h"
#include "graphics/dark_theme.h"
#include "window/menus.h"

namespace launchscope {
namespace {

std::string prependBlankLines(const char* text) {
    return (QString(60'000, '\n') + text).toStdString();
}

class SourceView : public Editing {
protected:
    /// Paints first, because lines are laid out and highlighted only when painted.
    const QTextLayout& getLineLayout(int line) {
        getEditor().grab();
        return *getEditor().document()->findBlockByNumber(line - 1).layout();
    }

    QColor getFirstColour(int line) {
        return getLineLayout(line).formats().value(0).format.foreground().color();
    }

    void showSource(const std::string& text) {
        window.setRequest({.file = KernelFile{.text = text}, .timing = false});
    }
};

TEST_F(SourceView, BuiltInSourceDoesNotWrapOnCommonScreens) {
    window.setRequest({.workload = "matmul-tiled", .backend = BackendChoice::Cpu, .timing = false});
    ASSERT_TRUE(waitForResult());
    for (const QSize size : {QSize(1280, 720), QSize(1920, 1080)}) {
        window.resize(size);
        QApplication::processEvents();
        for (int line = 1; line <= getEditor().blockCount(); ++line) {
            getEditor().verticalScrollBar()->setValue(line - 1);
            EXPECT_EQ(getLineLayout(line).lineCount(), 1) << "line " << line << " at " << size.width();
        }
    }
    EXPECT_EQ(getEditor().document()->defaultFont().pixelSize(), ui::Theme().getSourceFontPixels());
}

TEST_F(SourceView, WrappedLinesAreIndented) {
    ui::setTextSize(window, 24);
    QApplication::processEvents();
    const QTextLayout& rows = getLineLayout(1);
    ASSERT_GT(rows.lineCount(), 1);
    EXPECT_GT(rows.lineAt(1).x(), rows.lineAt(0).x());
    EXPECT_LE(rows.lineAt(1).naturalTextRect().right(), getEditor().viewport()->width());
}

TEST_F(SourceView, LazyHighlightingTracksMultilineComments) {
    std::string lines;
    for (int i = 0; i < 500; ++i) lines += "int x;\n";
    const ui::Theme theme;
    for (const auto& [top, colour] : {std::pair{"/* a */ /* b\n", theme.muted},
                                      {"/* a\n*/\n", theme.accent},
                                      {"// a /* b\n", theme.accent},
                                      {"f(\"/*\");\n", theme.accent}}) {
        showSource(top + lines);
        EXPECT_TRUE(getLineLayout(499).formats().empty());
        getEditor().moveCursor(QTextCursor::End);
        EXPECT_EQ(getFirstColour(499), colour) << top;
    }
    EXPECT_FALSE(getEditor().document()->isModified());
}

TEST_F(SourceView, ALongSourceLoadsIncrementallyWithItsMarks) {
    const std::string text = prependBlankLines("__global__ void f() { missing; }\n");
    showSource(text);
    EXPECT_LT(getEditor().blockCount(), 60'000);
    window.showSourceErrors({{.line = 60'001}}, {});
    ASSERT_TRUE(QTest::qWaitFor([&] { return getEditor().textCursor().blockNumber() == 60'000; }, 30'000));
    EXPECT_EQ(getEditor().extraSelections().value(0).cursor.blockNumber(), 60'000);
    EXPECT_TRUE(getEditor().toPlainText().toStdString() == text);
    EXPECT_FALSE(getEditor().document()->isModified() || getEditor().document()->isUndoAvailable());
}

TEST_F(SourceView, TypingDuringAnIncrementalLoadLosesNoText) {
    std::string text = prependBlankLines(kDoublingKernel);
    showSource(text);
    getEditor().moveCursor(QTextCursor::End);
    text.insert(getEditor().textCursor().position(), "//");
    QTest::keyClicks(&getEditor(), "/");
    window.flushEdits();
    EXPECT_EQ(window.getRequest().file.value().text.size(), text.size() - 1);
    window.showSourceErrors({{.line = 60'001}}, {});
    ASSERT_TRUE(QTest::qWaitFor([&] { return getEditor().blockCount() > 60'001; }, 30'000));
    QTest::keyClicks(&getEditor(), "/");
    window.flushEdits();
    EXPECT_TRUE(window.getRequest().file.value().text == text);
}

TEST_F(SourceView, AMarkedLineFollowsTheTheme) {
    window.setRequest({.workload = "saxpy-broken", .backend = BackendChoice::Cpu, .timing = false});
    ASSERT_TRUE(waitForResult());
    findWidget<QAction>(window, "dark").trigger();
    const ui::Theme dark = ui::makeDarkTheme();
    EXPECT_EQ(getEditor().extraSelections().value(0).format.background().color(),
              ui::blendColours(dark.surface, dark.error, 0.25));
}

}  // namespace
}  // namespace launchscope
