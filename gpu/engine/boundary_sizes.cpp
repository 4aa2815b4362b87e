#include <algorithm>

#include "data/launch_format.h"
#include "engine/runner.h"
#include "support/format.h"

namespace launchscope {
namespace {

/// Returns sizes just above and just below a multiple of the block size, and sizes below one block.
std::vector<Dim3> listBoundarySizes(const Launch& launch) {
    const uint64_t x = std::max<uint64_t>(launch.block.x, 2);
    const uint64_t y = std::max<uint64_t>(launch.block.y, 2);
    if (launch.n.rank() == 2) return {{4 * x + 1, 2 * y + 3}, {2 * x - 1, 5 * y - 3}, {x / 2 + 1, y + 1}};
    if (launch.blocks() == 1 && launch.elements() <= x) return {{x - 1}, {x / 2 + 1}, {1}};
    return {{3 * x + 1}, {4 * x - 1}, {x / 2 + 1}, {1}};
}

/// Returns the request of `first` without the data files and arguments that fix its sizes.
Request makeResizableRequest(const LaunchResult& first) {
    Request request = first.request;
    const Dim3& n = first.launch.n;
    request.inputs.clear();
    request.expected.reset();
    if (!request.file) return request;
    for (auto& [name, choice] : request.file->arguments) {
        if (choice.fill && choice.fill->kind == FillKind::File) choice.fill.reset();
    }
    for (const ArgumentInfo& argument : first.kernel.arguments) {
        const auto hasValue = [&](uint64_t size) {
            return argument.value == toString(size) || argument.value == formatGroupedInteger(size);
        };
        const bool isSize = argument.pointer
                                ? argument.shape.volume() == n.volume()
                                : hasValue(n.x) || hasValue(n.volume()) || (n.y > 1 && hasValue(n.y));
        if (isSize && !argument.guessed) request.file->arguments[argument.name].value.clear();
    }
    return request;
}

Severity getWorstSeverity(const LaunchResult& result) {
    return result.findings.empty() ? Severity::Note : result.findings.front().severity;
}

}  // namespace

LaunchResult runBoundarySizes(const Request& request, const RunLaunch& run, const TaskControl& control,
                              const Engine::Publish& onTrial) {
    Request trial = request;
    trial.timing = false;
    LaunchResult first = run(trial, control);
    const Launch& launch = first.launch;
    trial = makeResizableRequest(first);
    if (request.grid && request.file) trial.grid = GridChoice{};
    std::optional<LaunchResult> worst;
    std::vector<std::string> sizes;
    for (const Dim3& size : listBoundarySizes(launch)) {
        trial.n = size;
        LaunchResult result = run(trial, control);
        sizes.push_back(formatSize(result.launch.n));
        onTrial(result);
        // A grid that rounds down to zero blocks is less informative than the unwritten elements at an
        // earlier size.
        if (result.verdict == Verdict::LaunchRejected && worst && !worst->findings.empty()) continue;
        if (!worst || getWorstSeverity(result) < getWorstSeverity(*worst) || worst->findings.empty())
            worst = std::move(result);
        if (getWorstSeverity(*worst) == Severity::Error) break;
    }
    // The trials drop the data files, so they can miss an error that the request itself has.
    if (getWorstSeverity(first) == Severity::Error && getWorstSeverity(*worst) != Severity::Error)
        worst = std::move(first);
    worst->notices.push_back(formatText("Tried N = {}. {}", joinValues(sizes, "; "),
                                        worst->findings.empty()
                                            ? "None has a finding."
                                            : "This is the run at " + formatSize(worst->launch.n) + "."));
    return std::move(*worst);
}

}  // namespace launchscope
