#include "views/index/cell_texts.h"

#include <algorithm>

#include "data/launch_format.h"
#include "graphics/glyph_run_painter.h"
#include "scene/description.h"

namespace launchscope::ui {
namespace {

QString formatValueToFit(const GlyphRunPainter& smallFont, const TracedBuffer& buffer, uint64_t index,
                         double width) {
    QString text = toQString(formatElementValue(buffer, index));
    // A whole number needs every digit, but long fractions would run into their neighbours.
    if (text.contains('.') && smallFont.measureWidth(text) > width * 0.7)
        text = formatQString("{:.4g}", buffer.values.number(index));
    for (int digits = 5; digits > 1 && smallFont.measureWidth(text) > width; --digits)
        text = formatQString("{:.{}g}", buffer.values.number(index), digits);
    return text;
}

QString formatShortThreadName(const Launch& launch, ThreadId thread) {
    const ThreadCoordinates coordinates = launch.locateThread(thread);
    return formatQString("b{} t{}", formatPosition(coordinates.blockIdx, coordinates.segment.grid),
                         formatPosition(coordinates.threadIdx, coordinates.segment.block));
}

QString formatOwnerToFit(const GlyphRunPainter& smallFont, const Scene& scene, OwnerKey owner, double width) {
    const ThreadCoordinates coordinates = scene.result.launch.locateThread(getOwnerThread(owner));
    const std::string block = formatPosition(coordinates.blockIdx, coordinates.segment.grid);
    const std::string thread = formatPosition(coordinates.threadIdx, coordinates.segment.block);
    for (const QString& text : {formatQString("block {} thread {}", block, thread),
                                formatShortThreadName(scene.result.launch, getOwnerThread(owner))}) {
        if (smallFont.measureWidth(text) <= width) return text;
    }
    return toQString("t" + thread);
}

/// Formats the value, followed by the expected value if the value is wrong and both fit in `width`.
QString formatOutcomeToFit(const GlyphRunPainter& smallFont, const TracedBuffer& buffer, uint64_t index,
                           double width) {
    QString value = formatValueToFit(smallFont, buffer, index, width);
    if (!buffer.expected || !buffer.wrong.contains(index)) return value;
    QString both = value + toQString(", not " + buffer.expected->text(index));
    return smallFont.measureWidth(both) <= width ? both : value;
}

/// Formats the owner. If several threads accessed the element, formats the access count and the lowest and
/// highest thread.
QStringList formatThreadsToFit(const GlyphRunPainter& smallFont, const Scene& scene, int64_t index,
                               OwnerKey owner, double width) {
    const ElementAccesses cell =
        isInBounds(scene.getBuffer(), index) ? scene.getBuffer().accesses.cell(index) : ElementAccesses();
    const bool written = cell.writes().count != 0;
    const AccessSummary accesses = written ? cell.writes() : cell.reads;
    if (accesses.count < 2 || getOwnerThread(accesses.lowest) == accesses.highest)
        return {formatOwnerToFit(smallFont, scene, owner, width)};
    QStringList texts{toQString(formatCount(accesses.count, !written                 ? "read"
                                                            : cell.stores.count == 0 ? "atomic"
                                                                                     : "write"))};
    if (smallFont.measureWidth(texts.front()) > width) texts.front() = formatQString("×{}", accesses.count);
    const Launch& launch = scene.result.launch;
    const QString range = formatShortThreadName(launch, getOwnerThread(owner)) + " to " +
                          formatShortThreadName(launch, accesses.highest);
    if (smallFont.measureWidth(range) <= width) texts << range;
    return texts;
}

}  // namespace

bool paintCellTexts(const Canvas& canvas, const Scene& scene, const CellGrid& grid, IndexShader& shader) {
    const Theme& theme = canvas.theme;
    const TracedBuffer& buffer = scene.getBuffer();
    const double width = grid.plane.x.unit - 4;
    const double line = theme.fontPixels * 1.12;
    const int lines = std::min(4, int((grid.plane.y.unit - 2) / line));
    const bool isWide = width > theme.fontPixels * 3.4;
    // If only one short number fits, show the access count that the colour represents.
    const bool counts = scene.state.colourMode == ColourMode::Accesses && (!isWide || lines == 1);
    const QString widest =
        counts ? "×9" : toQString(formatGroupedInteger(grid.getCellIndex(0, grid.plane.y.getEndCell())));
    if (lines == 0 || width < theme.measureTextWidth(widest) + 6) return false;
    const bool strong = isWide && lines > 1 && theme.measureTextWidth(widest, FontRole::Strong) + 6 < width;
    const GlyphRunPainter smallFont(canvas, FontRole::Small);
    const GlyphRunPainter firstLineFont(canvas, strong ? FontRole::Strong : FontRole::Small);
    grid.forEachVisible([&](int64_t index, const QRectF& cell) {
        const bool inside = isInBounds(buffer, index);
        const auto owner = findOwner(buffer, index);
        if (!inside && !owner) return;
        QStringList texts{toQString(formatGroupedInteger(index))};
        if (counts && inside) {
            const ElementAccesses accessed = buffer.accesses.cell(index);
            texts.front() = formatQString("×{}", uint64_t{accessed.reads.count} + accessed.writes().count);
            if (smallFont.measureWidth(texts.front()) > width) return;
        }
        if (isWide && lines > 2)
            texts << (inside ? formatOutcomeToFit(smallFont, buffer, index, width) : "skipped");
        if (isWide && lines > 1 && owner) texts << formatThreadsToFit(smallFont, scene, index, *owner, width);
        texts = texts.mid(0, lines);
        QRectF box(cell.left() + 2, cell.center().y() - line * double(texts.size()) / 2, width, line);
        const bool marked = !inside || buffer.unwritten.contains(index) || buffer.raced.contains(index) ||
                            buffer.wrong.contains(index);
        const QColor background = marked ? theme.surface : QColor(shader.getElementColour(index));
        for (qsizetype i = 0; i < texts.size(); ++i, box.translate(0, line)) {
            const GlyphRunPainter& glyphPainter = i == 0 ? firstLineFont : smallFont;
            const double slack =
                marked ? std::max(0.0, (width - glyphPainter.measureWidth(texts[i])) / 2 - 2) : 0;
            if (marked) canvas.painter.fillRect(box.adjusted(slack, 0, -slack, 0), background);
            glyphPainter.drawCentred(box, texts[i], getContrastingTextColour(background));
        }
    });
    return true;
}

}  // namespace launchscope::ui
