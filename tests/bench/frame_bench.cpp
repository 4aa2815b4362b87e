// Frame times of one view that fills the window, while it is zoomed fully in and out and panned.

#include <QApplication>
#include <QWheelEvent>

#include "data/run_limits.h"
#include "execution/sampler.h"
#include "panels/figure_view.h"
#include "support/text.h"
#include "views/catalogue.h"
#include "views/cells/colour_mapper.h"
#include "window_driver.h"

namespace launchscope {
namespace {

using ui::ColourMode;

class FrameTimer {
public:
    explicit FrameTimer(const Request& request) { driver_.run(request); }

    void timeSweep(SweepAxis over) {
        driver_.getWindow().beginSweep({.over = over});
        driver_.waitUntil([&] { return driver_.getScene().sweep->finished; });
        timeView("sweep", ColourMode::Block, formatText(" over {}", getEnumName(over)));
    }

    /// Skips a view that has no content.
    void timeView(const std::string& name, ColourMode mode = ColourMode::Block, std::string detail = "") {
        ui::MainWindow& window = driver_.getWindow();
        window.getModel().setColourMode(mode);
        window.showSingleView(name);
        auto& view = *window.findChild<ui::FigureView*>(QString::fromStdString(name));
        view.resetZoom();
        driver_.processEventsFor(100);
        driver_.waitUntil([&] {
            return view.getFigure().getPlaceholderText(driver_.getScene()) != "Replaying the block…";
        });
        if (!view.getFigure().getPlaceholderText(driver_.getScene()).isEmpty()) return;
        std::vector<double> wall;
        std::vector<double> cpu;
        for (int frame = 0; frame < kFrameCount; ++frame) {
            const Stopwatch stopwatch;
            const double before = getThreadCpuMs();
            zoomOrPan(view, frame);
            view.repaint();
            wall.push_back(stopwatch.ms());
            cpu.push_back(getThreadCpuMs() - before);
        }
        if (mode != ColourMode::Block) detail += formatText(" by {}", ui::kColourModeNames.at(size_t(mode)));
        worst_.add(name + detail, computePercentile99(wall), computePercentile99(cpu));
    }

    void reportTo(benchmark::State& state) { worst_.reportTo(state); }

private:
    static constexpr int kFrameCount = 100;

    static double computePercentile99(std::vector<double> times) {
        std::ranges::sort(times);
        return times[times.size() * 99 / 100 - 1];
    }

    static void zoomOrPan(ui::FigureView& view, int frame) {
        if (frame % 2 == 1) return view.pan({frame % 4 == 1 ? 37.0 : -23.0, -11});
        const QPointF position(view.width() * 0.6, view.height() * 0.4);
        QWheelEvent turn(position, position, {}, {0, frame < kFrameCount / 2 ? 120 : -120}, {}, {},
                         Qt::NoScrollPhase, false);
        QApplication::sendEvent(&view, &turn);
    }

    WindowDriver driver_;
    WorstCaseReporter worst_{16};
};

void windowPanCells(benchmark::State& state, const char* workload, Dim3 n) {
    FrameTimer frames({.workload = workload, .n = n, .timing = false});
    for (const ColourMode mode :
         {ColourMode::Block, ColourMode::Lane, ColourMode::Accesses, ColourMode::Value})
        frames.timeView("index", mode);
    frames.reportTo(state);
}

void windowPanBlocks(benchmark::State& state) {
    FrameTimer frames({.n = Dim3{33'000'000}, .block = Dim3{32}, .cpuTimes = false});
    frames.timeView("blocks");
    for (const ColourMode mode : {ColourMode::Block, ColourMode::Lane, ColourMode::Multiprocessor})
        frames.timeView("threads", mode);
    frames.timeView("index", ColourMode::Multiprocessor);
    frames.reportTo(state);
}

void windowPanViews(benchmark::State& state, const char* workload, Dim3 n, uint64_t segment) {
    Request request{.workload = workload, .n = n};
    if (segment != 0) request.segment = segment;
    FrameTimer frames(request);
    for (const ui::Figure* figure : ui::getAllFigures()) frames.timeView(figure->getName());
    frames.reportTo(state);
}

void windowPanSweeps(benchmark::State& state) {
    FrameTimer frames({.n = Dim3{100'003}});
    for (const SweepAxis over : {SweepAxis::N, SweepAxis::Block, SweepAxis::BlockByGrid, SweepAxis::Best})
        frames.timeSweep(over);
    frames.reportTo(state);
}

void windowPanPrintf(benchmark::State& state) {
    FrameTimer frames({.workload = "add-grid-stride", .n = Dim3{2 * kMaxPrintfCalls}, .timing = false});
    frames.timeView("printf");
    frames.reportTo(state);
}

BENCHMARK_CAPTURE(windowPanCells, add, "add", Dim3{1 << 28})->Apply(configureSingleReport);
BENCHMARK_CAPTURE(windowPanCells, transpose, "transpose", Dim3{4001, 3003})->Apply(configureSingleReport);
BENCHMARK_CAPTURE(windowPanCells, broken, "matrix-add-broken", Dim3{3001, 2003})
    ->Apply(configureSingleReport);
BENCHMARK(windowPanBlocks)->Apply(configureSingleReport);
BENCHMARK(windowPanSweeps)->Apply(configureSingleReport);
BENCHMARK(windowPanPrintf)->Apply(configureSingleReport);
BENCHMARK_CAPTURE(windowPanViews, lecture, "matmul-tiled", Dim3{45, 45}, 0)->Apply(configureSingleReport);
BENCHMARK_CAPTURE(windowPanViews, tenfold, "reduce", Dim3{10'007}, 0)->Apply(configureSingleReport);
BENCHMARK_CAPTURE(windowPanViews, large, "add-streams", Dim3{9'000'011}, 1500)->Apply(configureSingleReport);

}  // namespace
}  // namespace launchscope
