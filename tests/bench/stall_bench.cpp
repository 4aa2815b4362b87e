// The longest UI thread stall during each kind of long operation.

#include <QApplication>
#include <QKeyEvent>
#include <QPlainTextEdit>
#include <QTabBar>
#include <QTimer>
#include <fstream>

#include "data/run_limits.h"
#include "desktop/data_actions.h"
#include "desktop/dialogs.h"
#include "execution/sampler.h"
#include "export/image_export.h"
#include "files/recording_file.h"
#include "files/run_files.h"
#include "files/text_file.h"
#include "graphics/background_task.h"
#include "support/text.h"
#include "window_driver.h"

namespace launchscope {
namespace {

class StallMeter : public WindowDriver {
public:
    void measureStall(const std::string& name, const std::function<void()>& work) {
        double longest = 0;
        double busiest = 0;
        Stopwatch sinceHeartbeat;
        double cpuMsAtHeartbeat = getThreadCpuMs();
        QTimer heartbeat;
        QObject::connect(&heartbeat, &QTimer::timeout, [&] {
            longest = std::max(longest, std::exchange(sinceHeartbeat, {}).ms());
            const double cpu = getThreadCpuMs();
            busiest = std::max(busiest, cpu - std::exchange(cpuMsAtHeartbeat, cpu));
        });
        heartbeat.start(1);
        work();
        processEventsFor(60);
        worst_.add(name, longest, busiest);
    }

    void visitTabs() {
        auto* tabs = getWindow().findChild<QTabBar*>();
        for (int tab = tabs->count() - 1; tab >= 0; --tab)
            measureStall("tab " + tabs->tabText(tab).toStdString(), [&] { tabs->setCurrentIndex(tab); });
    }

    void waitForRun() {
        waitUntil([&] {
            return getScene().result.finished && getScene().result.request == getWindow().getRequest();
        });
    }

