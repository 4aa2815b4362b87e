
#include "files/run_files.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope {
namespace {

/// Appends each of `cells`, followed by a comma.
void appendCells(std::string& text, const auto&... cells) {
    ((appendValue(text, cells), text += ','), ...);
}

void appendCsvRow(std::string& text, const Launch& launch, const TracedBuffer& buffer, uint64_t index,
                  const ElementAccesses& cell) {
    const uint32_t writes = cell.writes().count;
    const char* state = buffer.unwritten.contains(index) ? "unwritten"
                        : buffer.raced.contains(index)   ? "contested"
                        : buffer.wrong.contains(index)   ? "wrong"
                                                         : "";
    appendCells(text, index, buffer.output && writes == 0 ? "" : buffer.values.text(index), state,
                cell.reads.count, writes);
    if (const std::optional<OwnerKey> owner = cell.owner()) {
        const ThreadCoordinates coordinates = launch.locateThread(getOwnerThread(*owner));
        appendCells(text, coordinates.blockIdx.x, coordinates.blockIdx.y, coordinates.blockIdx.z,
                    coordinates.threadIdx.x, coordinates.threadIdx.y, coordinates.threadIdx.z,
                    coordinates.warp, coordinates.lane, getOwnerIteration(*owner), coordinates.segment.stream,
                    coordinates.segment.index);
        text.back() = '\n';
    } else {
        text += ",,,,,,,,,,\n";
    }
}

}  // namespace

void writeTraceCsv(const LaunchResult& result, const Sink& sink) {
    if (!result.trace || result.trace->buffers.empty())
        throw InputError("This run has no buffer whose trace could be saved.");
    const TracedBuffer& buffer = result.trace->buffers[result.trace->output];
    sink(
        "index,value,state,reads,writes,block_x,block_y,block_z,thread_x,thread_y,thread_z,warp,lane,round,"
        "stream,segment\n");
    std::string text;
    const auto flush = [&] {
        sink(text);
        text.clear();
    };
    buffer.accesses.forEachSpan({0, buffer.accesses.elements}, [&](const TraceSpan& span) {
        for (uint64_t index = span.elements.begin; index < span.elements.end; ++index) {
            appendCsvRow(text, result.launch, buffer, index, span.cell(index));
            if (text.size() > 1 << 16) flush();
        }
    });
    flush();
}

}  // namespace launchscope
