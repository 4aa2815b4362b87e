#pragma once

#include <QStringList>

#include "views/figure/figure.h"

namespace launchscope::ui {

/// A table that generates only the visible rows, so its cost is independent of the row count.
class TableFigure : public Figure {
public:
    struct Row {
        QStringList cells;
        bool faulty = false;
        bool isHighlighted = false;
    };

    virtual QStringList getHeadings(const Scene& scene) const = 0;
    virtual uint64_t getRowCount(const Scene& scene) const = 0;
    virtual Row getRow(const Scene& scene, uint64_t rowIndex) const = 0;

    WheelMode getWheelMode() const override { return WheelMode::Scrolls; }
    void paint(const Canvas& canvas, const Frame& frame) const override;
    std::optional<Plane> getPlane(const Frame& frame) const override;
    Selection hitTest(const Frame& frame, QPointF point) const override;
    Selection moveSelection(const Frame& frame, QPoint by) const override;
    std::optional<QPointF> locateHighlight(const Frame& frame) const override;

private:
    virtual Selection getRowSelection(const Scene& scene, uint64_t rowIndex) const = 0;
    /// Returns the first highlighted row, or the last one if `last` is true.
    virtual std::optional<uint64_t> findHighlightedRow(const Scene& scene, bool last) const = 0;
};

/// A row for each element of the displayed buffer: its operands, value, access counts and owner.
const TableFigure& getTraceTable();
/// What the kernel printed, by thread.
const TableFigure& getPrintfTable();

}  // namespace launchscope::ui
