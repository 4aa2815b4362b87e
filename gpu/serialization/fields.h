#pragma once

#include "data/program_run.h"
#include "execution/kernel_invocation.h"
#include "serialization/message.h"
#include "serialization/stored_array.h"

// The keys of the format, for the encoder and the decoder alike. A key that a file lacks leaves its field at
// the default, so keys may be added. None may be renamed or change its meaning.

namespace launchscope {

template <>
inline constexpr auto kNames<NoGpuTimesReason> =
    std::to_array<std::string_view>({"none", "launch_rejected", "timing_disabled", "unsafe_kernel",
                                     "kernel_not_modelled", "printf_not_modelled", "modelled_memory_exceeded",
                                     "gpu_failed", "output_mismatch", "saved_before_timing", "other"});
template <>
inline constexpr auto kNames<ElementType> = std::to_array<std::string_view>(
    {"int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float", "double"});
template <>
inline constexpr auto kNames<AccessKind> = std::to_array<std::string_view>({"read", "write", "atomic"});
template <>
inline constexpr auto kNames<FillKind> =
    std::to_array<std::string_view>({"random", "ramp", "constant", "file"});
template <>
inline constexpr auto kNames<record::Base> =
    std::to_array<std::string_view>({"zeros", "random", "ramp", "sum"});
template <>
inline constexpr auto kNames<record::MessageKind> = std::to_array<std::string_view>(
    {"recording", "run", "sweep", "cancel", "machine", "progress", "snapshot", "done", "failed"});

}  // namespace launchscope

