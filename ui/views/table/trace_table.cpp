#include "data/launch_format.h"
#include "scene/description.h"
#include "views/table/table_figure.h"

namespace launchscope::ui {
namespace {

std::vector<const TracedBuffer*> getShownOperands(const Scene& scene) {
    if (scene.getBufferIndex() != scene.result.trace->output) return {};
    return getOperands(scene.result);
}

QString formatRemarks(const TracedBuffer& buffer, uint64_t index) {
    QStringList remarks;
    if (buffer.unwritten.contains(index)) remarks << "never written";
    if (buffer.raced.contains(index)) remarks << "data race";
    if (buffer.wrong.contains(index) && buffer.expected)
        remarks << toQString("should be " + buffer.expected->text(index));
    return remarks.join(", ");
}

class TraceTable : public TableFigure {
public:
    std::string getName() const override { return "table"; }
    QString getLabel() const override { return "Trace"; }
    QString getTitle(const Scene& scene) const override {
        return toQString("The trace of " + scene.getBuffer().name);
    }
    QString getPlaceholderText(const Scene& scene) const override {
        return getBufferPlaceholderText(*this, scene);
    }
    uint64_t getRowCount(const Scene& scene) const override { return scene.getBuffer().accesses.elements; }

    QStringList getHeadings(const Scene& scene) const override {
        QStringList cells{"index"};
        for (const TracedBuffer* input : getShownOperands(scene))
            cells << toQString((cells.size() > 1 ? scene.result.kernel.inputOperator + " " : "") +
                               input->name);
        cells << toQString((cells.size() > 1 ? "= " : "") + scene.getBuffer().name);
        cells << "reads"
              << "writes"
              << "block"
              << "thread"
              << "warp"
              << "lane"
              << "iteration";
        if (scene.result.launch.segments > 1)
            cells << "segment"
                  << "stream";
        return cells << "";
    }

    Row getRow(const Scene& scene, uint64_t index) const override {
        const TracedBuffer& buffer = scene.getBuffer();
        const ElementAccesses cell = buffer.accesses.cell(index);
        QStringList cells{toQString(formatGroupedInteger(index))};
        const auto add = [&](auto... numbers) { (cells << ... << toQString(formatGroupedInteger(numbers))); };
        for (const TracedBuffer* input : getShownOperands(scene))
            cells << toQString(input->values.text(index));
        cells << toQString(formatElementValue(buffer, index));
        add(cell.reads.count, cell.writes().count);
        if (const auto owner = cell.owner()) {
            const ThreadCoordinates coordinates = scene.result.launch.locateThread(getOwnerThread(*owner));
            cells << toQString(formatPosition(coordinates.blockIdx, coordinates.segment.grid))
                  << toQString(formatPosition(coordinates.threadIdx, coordinates.segment.block));
            add(coordinates.warp, coordinates.lane, getOwnerIteration(*owner));
            if (scene.result.launch.segments > 1) add(coordinates.segment.index, coordinates.segment.stream);
        } else {
            cells.resize(getHeadings(scene).size() - 1);
        }
        cells << formatRemarks(buffer, index);
        return {cells, !cells.back().isEmpty(),
                scene.highlight.index == int64_t(index) || scene.highlight.elements.contains(index)};
    }

private:
    Selection getRowSelection(const Scene& scene, uint64_t index) const override {
        return ElementSelection{scene.getBufferIndex(), int64_t(index)};
    }

    std::optional<uint64_t> findHighlightedRow(const Scene& scene, bool) const override {
        const auto index = scene.highlight.index;
        return index && isInBounds(scene.getBuffer(), *index) ? std::optional<uint64_t>(*index)
                                                              : std::nullopt;
    }
};

}  // namespace

const TableFigure& getTraceTable() {
    static const TraceTable kTable;
    return kTable;
}

}  // namespace launchscope::ui
