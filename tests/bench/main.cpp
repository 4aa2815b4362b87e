#include <QApplication>
#include <QProcess>
#include <QStandardPaths>
#include <fstream>
#include <iostream>

#include "bench.h"
#include "compiler/compiler_subprocess.h"
#include "execution/sampler.h"
#include "graphics/widgets.h"

namespace launchscope {

std::optional<ProcessResult> runProgram(const QString& name, const QStringList& arguments) {
    const QString siblingPath =
        QStandardPaths::findExecutable(name, {QCoreApplication::applicationDirPath()});
    QProcess process;
    const Stopwatch stopwatch;
    process.start(siblingPath.isEmpty() ? name : siblingPath, arguments);
    if (!process.waitForFinished(-1) || process.exitStatus() != QProcess::NormalExit ||
        process.exitCode() != 0)
        return std::nullopt;
    return ProcessResult{stopwatch.ms(), process.readAllStandardOutput()};
}

double readPeakMegabytes(const std::string& process) {
    std::ifstream status("/proc/" + process + "/status");
    std::string word;
    while (status >> word && word != "VmHWM:") continue;
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes * 1024 / 1e6;
}

bool requireGpu(benchmark::State& state, Engine& engine) {
    if (engine.getMachine().gpus.empty()) state.SkipWithError(engine.getMachine().noGpuReason.c_str());
    return !engine.getMachine().gpus.empty();
}

}  // namespace launchscope

int main(int argc, char** argv) try {
    launchscope::compile::runIfCompilerHelper(argc, argv);
    benchmark::Initialize(&argc, argv);
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    launchscope::ui::styleApplication();
    if (QApplication::arguments().contains(launchscope::kWindowModeArgument))
        return launchscope::runWindowMode();
    benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
