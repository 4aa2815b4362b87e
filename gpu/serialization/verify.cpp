#include "serialization/verify.h"

#include <algorithm>

#include "data/address_map.h"
#include "execution/binding.h"
#include "metrics/performance.h"
#include "ptx/kernel.h"
#include "serialization/packet.h"

namespace launchscope::record {
namespace {

constexpr int kMaxMultiprocessorCount = 4096;
constexpr uint32_t kMaxShift = 5;
constexpr uint64_t kMaxVariableBytes = uint64_t{1} << 32;

constexpr uint64_t kMaxDynamicSharedBytes = uint64_t{1} << 20;  ///< Above every GPU's opt-in limit.
constexpr const char* kSizesDisagree = "the sizes of a buffer disagree";
constexpr const char* kInvalidThread = "it refers to a thread outside its launch";
constexpr const char* kInvalidTime = "it has an invalid time";

/// Accepts milliseconds or microseconds. Returns false for NaN.
bool isTime(double time) {
    return time >= 0 && time < 1e12;
}

bool endsAtOrBefore(const IndexSet& set, uint64_t end) {
    return set.empty() || set.ranges().back().end <= end;
}

bool endsAtOrBefore(const AccessRunList& runs, uint64_t end) {
    AccessRunList::Cursor past = runs.begin();
    past.seek(end);
    return past.atEnd();
}

bool matchesShape(const TypedArray& values, const Dim3& shape) {
    return values.array && values.size() == shape.volume() && shape.x <= kMaxElements &&
           shape.y <= kMaxElements && shape.z <= kMaxElements;
}

/// Whether the steps lead from `head` to `tail` without wrapping, so that all values lie between the two.
template <class T>
bool isMonotonic(T head, T tail, T step, uint32_t steps) {
    return steps < 2 || (tail >= head ? (tail - head) / steps == step : (head - tail) / steps == T{0} - step);
}

void verifyThreads(const AccessRunList& runs, uint64_t threads) {
    for (const AccessRun& run : runs) {
        const AccessSummary tail = run.at(run.end() - 1);
        const uint32_t steps = run.length - 1;
        const bool monotonic = isMonotonic(run.start.lowest, tail.lowest, run.lowestStep, steps) &&
                               isMonotonic(run.start.highest, tail.highest, run.highestStep, steps);
        for (uint64_t unit = run.first; unit < run.end(); unit += monotonic ? std::max(steps, 1U) : 1)
            require(getOwnerThread(run.at(unit).lowest) < threads && run.at(unit).highest < threads,
                    kInvalidThread);
    }
}

void verifyThreads(const Trace& trace, uint64_t threads) {
    for (const TracedBuffer& buffer : trace.buffers) {
        for (const TraceLayer& layer : buffer.accesses.layers) verifyThreads(layer.units, threads);
        verifyThreads(buffer.accesses.outside, threads);
    }
    require(trace.idle.count() == trace.idle.count({0, threads}), kInvalidThread);
    for (const PrintfOutput::Call& call : trace.printed.calls) require(call.thread < threads, kInvalidThread);
}

void verifyExecutedLaunch(const Launch& launch) {
    const LaunchLimits limits;
    for (const Dim3& block : {launch.block, launch.lastBlock})
        require(block.volume() != 0 && block.volume() <= limits.threadsPerBlock, "its block size is invalid");
    require(launch.grid.volume() != 0 && launch.lastGrid.volume() != 0 && launch.threads() <= kMaxThreads &&
                launch.lastGrid.volume() <= launch.grid.volume() &&
                launch.lastBlock.volume() <= launch.block.volume() &&
                (launch.segments > 1 || (launch.lastGrid == launch.grid && launch.lastBlock == launch.block)),
            "its grid size is invalid");
    require(launch.elements() != 0 && launch.elements() <= kMaxElements &&
                launch.segments == divideRoundingUp(launch.elements(), launch.segmentSize) &&
                launch.sharedBytes <= kMaxDynamicSharedBytes,
            "its N, segment count or shared memory size is invalid");
}

void verifyTimelines(const LaunchResult& result) {
    const Launch& launch = result.launch;
    require(getTimedDevice(result) != nullptr || (!result.streams && !result.blocks),
            "its times have no GPU");
    require(!result.blocks || result.blocks->blocks.size() == launch.blocks(),
            "its block timeline does not match its launch");
    if (!result.streams) return;
    for (const Operation& operation : result.streams->operations) {
        const bool named = operation.kind == OperationKind::Kernel || !result.trace ||
                           operation.buffer < result.trace->buffers.size();
        require(named && operation.segment < launch.segments &&
                    operation.stream == operation.segment % launch.streams,
                "its stream timeline does not match its launch");
    }
}

void verifyInvocation(const KernelInvocation& invocation, const LaunchResult& result) {
    require(result.trace && invocation.launch == result.launch &&
                invocation.buffers.size() == result.trace->buffers.size(),
            "its kernel invocation does not match its trace");
    for (size_t i = 0; i < invocation.buffers.size(); ++i) {
        const TracedBuffer& traced = result.trace->buffers[i];
        require(invocation.buffers[i].shape == traced.shape &&
                    invocation.buffers[i].initial.type == traced.values.type,
                kSizesDisagree);
    }
}

void verifyLaunchResult(const LaunchResult& result, bool hasRun) {
    require(hasRun || (!result.trace && !result.streams && !result.blocks), "a rejected launch has a trace");
    if (hasRun) verifyExecutedLaunch(result.launch);
    if (result.trace) verifyThreads(*result.trace, result.launch.threads());
    for (const std::vector<Finding>* list : {&result.findings, &result.advice}) {
        for (const Finding& finding : *list)
            require(!finding.thread || (hasRun && *finding.thread < result.launch.threads()), kInvalidThread);
    }
    if (result.invocation) verifyInvocation(*result.invocation, result);
    verifyTimelines(result);
}

void verifyVariableContents(const KernelInvocation& invocation) {
    constexpr const char* kVariableMismatch = "its variables do not fit its kernel";
    for (const auto& [name, buffer] : invocation.variableBuffers)
        require(buffer < invocation.buffers.size(), kVariableMismatch);
    for (const ptx::Variable& variable : invocation.kernel->variables) {
        const auto constant = invocation.constants.find(variable.name);
        require(constant == invocation.constants.end() || constant->second.size() <= variable.bytes,
                kVariableMismatch);
    }
}

}  // namespace

void verify(const DataFile& dataFile) {
    const auto hasValues = [](const LineRun& run) { return run.valuesInLine != 0; };
    require(dataFile.values.size() == dataFile.shape.volume() &&
                std::ranges::all_of(dataFile.lines, hasValues) &&
                (dataFile.lines.empty() || dataFile.lines.front().firstValue == 0),
            "the sizes of a data file disagree");
}

void verify(const BufferFill& fill) {
    require(fill.kind != FillKind::File || fill.numbers, "a data file is missing");
}

void verify(const KernelFile& file) {
    require(file.text.size() <= kMaxSourceBytes, "its source is too long");
}

void verify(const Launch& launch) {
    require(launch.streams != 0 && launch.streams <= kMaxStreams && launch.segments != 0 &&
                launch.segments <= kMaxSegments && launch.segmentSize != 0 && launch.elementsPerThread != 0,
            "its stream count or segment count is out of range");
}

void verify(const Device& device) {
    require(device.multiprocessors > 0 && device.multiprocessors <= kMaxMultiprocessorCount &&
                device.major >= 0 && device.major < 100 && device.minor >= 0 && device.minor < 10,
            "its GPU properties are invalid");
}

void verify(const Machine& machine) {
    for (int index = 0; const Device& gpu : machine.gpus)
        require(gpu.index >= index++, "its GPU properties are invalid");
}

void verify(const KernelResources& resources) {
    require(resources.registers >= 0 && resources.registers <= 255 && resources.sharedBytes >= 0 &&
                uint64_t(resources.sharedBytes) <= LaunchLimits{}.sharedBytesPerBlock * 1024,
            "its kernel's register count or shared memory size is invalid");
}

void verify(const StoredArray& array) {
    const auto fits = [&](const TypedArray& term) {
        return term.type == array.type && term.size() == array.count;
    };
    require(array.count <= kMaxElements && endsAtOrBefore(array.differing, array.count) &&
                array.values.size() == array.differing.count() * getElementSize(array.type) &&
                (array.base == Base::Sum) != array.terms.empty() && array.terms.size() <= kMaxSlots &&
                std::ranges::all_of(array.terms, fits),
            kSizesDisagree);
}

void verify(const KernelBuffer& buffer) {
    require(matchesShape(buffer.initial, buffer.shape), kSizesDisagree);
}

void verify(const KernelInvocation& invocation) {
    constexpr const char* kArgumentMismatch = "its arguments do not fit its kernel";
    require(invocation.kernel && invocation.arguments.size() == invocation.kernel->parameters.size(),
            kArgumentMismatch);
    for (size_t i = 0; i < invocation.arguments.size(); ++i) {
        const uint64_t bytes = invocation.kernel->parameters[i].bytes;
        for (const auto& [offset, pointer] : getPointerFields(invocation.arguments[i])) {
            require(pointer.buffer < invocation.buffers.size() && offset <= bytes &&
                        bytes - offset >= sizeof(uint64_t),
                    kArgumentMismatch);
        }
    }
    uint64_t bytes = 0;
    for (const ptx::Variable& variable : invocation.kernel->variables)
        bytes += std::min(variable.bytes, kMaxVariableBytes);
    require(bytes < kMaxVariableBytes &&
                invocation.kernel->getStaticSharedBytes() <= LaunchLimits{}.sharedBytesPerBlock,
            "its kernel's variables are too large");
    verifyVariableContents(invocation);
}

void verify(const AccessRunList::Storage& storage) {
    constexpr const char* kRunsOutOfOrder = "its access runs are out of order";
    size_t next = 0;
    uint64_t end = 0;
    const auto verifyRunsUntil = [&](size_t until) {
        require(until >= next && until <= storage.runs.size(), kRunsOutOfOrder);
        for (; next < until; end = storage.runs[next++].end()) {
            const AccessRun& run = storage.runs[next];
            require(run.first >= end && run.length != 0 && run.start.count != 0, kRunsOutOfOrder);
        }
    };
    for (const AccessRunList::Repeat& repeat : storage.repeats) {
        verifyRunsUntil(repeat.firstRun);
        verifyRunsUntil(size_t{repeat.firstRun} + repeat.runs);
        require(repeat.runs != 0 && repeat.times != 0 &&
                    size_t{repeat.firstShift} + repeat.runs <= storage.shifts.size() &&
                    repeat.period >= end - storage.runs[repeat.firstRun].first,
                kRunsOutOfOrder);
        end += std::min(uint64_t{repeat.times - 1} * repeat.period, kMaxElements + 1);
    }
    verifyRunsUntil(storage.runs.size());
    require(end <= kMaxElements, kRunsOutOfOrder);
}

void verify(const TracedBuffer& buffer) {
    const uint64_t elements = buffer.accesses.elements;
    require(matchesShape(buffer.values, buffer.shape) && elements == buffer.shape.volume() &&
                (!buffer.expected || (matchesShape(*buffer.expected, buffer.shape) &&
                                      buffer.expected->type == buffer.values.type)) &&
                (buffer.expected || buffer.wrong.empty()) && endsAtOrBefore(buffer.unwritten, elements) &&
                endsAtOrBefore(buffer.raced, elements) && endsAtOrBefore(buffer.wrong, elements) &&
                endsAtOrBefore(buffer.accesses.outside, 2 * kOutsideMargin),
            kSizesDisagree);
    for (const TraceLayer& layer : buffer.accesses.layers)
        require(layer.shift <= kMaxShift && endsAtOrBefore(layer.units, elements >> layer.shift),
                kSizesDisagree);
}

void verify(const Trace& trace) {
    require(trace.output < std::max<size_t>(trace.buffers.size(), 1) && trace.buffers.size() <= kMaxSlots,
            "its output index or buffer count is out of range");
    require(trace.printed.calls.size() <= std::min(kMaxPrintfCalls, trace.printed.totalCalls),
            "it has too many printf records");
}

void verify(const AccessCost& cost) {
    require(cost.requests != 0 && cost.idealTransactions != 0, "an access has no requests or transactions");
}

void verify(const Timing& timing) {
    for (const double ms : {timing.ms, timing.lowMs, timing.highMs, timing.firstMs.value_or(0)})
        require(isTime(ms), kInvalidTime);
}

void verify(const Interval& interval) {
    require(isTime(std::abs(interval.begin)) && isTime(interval.length()), kInvalidTime);
}

void verify(const StreamTimeline& timeline) {
    require(!timeline.operations.empty(), "a timeline is empty");
    for (const Operation& operation : timeline.operations) {
        require(static_cast<size_t>(operation.kind) < kNames<OperationKind>.size(),
                "an operation has an unknown kind");
        verify(operation.host);
        verify(operation.device);
    }
}

void verify(const BlockTimeline& timeline) {
    require(timeline.multiprocessors <= kMaxMultiprocessorCount && isTime(timeline.clockStepUs),
            "its GPU properties are invalid");
    for (const BlockRun& run : timeline.blocks) {
        require(run.multiprocessor < timeline.multiprocessors, "a block's SM index is out of range");
        require(isTime(run.begin) && isTime(run.end - run.begin), kInvalidTime);
    }
}

void verify(const LaunchResult& result) {
    require(result.request.program.has_value() == (result.program != nullptr),
            "its request and its result disagree about being a program");
    if (!result.program) {
        require(!result.launchIndex && !result.isWhatIf, "it selects a launch without a program");
        return verifyLaunchResult(result, result.verdict != Verdict::LaunchRejected);
    }
    verifyLaunchResult(result, result.trace != nullptr);
    verifyProgramReferences(result);
}

void verifyProgramLaunchResult(const LaunchResult& result) {
    require(!result.program && !result.launchIndex && !result.isWhatIf,
            "a launch of its program has a program of its own");
    verifyLaunchResult(result, result.trace != nullptr);
}

void verify(const Sweep& sweep) {
    require(sweep.plan.values.size() <= 10'000 && sweep.plan.grids.size() <= 10'000, "its sweep is too long");
}

}  // namespace launchscope::record
