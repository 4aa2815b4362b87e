#pragma once

#include <span>

#include "views/cells/colour_mapper.h"

namespace launchscope::ui {

/// Computes the colours of a buffer's elements. shadeRow must be called with ascending indices.
class IndexShader {
public:
    IndexShader(const TracedBuffer& buffer, ColourMapper& colourMapper, const Theme& theme);

    void shadeRow(int64_t rowStart, std::span<const int64_t> columns, std::span<QRgb> colours);
    /// Supports random access, unlike shadeRow.
    QRgb getElementColour(uint64_t index);
    /// Returns the number of samples that can be shaded in one frame.
    double getSampleBudget() const;
    /// Returns a range such as "0 to 99", for the legend.
    QString formatValueRange() const;

private:
    void measureValues();
    QRgb getColour(const ElementAccesses& cell, uint64_t index);
    const TraceSpan::Part* findSoleOwnerPart(const TraceSpan& span) const;

    const TracedBuffer& buffer_;
    ColourMapper& colourMapper_;
    const Theme& theme_;
    SpanCursor cursor_;
    double lowest_ = HUGE_VAL;
    double highest_ = -HUGE_VAL;
};

}  // namespace launchscope::ui
