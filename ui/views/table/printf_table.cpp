#include <algorithm>

#include "data/launch_format.h"
#include "views/table/table_figure.h"

namespace launchscope::ui {
namespace {

class PrintfTable : public TableFigure {
public:
    std::string getName() const override { return "printf"; }
    QString getLabel() const override { return "printf"; }
    QString getTitle(const Scene&) const override { return "What the kernel printed"; }
    uint64_t getRowCount(const Scene& scene) const override { return getPrintfOutput(scene).calls.size(); }

    QString getPlaceholderText(const Scene& scene) const override {
        if (QString reason = Figure::getPlaceholderText(scene); !reason.isEmpty() || getRowCount(scene) != 0)
            return reason;
        return "The kernel printed nothing.";
    }

    QStringList getHeadings(const Scene& scene) const override {
        const uint64_t total = getPrintfOutput(scene).totalCalls;
        const std::string prefix = total > getRowCount(scene)
                                       ? "the first " + formatGroupedInteger(getRowCount(scene)) + " of "
                                       : "";
        return {scene.result.launch.segments > 1 ? "segment" : "", "block", "thread",
                formatQString("output: {}{}, in thread order", prefix, formatCount(total, "call"))};
    }

    Row getRow(const Scene& scene, uint64_t rowIndex) const override {
        const PrintfOutput::Call& call = getPrintfOutput(scene).calls[rowIndex];
        const ThreadCoordinates coordinates = scene.result.launch.locateThread(call.thread);
        QString text = toQString(call.text);
        if (text.endsWith('\n')) text.chop(1);
        return {.cells = {scene.result.launch.segments > 1
                              ? toQString(formatGroupedInteger(coordinates.segment.index))
                              : "",
                          toQString(formatPosition(coordinates.blockIdx, coordinates.segment.grid)),
                          toQString(formatPosition(coordinates.threadIdx, coordinates.segment.block)),
                          text.replace('\n', " ↵ ")},
                .isHighlighted = scene.highlight.threads.contains(call.thread)};
    }

private:
    static const PrintfOutput& getPrintfOutput(const Scene& scene) { return scene.result.trace->printed; }

    Selection getRowSelection(const Scene& scene, uint64_t rowIndex) const override {
        return ThreadSelection{getPrintfOutput(scene).calls[rowIndex].thread};
    }

    std::optional<uint64_t> findHighlightedRow(const Scene& scene, bool last) const override {
        const auto& calls = getPrintfOutput(scene).calls;
        const auto findFirstRow = [&](uint64_t thread) -> uint64_t {
            return std::ranges::lower_bound(calls, thread, {}, &PrintfOutput::Call::thread) - calls.begin();
        };
        const uint64_t begin = findFirstRow(scene.highlight.threads.begin);
        const uint64_t end = findFirstRow(scene.highlight.threads.end);
        return begin == end ? std::nullopt : std::optional(last ? end - 1 : begin);
    }
};

}  // namespace

const TableFigure& getPrintfTable() {
    static const PrintfTable kTable;
    return kTable;
}

}  // namespace launchscope::ui
