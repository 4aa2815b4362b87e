#include "views/index/index_shader.h"

#include <algorithm>
#include <cmath>

namespace launchscope::ui {
namespace {

constexpr uint64_t kValueSampleCount = 8192;

}  // namespace

IndexShader::IndexShader(const TracedBuffer& buffer, ColourMapper& colourMapper, const Theme& theme)
    : buffer_(buffer), colourMapper_(colourMapper), theme_(theme), cursor_(buffer.accesses) {
    if (colourMapper.getMode() == ColourMode::Value) measureValues();
}

void IndexShader::measureValues() {
    const uint64_t elements = buffer_.accesses.elements;
    const uint64_t samples = std::min(elements, kValueSampleCount);
    for (uint64_t i = 0; i < samples; ++i) {
        const uint64_t index = i * (elements - 1) / std::max<uint64_t>(1, samples - 1);
        if (buffer_.unwritten.contains(index)) continue;
        const double value = buffer_.values.number(index);
        if (!std::isfinite(value)) continue;
        lowest_ = std::min(lowest_, value);
        highest_ = std::max(highest_, value);
    }
}

QString IndexShader::formatValueRange() const {
    if (lowest_ > highest_) return {};
    const char* about = buffer_.accesses.elements > kValueSampleCount ? "about " : "";
    return formatQString("{}{:.4g} to {:.4g}", about, lowest_, highest_);
}

double IndexShader::getSampleBudget() const {
    size_t runs = 0;
    for (const TraceLayer& layer : buffer_.accesses.layers) runs += layer.units.size();
    // Values, and traces of many runs, miss the cache at nearly every sample.
    return colourMapper_.getMode() == ColourMode::Value || runs > 50'000 ? 100'000 : 600'000;
}

/// Returns the single part that determines the colours of `span`, or null if there is none.
const TraceSpan::Part* IndexShader::findSoleOwnerPart(const TraceSpan& span) const {
    if (colourMapper_.getMode() == ColourMode::Value || colourMapper_.getMode() == ColourMode::Accesses)
        return nullptr;
    if (span.parts.size() == 1) return &span.parts.front();
    const auto isWrite = [](const TraceSpan::Part& part) { return part.layer->kind != AccessKind::Read; };
    return std::ranges::count_if(span.parts, isWrite) == 1 ? &*std::ranges::find_if(span.parts, isWrite)
                                                           : nullptr;
}

QRgb IndexShader::getColour(const ElementAccesses& cell, uint64_t index) {
    const auto owner = cell.owner();
    const auto applyPlayHead = [&](QRgb colour) {
        return owner ? colourMapper_.applyPlayHead(*owner, colour) : colour;
    };
    if (colourMapper_.getMode() == ColourMode::Accesses)
        return applyPlayHead(colourMapper_.getCountColour(uint64_t{cell.reads.count} + cell.writes().count));
    if (colourMapper_.getMode() == ColourMode::Value)
        return applyPlayHead(
            colourMapper_.getFractionColour((buffer_.values.number(index) - lowest_) / (highest_ - lowest_)));
    return owner ? colourMapper_.getOwnerColour(*owner) : theme_.emptyCell.rgb();
}

QRgb IndexShader::getElementColour(uint64_t index) {
    return getColour(buffer_.accesses.cell(index), index);
}

void IndexShader::shadeRow(int64_t rowStart, std::span<const int64_t> columns, std::span<QRgb> colours) {
    size_t i = 0;
    while (i < columns.size() && isInBounds(buffer_, rowStart + columns[i])) {
        const TraceSpan span = cursor_.findSpan(rowStart + columns[i]);
        const auto isInSpan = [&] {
            return i < columns.size() && uint64_t(rowStart + columns[i]) < span.elements.end;
        };
        if (const TraceSpan::Part* part = findSoleOwnerPart(span)) {
            const AccessRun run = *part->run;
            const uint32_t shift = part->layer->shift;
            for (; isInSpan(); ++i)
                colours[i] = colourMapper_.getOwnerColour(run.at((rowStart + columns[i]) >> shift).lowest);
        } else if (colourMapper_.getMode() == ColourMode::Value && !colourMapper_.isPlaying()) {
            for (; isInSpan(); ++i) colours[i] = getColour({}, rowStart + columns[i]);
        } else if (!colourMapper_.isPlaying() &&
                   (span.parts.empty() || colourMapper_.getMode() == ColourMode::Accesses)) {
            const QRgb colour = getColour(span.cell(span.elements.begin), span.elements.begin);
            for (; isInSpan(); ++i) colours[i] = colour;
        } else {
            for (; isInSpan(); ++i)
                colours[i] = getColour(span.cell(rowStart + columns[i]), rowStart + columns[i]);
        }
    }
    std::ranges::fill(colours.subspan(i), theme_.surface.rgb());
}

}  // namespace launchscope::ui
