#pragma once

#include "data/launch_result.h"
#include "data/workload_info.h"

// Synthetic results, so that the views are tested without the engine or a GPU.

namespace launchscope::samples {

inline std::vector<WorkloadInfo> makeWorkloads() {
    return {{"add", "Adds two vectors.", {.n = {4096}, .block = Dim3{512}}, true, true},
            {"other", "Has one block.", {.n = {100}, .grid = {Dim3{1}}}, false}};
}

/// Each element is its index times `factor`. Only the first million are set, so a huge buffer costs no
/// memory.
inline TracedBuffer makeBuffer(const std::string& name, uint64_t n, uint64_t accessed, AccessKind kind,
                               int factor) {
    auto array = std::make_shared<HostArray>(n * sizeof(int32_t));
    const auto values = array->as<int32_t>();
    for (uint64_t i = 0; i < std::min<uint64_t>(n, 1'000'000); ++i) values[i] = int32_t(i) * factor;
    TracedBuffer traced{name, {n}, kind == AccessKind::Write, {ElementType::Int32, array}};
    traced.accesses = {n, {{kind}}};
    traced.accesses.layers[0].units.append(
        {0, uint32_t(accessed), {makeOwnerKey(0, 0), 0, 1}, makeOwnerKey(1, 0), 1});
    if (traced.output) traced.unwritten.append({accessed, n});
    return traced;
}

/// Thread i adds element i.
inline LaunchResult makeAddResult(uint64_t n, uint64_t block, uint64_t grid) {
    const uint64_t threads = grid * block;
    const uint64_t accessed = std::min(n, threads);
    Trace trace{
        {makeBuffer("a", n, accessed, AccessKind::Read, 1), makeBuffer("b", n, accessed, AccessKind::Read, 2),
         makeBuffer("out", n, accessed, AccessKind::Write, 3)},
        2};
    for (uint64_t thread = n; thread < threads; ++thread)
        trace.idle.appendWord(thread / 32, 1U << thread % 32);
    LaunchResult result{
        .request = {.n = Dim3{n}, .block = Dim3{block}, .grid = GridChoice{Dim3{grid}}},
        .launch = {{n}, {grid}, {block}, {grid}, {block}, 1, n},
        .kernel = {"add", "__global__ void add() {\n}\n", {"threadIdx.x", "blockIdx.x", "blockDim.x"}, "+"},
        .cpu = {"Test CPU", 8},
        .verdict = accessed == n ? Verdict::Correct : Verdict::Wrong,
        .trace = std::make_shared<Trace>(std::move(trace)),
        .timings = {.cpuSerial = Timing{2, 1.9, 2.2, 50}, .cpuParallel = Timing{0.6, 0.5, 0.8, 50}},
        .gpuTimingStatus = {NoGpuTimesReason::Other, "No driver was found."},
        .finished = true};
    if (accessed == n) return result;
    Request fixed = result.request;
    fixed.grid = GridChoice{};
    result.findings.push_back({.kind = FindingKind::Unwritten,
                               .buffer = "out",
                               .count = n - accessed,
                               .first = accessed,
                               .message = "Some <b>elements</b> were never written.",
                               .fix = "Round the grid up.",
                               .fixedRequest = fixed});
    return result;
}

template <class Change>
LaunchResult withTrace(LaunchResult result, Change change) {
    auto trace = std::make_shared<Trace>(*result.trace);
    change(*trace);
    result.trace = trace;
    return result;
}

/// Segments of 1,024 on a GPU. Each has two uploads of 10 µs, a kernel of 8 and a download of 10.
inline LaunchResult makeStreamedResult(uint32_t segments, uint32_t streams) {
    LaunchResult result = makeAddResult(segments * 1024, 256, segments * 4);
    result.launch = {result.launch.n, {4}, {256}, {4}, {256}, streams, 1024, segments};
    result.gpu = Device{.name = "Test GPU", .major = 9, .memoryBytes = 1U << 30, .multiprocessors = 4};
    result.gpuTimingStatus = {};
    StreamTimeline timeline{.method = "CUPTI"};
    for (uint32_t segment = 0; segment < segments; ++segment) {
        const auto issue = [&](OperationKind kind, uint32_t buffer, double begin, double length) {
            const double call = 3.0 * double(timeline.operations.size());
            begin += 4 + segment * (streams == 1 ? 40 : 21);
            timeline.operations.push_back({kind,
                                           segment % streams,
                                           segment,
                                           buffer,
                                           4096,
                                           {call, call + 2.5},
                                           {begin, begin + length}});
        };
        issue(OperationKind::Upload, 0, 0, 10);
        issue(OperationKind::Upload, 1, 10.5, 10);
        issue(OperationKind::Kernel, 0, 21, 8);
        issue(OperationKind::Download, 2, 29.5, 10);
    }
    timeline.wait = {timeline.operations.back().host.end, timeline.operations.back().device.end + 2};
    result.streams = std::make_shared<StreamTimeline>(std::move(timeline));
    result.timings.gpuUpload = Timing{0.8, 0.7, 0.9, 20};
    result.timings.gpuKernel = Timing{0.03, 0.029, 0.032, 100, 0.4};
    result.timings.gpuDownload = Timing{0.4, 0.38, 0.45, 20};
    result.timings.gpuTotal = Timing{1.0, 0.95, 1.1, 20};
    return result;
}

/// Blocks of 1,024 threads and 10 µs, assigned round-robin to 4 SMs with 2 resident blocks each.
inline LaunchResult makeScheduledResult(uint32_t blocks) {
    LaunchResult result = makeAddResult(uint64_t{blocks} * 1024, 1024, blocks);
    result.gpu = makeStreamedResult(1, 1).gpu;
    result.gpuTimingStatus = {};
    result.kernel.resources = {{89, {16}}, {90, {16}}};
    BlockTimeline timeline{.multiprocessors = std::min(blocks, 4U)};
    for (uint32_t block = 0; block < blocks; ++block) {
        const uint32_t begin = block / 8 * 10;
        timeline.blocks.push_back({float(begin), float(begin + 10), block % 4});
    }
    result.blocks = std::make_shared<BlockTimeline>(std::move(timeline));
    return result;
}

}  // namespace launchscope::samples
