#include "views/timing/timing_figure.h"

#include "data/names.h"
#include "graphics/legend.h"
#include "graphics/notes.h"
#include "metrics/performance.h"
#include "metrics/timing_status.h"
#include "scene/stream_tracks.h"

namespace launchscope::ui {
namespace {

ChartRow makeTimedRow(const QString& label, const std::optional<Timing>& timing, const QColor& colour,
                      bool finished) {
    if (!timing) return {.label = label, .detail = finished ? "not measured" : "measuring…"};
    QString detail = toQString(getEnumName(timing->source));
    if (timing->samples != 0)
        detail += formatQString(", {} to {}, {}", formatDuration(timing->lowMs),
                                formatDuration(timing->highMs), formatCount(timing->samples, "sample"));
    if (timing->firstMs) detail += toQString(", first run " + formatDuration(*timing->firstMs));
    return {label, {{timing->ms, colour}}, timing, toQString(formatDuration(timing->ms)), detail};
}

void addPartRows(std::vector<ChartRow>& rows, const Scene& scene) {
    const Timings& times = scene.timed.timings;
    const std::vector<QColor> colours = getOperationColours(scene.theme);
    const std::array parts{times.gpuUpload, times.gpuKernel, times.gpuDownload};
    ChartRow stacked{.label = "Upload + kernel + download"};
    QStringList terms;
    double sum = 0;
    for (size_t i = 0; i < parts.size(); ++i) {
        if (!parts[i]) continue;
        const QString kind = toQString(getEnumName(OperationKind(i)));
        if (scene.state.logTime && OperationKind(i) != OperationKind::Kernel)
            rows.push_back(makeTimedRow(kind + " alone", parts[i], colours[i], true));
        stacked.parts.push_back({parts[i]->ms, colours[i]});
        stacked.detail = toQString(getEnumName(parts[i]->source));
        terms << kind + " " + toQString(formatDuration(parts[i]->ms));
        sum += parts[i]->ms;
    }
    stacked.valueLabel = toQString(formatDuration(sum));
    stacked.detail += ", " + terms.join(" + ");
    if (!scene.state.logTime && stacked.parts.size() > 1) rows.push_back(stacked);
}

QString formatTimingNote(const LaunchResult& result) {
    const Timings& times = result.timings;
    QString note = "Measured times are medians, with whiskers at the quartiles. ";
    if (times.gpuTotal && times.gpuKernel && times.gpuUpload && times.gpuDownload) {
        note += times.gpuTotal->ms < times.gpuUpload->ms + times.gpuKernel->ms + times.gpuDownload->ms
                    ? (result.launch.streams > 1 ? "The end-to-end time is less than upload + kernel + "
                                                   "download, because streams overlap them. "
                                                 : "")
                    : "The end-to-end time also includes API calls and synchronization. ";
    }
    return note;
}

Notes makeTimingNotes(const Frame& frame) {
    const Scene& scene = frame.scene;
    const LaunchResult& result = scene.timed;
    std::vector<Note> notes{{toQString(describeTimingSource(result)), Note::Kind::Caveat},
                            {toQString(result.timings.note), Note::Kind::Caveat}};
    if (result.gpuTimingStatus.isUnavailable())
        notes.push_back({toQString("No GPU times. " + describeGpuTimingStatus(result)), Note::Kind::Detail});
    if (scene.baseline)
        notes.push_back({toQString("Baseline: " + describeDifference(scene.baseline->result, result) + ".")});
    if (const auto rate =
            computeThroughput(result.timings, scene.timelineCache.bytes, getTimedDevice(result)))
        notes.push_back({formatQString("The kernel moves {}: {}.", formatBytes(scene.timelineCache.bytes),
                                       rate->text())});
    notes.push_back({formatTimingNote(result), Note::Kind::Detail});
    return {scene.theme, frame.box, notes};
}

/// Inserts a baseline row below each GPU row, and below each CPU row if there are no GPU times.
void addBaselineRows(std::vector<ChartRow>& rows, const Scene& scene) {
    constexpr std::array kFields{&Timings::cpuSerial, &Timings::cpuParallel, &Timings::gpuKernel,
                                 &Timings::gpuTotal};
    for (size_t i = kFields.size(); i-- > (scene.timed.timings.gpuTotal ? 2 : 0);) {
        const std::optional<Timing>& baseline = scene.baseline->result.timings.*kFields.at(i);
        const std::optional<Timing>& now = scene.timed.timings.*kFields.at(i);
        if (!baseline || !now) continue;
        ChartRow row = makeTimedRow(
            "baseline", baseline, blendColours(scene.theme.surface, rows[i].parts.front().colour, 0.4), true);
        row.detail = formatQString("{}; this run is {}", getEnumName(baseline->source),
                                   describeChange(*now, *baseline));
        rows.insert(rows.begin() + ptrdiff_t(i) + 1, row);
    }
}

/// Upload, kernel and download are stacked only on a linear axis, where lengths add up.
std::vector<ChartRow> makeTimingRows(const Scene& scene) {
    const LaunchResult& result = scene.timed;
    const Timings& times = result.timings;
    const Theme& theme = scene.theme;
    const bool gpuDone = result.finished || result.gpuTimingStatus.isUnavailable();
    std::vector<ChartRow> rows{
        makeTimedRow("CPU, 1 thread", times.cpuSerial, theme.getCategoryColour(2), result.finished),
        makeTimedRow(toQString("CPU, all " + formatCount(result.cpu.threads, "thread")), times.cpuParallel,
                     theme.getCategoryColour(2), result.finished),
        makeTimedRow("GPU, kernel alone", times.gpuKernel,
                     getOperationColours(theme)[size_t(OperationKind::Kernel)], gpuDone),
        makeTimedRow("GPU, end to end", times.gpuTotal, theme.getCategoryColour(0), gpuDone)};
    scene.baseline ? addBaselineRows(rows, scene) : addPartRows(rows, scene);
    return rows;
}

Legend makePartsLegend(const Scene& scene) {
    const std::vector<QColor> colours = getOperationColours(scene.theme);
    Legend legend;
    for (const char* kind : {"upload (host to device)", "kernel", "download (device to host)"})
        legend.push_back({{colours[legend.size()]}, kind});
    legend.push_back({{}, scene.state.logTime ? "time on a logarithmic axis" : "a shorter bar is faster"});
    return legend;
}

class TimingFigure : public Figure {
public:
    std::string getName() const override { return "timing"; }
    QString getLabel() const override { return "Timing"; }
    bool isTimed() const override { return true; }
    QString getTitle(const Scene&) const override { return "Time taken, CPU against GPU"; }

