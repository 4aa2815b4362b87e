#include "graphics/axis.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace launchscope::ui {

Axis Axis::make(double begin, double length, double extent, double unzoomedUnit, AxisZoom zoom) {
    const double unit = unzoomedUnit * zoom.factor;
    const double first = std::clamp(zoom.start * extent, 0.0, std::max(0.0, extent - length / unit));
    return {begin, length, extent, unit, first, zoom.factor};
}

double Axis::getVisibleEnd() const {
    return std::min(extent, first + length / unit);
}

int64_t Axis::getEndCell() const {
    return int64_t(std::ceil(getVisibleEnd()));
}

int64_t Axis::countCellsSpanning(double pixels) const {
    return int64_t(std::bit_ceil(uint64_t(std::ceil(pixels / unit))));
}

std::vector<int64_t> Axis::getProbeCells(int64_t from, int64_t step) const {
    std::vector<int64_t> cells;
    for (int64_t cell = from; cell < getEndCell(); cell += step) cells.push_back(cell);
    cells.push_back(getEndCell());
    return cells;
}

AxisZoom Axis::zoomAt(double pixel, double newFactor) const {
    const double newUnit = unit / factor * newFactor;
    return {newFactor, std::max(0.0, toContent(pixel) - (pixel - begin) / newUnit) / extent};
}

AxisZoom Axis::panBy(double pixels) const {
    return {factor, std::max(0.0, first - pixels / unit) / extent};
}

AxisZoom Axis::scrollToInclude(double content) const {
    const double margin = std::min(unit, length / 4) / 2 - 0.5;
    if (toPixel(content) >= begin + margin && toPixel(content) <= begin + length - margin) return panBy(0);
    return panBy(begin + length / 2 - toPixel(content));
}

double computeTickStep(double minStep) {
    const double decade = std::pow(10.0, std::floor(std::log10(minStep)));
    for (const double digit : {1.0, 2.0, 5.0}) {
        if (digit * decade >= minStep) return digit * decade;
    }
    return 10 * decade;
}

}  // namespace launchscope::ui
