#include "editor/wrap_indent_layout.h"

#include <QRegularExpression>
#include <QTextBlock>

namespace launchscope::ui {
namespace {

void indentWrappedRows(QTextLayout& rows, double wrapIndent) {
    const double left = rows.lineAt(0).x();
    const double width = rows.lineAt(0).width();
    const double pitch = rows.lineAt(1).y();
    rows.beginLayout();
    for (QTextLine row; (row = rows.createLine()).isValid();) {
        const double indent = row.lineNumber() == 0 ? 0 : std::min(wrapIndent, width / 3);
        row.setLeadingIncluded(true);
        row.setLineWidth(width - indent);
        row.setPosition({left + indent, pitch * row.lineNumber()});
    }
    rows.endLayout();
}

}  // namespace

QString getIndent(const QTextBlock& line) {
    static const QRegularExpression kNonWhitespace(R"(\S|$)");
    return line.text().first(line.text().indexOf(kNonWhitespace));
}

/// Qt lays out a line lazily in this function, and ignores indentation.
QRectF WrapIndentLayout::blockBoundingRect(const QTextBlock& line) const {
    const QRectF plain = QPlainTextDocumentLayout::blockBoundingRect(line);
    QTextLayout* rows = line.layout();
    if (!rows || rows->lineCount() < 2 || rows->lineAt(1).x() != rows->lineAt(0).x()) return plain;
    indentWrappedRows(*rows,
                      QFontMetricsF(document()->defaultFont()).horizontalAdvance(getIndent(line) + "  "));
    QTextBlock(line).setLineCount(rows->lineCount());
    return QPlainTextDocumentLayout::blockBoundingRect(line);
}

}  // namespace launchscope::ui
