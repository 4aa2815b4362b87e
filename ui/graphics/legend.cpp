#include "graphics/legend.h"

#include <algorithm>
#include <cmath>

#include "metrics/performance.h"

namespace launchscope::ui {

double computeLegendHeight(const Theme& theme, double width, double ems) {
    return 6 + theme.getLineHeight() * 0.9 * std::clamp(std::ceil(ems * theme.fontPixels / width), 1.0, 4.0);
}

QRectF getLegendBox(const Theme& theme, QRectF box, double ems) {
    box.setTop(box.bottom() - computeLegendHeight(theme, box.width(), ems));
    return box;
}

LegendEntry makeTimeSourceEntry(const LaunchResult& result, TimeSource source) {
    return {{}, toQString(describeSource(result, source)), source == TimeSource::Modelled};
}

void paintLegend(const Canvas& canvas, const QRectF& box, const Legend& legend) {
    const Theme& theme = canvas.theme;
    const double line = theme.getLineHeight() * 0.9;
    const double side = theme.fontPixels;
    QPointF position(box.left(), box.top() + 6);
    for (const LegendEntry& entry : legend) {
        const auto count = double(entry.swatches.size());
        const double swatchWidth = count > 1 ? side * 4 / count : side;
        const double swatches = count > 0 ? swatchWidth * count + 4 : 0;
        const double width = swatches + theme.measureTextWidth(entry.label);
        if (position.x() > box.left() && position.x() + width > box.right())
            position = {box.left(), position.y() + line};
        QRectF swatch(position.x(), position.y() + (line - side) / 2, swatchWidth, side);
        for (const QBrush& brush : entry.swatches) {
            canvas.painter.fillRect(swatch, brush);
            swatch.translate(swatchWidth, 0);
        }
        canvas.drawText({position.x() + swatches, position.y(), box.right() - position.x() - swatches, line},
                        entry.label, FontRole::Small, entry.isCaveat ? theme.warning : theme.textColour);
        position.rx() += width + side * 0.7;
    }
}

}  // namespace launchscope::ui
