#include <algorithm>

#include "analysis/cause_rule.h"
#include "analysis/inferred_arguments.h"
#include "source/dimension_kind.h"
#include "source/lexer.h"
#include "support/format.h"

namespace launchscope {
namespace {

bool readsAny(const LaunchResult& result, std::string_view builtIn) {
    return std::ranges::any_of(result.kernel.builtins,
                               [&](const std::string& name) { return name.starts_with(builtIn); });
}

/// Returns the condition of the kernel's last `if`, up to `line`, that mentions a size.
std::string findBoundsCheck(std::string_view text, int line) {
    size_t end = 0;
    for (int i = 0; i < line && end < text.size(); ++i)
        end = std::min(text.find('\n', end), text.size() - 1) + 1;
    const std::vector<source::Token> tokens = source::tokenize(text.substr(0, end));
    for (size_t index = tokens.size(); index-- > 0 && tokens[index] != "__global__";) {
        const source::Tokens condition =
            tokens[index] == "if" ? source::getBracketContents(tokens, index + 1) : source::Tokens{};
        const auto isSize = [](const source::Token& token) {
            return source::inferDimensionKind(token.text) != source::DimensionKind::Other;
        };
        if (std::ranges::any_of(condition, isSize))
            return {condition.front().text.begin(), condition.back().text.end()};
    }
    return "";
}

}  // namespace

const TracedBuffer* findBuffer(const LaunchResult& result, const Finding& finding) {
    const auto found = std::ranges::find(result.trace->buffers, finding.buffer, &TracedBuffer::name);
    return found == result.trace->buffers.end() ? nullptr : &*found;
}

std::optional<Cause> diagnoseMissingStore(const LaunchResult& result, const Finding& finding) {
    if (finding.count != findBuffer(result, finding)->values.size()) return std::nullopt;
    if (finding.line == 0)
        return Cause{"the kernel writes nothing, so the compiler removed its work",
                     formatText("Store the result in {}.", finding.buffer)};
    return Cause{"the kernel writes nothing there, because no thread stores to this buffer",
                 "Check the comparison and the size in the bounds check, and the index."};
}

std::optional<Cause> diagnoseMissingThreadIndex(const LaunchResult& result, const Finding& finding) {
    const TracedBuffer* buffer = findBuffer(result, finding);
    if (buffer == nullptr) return std::nullopt;
    const uint64_t threads = result.launch.threads();
    const bool allWrite = finding.count > 1 && finding.count == buffer->values.size() &&
                          buffer->accesses.cell(finding.count - 1).stores.count >= threads;
    if (!allWrite && (readsAny(result, "threadIdx") || readsAny(result, "blockIdx"))) return std::nullopt;
    Request singleThread = replaceGrid(result.request, Dim3{1});
    singleThread.block = Dim3{1};
    return Cause{
        formatText("each of the {} computes the whole output", formatCount(threads, "thread")),
        "Give each thread its own element, blockIdx.x * blockDim.x + threadIdx.x, or launch 1 thread.",
        singleThread};
}

std::optional<Cause> diagnoseMissingBlockOffset(const LaunchResult& result, const Finding& finding) {
    const TracedBuffer* buffer = findBuffer(result, finding);
    const Launch& launch = result.launch;
    if (buffer == nullptr || buffer->values.size() < 2 || launch.grid.x < 2 || launch.block.x < 2)
        return std::nullopt;
    const AccessSummary second = buffer->accesses.cell(1).stores;
    if (second.count != 2 || getOwnerThread(second.lowest) != 1 || second.highest != launch.block.volume())
        return std::nullopt;
    return Cause{
        "the block offset is missing, as the index adds blockIdx.x without multiplying it by blockDim.x",
        "Use blockIdx.x * blockDim.x + threadIdx.x."};
}

std::optional<Cause> diagnoseBoundsCheck(const LaunchResult& result, const Finding& finding) {
    const TracedBuffer* buffer = findBuffer(result, finding);
    if (buffer == nullptr || !finding.thread || finding.first < 0 || !result.request.file)
        return std::nullopt;
    // In 2D, the index of a thread past the right edge wraps into the next row, and races with that element's
    // thread.
    const AccessSummary stores =
        finding.kind == FindingKind::Race ? buffer->accesses.cell(*finding.first).stores : AccessSummary{};
    const bool wraps = stores.count == 2 && readsY(result) && isThreadOutOfRange(result, stores.highest);
    if (!wraps && !isThreadOutOfRange(result, *finding.thread)) return std::nullopt;
    const std::string boundsCheck = findBoundsCheck(result.kernel.source, finding.line);
    if (boundsCheck.empty() && !readsY(result)) return std::nullopt;
    if (boundsCheck.empty())
        return Cause{"no bounds check stops the threads beyond the edge",
                     "Add the bounds check if (x < width && y < height)."};
    if (boundsCheck.find("<=") != std::string::npos || boundsCheck.find(" > ") != std::string::npos)
        return Cause{formatText("the bounds check ({}) accepts one thread too many", boundsCheck),
                     "Access the element only if index < size."};
    return Cause{formatText("the bounds check ({}) tests the wrong index, so threads beyond the end pass it",
                            boundsCheck),
                 "Test the same index that the access uses, in each dimension."};
}

std::optional<Cause> diagnoseMissingDynamicShared(const LaunchResult& result, const Finding& finding) {
    if (finding.space != MemorySpace::Shared || result.launch.sharedBytes != 0 ||
        finding.bufferElements != 0 || !result.request.file)
        return std::nullopt;
    Request fixed = result.request;
    fixed.file->sharedBytes = result.launch.block.volume() * sizeof(double);
    return Cause{"the launch gives the extern array no shared memory",
                 "Pass its size in bytes as the third value in <<<grid, block, bytes>>>.", fixed};
}

}  // namespace launchscope
