#include "graphics/text_line.h"

#include <QCache>
#include <QCoreApplication>
#include <QThread>

namespace launchscope::ui {
namespace {

using ShapedLine = std::shared_ptr<const QTextLayout>;

/// The cache cost is in characters. Each line adds an overhead, because even an empty layout takes a
/// kilobyte.
constexpr qsizetype kCacheCharacterCount = 150'000;
constexpr qsizetype kLineOverheadCharacters = 24;

QCache<std::pair<QString, int>, ShapedLine>& getLineCache() {
    static QCache<std::pair<QString, int>, ShapedLine> lines(kCacheCharacterCount);
    return lines;
}

/// The cached layouts own fonts, which must be destroyed before the QApplication.
void clearLineCache() {
    getLineCache().clear();
}

ShapedLine shapeLine(QString text, const QFont& font) {
    auto layout = std::make_shared<QTextLayout>(text.replace('\n', ' ').replace('\t', ' '), font);
    QTextOption option(Qt::AlignLeft | Qt::AlignAbsolute);
    option.setFlags(QTextOption::IncludeTrailingSpaces);
    layout->setTextOption(option);
    layout->setCacheEnabled(true);
    layout->beginLayout();
    layout->createLine();
    layout->endLayout();
    return layout;
}

}  // namespace

ShapedLine getShapedLine(const Theme& theme, const QString& text, FontRole fontRole) {
    if (QThread::currentThread() != QCoreApplication::instance()->thread())
        return shapeLine(text, theme.getFont(fontRole));
    const std::pair key(text, theme.fontPixels << 8 | int(fontRole));
    if (const ShapedLine* cached = getLineCache().object(key)) return *cached;
    if (getLineCache().isEmpty()) qAddPostRoutine(clearLineCache);
    ShapedLine line = shapeLine(text, theme.getFont(fontRole));
    getLineCache().insert(key, new ShapedLine(line), text.size() + kLineOverheadCharacters);
    return line;
}

}  // namespace launchscope::ui
