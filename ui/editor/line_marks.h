#pragma once

#include <QTextEdit>

#include "graphics/theme.h"
#include "metrics/advice.h"

namespace launchscope::ui {

/// The diagnostics and metrics of source lines, and their painting in the gutter. Each mark moves with its
/// line when the text is edited.
class LineMarks {
public:
    LineMarks(const QTextDocument& document, const Theme& theme) : document_(document), theme_(theme) {}

    /// Ignores marks without a valid line. The gutter shows the first mark of each line.
    void set(const std::vector<Diagnostic>& diagnostics, const std::vector<LineMetric>& metrics);
    /// Sets the 1-based line that a view shows, or 0 for none. Returns true if it changed.
    bool setCurrentLine(int number) { return std::exchange(currentLine_, number) != number; }

    QList<QTextEdit::ExtraSelection> getLineBackgrounds() const;
    QString getLineMessages(const QTextBlock& line) const;

    /// Always reserves space for a metric, so that the text does not shift between runs.
    int computeGutterWidth(const QFont& font, int lineCount) const;
    void paintGutterRow(QPainter& painter, const QRect& box, const QTextBlock& line) const;

private:
    template <class Mark>
    using AnchoredMarks = std::vector<std::pair<QTextCursor, Mark>>;

    QColor getColour(const Diagnostic& diagnostic) const;

    const QTextDocument& document_;
    const Theme& theme_;
    AnchoredMarks<Diagnostic> diagnostics_;
    AnchoredMarks<LineMetric> metrics_;
    int currentLine_ = 0;
};

}  // namespace launchscope::ui
