#include "views/index/index_figure.h"

#include "views/cells/raster.h"
#include "views/index/area_labels.h"
#include "views/index/block_outlines.h"
#include "views/index/cell_texts.h"
#include "views/index/index_layout.h"

namespace launchscope::ui {
namespace {

/// Returns the rectangles that it marked.
std::vector<QRectF> paintFaults(const Canvas& canvas, const TracedBuffer& buffer, const IndexLayout& layout,
                                Legend& legend) {
    std::vector<QRectF> marked;
    const auto paint = [&](const IndexSet& cells, Mark mark, const char* legendLabel, int64_t first = 0) {
        if (cells.empty()) return;
        const std::vector<QRectF> rects = layout.grid.computeCoveringRects(cells, first);
        paintMarks(canvas, rects, mark);
        marked.insert(marked.end(), rects.begin(), rects.end());
        legend.push_back({{canvas.getBrush(mark)}, legendLabel});
    };
    paint(buffer.unwritten, Mark::Unwritten, "never written");
    paint(buffer.raced, Mark::Raced, "data race");
    paint(buffer.wrong, Mark::Wrong, "wrong value");
    paint(layout.outOfBounds, Mark::OutOfBounds, "out of bounds", -kOutsideMargin);
    return marked;
}

class IndexFigure : public Figure {
public:
    std::string getName() const override { return "index"; }
    QString getLabel() const override { return "Index map"; }
    QString getPlaceholderText(const Scene& scene) const override {
        return getBufferPlaceholderText(*this, scene);
    }

    QString getTitle(const Scene& scene) const override {
        return formatQString("The thread that {} each element of {}",
                             scene.getBuffer().output ? "wrote" : "read", scene.getBuffer().name);
    }

    void paint(const Canvas& canvas, const Frame& frame) const override {
        const Scene& scene = frame.scene;
        const TracedBuffer& buffer = scene.getBuffer();
        const IndexLayout layout = computeLayout(frame);
        const CellGrid& grid = layout.grid;
        ColourMapper colourMapper(scene, scene.state.colourMode, buffer.accesses.elements,
                                  grid.plane.y.factor);
        IndexShader shader(buffer, colourMapper, canvas.theme);
        Legend legend = colourMapper.makeLegend(shader.formatValueRange());
        {
            const Clip clip(canvas, grid.plane.getBox());
            paintCells(canvas, grid, shader.getSampleBudget(),
                       std::bind_front(&IndexShader::shadeRow, &shader));
            const std::vector<QRectF> faults = paintFaults(canvas, buffer, layout, legend);
            paintCellBorders(canvas, grid.plane);
            paintBlockOutlines(canvas, scene, grid);
            if (!paintCellTexts(canvas, scene, grid, shader))
                paintAreaLabels(canvas, buffer, grid, colourMapper, faults);
            const Highlight& highlight = scene.highlight;
            if (!highlight.elements.empty())
                paintHighlight(canvas, grid, grid.computeCoveringRects(highlight.elements));
            if (highlight.index && highlight.elements.count() <= 1)
                canvas.drawSelectionFrame(grid.getCellRect(*highlight.index));
        }
        paintIndexAxes(canvas, frame, grid);
        paintLegend(canvas, layout.legend, legend);
    }

    std::optional<Plane> getPlane(const Frame& frame) const override {
        return computeLayout(frame).grid.plane;
    }

    Selection hitTest(const Frame& frame, QPointF point) const override {
        const auto index = computeLayout(frame).grid.getCellIndex(point);
        return index ? Selection(ElementSelection{frame.scene.getBufferIndex(), *index}) : Selection();
    }

    Selection moveSelection(const Frame& frame, QPoint by) const override {
        const auto index = frame.scene.highlight.index;
        return ElementSelection{frame.scene.getBufferIndex(),
                                index ? *index + by.x() + by.y() * computeLayout(frame).grid.columns : 0};
    }

    std::optional<QPointF> locateHighlight(const Frame& frame) const override {
        const auto index = frame.scene.highlight.index;
        return index ? std::optional(computeLayout(frame).grid.getCellPosition(*index) + QPointF(0.5, 0.5))
                     : std::nullopt;
    }

private:
    IndexLayout computeLayout(const Frame& frame) const {
        return {frame, frame.scene.getViewport(getName())};
    }
};

}  // namespace

const Figure& getIndexFigure() {
    static const IndexFigure kFigure;
    return kFigure;
}

}  // namespace launchscope::ui
