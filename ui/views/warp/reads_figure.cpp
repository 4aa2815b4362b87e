#include "data/launch_format.h"
#include "views/warp/memory_panel.h"
#include "views/warp/warp_figures.h"
#include "views/warp/warp_focus.h"

namespace launchscope::ui {
namespace {

class ReadsFigure : public LogFigure {
public:
    std::string getName() const override { return "reads"; }
    QString getLabel() const override { return "Reads"; }
    QString getTitle(const Scene&) const override { return "The elements that one thread read"; }

    void paint(const Canvas& canvas, const Frame& frame) const override {
        const Scene& scene = frame.scene;
        const WarpFocus focus(scene);
        std::vector<MemoryPanel> panels;
        uint64_t total = 0;
        for (size_t i = 0; i < scene.result.trace->buffers.size(); ++i) {
            const TracedBuffer& buffer = scene.result.trace->buffers[i];
            const IndexSet read = focus.log->findElementsReadBy(focus.coordinates.thread, i);
            if (read.empty()) continue;
            MemoryPanel& panel = panels.emplace_back(makeMemoryPanel(buffer, read));
            panel.title += ": " + toQString(formatCount(read.count(), "element"));
            total += read.count();
            for (const IndexRange& range : read.ranges()) {
                for (uint64_t index = range.begin; index < range.end; ++index) {
                    // The trace has only an output's final values, which may differ from the values read.
                    panel.cells[index] = {
                        canvas.theme.accent,
                        buffer.output ? std::nullopt : std::optional(buffer.values.number(index))};
                }
            }
        }
        std::vector<Note> all = makeLogNotes(scene, *focus.log);
        all.insert(
            all.begin(),
            {formatQString("In global memory, {} read {}.",
                           describeThread(scene.result.launch, ThreadId(scene.highlight.threads.begin)),
                           formatCount(total, "element"))});
        if (!scene.highlight.segment)
            all.push_back({"Select an output element to see what its thread read.", Note::Kind::Detail});
        const Notes notes(canvas.theme, frame.box, all);
        paintPanels(canvas, notes.getContentBox(), panels);
        notes.paint(canvas);
    }
};

}  // namespace

const Figure& getReadsFigure() {
    static const ReadsFigure kFigure;
    return kFigure;
}

}  // namespace launchscope::ui
