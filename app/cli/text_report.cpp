#include "cli/text_report.h"

#include <algorithm>
#include <ostream>

#include "cli/performance_report.h"
#include "cli/program_report.h"
#include "data/launch_format.h"
#include "data/names.h"
#include "execution/tolerance.h"
#include "metrics/advice.h"
#include "metrics/occupancy.h"
#include "metrics/program_summary.h"
#include "metrics/timing_status.h"
#include "metrics/verdict.h"
#include "scene/description.h"
#include "support/format.h"

namespace launchscope {
namespace {

std::string formatDeviceLine(const Device& device) {
    return formatText("{}, compute capability {}, {}, {}", device.name,
                      formatArchitecture(device.architecture()), formatBytes(device.memoryBytes),
                      formatCount(device.multiprocessors, "SM"));
}

std::string formatProcessorLine(const Processor& cpu) {
    return formatText("{}, {}", cpu.name, formatCount(cpu.threads, "thread"));
}

void writeLaunch(std::ostream& out, const LaunchResult& result) {
    const Launch& launch = result.launch;
    printText(out, "Device   {}\n",
              result.gpu ? formatDeviceLine(*result.gpu)
                         : "the interpreter, on " + formatProcessorLine(result.cpu));
    if (!result.recordedOn.empty()) printText(out, "Recorded {}\n", result.recordedOn);
    if (result.program) {
        printText(out, "Launch   {}: {}{}\n", *result.launchIndex,
                  formatLaunchLine(result.kernel.name, launch),
                  result.program->launches.size() > 1 ? "; see --launch K for another" : "");
    } else {
        printText(out, "Launch   {}, N = {}, {} memory\n", formatLaunchLine(result.kernel.name, launch),
                  formatSize(launch.n), getEnumName(launch.memory));
    }
    if (result.kernel.fileKernels.size() > 1)
        printText(out, "Kernels  {}\n", joinValues(result.kernel.fileKernels, ", "));
    for (const ArgumentInfo& argument : result.kernel.arguments) {
        printText(out, "Argument {} {} = {}{}{}{}\n", argument.type, argument.name, argument.value,
                  argument.pointer ? " elements" : "", argument.guessed ? ", guessed" : "",
                  argument.output ? ", output" : "");
    }
    if (!launch.blocking()) {
        printText(out, "Streams  {}, with {} of {}, {} first\n", launch.streams,
                  formatCount(launch.segments, "segment"), formatGroupedInteger(launch.segmentSize),
                  getEnumName(launch.order));
    }
    if (result.trace)
        printText(out, "Threads  {}, of which {} idle\n", formatGroupedInteger(launch.threads()),
                  formatGroupedInteger(result.trace->idle.count()));
}

void writeElement(std::ostream& out, const LaunchResult& result, uint64_t index) {
    const TracedBuffer& output = result.trace->buffers[result.trace->output];
    const AccessSummary writes = output.accesses.cell(index).writes();
    printText(out, "{}[{}]: ", output.name, index);
    if (writes.count == 0) return printText(out, "never written\n");
    const ThreadId owner = getOwnerThread(writes.lowest);
    printText(out, "{}, by {}", ui::formatEquation(result, output, index),
              describeThread(result.launch, owner));
    if (!result.launch.blocking())
        printText(out, " on stream {}", result.launch.locateThread(owner).segment.stream);
    if (getOwnerIteration(writes.lowest) != 0)
        printText(out, " in loop iteration {}", getOwnerIteration(writes.lowest));
    if (writes.count > 1) printText(out, ", the lowest of {}", formatCount(writes.count, "write"));
    if (output.wrong.contains(index)) printText(out, "; it should be {}", output.expected->text(index));
    out << '\n';
}

void writeElements(std::ostream& out, const LaunchResult& result, const OutputOptions& options) {
    if (result.trace->buffers.empty()) return;
    out << '\n';
    for (const uint64_t index : options.indices) writeElement(out, result, index);
    if (!options.indices.empty()) return;
    const uint64_t elementCount = result.trace->buffers[result.trace->output].values.size();
    const uint64_t listedCount =
        std::min(elementCount, options.elements.value_or(elementCount <= 128 ? elementCount : 5));
    for (uint64_t index = 0; index < listedCount && out; ++index) writeElement(out, result, index);
    if (listedCount < elementCount)
        printText(out, "... and {} more: see --index I and --elements all\n",
                  formatGroupedInteger(elementCount - listedCount));
}

void writePrintfOutput(std::ostream& out, const PrintfOutput& printed) {
    if (printed.calls.empty()) return;
    out << "\nprintf, in thread order:\n";
    for (const PrintfOutput::Call& call : printed.calls) out << call.text;
    if (!printed.calls.back().text.ends_with('\n')) out << '\n';
    if (printed.totalCalls > printed.calls.size())
        printText(out, "... and {}\n", formatCount(printed.totalCalls - printed.calls.size(), "more call"));
}

void writeTimings(std::ostream& out, const LaunchResult& result) {
    if (!result.request.timing || result.verdict == Verdict::LaunchRejected) return;
    out << '\n';
    for (const TimingKind& kind : kTimingKinds) {
        const std::optional<Timing>& timing = result.timings.*kind.field;
        if (!timing) continue;
        printText(out, "{:<21}{:>9}  {}", kind.label, formatDuration(timing->ms),
                  getEnumName(timing->source));
        if (timing->samples != 0) {
            printText(out, ", median of {}, interquartile range {} to {}", timing->samples,
                      formatDuration(timing->lowMs), formatDuration(timing->highMs));
        }
        out << '\n';
    }
    if (!result.timings.note.empty()) out << result.timings.note << '\n';
    if (result.gpuTimingStatus.isUnavailable())
        out << "No GPU times. " << describeGpuTimingStatus(result) << '\n';
}

/// Describes how closely the output matches the reference. Uses "equals" only for an exact match.
std::string describeMatch(const LaunchResult& result) {
    const bool hasOutput = result.trace && !result.trace->buffers.empty();
    const double difference = hasOutput ? findMaxDifference(result.trace->buffers[result.trace->output]) : 0;
    if (difference == 0) return "every element equals the reference";
    return formatText("every element is within tolerance, and at most {:.3g} from the reference", difference);
}

void writeVerdict(std::ostream& out, const LaunchResult& result) {
    for (const Finding& finding : listFindingsAndAdvice(result)) {
        printText(out, "\n{}{}: {}\n", getEnumName(finding.severity),
                  finding.line != 0 ? formatText(", line {}", finding.line) : "", finding.message);
        if (!finding.fix.empty()) printText(out, "  {}\n", finding.fix);
    }
    const std::array<std::string, 4> reasons{describeMatch(result), "the output differs from the reference",
                                             "there is no reference to compare the output with",
                                             "nothing ran"};
    const bool compared = result.verdict == Verdict::Correct || result.verdict == Verdict::Wrong;
    const bool hasOnlyLaunchErrors = result.verdict == Verdict::Wrong && !hasValueError(result);
    printText(out, "\nResult: {} ({}{})\n", getEnumName(result.verdict),
              hasOnlyLaunchErrors ? "the launch has an error, although the output matches the reference"
                                  : reasons.at(static_cast<size_t>(result.verdict)),
              compared && result.request.expected ? ", " + result.request.expected->name : "");
    for (const std::string& message : listVerdictQualifiers(result)) out << message << '\n';
}

void writeProgramReport(std::ostream& out, const LaunchResult& result, const OutputOptions& options) {
    writeProgramSummary(out, *result.program);
    out << '\n';
    if (result.trace) {
        writeLaunch(out, result);
        if (!options.indices.empty() || options.elements) writeElements(out, result, options);
        writeTimings(out, result);
        writePerformance(out, result, options.views.viewSettings);
    } else {
        out << describeMissingTrace(result) << '\n';
    }
    writeProgramVerdict(out, result);
}

}  // namespace

void writeReport(std::ostream& out, const LaunchResult& result, const OutputOptions& options) {
    if (result.program) return writeProgramReport(out, result, options);
    writeLaunch(out, result);
    if (result.trace) {
        writeElements(out, result, options);
        writePrintfOutput(out, result.trace->printed);
    }
    writeTimings(out, result);
    writePerformance(out, result, options.views.viewSettings);
    writeVerdict(out, result);
}

void writeMachine(std::ostream& out, const Machine& machine) {
    const auto writeLimits = [&](const LaunchLimits& limits) {
        printText(out, "  limits: {} per block, block size {}, grid size {}, {} of shared memory per block\n",
                  formatCount(limits.threadsPerBlock, "thread"), formatSize(limits.block),
                  formatSize(limits.grid), formatBytes(limits.sharedBytesPerBlock));
    };
    for (const Device& device : machine.gpus) {
        printText(out, "GPU {}: {}, {:.0f} GB/s at peak\n", device.index, formatDeviceLine(device),
                  device.peakBytesPerSecond / 1e9);
        writeLimits(device.limits);
    }
    if (machine.gpus.empty()) printText(out, "No GPU. {}\n", machine.noGpuReason);
    printText(out, "CPU: the interpreter, on {}\n", formatProcessorLine(machine.cpu));
    writeLimits({});
}

}  // namespace launchscope