namespace launchscope::record {

/// The `kind` of each shared object.
template <class T>
inline constexpr std::string_view kSharedKind = [] {
    if (std::is_same_v<T, HostArray>) return "array";
    if (std::is_same_v<T, DataFile>) return "numbers";
    if (std::is_same_v<T, ptx::Kernel>) return "ptx";
    if (std::is_same_v<T, KernelInvocation>) return "job";
    if (std::is_same_v<T, ProgramFile>) return "file";
    if (std::is_same_v<T, LaunchResult>) return "launch";
    if (std::is_same_v<T, ProgramRun>) return "program";
    if (std::is_same_v<T, Trace>) return "trace";
    return std::is_same_v<T, StreamTimeline> ? "streams" : "blocks";
}();

// clang-format off
void visitFields(auto& f, DataFile& v) {
    f("name", v.name)("shape", v.shape)("values", v.values)("channels", v.channels)
     ("finest_digit", v.finestDigit)("most_digits", v.maxDigitCount)("lines", v.lines)
     ("is_text", v.isText)("may_be_text", v.mayBeText);
}
void visitFields(auto& f, BufferFill& v) { f("kind", v.kind)("constant", v.constant)("numbers", v.numbers); }
void visitFields(auto& f, ArgumentChoice& v) { f("value", v.value)("fill", v.fill); }
void visitFields(auto& f, KernelFile& v) {
    f("name", v.name)("text", v.text)("headers", v.headers)("defines", v.defines)("kernel", v.kernel)
     ("arguments", v.arguments)("shared_bytes", v.sharedBytes)("header_errors", v.headerErrors);
}
void visitFields(auto& f, GridChoice& v) { f("blocks", v.blocks); }
void visitFields(auto& f, ProgramFile& v) { f("name", v.name).bytes("bytes", v.bytes); }
void visitFields(auto& f, ProgramOptions& v) {
    f("other_sources", v.otherSources)("arguments", v.arguments)("timeout_seconds", v.timeoutSeconds)
     ("selected_launch", v.selectedLaunch);
    // A client has its own input. Only a request can give consent, so neither a file nor a reply can.
    const bool isRequest = f.getMessageKind() == MessageKind::Run;
    if (isRequest) f("input_files", v.inputFiles)("no_sandbox", v.isSandboxDisabled);
    if (isRequest || f.getMessageKind() == MessageKind::Recording) f("stdin", v.standardInput);
}
void visitFields(auto& f, Request& v) {
    f("workload", v.workload)("file", v.file)("n", v.n)("block", v.block)("grid", v.grid)("streams", v.streams)
     ("segment", v.segment)("memory", v.memory)("order", v.order)("work", v.work)("inputs", v.inputs)
     ("expected", v.expected)("backend", v.backend)("device", v.device)("profile", v.profile)("timing", v.timing)
     ("timelines", v.timelines)("cpu_times", v.cpuTimes)("recorded_times", v.recordedTimes)
     ("program", v.program);
}
void visitFields(auto& f, Launch& v) {
    f("n", v.n)("grid", v.grid)("block", v.block)("last_grid", v.lastGrid)("last_block", v.lastBlock)
     ("streams", v.streams)("segment_size", v.segmentSize)("segments", v.segments)("shared_bytes", v.sharedBytes)
     ("memory", v.memory)("order", v.order)("work", v.work)("elements_per_thread", v.elementsPerThread);
}

void visitFields(auto& f, LaunchLimits& v) {
    f("threads_per_block", v.threadsPerBlock)("block", v.block)("grid", v.grid)
     ("shared_bytes_per_block", v.sharedBytesPerBlock)("opt_in_shared_bytes_per_block", v.optInSharedBytesPerBlock);
}
void visitFields(auto& f, Device& v) {
    f("index", v.index)("name", v.name)("major", v.major)("minor", v.minor)("memory_bytes", v.memoryBytes)
     ("multiprocessors", v.multiprocessors)("cache_bytes", v.cacheBytes)("copy_engines", v.copyEngines)
     ("peak_bytes_per_second", v.peakBytesPerSecond)("drives_display", v.drivesDisplay)("limits", v.limits);
}
void visitFields(auto& f, Processor& v) { f("name", v.name)("threads", v.threads); }
void visitFields(auto& f, Machine& v) { f("gpus", v.gpus)("why_no_gpu", v.noGpuReason)("cpu", v.cpu); }

void visitFields(auto& f, KernelResources& v) { f("registers", v.registers)("shared_bytes", v.sharedBytes); }
void visitFields(auto& f, ArgumentInfo& v) {
    f("name", v.name)("type", v.type)("pointer", v.pointer)("value", v.value)("guessed", v.guessed)
     ("shape", v.shape)("fill", v.fill)("output", v.output);
}
void visitFields(auto& f, Diagnostic& v) { f("line", v.line)("severity", v.severity)("message", v.message); }
void visitFields(auto& f, KernelInfo& v) {
    f("name", v.name)("source", v.source)("builtins", v.builtins)("input_operator", v.inputOperator)
     ("resources", v.resources)("file_kernels", v.fileKernels)("arguments", v.arguments)("warnings", v.warnings)
     ("missing_headers", v.missingHeaders);
}

void visitFields(auto& f, StoredArray& v) {
    f("type", v.type)("count", v.count)("base", v.base)("seed", v.seed)("terms", v.terms)
     ("differing", v.differing)("values", v.values);
}
void visitFields(auto& f, KernelBuffer& v) {
    f("name", v.name)("shape", v.shape)("initial", v.initial)("input", v.input)("output", v.output);
}
void visitFields(auto& f, BufferArgument& v) { f("buffer", v.buffer)("byte_offset", v.byteOffset); }
void visitFields(auto& /*f*/, LengthArgument& /*v*/) {}
void visitFields(auto& /*f*/, WorkArgument& /*v*/) {}
void visitFields(auto& f, std::pair<uint64_t, BufferArgument>& v) {
    f("offset", v.first);
    visitFields(f, v.second);
}
void visitFields(auto& f, StructArgument& v) { f("bytes", v.bytes)("pointers", v.pointers); }
void visitFields(auto& f, Argument& v) {
    f.template choice<BufferArgument>("pointer", v).template choice<LengthArgument>("length", v)
     .template choice<WorkArgument>("work", v).template choice<ValueArgument>("value", v)
     .template choice<StructArgument>("struct", v);
}
void visitFields(auto& f, KernelInvocation& v) {
    f("ptx", v.kernel)("launch", v.launch)("buffers", v.buffers)("arguments", v.arguments)
     ("loop_budget", v.loopBudget)("variable_buffers", v.variableBuffers)("constants", v.constants)
     ("indirect_access", v.allowsIndirectAccess);
}

void visitFields(auto& f, AccessRunList::Storage& v) { f("runs", v.runs)("repeats", v.repeats)("shifts", v.shifts); }
void visitFields(auto& f, TraceLayer& v) { f("kind", v.kind)("shift", v.shift)("units", v.units); }
void visitFields(auto& f, BufferTrace& v) { f("elements", v.elements)("layers", v.layers)("outside", v.outside); }
void visitFields(auto& f, TracedBuffer& v) {
    // The reference goes first, so that the values are stored as their differences from it.
    f("name", v.name)("shape", v.shape)("output", v.output)("expected", v.expected)("values", v.values)
     ("accesses", v.accesses)("unwritten", v.unwritten)("contested", v.raced)("wrong", v.wrong);
}
void visitFields(auto& f, PrintfOutput::Call& v) { f("thread", v.thread)("text", v.text); }
void visitFields(auto& f, PrintfOutput& v) { f("calls", v.calls)("total_calls", v.totalCalls); }
void visitFields(auto& f, Trace& v) { f("buffers", v.buffers)("output", v.output)("idle", v.idle)("printed", v.printed); }

void visitFields(auto& f, Finding& v) {
    f("kind", v.kind)("severity", v.severity)("buffer", v.buffer)("space", v.space)("count", v.count)
     ("first", v.first)("thread", v.thread)("line", v.line)("message", v.message)("fix", v.fix)
     ("fixed_request", v.fixedRequest)("buffer_elements", v.bufferElements)("launch_index", v.launchIndex)
     ("host_line", v.hostLine)("file", v.file)("host_file", v.hostFile);
}
void visitFields(auto& f, CheckCoverage& v) { f("all", v.all)("sample", v.sample)("sentence", v.message); }
void visitFields(auto& f, SettingDifference& v) { f("name", v.name)("file_value", v.fileValue)("run_value", v.runValue); }
void visitFields(auto& f, FileComparison& v) { f("settings", v.settings)("unreduced_n", v.unreducedN); }
void visitFields(auto& f, AccessCost& v) {
    f("line", v.line)("space", v.space)("access", v.access)("buffer", v.buffer)("requests", v.requests)
     ("transactions", v.transactions)("ideal_transactions", v.idealTransactions);
}
void visitFields(auto& f, BranchCost& v) {
    f("line", v.line)("branches", v.branches)("divergent", v.divergent)("lone", v.lone);
}

void visitFields(auto& f, Timing& v) {
    f("ms", v.ms)("low_ms", v.lowMs)("high_ms", v.highMs)("samples", v.samples)("first_ms", v.firstMs)
     ("source", v.source);
}
void visitFields(auto& f, Timings& v) {
    for (const TimingKind& kind : kTimingKinds) f(kind.key, v.*kind.field);
    f("note", v.note);
}
void visitFields(auto& f, Interval& v) { f("begin", v.begin)("end", v.end); }
void visitFields(auto& f, StreamTimeline& v) {
    f("operations", v.operations)("wait", v.wait)("source", v.source)("method", v.method)
     ("why_not_cupti", v.noCuptiReason);
}
void visitFields(auto& f, BlockTimeline& v) {
    f("blocks", v.blocks)("multiprocessors", v.multiprocessors)("clock_step_us", v.clockStepUs)("source", v.source);
}

void visitFields(auto& f, LaunchResult& v) {
    // The invocation precedes the trace, so that a sum's inputs are known when its output is stored.
    f("request", v.request)("launch", v.launch)("kernel", v.kernel)("gpu", v.gpu)("modelled_gpu", v.modelledGpu)
     ("recorded_gpu", v.recordedGpu)("cpu", v.cpu)("recorded_on", v.recordedOn)("verdict", v.verdict)
     ("findings", v.findings)("job", v.invocation)("trace", v.trace)("checked", v.checked)("accesses", v.accesses)
     ("branches", v.branches)("advice", v.advice)("timings", v.timings)("streams", v.streams)("blocks", v.blocks)
     ("no_gpu_times_reason", v.gpuTimingStatus.reason)("why_no_gpu_times", v.gpuTimingStatus.detail)
     ("notices", v.notices)
     ("finished", v.finished)("file_comparison", v.fileComparison)("costs_estimated", v.costsEstimated)
     ("program", v.program)("launch_index", v.launchIndex)("what_if", v.isWhatIf);
}
void visitFields(auto& f, ProgramSource& v) { f("name", v.name)("text", v.text); }
void visitFields(auto& f, Allocation& v) { f("name", v.name)("type", v.type)("shape", v.shape)("kind", v.kind); }
void visitFields(auto& f, ProgramCall& v) {
    f("kind", v.kind)("function", v.function)("file", v.location.file)("line", v.location.line)("stream", v.stream)
     ("allocation", v.allocation)("bytes", v.bytes)("launch", v.launch)("host", v.host)("device", v.device)
     ("error", v.error);
}
void visitFields(auto& f, ProgramLaunch& v) {
    f("call", v.call)("grid", v.grid)("block", v.block)("kernel_file", v.kernelFile)("result", v.result);
}
void visitFields(auto& f, ProgramRun& v) {
    f("allocations", v.allocations)("launches", v.launches)("sources", v.sources)("calls", v.calls)
     ("findings", v.findings)("verdict", v.verdict)("unchecked", v.uncheckedParts)("notices", v.notices)("cpu", v.cpu)
     ("exit_status", v.exitStatus)("finished", v.finished).bytes("stdout", v.standardOutput)
     .bytes("stderr", v.standardError);
    if (f.getMessageKind() != MessageKind::Recording) f("output_files", v.outputFiles);
}
void visitFields(auto& f, SweepPlan& v) { f("request", v.request)("over", v.over)("values", v.values)("grids", v.grids); }
void visitFields(auto& f, SweepPoint& v) {
    f("request", v.request)("launch", v.launch)("value", v.value)("verdict", v.verdict)("problem", v.problem)
     ("timings", v.timings)("bytes", v.bytes);
}
void visitFields(auto& f, Sweep& v) {
    f("plan", v.plan)("base", v.base)("current", v.current)("points", v.points)("note", v.note)
     ("finished", v.finished);
}
void visitFields(auto& f, Message& v) {
    f("kind", v.kind)("job", v.taskId)("program", v.program)("date", v.date)("request", v.request)("plan", v.plan)
     ("machine", v.machine)("result", v.result)("sweep", v.sweep)("text", v.text)("fraction", v.fraction)
     ("diagnostics", v.diagnostics)("kernels", v.kernels);
}
// clang-format on

}  // namespace launchscope::record
