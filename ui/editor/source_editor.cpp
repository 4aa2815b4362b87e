#include "editor/source_editor.h"

#include <QDeadlineTimer>
#include <QHelpEvent>
#include <QMimeData>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <QToolTip>

#include "data/run_limits.h"
#include "editor/cuda_highlighter.h"
#include "editor/wrap_indent_layout.h"
#include "graphics/text.h"
#include "graphics/widgets.h"

namespace launchscope::ui {
namespace {

/// As in resources/kernels/.clang-format.
constexpr int kBuiltInColumns = 55;
constexpr int kMinFontPixels = 10;
constexpr int kLoadTimeSliceMs = 10;
constexpr int kTextMargin = 2;

/// Removes and returns a chunk of complete lines. Qt inserts it in a few milliseconds, even if the lines are
/// short.
QString takeChunk(QString& text) {
    const qsizetype end = text.indexOf('\n', 8192);
    QString chunk = end < 0 ? text : text.first(end + 1);
    text = text.sliced(chunk.size());
    return chunk;
}

}  // namespace

SourceEditor::SourceEditor(const Theme& theme)
    : theme_(theme), gutter_(new QWidget(this)), text_(new QTextDocument(this)), marks_(*text_, theme) {
    text_->setDocumentLayout(new WrapIndentLayout(text_));
    text_->setDocumentMargin(kTextMargin);
    text_->setModified(false);
    setDocument(text_);
    setObjectName("source");
    setAccessibleName("Kernel source");
    setAccessibleDescription("While you type, Tab indents. Press Escape and then Tab to leave.");
    gutter_->installEventFilter(this);
    // An on-demand scroll bar changes the wrapping, and at some sizes would appear and disappear endlessly.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    verticalScrollBar()->setEnabled(false);
    connect(verticalScrollBar(), &QScrollBar::rangeChanged, this,
            [this](int minimum, int maximum) { verticalScrollBar()->setEnabled(maximum > minimum); });
    connect(&loadTimer_, &QTimer::timeout, this, &SourceEditor::loadNextChunks);
    connect(document(), &QTextDocument::blockCountChanged, this, &SourceEditor::updateGutterGeometry);
    connect(this, &QPlainTextEdit::textChanged, this, &SourceEditor::edited);
    // An edit of one line can open or close a comment, and so colour all below it.
    connect(this, &QPlainTextEdit::textChanged, viewport(), qOverload<>(&QWidget::update));
    connect(this, &QPlainTextEdit::updateRequest, gutter_, qOverload<>(&QWidget::update));
}

/// toPlainText would also change the no-break spaces.
std::string SourceEditor::getSource() const {
    return (document()->toRawText().replace(QChar::ParagraphSeparator, '\n') + pendingText_).toStdString();
}

void SourceEditor::setSource(const std::string& text) {
    const QSignalBlocker blocker(this);
    marks_.set({}, {});
    updateLineBackgrounds();
    loadTimer_.stop();
    pendingMarks_ = {};
    pendingText_ = toQString(text);
    setPlainText(takeChunk(pendingText_));
    updateGutterGeometry();
    if (!pendingText_.isEmpty()) loadTimer_.start();
}

void SourceEditor::appendChunk() {
    const QSignalBlocker blocker(this);
    const bool wasModified = document()->isModified();
    const int anchor = textCursor().anchor();
    const int position = textCursor().position();
    setUndoRedoEnabled(false);
    QTextCursor end(document());
    end.movePosition(QTextCursor::End);
    end.insertText(takeChunk(pendingText_));
    setUndoRedoEnabled(true);
    document()->setModified(wasModified);
    if (textCursor().anchor() == anchor && textCursor().position() == position) return;
    // The insertion moved a cursor that was at the end, so restore it.
    end.setPosition(anchor);
    end.setPosition(position, QTextCursor::KeepAnchor);
    setTextCursor(end);
}

void SourceEditor::loadNextChunks() {
    for (const QDeadlineTimer timeSlice(kLoadTimeSliceMs);
         !pendingText_.isEmpty() && !timeSlice.hasExpired();)
        appendChunk();
    if (!pendingText_.isEmpty()) return;
    loadTimer_.stop();
    const PendingMarks pending = std::exchange(pendingMarks_, {});
    setMarks(pending.diagnostics, pending.metrics);
    if (textCursor().atStart()) goToLine(pending.line);  // Otherwise the user has moved the cursor.
}

void SourceEditor::setMarks(const std::vector<Diagnostic>& diagnostics,
                            const std::vector<LineMetric>& metrics) {
    if (!pendingText_.isEmpty()) {
        pendingMarks_ = {diagnostics, metrics, pendingMarks_.line};
        return;
    }
    marks_.set(diagnostics, metrics);
    updateLineBackgrounds();
}

void SourceEditor::updateLineBackgrounds() {
    setExtraSelections(marks_.getLineBackgrounds());
    gutter_->update();
}

void SourceEditor::hideComments(bool hidden) {
    commentsHidden_ = hidden;
    viewport()->update();
}

void SourceEditor::applyTheme() {
    fitFontSize();
    updateLineBackgrounds();
}

void SourceEditor::setCurrentLine(int number) {
    if (!marks_.setCurrentLine(number)) return;
    updateLineBackgrounds();
    const QTextBlock line = document()->findBlockByNumber(number - 1);
    if (line.isValid() && !hasFocus() && !viewport()->rect().contains(cursorRect(QTextCursor(line))))
        goToLine(number);
}

int SourceEditor::getUnwrappedWidth() const {
    return computeUnwrappedWidth(theme_.getSourceFontPixels());
}

QFont SourceEditor::makeCodeFont(int pixels) const {
    QFont code = theme_.getFont(FontRole::Code);
    code.setPixelSize(pixels);
    return code;
}

int SourceEditor::computeUnwrappedWidth(int pixels) const {
    constexpr int kBorderAndScrollBar = 13;
    const QFont code = makeCodeFont(pixels);
    return qCeil(QFontMetricsF(code).horizontalAdvance(QString(kBuiltInColumns, ' '))) +
           marks_.computeGutterWidth(code, 1) + 2 * kTextMargin + kBorderAndScrollBar;
}

/// Selects the largest font size at which lines do not wrap. If there is none, a font that the user enlarged
/// keeps its size.
void SourceEditor::fitFontSize() {
    const int full = theme_.getSourceFontPixels();
    const int smallest = std::min(full, std::max(kMinFontPixels, full * 3 / 4));
    int pixels = full > Theme().getSourceFontPixels() ? full : smallest;
    for (int size = smallest; size <= full; ++size) {
        if (computeUnwrappedWidth(size) <= width()) pixels = size;
    }
    const QFont code = makeCodeFont(pixels);
    if (document()->defaultFont() != code) {
        document()->setDefaultFont(code);
        setTabStopDistance(QFontMetricsF(code).horizontalAdvance("    "));
    }
    updateGutterGeometry();
}

int SourceEditor::countVisibleRows() const {
    return viewport()->height() / QFontMetrics(document()->defaultFont()).height();
}

void SourceEditor::goToLine(int number) {
    if (!pendingText_.isEmpty()) {
        pendingMarks_.line = number;
        return;
    }
    const QTextBlock line = document()->findBlockByNumber(number - 1);
    if (!line.isValid()) return;
    QTextCursor caret(line);
    caret.setPosition(line.position() + int(getIndent(line).size()));
    setTextCursor(caret);
    verticalScrollBar()->setValue(line.firstLineNumber() - countVisibleRows() / 4);
    horizontalScrollBar()->setValue(0);
}

bool SourceEditor::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const QString messages =
            marks_.getLineMessages(cursorForPosition({0, help->y() - viewport()->y()}).block());
        QToolTip::showText(help->globalPos(), messages.isEmpty() ? messages : escapeToolTip(messages), this);
        return true;
    }
    const bool handled = QPlainTextEdit::event(event);
    if (event->type() == QEvent::FontChange || event->type() == QEvent::Resize) fitFontSize();
    return handled;
}

