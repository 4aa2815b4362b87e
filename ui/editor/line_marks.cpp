#include "editor/line_marks.h"

#include <QPainter>
#include <QTextBlock>

#include "graphics/text.h"

namespace launchscope::ui {
namespace {

/// Metrics use a proportional font, which takes less width from the source than the code font.
QFont makeMetricFont(const Theme& theme, const QFont& codeFont) {
    QFont font = theme.getFont(FontRole::Small);
    font.setPixelSize(codeFont.pixelSize() - 1);
    return font;
}

int measureMetricWidth(const QFont& metricFont) {
    return QFontMetrics(metricFont).horizontalAdvance("32 sectors");
}

template <class Mark>
std::vector<std::pair<QTextCursor, Mark>> anchorMarks(const QTextDocument& document,
                                                      const std::vector<Mark>& marks) {
    std::vector<std::pair<QTextCursor, Mark>> anchored;
    for (const Mark& mark : marks) {
        const QTextBlock line = document.findBlockByNumber(mark.line - 1);
        if (line.isValid()) anchored.emplace_back(QTextCursor(line), mark);
    }
    return anchored;
}

template <class Mark>
const Mark* findFirstMark(const QTextBlock& line, const std::vector<std::pair<QTextCursor, Mark>>& anchored) {
    for (const auto& [cursor, mark] : anchored) {
        if (line.contains(cursor.position())) return &mark;
    }
    return nullptr;
}

}  // namespace

void LineMarks::set(const std::vector<Diagnostic>& diagnostics, const std::vector<LineMetric>& metrics) {
    diagnostics_ = anchorMarks(document_, diagnostics);
    metrics_ = anchorMarks(document_, metrics);
}

QColor LineMarks::getColour(const Diagnostic& diagnostic) const {
    return std::array{theme_.error, theme_.warning, theme_.muted}.at(size_t(diagnostic.severity));
}

QList<QTextEdit::ExtraSelection> LineMarks::getLineBackgrounds() const {
    QList<QTextEdit::ExtraSelection> selections;
    const auto add = [&](const QTextBlock& line, const QColor& colour) {
        QTextEdit::ExtraSelection selection{QTextCursor(line), {}};
        selection.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
        selection.format.setBackground(blendColours(theme_.surface, colour, 0.25));
        selection.format.setProperty(QTextFormat::FullWidthSelection, true);
        selections.prepend(selection);  // The first diagnostic is the most severe, so it is painted last.
    };
    for (const auto& [cursor, diagnostic] : diagnostics_) add(cursor.block(), getColour(diagnostic));
    if (const QTextBlock line = document_.findBlockByNumber(currentLine_ - 1); line.isValid())
        add(line, theme_.accent);
    return selections;
}

QString LineMarks::getLineMessages(const QTextBlock& line) const {
    QStringList messages;
    for (const auto& [cursor, diagnostic] : diagnostics_) {
        if (line.contains(cursor.position())) messages << toQString(diagnostic.message);
    }
    for (const auto& [cursor, metric] : metrics_) {
        if (line.contains(cursor.position())) messages << toQString(metric.message);
    }
    return messages.join('\n');
}

int LineMarks::computeGutterWidth(const QFont& font, int lineCount) const {
    return QFontMetrics(font).horizontalAdvance(QString::number(std::max(lineCount, 10))) +
           measureMetricWidth(makeMetricFont(theme_, font)) + 9;
}

void LineMarks::paintGutterRow(QPainter& painter, const QRect& box, const QTextBlock& line) const {
    const Diagnostic* diagnostic = findFirstMark(line, diagnostics_);
    const bool filled = diagnostic || line.blockNumber() + 1 == currentLine_;
    if (filled) painter.fillRect(box, diagnostic ? getColour(*diagnostic) : theme_.accent);
    painter.setPen(filled ? theme_.surface : theme_.muted);
    painter.drawText(box.adjusted(0, 0, -3, 0), Qt::AlignRight | Qt::AlignVCenter,
                     QString::number(line.blockNumber() + 1));
    const LineMetric* metric = findFirstMark(line, metrics_);
    if (!metric) return;
    painter.save();
    painter.setFont(makeMetricFont(theme_, painter.font()));
    if (metric->needsAdvice && !diagnostic) {
        painter.fillRect(box.left(), box.top(), measureMetricWidth(painter.font()) + 3, box.height(),
                         theme_.warning);
        painter.setPen(theme_.surface);
    }
    painter.drawText(box.adjusted(1, 0, 0, 0), Qt::AlignLeft | Qt::AlignVCenter, toQString(metric->label));
    painter.restore();
}

}  // namespace launchscope::ui
