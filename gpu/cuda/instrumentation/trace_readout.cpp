#include "cuda/instrumentation/trace_readout.h"

#include <algorithm>
#include <numeric>

#include "data/run_limits.h"
#include "execution/binding.h"
#include "execution/printf_format.h"
#include "support/parallel.h"

namespace launchscope::cuda {
namespace {

/// Returns the string at a slot address, as it was before the run.
std::string readStringAt(const KernelInvocation& invocation, const Regions& regions, uint64_t address) {
    const uint64_t slot = getSlotIndex(address);
    if (slot >= kMaxSlots || !regions.isSlot(slot)) return "";
    const ptx::Variable* variable = regions.getVariable(slot);
    const std::span<const std::byte> bytes =
        variable != nullptr ? variable->initial : invocation.buffers[slot].initial.array->as<std::byte>();
    const auto rest = bytes.subspan(std::min<uint64_t>(address - getSlotAddress(slot), bytes.size()));
    return {reinterpret_cast<const char*>(rest.data()),
            static_cast<size_t>(std::ranges::find(rest, std::byte{0}) - rest.begin())};
}

int64_t toSignedOffset(uint64_t ordered) {
    return static_cast<int64_t>(ordered ^ uint64_t{1} << 63);
}

void setFaultLocation(Fault& fault, const KernelInvocation& invocation, const Regions& regions,
                      const FaultSource& source, const FaultRecord& record) {
    const ptx::AccessSite& site = *invocation.kernel->findSite(source.instruction);
    const ptx::Variable* variable = regions.getVariable(source.region);
    fault.access = site.kind;
    fault.space = toMemorySpace(variable != nullptr ? variable->space : site.space);
    if (source.region == regions.getInvalidRegionIndex()) return;
    const int shift = std::countr_zero(variable != nullptr
                                           ? site.scalarWidth
                                           : getElementSize(invocation.buffers[source.region].initial.type));
    fault.buffer = regions.getName(source.region);
    fault.bufferElements = regions.getBytes(source.region) >> shift;
    fault.first = toSignedOffset(~record.invertedLowestOffset) >> shift;
    fault.last = toSignedOffset(record.highestOffset) >> shift;
}

}  // namespace

std::vector<Fault> readFaults(const KernelInvocation& invocation, std::span<const FaultSource> sources,
                              std::span<const FaultRecord> records) {
    const Regions regions(invocation);
    std::vector<Fault> faults;
    for (size_t i = 0; i < sources.size(); ++i) {
        const FaultRecord& record = records[i];
        if (record.count == 0) continue;
        const ptx::Instruction& instruction = invocation.kernel->instructions[sources[i].instruction];
        Fault fault{.kind = sources[i].kind,
                    .line = instruction.line,
                    .count = record.count,
                    .thread = static_cast<ThreadId>(~record.invertedThread)};
        if (fault.kind == FindingKind::Trap) {
            fault.detail =
                instruction.reason + readStringAt(invocation, regions, toSignedOffset(record.highestOffset));
        } else if (fault.kind != FindingKind::LoopLimitExceeded) {
            setFaultLocation(fault, invocation, regions, sources[i], record);
        }
        faults.push_back(std::move(fault));
    }
    return faults;
}

ThreadSet readIdleThreads(const Status& status, CUdeviceptr bitmap) {
    ThreadSet idle;
    if (status.endIdleWord == 0) return idle;
    const uint32_t first = ~status.invertedFirstIdleWord;
    const std::vector<U32> words = download<U32>(bitmap + first * sizeof(U32), status.endIdleWord - first);
    constexpr uint64_t kWordsPerChunk = uint64_t{1} << 16;
    std::vector<ThreadSet> chunks(divideRoundingUp(words.size(), kWordsPerChunk));
    parallelForChunks(words.size(), kWordsPerChunk, {}, [&](IndexRange range) {
        for (uint64_t i = range.begin; i < range.end; ++i)
            chunks[range.begin / kWordsPerChunk].appendWord(first + i, words[i]);
    });
    for (const ThreadSet& chunk : chunks) idle.append(chunk);
    return idle;
}

std::vector<PrintRecord> readPrintRecords(const Status& status, CUdeviceptr records) {
    const auto allRecords =
        download<PrintRecord>(records, std::min<uint64_t>(status.printRecords, kPrintCapacity));
    std::vector<uint32_t> order(allRecords.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](uint32_t i) { return allRecords[i].key; });
    std::vector<PrintRecord> first(std::min<size_t>(allRecords.size(), kMaxPrintfCalls));
    for (size_t i = 0; i < first.size(); ++i) first[i] = allRecords[order[i]];
    return first;
}

std::vector<PrintfOutput::Call> formatPrintRecords(const KernelInvocation& invocation,
                                                   std::span<const PrintRecord> records) {
    const Regions regions(invocation);
    const auto readString = [&](uint64_t address) { return readStringAt(invocation, regions, address); };
    std::vector<PrintfOutput::Call> calls;
    calls.reserve(records.size());
    for (const PrintRecord& record : records) {
        calls.push_back({getOwnerThread(record.key),
                         formatPrintf(readString(record.format), std::as_bytes(std::span(record.arguments)),
                                      readString)});
    }
    return calls;
}

}  // namespace launchscope::cuda