bool SourceEditor::eventFilter(QObject* watched, QEvent* event) {
    if (watched == gutter_ && event->type() == QEvent::Paint) paintGutter();
    return QPlainTextEdit::eventFilter(watched, event);
}

void SourceEditor::paintEvent(QPaintEvent* event) {
    // Rows may be slightly shorter than the font's rounded height.
    highlightSyntax(*document(), firstVisibleBlock(), countVisibleRows() * 5 / 4 + 2, theme_,
                    commentsHidden_);
    QPlainTextEdit::paintEvent(event);
}

/// Tab moves the focus through the editor, and indents only after the user clicks or types in it.
void SourceEditor::focusInEvent(QFocusEvent* event) {
    if (event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason)
        setTabChangesFocus(true);
    if (event->reason() == Qt::MouseFocusReason) setTabChangesFocus(false);
    QPlainTextEdit::focusInEvent(event);
}

/// Shift+Enter would otherwise insert a separator that the compiler does not take for a newline.
void SourceEditor::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Backtab) {
        setTabChangesFocus(true);
        focusPreviousChild();
        return;
    }
    const bool modifier = event->key() >= Qt::Key_Shift && event->key() <= Qt::Key_Alt;
    if (!modifier && event->key() != Qt::Key_Tab) setTabChangesFocus(event->key() == Qt::Key_Escape);
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
        return QPlainTextEdit::keyPressEvent(event);
    insertPlainText('\n' + getIndent(textCursor().block()).left(textCursor().positionInBlock()));
    ensureCursorVisible();
}

/// A dropped file is left for the window to open.
bool SourceEditor::canInsertFromMimeData(const QMimeData* mimeData) const {
    return mimeData->hasText() && !mimeData->hasUrls();
}

void SourceEditor::insertFromMimeData(const QMimeData* mimeData) {
    const QString text = mimeData->text().replace(QChar::Nbsp, ' ').replace(QChar::LineSeparator, '\n');
    if (getSource().size() + text.toUtf8().size() - textCursor().selectedText().size() > kMaxSourceBytes) {
        emit rejected(formatQString("Nothing was pasted, because the source would exceed the limit of {}.",
                                    formatBytes(kMaxSourceBytes)));
        return;
    }
    insertPlainText(text);
    ensureCursorVisible();
}

void SourceEditor::updateGutterGeometry() {
    const int width = marks_.computeGutterWidth(document()->defaultFont(), blockCount());
    if (viewportMargins().left() != width) setViewportMargins(width, 0, 0, 0);
    gutter_->setGeometry(contentsRect().left(), contentsRect().top(), width, contentsRect().height());
}

void SourceEditor::paintGutter() {
    QPainter painter(gutter_);
    painter.setFont(document()->defaultFont());
    for (QTextBlock line = firstVisibleBlock(); line.isValid(); line = line.next()) {
        const QRect caret = cursorRect(QTextCursor(line));
        if (caret.top() > viewport()->height()) break;
        marks_.paintGutterRow(painter, {0, caret.top(), gutter_->width() - 1, caret.height()}, line);
    }
}

}  // namespace launchscope::ui
