#include "views/threads/thread_figure.h"

#include "views/threads/thread_tiles.h"

namespace launchscope::ui {
namespace {

/// Falls back to colouring by block for per-element modes, and for per-thread modes if `isDetailed` is false.
ColourMode getThreadColourMode(ColourMode mode, bool isDetailed) {
    if (mode == ColourMode::Stream || mode == ColourMode::Segment || mode == ColourMode::Multiprocessor)
        return mode;
    return isDetailed && mode <= ColourMode::Lane ? mode : ColourMode::Block;
}

void paintHighlightedThreads(const Canvas& canvas, const Scene& scene, const ThreadLayout& layout) {
    const Launch& launch = scene.result.launch;
    const Highlight& highlight = scene.highlight;
    if (highlight.threads.begin == highlight.threads.end) return;
    const auto outlineThread = [&](ThreadId thread) {
        const ThreadCoordinates coordinates = launch.locateThread(thread);
        const QRectF tile = layout.blocks.getCellRect(int64_t(coordinates.block));
        canvas.drawSelectionFrame(
            layout.isDetailed() ? layout.getThreadGrid(tile).getCellRect(coordinates.thread) : tile);
    };
    if (highlight.conflictingThread) outlineThread(*highlight.conflictingThread);
    if (highlight.threads.end - highlight.threads.begin == 1) return outlineThread(highlight.threads.begin);
    const IndexRange blocks{launch.locateThread(highlight.threads.begin).block,
                            launch.locateThread(highlight.threads.end - 1).block + 1};
    paintHighlight(canvas, layout.blocks, layout.blocks.computeCoveringRects(IndexSet({blocks})));
}

class ThreadFigure : public Figure {
public:
    std::string getName() const override { return "threads"; }
    QString getLabel() const override { return "Threads"; }

    QString getTitle(const Scene& scene) const override {
        const Launch& launch = scene.result.launch;
        return formatQString("{} in {}", formatCount(launch.threads(), "thread"),
                             formatCount(launch.blocks(), "block"));
    }

    void paint(const Canvas& canvas, const Frame& frame) const override {
        const Scene& scene = frame.scene;
        const ThreadLayout layout = computeLayout(frame);
        const bool isDetailed = layout.isDetailed();
        ColourMapper colourMapper(scene, getThreadColourMode(scene.state.colourMode, isDetailed),
                                  scene.result.launch.threads(), layout.blocks.plane.y.factor);
        {
            const Clip clip(canvas, layout.blocks.plane.getBox());
            if (isDetailed) {
                paintTiles(canvas, scene, layout, colourMapper);
            } else {
                paintBlockCells(canvas, scene, layout.blocks, colourMapper);
            }
            paintHighlightedThreads(canvas, scene, layout);
        }
        Legend legend = colourMapper.makeLegend();
        if (const uint64_t idle = scene.result.trace->idle.count(); idle != 0) {
            legend.push_back({{canvas.getBrush(Mark::Idle)},
                              toQString((isDetailed ? "" : "blocks that contain the ") +
                                        formatCount(idle, "idle thread"))});
        } else {
            legend.push_back({{}, "no idle threads"});
        }
        paintLegend(canvas, layout.legend, legend);
    }

    std::optional<Plane> getPlane(const Frame& frame) const override {
        return computeLayout(frame).blocks.plane;
    }

    Selection hitTest(const Frame& frame, QPointF point) const override {
        const Launch& launch = frame.scene.result.launch;
        const ThreadLayout layout = computeLayout(frame);
        const auto block = layout.blocks.getCellIndex(point);
        if (!block || uint64_t(*block) >= launch.blocks()) return {};
        const CellGrid grid = layout.getThreadGrid(layout.blocks.getCellRect(*block));
        const auto within =
            layout.isDetailed() && grid.plane.x.unit >= 3 ? grid.getCellIndex(point) : std::nullopt;
        const ThreadRange threads = launch.getBlockThreads(*block);
        if (within && threads.contains(threads.begin + *within))
            return ThreadSelection{ThreadId(threads.begin + *within)};
        return BlockSelection{uint64_t(*block)};
    }

    Selection moveSelection(const Frame& frame, QPoint by) const override {
        const ThreadLayout layout = computeLayout(frame);
        const ThreadRange highlight = frame.scene.highlight.threads;
        if (highlight.begin == highlight.end) return ThreadSelection{0};
        if (const auto* selected = std::get_if<BlockSelection>(&frame.scene.state.selection))
            return BlockSelection{selected->block + by.x() + by.y() * layout.blocks.columns};
        const int64_t thread = int64_t(highlight.begin) + by.x() + by.y() * layout.threadColumns;
        return std::in_range<ThreadId>(thread) ? Selection(ThreadSelection{ThreadId(thread)}) : Selection();
    }

    std::optional<QPointF> locateHighlight(const Frame& frame) const override {
        const ThreadRange highlight = frame.scene.highlight.threads;
        if (highlight.begin == highlight.end) return std::nullopt;
        const ThreadLayout layout = computeLayout(frame);
        const ThreadCoordinates coordinates = frame.scene.result.launch.locateThread(highlight.begin);
        const QRectF tile = layout.blocks.getCellRect(int64_t(coordinates.block));
        const QPointF centre = layout.isDetailed()
                                   ? layout.getThreadGrid(tile).getCellRect(coordinates.thread).center()
                                   : tile.center();
        return QPointF(layout.blocks.plane.x.toContent(centre.x()),
                       layout.blocks.plane.y.toContent(centre.y()));
    }

private:
    ThreadLayout computeLayout(const Frame& frame) const {
        return {frame, frame.scene.getViewport(getName())};
    }
};

}  // namespace

const Figure& getThreadFigure() {
    static const ThreadFigure kFigure;
    return kFigure;
}

}  // namespace launchscope::ui
