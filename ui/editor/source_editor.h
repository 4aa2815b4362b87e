#pragma once

#include <QPlainTextEdit>
#include <QTimer>

#include "editor/line_marks.h"

namespace launchscope::ui {

/// A CUDA editor with syntax highlighting, line numbers and diagnostics. Only visible lines are laid out and
/// highlighted. In a narrow pane the font shrinks, so that built-in kernels do not wrap.
class SourceEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit SourceEditor(const Theme& theme);

    std::string getSource() const;
    /// Clears the marks and the undo history, and does not emit `edited`. A long text is loaded in chunks
    /// from the event loop, and setMarks and goToLine are deferred until it is complete.
    void setSource(const std::string& text);
    void setMarks(const std::vector<Diagnostic>& diagnostics, const std::vector<LineMetric>& metrics = {});
    /// Moves the cursor to the 1-based line `number`, and scrolls that line near the top.
    void goToLine(int number);
    void hideComments(bool hidden);
    void applyTheme();
    /// Marks line `number`, which a view shows, and scrolls to it if necessary. 0 clears the mark.
    void setCurrentLine(int number);
    /// Returns the minimum width at which built-in kernels do not wrap at the full font size.
    int getUnwrappedWidth() const;

signals:
    void edited();
    void rejected(const QString& reason);

private:
    /// The marks and the target line to apply when loading completes.
    struct PendingMarks {
        std::vector<Diagnostic> diagnostics;
        std::vector<LineMetric> metrics;
        int line = 0;
    };

    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    bool canInsertFromMimeData(const QMimeData* mimeData) const override;
    void insertFromMimeData(const QMimeData* mimeData) override;
    void appendChunk();
    void loadNextChunks();
    void updateLineBackgrounds();
    QFont makeCodeFont(int pixels) const;
    int computeUnwrappedWidth(int pixels) const;
    void fitFontSize();
    void updateGutterGeometry();
    void paintGutter();
    int countVisibleRows() const;

    const Theme& theme_;
    QWidget* gutter_;
    QTextDocument* text_;
    LineMarks marks_;
    QString pendingText_;  ///< The text that is not loaded yet.
    QTimer loadTimer_;
    PendingMarks pendingMarks_;
    bool commentsHidden_ = false;
};

}  // namespace launchscope::ui