    QString getPlaceholderText(const Scene& scene) const override {
        const Timings& times = scene.timed.timings;
        if (QString reason = Figure::getPlaceholderText(scene);
            !reason.isEmpty() || times.cpuSerial || times.gpuKernel)
            return reason;
        return scene.timed.finished
                   ? toQString("This run was not timed. " + describeGpuTimingStatus(scene.timed))
                   : "Measuring…";
    }

    HoverInfo getHoverInfo(const Frame& frame, QPointF point) const override {
        return {makeTimingNotes(frame).getToolTipAt(point)};
    }

    void paint(const Canvas& canvas, const Frame& frame) const override {
        const Theme& theme = canvas.theme;
        const std::vector<ChartRow> rows = makeTimingRows(frame.scene);
        const Notes notes = makeTimingNotes(frame);
        notes.paint(canvas);
        QRectF box = notes.getContentBox();
        if (frame.scene.timed.timings.gpuKernel && !frame.scene.baseline &&
            box.height() > theme.getLineHeight() * 11) {
            const double height = computeLegendHeight(theme, box.width(), 42) + 4;
            box.setBottom(box.bottom() - height);
            paintLegend(canvas, {box.bottomLeft(), QSizeF(box.width(), height)},
                        makePartsLegend(frame.scene));
        }
        box.setHeight(
            std::min(box.height() - theme.getLineHeight() - 2, double(rows.size()) * theme.fontPixels * 9));
        if (box.height() > 0) paintTimedRows(canvas, box, rows, frame.scene.state.logTime);
    }
};

}  // namespace

void paintTimedRows(const Canvas& canvas, const QRectF& box, const std::vector<ChartRow>& rows,
                    bool logarithmic) {
    const Theme& theme = canvas.theme;
    double labels = 0;
    double details = 0;
    for (const ChartRow& row : rows) {
        labels = std::max(labels, theme.measureTextWidth(row.label, FontRole::Body));
        details = std::max(details, theme.measureTextWidth(row.detail));
    }
    const double height = box.height() / double(rows.size());
    const double line = theme.fontPixels * 1.1;
    const bool tall = height >= line * 1.85;
    const double valueWidth = theme.measureTextWidth("00.00 ms", FontRole::Strong) + 14;
    const double left = box.left() + labels + valueWidth;
    details = tall ? 0 : std::min(details, (box.right() - left) * 0.55);
    const QRectF chart(left, box.top(), std::max(1.0, box.right() - left - details - 12), box.height());
    paintBarChart(canvas, chart, theme.getLineHeight(), rows, logarithmic, tall ? line : 0);
    QRectF row(box.left(), box.top(), labels, height - (tall ? line : 0));
    for (const ChartRow& chartRow : rows) {
        canvas.drawText(row, chartRow.label, FontRole::Body,
                        chartRow.parts.empty() ? theme.muted : theme.textColour, Qt::AlignRight);
        canvas.drawText({row.right(), row.top(), valueWidth - 8, row.height()}, chartRow.valueLabel,
                        FontRole::Strong, theme.textColour, Qt::AlignRight);
        const double from =
            chartRow.parts.empty() ? left + 6
            : !tall ? chart.right() + 12
                    : std::clamp(box.right() - theme.measureTextWidth(chartRow.detail), box.left(), left + 3);
        const bool below = tall && !chartRow.parts.empty();
        const QRectF detail(from, below ? row.top() + row.height() * 0.92 : row.center().y() - line / 2,
                            std::min(box.right() - from, theme.measureTextWidth(chartRow.detail) + 3), line);
        canvas.painter.fillRect(detail, theme.surface);  // Hides the grid lines behind the text.
        canvas.drawText(detail, chartRow.detail, FontRole::Small, theme.muted);
        row.translate(0, height);
    }
}

const Figure& getTimingFigure() {
    static const TimingFigure kFigure;
    return kFigure;
}

}  // namespace launchscope::ui
