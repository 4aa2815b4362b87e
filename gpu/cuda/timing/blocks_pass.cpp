#include "cuda/timing/blocks_pass.h"

#include <algorithm>

#include "cuda/device/layout.h"
#include "cuda/instrumentation/splice.h"
#include "execution/binding.h"
#include "ptx/printer.h"
#include "support/text.h"

namespace launchscope::cuda {
namespace {

BlockTimeline toTimeline(const std::vector<BlockRecord>& records) {
    const U64 origin = std::ranges::min(records, {}, &BlockRecord::start).start;
    const auto toMicroseconds = [&](U64 ns) {
        return static_cast<float>(static_cast<double>(ns - origin) / 1e3);
    };
    BlockTimeline timeline;
    timeline.blocks.reserve(records.size());
    U64 stepNs = ~U64{0};
    U64 previous = origin;
    for (const BlockRecord& record : records) {
        const U64 end = std::max(record.start, record.end);
        timeline.blocks.push_back({toMicroseconds(record.start), toMicroseconds(end),
                                   static_cast<uint32_t>(record.multiprocessor)});
        timeline.multiprocessors =
            std::max(timeline.multiprocessors, timeline.blocks.back().multiprocessor + 1);
        for (const U64 time : {record.start, end}) {
            if (time > previous) stepNs = std::min(stepNs, time - previous);
        }
        previous = record.start;
    }
    timeline.clockStepUs = stepNs == ~U64{0} ? 0 : static_cast<double>(stepNs) / 1e3;
    return timeline;
}

}  // namespace

std::string instrumentBlockTiming(const ptx::Kernel& kernel) {
    const auto replace = [&](size_t index) -> std::optional<std::string> {
        const ptx::Instruction& instruction = kernel.instructions[index];
        if (!isKernelExit(instruction)) return makePrintfStub(kernel, index);
        return formatText("{0}call lsBlockEnd, (%lsRecords);\n{0}exit;",
                          ptx::printGuard(kernel, instruction));
    };
    return ptx::print(
        kernel,
        {.prelude = getDeviceFunctions("block_clock"),
         .extraParameters = {".param .u64 lsRecords"},
         .entry =
             ".reg .b64 %lsRecords;\nld.param.u64 %lsRecords, [lsRecords];\ncall lsBlockStart, (%lsRecords);",
         .replace = replace});
}

BlockTimeline BlocksPass::run(const Pipeline& pipeline, const TimingPass& timing, int registers) {
    const KernelInvocation& invocation = pipeline.getInvocation();
    // Registers are allocated in multiples of 8, and 32 per thread never limit occupancy.
    const unsigned maxRegisters = std::clamp<unsigned>(divideRoundingUp(registers, 8) * 8, 32, 255);
    const BlockTimedKernel& kernel = kernels_.findOrCreate(invocation, *invocation.kernel, maxRegisters);
    allowDynamicSharedMemory(kernel.getFunction(), invocation.launch.sharedBytes);
    const uint64_t bytes = invocation.launch.blocks() * sizeof(BlockRecord);
    records_.reserve(bytes);
    const auto launchAll = [&] {
        for (uint32_t i = 0; i < invocation.launch.segments; ++i) {
            const Segment segment = invocation.launch.segment(i);
            std::vector<std::byte> parameters = pipeline.getResidentParameters(i);
            appendParameter(parameters, records_.getAddress() + segment.firstBlock * sizeof(BlockRecord));
            launchKernel(kernel.getFunction(), segment.grid, segment.block, parameters,
                         pipeline.getStream(segment.stream), invocation.launch.sharedBytes);
        }
    };
    // The first pass warms the instruction cache.
    for (int pass = 0; pass < 2; ++pass) {
        records_.zero(0, bytes);
        kernel.restoreVariables();
        timing.prepareKernels(pipeline);
        timing.timeWithBlockingKernel(invocation.launch.segments, launchAll);
    }
    return toTimeline(download<BlockRecord>(records_.getAddress(), invocation.launch.blocks()));
}

}  // namespace launchscope::cuda
