// Lessons and the steps view without a GPU, in the real window at 1280x720.

#include <QCoreApplication>
#include <QEventLoop>
#include <QTimer>
#include <algorithm>

#include "bench.h"
#include "desktop/controller.h"
#include "desktop/lesson_player.h"
#include "execution/sampler.h"
#include "views/catalogue.h"
#include "views/warp/warp_focus.h"

namespace launchscope {
namespace {

void waitForLog(ui::SceneModel& model) {
    QEventLoop loop;
    QObject::connect(&model, &ui::SceneModel::logArrived, &loop, &QEventLoop::quit);
    while (!ui::WarpFocus(model.getScene()).log) loop.exec();
}

/// Time from entering a step until its view is painted. Timings and sweeps arrive later.
void lessonStepToPicture(benchmark::State& state) {
    Controller controller;
    ui::MainWindow& window = controller.getWindow();
    LessonPlayer player(window);
    window.resize(1280, 720);
    window.show();
    QEventLoop loop;
    QObject::connect(&window.getModel(), &ui::SceneModel::resultChanged, &loop, &QEventLoop::quit);
    std::vector<double> times;
    for (const Lesson& lesson : getBuiltInLessons()) {
        for (LessonStep step : lesson.steps) {
            step.request.backend = BackendChoice::Cpu;
            const Stopwatch stopwatch;
            player.open({lesson.name, lesson.title, {step}});
            player.showNext();  // Shows the answer, where there is a question.
            loop.exec();
            if (dynamic_cast<const ui::LogFigure*>(ui::findFigure(step.view))) waitForLog(window.getModel());
            window.repaint();
            times.push_back(stopwatch.ms());
            if (times.back() == std::ranges::max(times)) state.SetLabel("worst: " + step.title);
            QEventLoop reading;
            QTimer::singleShot(300, &reading, &QEventLoop::quit);
            reading.exec();
        }
    }
    state.counters["worst_ms"] = std::ranges::max(times);
    reportTime(state, summariseSamples(times).ms);
}

/// The longest UI thread stall while a block with a long log is selected, replayed and painted.
void longBlockStall(benchmark::State& state) {
    ui::MainWindow window(listWorkloads());
    window.resize(1280, 720);
    window.showSingleView("steps");
    window.show();
    std::vector<double> times;
    const auto timed = [&](const auto& act) {
        const Stopwatch stopwatch;
        act();
        window.repaint();
        times.push_back(stopwatch.ms());
    };
    for (const auto& [workload, n] : {std::pair{"matmul-naive", Dim3{1024, 16}},
                                      {"matmul-naive", Dim3{480, 16}},
                                      {"matmul-tiled", Dim3{1024, 16}},
                                      {"scan", Dim3{100'000}}}) {
        window.showResult(
            Engine().run({.workload = workload, .n = n, .backend = BackendChoice::Cpu, .timing = false}));
        QCoreApplication::processEvents();
        for (uint64_t block = 0; block < 3; ++block) {
            timed([&] { window.getModel().select(ui::BlockSelection{block}); });
            waitForLog(window.getModel());
            timed([] {});
        }
    }
    state.counters["worst_ms"] = std::ranges::max(times);
    reportTime(state, summariseSamples(times).ms);
}

BENCHMARK(lessonStepToPicture)->Apply(configureSingleReport);
BENCHMARK(longBlockStall)->Apply(configureSingleReport);

}  // namespace
}  // namespace launchscope
