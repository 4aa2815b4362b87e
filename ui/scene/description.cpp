#include "scene/description.h"

#include "data/launch_format.h"
#include "data/names.h"
#include "support/format.h"

namespace launchscope::ui {
namespace {

void addSegmentFacts(Description& text, const Launch& launch, const Segment& segment) {
    if (launch.segments > 1)
        text.facts.emplace_back(
            "Segment", formatText("{}, on stream {}", formatGroupedInteger(segment.index), segment.stream));
}

void addRunFacts(Description& text, const LaunchResult& result, uint64_t block) {
    if (!result.blocks) return;
    const BlockRun& run = result.blocks->blocks.at(block);
    text.facts.emplace_back(
        "Ran on", formatText("SM {}, for {}, starting at {} ({})", run.multiprocessor,
                             formatDuration((run.end - run.begin) / 1e3), formatDuration(run.begin / 1e3),
                             getEnumName(result.blocks->source)));
}

void addThreadFacts(Description& text, const Launch& launch, ThreadId thread) {
    const ThreadCoordinates coordinates = launch.locateThread(thread);
    text.facts.emplace_back("Block", formatPosition(coordinates.blockIdx, coordinates.segment.grid));
    text.facts.emplace_back(
        "Thread",
        formatText("{} (warp {}, lane {})", formatPosition(coordinates.threadIdx, coordinates.segment.block),
                   coordinates.warp, coordinates.lane));
    addSegmentFacts(text, launch, coordinates.segment);
}

void describeInBoundsElement(Description& text, const LaunchResult& result, const TracedBuffer& buffer,
                             uint64_t index) {
    const ElementAccesses cell = buffer.accesses.cell(index);
    const AccessSummary writes = cell.writes();
    if (buffer.unwritten.contains(index)) {
        text.warning = "No thread wrote this element.";
    } else {
        text.headline = formatEquation(result, buffer, index);
    }
    if (buffer.raced.contains(index)) {
        text.warning = formatText("Data race: {}, from {} to {}. The value can come from any of them. ",
                                  formatCount(writes.count, "write"),
                                  describeThread(result.launch, getOwnerThread(writes.lowest)),
                                  describeThread(result.launch, writes.highest));
    }
    if (buffer.wrong.contains(index) && buffer.expected)
        text.warning += "Wrong value: it should be " + buffer.expected->text(index) + ".";
    text.facts.emplace_back(
        "Accesses", formatCount(cell.reads.count, "read") + ", " + formatCount(writes.count, "write"));
}

Description describeElement(const LaunchResult& result, const ElementSelection& selected) {
    const TracedBuffer& buffer = result.trace->buffers[selected.buffer];
    Description text{.title = formatText("{}[{}]", buffer.name, formatGroupedInteger(selected.index))};
    if (const auto owner = findOwner(buffer, selected.index)) {
        addThreadFacts(text, result.launch, getOwnerThread(*owner));
        text.facts.emplace_back("Loop iteration", formatGroupedInteger(getOwnerIteration(*owner)));
        addRunFacts(text, result, result.launch.locateThread(getOwnerThread(*owner)).block);
    }
    if (isInBounds(buffer, selected.index)) {
        if (buffer.shape.rank() > 1)
            text.title += " at " + formatPosition(buffer.shape.toCoordinates(selected.index), buffer.shape);
        describeInBoundsElement(text, result, buffer, selected.index);
    } else {
        text.warning =
            formatText("Out of bounds: the buffer has {}. {} did not execute.",
                       formatCount(buffer.accesses.elements, "element"),
                       formatCount(buffer.accesses.getOutOfBoundsAccesses(selected.index).count, "access"));
    }
    return text;
}

Description describeBlock(const LaunchResult& result, uint64_t block) {
    const ThreadRange threads = result.launch.getBlockThreads(block);
    Description text{.title = "Block " + formatBlockName(result.launch, block)};
    text.facts.emplace_back(
        "Threads", formatText("{}, of which {} idle", formatGroupedInteger(threads.end - threads.begin),
                              formatGroupedInteger(result.trace->idle.count(threads))));
    addSegmentFacts(text, result.launch, result.launch.findSegmentOfBlock(block));
    addRunFacts(text, result, block);
    return text;
}

Description describeOperation(const LaunchResult& result, const Operation& operation) {
    Description text{.title = "Kernel " + result.kernel.name};
    if (operation.kind != OperationKind::Kernel) {
        text.title = formatText(
            "{} of {}, {}",
            operation.kind == OperationKind::Upload ? "Host-to-device copy" : "Device-to-host copy",
            result.trace->buffers.at(operation.buffer).name, formatBytes(operation.bytes));
    }
    const auto formatInterval = [&](const Interval& interval) {
        return formatText("{}, starting at {} ({})", formatDuration(interval.length() / 1e3),
                          formatDuration(interval.begin / 1e3), getEnumName(result.streams->source));
    };
    text.facts = {{"On the GPU", formatInterval(operation.device)},
                  {"Host call", formatInterval(operation.host)}};
    addSegmentFacts(text, result.launch, result.launch.segment(operation.segment));
    return text;
}

std::string formatDeviceName(const LaunchResult& result) {
    return (result.gpu ? result.gpu->name : "PTX interpreter on " + result.cpu.name) +
           (result.recordedOn.empty() ? "" : ", recorded " + result.recordedOn);
}

}  // namespace

std::string Description::toString() const {
    std::string all = title;
    for (const std::string& line : {headline, warning}) all += line.empty() ? "" : "\n" + line;
    for (const auto& [name, value] : facts) all += formatText("\n{}: {}", name, value);
    return all;
}

Description describeSelection(const LaunchResult& result, const Selection& selection) {
    if (const auto* selected = std::get_if<ElementSelection>(&selection))
        return describeElement(result, *selected);
    if (const auto* selected = std::get_if<BlockSelection>(&selection))
        return describeBlock(result, selected->block);
    if (const auto* selected = std::get_if<OperationSelection>(&selection))
        return describeOperation(result, result.streams->operations[selected->operation]);
    const ThreadId thread = std::get<ThreadSelection>(selection).thread;
    Description text{.title = "T" + describeThread(result.launch, thread).substr(1)};
    if (result.trace->idle.contains(thread)) text.headline = "This thread is idle: it accessed no memory.";
    addThreadFacts(text, result.launch, thread);
    return text;
}

std::string formatEquation(const LaunchResult& result, const TracedBuffer& buffer, uint64_t index) {
    std::string sum;
    if (&buffer == &result.trace->buffers[result.trace->output]) {
        for (const TracedBuffer* input : getOperands(result))
            sum += (sum.empty() ? "" : " " + result.kernel.inputOperator + " ") + input->values.text(index);
    }
    const char* relation = sum.empty() ? "" : buffer.wrong.contains(index) ? " ≠ " : " = ";
    return sum + relation + buffer.values.text(index);
}

std::string formatElementValue(const TracedBuffer& buffer, uint64_t index) {
    return buffer.unwritten.contains(index) ? "–" : buffer.values.text(index);
}

std::vector<const TracedBuffer*> getOperands(const LaunchResult& result) {
    std::vector<const TracedBuffer*> inputs;
    if (result.kernel.inputOperator.empty()) return inputs;
    for (const TracedBuffer& buffer : result.trace->buffers) {
        if (buffer.shape != result.trace->buffers[result.trace->output].shape) return {};
        if (!buffer.output) inputs.push_back(&buffer);
    }
    return inputs;
}

std::string formatBlockName(const Launch& launch, uint64_t block) {
    const Segment segment = launch.findSegmentOfBlock(block);
    return formatPosition(segment.grid.toCoordinates(block - segment.firstBlock), segment.grid);
}

std::string formatFullBlockName(const Launch& launch, uint64_t block) {
    const std::string name = "block " + formatBlockName(launch, block);
    return launch.segments > 1 ? formatText("segment {}, {}", launch.findSegmentOfBlock(block).index, name)
                               : name;
}

std::string formatCaption(const LaunchResult& result) {
    const Launch& launch = result.launch;
    if (result.request.program) {
        const std::string& fileName = result.request.file->name;
        if (result.kernel.name.empty()) return fileName;
        return formatText("{}  ·  {}launch {}: {}  ·  {}", fileName, result.isWhatIf ? "what-if for " : "",
                          result.launchIndex.value_or(0), formatLaunchLine(result.kernel.name, launch),
                          formatDeviceName(result));
    }
    std::string text = formatLaunchLine(result.kernel.name, launch) + "  ·  N = " + formatSize(launch.n);
    if (launch.work != 0) text += "  ·  work " + formatGroupedInteger(launch.work);
    if (launch.segments > 1) {
        text += formatText("  ·  {} of {} on {}, {} first", formatCount(launch.segments, "segment"),
                           formatGroupedInteger(launch.segmentSize), formatCount(launch.streams, "stream"),
                           getEnumName(launch.order));
    }
    return formatText("{}  ·  {} memory  ·  {}", text, getEnumName(launch.memory), formatDeviceName(result));
}

}  // namespace launchscope::ui
