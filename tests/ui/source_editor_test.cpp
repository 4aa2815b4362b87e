#include "editor/source_editor.h"

#include <QScrollBar>

#include "graphics/theme.h"
#include "ui/qt_test.h"

namespace launchscope::ui {
namespace {

/// Counts how often the editor's scroll bars appear, and disables them at kMaxShowCount to break an endless
/// loop.
class ScrollBarObserver : public QObject {
public:
    explicit ScrollBarObserver(SourceEditor& editor) : editor_(editor) {
        editor.verticalScrollBar()->installEventFilter(this);
        editor.horizontalScrollBar()->installEventFilter(this);
    }

    bool isStableAtSize(QSize size) {
        showCount_ = 0;
        editor_.resize(size);
        for (int iteration = 0; iteration < 4; ++iteration) QApplication::processEvents();
        return showCount_ < kMaxShowCount;
    }

private:
    static constexpr int kMaxShowCount = 4;

    bool eventFilter(QObject* /*bar*/, QEvent* event) override {
        if (event->type() == QEvent::Show && ++showCount_ == kMaxShowCount) {
            editor_.setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
            editor_.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        }
        return false;
    }

    SourceEditor& editor_;
    int showCount_ = 0;
};

using Editor = QtTest;

TEST_F(Editor, ScrollBarsAreStableAtEverySize) {
    const Theme theme;
    std::string text;
    for (int line = 0; line < 8; ++line) text += "      sum += in[row * width + col] * weight[dy][dx];\n";
    for (const auto wrap : {QPlainTextEdit::WidgetWidth, QPlainTextEdit::NoWrap}) {
        SourceEditor editor(theme);
        editor.setStyleSheet(theme.makeStyleSheet());
        editor.setLineWrapMode(wrap);
        editor.setSource(text);
        editor.show();
        ScrollBarObserver observer(editor);
        for (int width = 60; width < 420; width += 7) {
            for (int height = 60; height < 420; height += 11)
                ASSERT_TRUE(observer.isStableAtSize({width, height}))
                    << width << "x" << height << " wrap " << wrap;
        }
    }
}

}  // namespace
}  // namespace launchscope::ui
