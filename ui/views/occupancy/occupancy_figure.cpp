#include "views/occupancy/occupancy_figure.h"

#include "data/run_limits.h"
#include "graphics/chart.h"
#include "graphics/legend.h"
#include "graphics/notes.h"
#include "metrics/performance.h"

namespace launchscope::ui {
namespace {

constexpr uint64_t kMaxThreadsPerBlock = LaunchLimits{}.threadsPerBlock;
constexpr std::array<std::string_view, 4> kLimiters{"warps", "registers", "shared memory", "blocks"};

/// Call only if the figure has no placeholder text.
Occupancy getSceneOccupancy(const Scene& scene, uint64_t block = 0) {
    return computeKernelOccupancy(scene.result, scene.getArchitecture(), block).value_or(Occupancy());
}

size_t getLimiterIndex(const Occupancy& occupancy) {
    return occupancy.limiters.empty()
               ? 0
               : std::ranges::find(kLimiters, occupancy.limiters.front()) - kLimiters.begin();
}

std::vector<Note> makeOccupancyNotes(const Scene& scene) {
    const LaunchResult& result = scene.result;
    const KernelResources& kernel = result.kernel.resources.at(scene.getArchitecture());
    return {
        {formatQString("{} threads per block reach {}.", formatGroupedInteger(result.launch.block.volume()),
                       describeOccupancy(getSceneOccupancy(scene)))},
        {formatQString(
             "Calculated for compute capability {}, with {} per thread and {} of shared memory per block.",
             formatArchitecture(scene.getArchitecture()), formatCount(kernel.registers, "register"),
             formatBytes(kernel.sharedBytes + result.launch.sharedBytes)),
         Note::Kind::Detail}};
}

constexpr double kBarWidth = kWarpSize * 0.84;

struct OccupancyLayout {
    Notes notes;
    QRectF legend;
    QRectF chart;

    explicit OccupancyLayout(const Frame& frame)
        : notes(frame.scene.theme, frame.box, makeOccupancyNotes(frame.scene)),
          legend(getLegendBox(frame.scene.theme, notes.getContentBox(), 36)),
          chart(frame.box.topLeft(), legend.topRight()) {}
};

void layOutOccupancyAxes(Chart& chart) {
    chart.yAxis->setRange(0, 1);
    chart.yAxis->setLabel("occupancy");
    chart.setAxisTicks(*chart.yAxis, {{0, "0%"}, {0.25, "25%"}, {0.5, "50%"}, {0.75, "75%"}, {1, "100%"}});
    std::vector<AxisTick> ticks{{kWarpSize, "32"}};
    for (uint64_t block = 128; block <= kMaxThreadsPerBlock; block += 128)
        ticks.push_back({double(block), toQString(formatGroupedInteger(block))});
    chart.xAxis->setRange(kWarpSize / 2.0, kMaxThreadsPerBlock + kWarpSize / 2.0);
    chart.xAxis->setLabel("threads per block");
    chart.setAxisTicks(*chart.xAxis, ticks);
    chart.computeLayout();
}

void addOccupancyBars(Chart& chart, const Scene& scene) {
    std::array<QCPBars*, kLimiters.size()> barsByLimiter{};
    for (size_t limiter = 0; QCPBars*& bars : barsByLimiter) {
        bars = new QCPBars(chart.xAxis, chart.yAxis);
        bars->setWidth(kBarWidth);
        bars->setPen(Qt::NoPen);
        bars->setAntialiased(false);
        bars->setBrush(QColor(scene.theme.getCategoryColour(limiter++)));
    }
    for (uint64_t block = kWarpSize; block <= kMaxThreadsPerBlock; block += kWarpSize) {
        const Occupancy occupancy = getSceneOccupancy(scene, block);
        barsByLimiter.at(getLimiterIndex(occupancy))->addData(double(block), occupancy.fraction());
    }
}

QRectF getBarRectangle(const Chart& chart, uint64_t block, double fraction) {
    return {chart.toPixel(double(block) - kBarWidth / 2, fraction),
            chart.toPixel(double(block) + kBarWidth / 2, 0)};
}

class OccupancyFigure : public Figure {
public:
    std::string getName() const override { return "occupancy"; }
    QString getLabel() const override { return "Occupancy"; }
    QString getTitle(const Scene&) const override { return "Theoretical occupancy at each block size"; }

    QString getPlaceholderText(const Scene& scene) const override {
        if (QString reason = Figure::getPlaceholderText(scene);
            !reason.isEmpty() || computeKernelOccupancy(scene.result, scene.getArchitecture()))
            return reason;
        if (scene.result.kernel.resources.empty())
            return scene.result.finished ? "The kernel's register count is unknown until the kernel is timed."
                                         : "Counting registers…";
        return toQString("The kernel's register count is unknown for compute capability " +
                         formatArchitecture(scene.getArchitecture()) + ".");
    }

    void paint(const Canvas& canvas, const Frame& frame) const override {
        const Theme& theme = canvas.theme;
        const OccupancyLayout layout(frame);
        const uint64_t block =
            divideRoundingUp(frame.scene.result.launch.block.volume(), kWarpSize) * kWarpSize;
        QRectF plotArea;
        QRectF launchBar;
        ChartRecording(theme, layout.chart, [&](Chart& chart) {
            layOutOccupancyAxes(chart);
            addOccupancyBars(chart, frame.scene);
            plotArea = chart.getPlotArea();
            launchBar = getBarRectangle(chart, block, getSceneOccupancy(frame.scene).fraction());
        }).paint(canvas);
        canvas.drawSelectionFrame(launchBar);
        canvas.drawCallout(
            launchBar.center(), plotArea,
            formatQString("this launch: {:.0f}%", getSceneOccupancy(frame.scene).fraction() * 100),
            theme.textColour);
        Legend legend{{{}, "Limited by"}};
        for (size_t i = 0; i < kLimiters.size(); ++i)
            legend.push_back({{QColor(theme.getCategoryColour(i))}, toQString(kLimiters.at(i))});
        paintLegend(canvas, layout.legend, legend);
        layout.notes.paint(canvas);
    }

    HoverInfo getHoverInfo(const Frame& frame, QPointF point) const override {
        const OccupancyLayout layout(frame);
        Chart chart(frame.scene.theme, layout.chart);
        layOutOccupancyAxes(chart);
        for (uint64_t block = kWarpSize; block <= kMaxThreadsPerBlock; block += kWarpSize) {
            if (!getBarRectangle(chart, block, 1).contains(point)) continue;
            HoverInfo found{formatQString("{} threads per block reach {}", formatGroupedInteger(block),
                                          describeOccupancy(getSceneOccupancy(frame.scene, block)))};
            if (frame.scene.result.launch.block.rank() > 1) return found;
            found.launch = frame.scene.result.request;
            found.launch->block = Dim3{block};
            return found;
        }
        return {layout.notes.getToolTipAt(point)};
    }
};

}  // namespace

const Figure& getOccupancyFigure() {
    static const OccupancyFigure kFigure;
    return kFigure;
}

}  // namespace launchscope::ui
