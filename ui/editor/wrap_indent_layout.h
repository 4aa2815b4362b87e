#pragma once

#include <QPlainTextDocumentLayout>

namespace launchscope::ui {

/// Returns the leading whitespace of `line`.
QString getIndent(const QTextBlock& line);

/// Indents the continuation rows of a wrapped line, so that the code's structure stays visible.
class WrapIndentLayout : public QPlainTextDocumentLayout {
public:
    using QPlainTextDocumentLayout::QPlainTextDocumentLayout;

    QRectF blockBoundingRect(const QTextBlock& line) const override;
};

}  // namespace launchscope::ui