    void reportTo(benchmark::State& state) { worst_.reportTo(state); }

private:
    WorstCaseReporter worst_{50};
};

void windowStallInRun(benchmark::State& state, const Request& request) {
    StallMeter stalls;
    stalls.measureStall("run", [&] { stalls.run(request); });
    stalls.visitTabs();
    ui::SceneModel& model = stalls.getWindow().getModel();
    stalls.measureStall("select a block", [&] { model.select(ui::BlockSelection{1}); });
    stalls.measureStall("select a thread", [&] { model.select(ui::ThreadSelection{5}); });
    stalls.measureStall("select a copy", [&] { model.select(ui::OperationSelection{0}); });
    stalls.measureStall("show an input", [&] { model.showBuffer(0); });
    stalls.measureStall("leave", [&] { stalls.run({.workload = "add3"}); });
    stalls.reportTo(state);
}

void windowStallInFiles(benchmark::State& state) {
    StallMeter stalls;
    ui::MainWindow& window = stalls.getWindow();
    stalls.measureStall("sweep", [&] {
        window.showSingleView("sweep");
        window.beginSweep({});
        stalls.waitUntil([&] { return stalls.getScene().sweep->finished; });
        window.showSingleView("");
    });
    stalls.run({.n = Dim3{3'000'017}, .block = Dim3{32}});
    const LaunchResult result = stalls.getScene().result;
    const auto save = [&](const char* name, const std::function<void(const Sink&)>& write) {
        stalls.measureStall(name, [&] { saveInBackground(window, stalls.getPath(name), write); });
    };
    save("trace.csv", std::bind_front(writeTraceCsv, result));
    save("timelines.json", std::bind_front(writeChromeTrace, std::cref(result)));
    save("run.lscope", std::bind_front(writeRecording, Recording{result}));
    std::vector<ui::NamedImageExport> images = ui::makeImageExports(stalls.getScene());
    images.push_back({"window", ui::makeImageExport(*window.centralWidget())});
    for (const char* file : {"a.png", "a.svg", "a.pdf"}) {
        stalls.measureStall(file, [&] {
            ui::runInBackground(&window, "Drawing…", [&](const std::stop_token&) {
                for (const ui::NamedImageExport& view : images)
                    ui::saveImage(view.imageExport, {3840, 2160}, stalls.getPath(file));
            });
        });
    }
    stalls.measureStall("open a recording", [&] { stalls.getDocument().open(stalls.getPath("run.lscope")); });
    {
        std::ofstream numbers(stalls.getPath("in.csv").toStdString());
        for (int i = 0; i < 3'000'000; ++i) numbers << i % 1001 << '\n';
    }
    stalls.measureStall("open data", [&] {
        useDataFiles(window, {stalls.getPath("in.csv"), stalls.getPath("in.csv")});
        stalls.waitForRun();
    });
    stalls.reportTo(state);
}

/// Returns a source 300 bytes below the size limit: many device functions and one kernel.
std::string makeLongestSource() {
    std::string text;
    for (int i = 0; text.size() < kMaxSourceBytes - 300; ++i)
        text += formatText(
            "/* Scales by {0}. */\n__device__ float f{0}(float x) {{\n    return x * {0};\n}}\n\n", i);
    return text + "__global__ void last(float* out) {\n    out[threadIdx.x] = f7(2);\n}\n";
}

void windowStallInSource(benchmark::State& state) {
    StallMeter stalls;
    ui::MainWindow& window = stalls.getWindow();
    const std::string source = makeLongestSource();
    writeTextFile(stalls.getPath("long.cu").toStdString(), source);
    auto* editor = window.findChild<QPlainTextEdit*>("source");
    stalls.measureStall("open", [&] {
        stalls.getDocument().open(stalls.getPath("long.cu"));
        stalls.waitForRun();
        stalls.waitUntil([&] { return editor->document()->characterCount() > std::ssize(source); });
    });
    const auto press = [&](int key, Qt::KeyboardModifiers modifiers = {}, const QString& text = {}) {
        QKeyEvent event(QEvent::KeyPress, key, modifiers, text);
        QApplication::sendEvent(editor, &event);
        stalls.processEventsFor(60);
    };
    const auto type = [&](const QString& text) {
        for (const QChar character : text)
            press(character == '\n' ? Qt::Key_Return : Qt::Key_unknown, {}, character);
        // A partly typed edit may have failed to compile, and waitForRun would report that as the final
        // result.
        for (int attemptCount = 0; attemptCount < 200 && !stalls.getScene().resultIsCurrent; ++attemptCount)
            stalls.processEventsFor(100);
        stalls.waitForRun();
    };
    stalls.measureStall("go to the end", [&] { press(Qt::Key_End, Qt::ControlModifier); });
    stalls.measureStall("type at the end", [&] { type("// end\n"); });
    stalls.measureStall("go to the top", [&] { press(Qt::Key_Home, Qt::ControlModifier); });
    stalls.measureStall("type at the top", [&] { type("/* top */\n"); });
    stalls.measureStall("select all", [&] { press(Qt::Key_A, Qt::ControlModifier); });
    stalls.visitTabs();
    stalls.measureStall("leave", [&] { stalls.run({.workload = "add3"}); });
    stalls.reportTo(state);
}

BENCHMARK_CAPTURE(windowStallInRun, cells, Request{.n = Dim3{1 << 27}})->Apply(configureSingleReport);
BENCHMARK_CAPTURE(windowStallInRun, blocks, Request{.n = Dim3{33'000'000}, .block = Dim3{8}})
    ->Apply(configureSingleReport);
BENCHMARK_CAPTURE(windowStallInRun, segments,
                  Request{.workload = "add-streams", .n = Dim3{6'000'000}, .segment = 100})
    ->Apply(configureSingleReport);
BENCHMARK_CAPTURE(windowStallInRun, irregular, Request{.workload = "transpose", .n = Dim3{4001, 3003}})
    ->Apply(configureSingleReport);
BENCHMARK_CAPTURE(windowStallInRun, broken, Request{.workload = "matrix-add-broken", .n = Dim3{3001, 2003}})
    ->Apply(configureSingleReport);
BENCHMARK(windowStallInFiles)->Apply(configureSingleReport);
BENCHMARK(windowStallInSource)->Apply(configureSingleReport);

}  // namespace
}  // namespace launchscope
