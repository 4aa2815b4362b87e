#include "views/figure/figure.h"

#include "metrics/program_summary.h"
#include "metrics/timing_status.h"
#include "scene/description.h"

namespace launchscope::ui {

QString Figure::getPlaceholderText(const Scene& scene) const {
    if (scene.result.program && !scene.result.trace) return toQString(describeMissingTrace(scene.result));
    const LaunchResult& result = isTimed() ? scene.timed : scene.result;
    if (result.verdict == Verdict::LaunchRejected) {
        return "CUDA rejects this launch, so nothing ran.\n" +
               (result.findings.empty() ? QString() : toQString(result.findings.front().message));
    }
    if (scene.result.trace || (isTimed() && !scene.timesAreCurrent)) return {};
    if (!result.recordedOn.empty())
        return isTimed() ? "" : "This recording has only times. Press Rerun to trace the launch.";
    return scene.resultIsCurrent ? "Starting…" : "Nothing has run yet.";
}

QString Figure::getCaption(const Scene& scene) const {
    return toQString(formatCaption(isTimed() ? scene.timed : scene.result));
}

QString getBufferPlaceholderText(const Figure& figure, const Scene& scene) {
    const QString reason = figure.Figure::getPlaceholderText(scene);
    return reason.isEmpty() && scene.result.trace->buffers.empty() ? "The kernel has no buffer." : reason;
}

QString getTimelinePlaceholderText(const LaunchResult& result, std::string_view kind,
                                   const std::string& reason) {
    const std::string& cause =
        !result.gpuTimingStatus.isUnavailable() ? reason : describeGpuTimingStatus(result);
    if (!cause.empty()) return formatQString("No {} timeline. {}", kind, cause);
    return result.finished ? "This run was not timed." : "Measuring…";
}

void Figure::draw(const Canvas& canvas, const Frame& frame) const {
    const QString reason = getPlaceholderText(frame.scene);

    if (reason.isEmpty()) return paint(canvas, frame);
    const double margin = std::max(8.0, (frame.box.width() - canvas.theme.fontPixels * 40) / 2);
    canvas.drawParagraph(frame.box.adjusted(margin, 0, -margin, 0), reason, FontRole::Body,
                         canvas.theme.muted, Qt::AlignCenter);
}

}  // namespace launchscope::ui
