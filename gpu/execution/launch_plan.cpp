#include "execution/launch_plan.h"

#include <algorithm>
#include <cmath>

#include "data/launch_format.h"
#include "data/run_limits.h"
#include "support/error.h"
#include "support/format.h"

namespace launchscope {
namespace {

uint64_t requireWithinLimit(std::string_view description, uint64_t value, uint64_t maximum) {
    if (value == 0) throw InputError(formatText("{} must be at least 1.", description));
    if (value > maximum) {
        throw InputError(formatText("{} is {}, and the limit is {}.", description,
                                    formatGroupedInteger(value), formatGroupedInteger(maximum)));
    }
    return value;
}

void planSegments(Launch& launch, const Request& request, const WorkloadInfo& workload) {
    const WorkloadDefaults& defaults = workload.defaults;
    const uint64_t elements = launch.elements();
    launch.streams =
        requireWithinLimit("The number of streams", request.streams.value_or(defaults.streams), kMaxStreams);
    const uint64_t size =
        request.segment.value_or(defaults.segment.value_or(divideRoundingUp(elements, launch.streams)));
    launch.segmentSize = requireWithinLimit("The segment size", std::min(size, elements), kMaxElements);
    const uint64_t segments = divideRoundingUp(elements, launch.segmentSize);
    if (!workload.elementWise && (segments > 1 || launch.streams > 1)) {
        throw InputError(formatText(
            "{} cannot be split into segments, so it takes one stream and no segment size. Use add "
            "or saxpy for streams.",
            workload.name));
    }
    if (segments > kMaxSegments) {
        throw InputError(
            formatText("{} in segments of {} make {}, and the limit is {}. Use segments of at least {}.",
                       formatCount(elements, "element"), formatGroupedInteger(size),
                       formatCount(segments, "segment"), formatGroupedInteger(kMaxSegments),
                       formatGroupedInteger(divideRoundingUp(elements, kMaxSegments))));
    }
    launch.segments = segments;
}

uint32_t planWork(const Request& request, const WorkloadInfo& workload) {
    if (request.work.value_or(0) == 0) return 0;
    if (!workload.takesWork)
        throw InputError(formatText("{} takes no extra work. Use add or add-streams.", workload.name));
    return requireWithinLimit("The work for each element", *request.work, kMaxWork);
}

/// Returns a clause such as "its y is 70,000, and CUDA allows 65,535", or nullopt if `size` is within
/// `maximum`.
std::optional<std::string> describeExceededAxis(const Dim3& size, const Dim3& maximum) {
    for (const auto& [name, axis] : {std::pair{'x', &Dim3::x}, {'y', &Dim3::y}, {'z', &Dim3::z}}) {
        if (size.*axis > maximum.*axis) {
            return formatText("its {} is {}, and CUDA allows {}", name, formatGroupedInteger(size.*axis),
                              formatGroupedInteger(maximum.*axis));
        }
    }
    return std::nullopt;
}

std::optional<Finding> checkBlock(const Request& request, const Launch& launch, const LaunchLimits& limits) {
    Request fixed = request;
    fixed.block = launch.block.rank() == 2 && launch.n.rank() == 2 ? Dim3{16, 16} : Dim3{256};
    const std::string fix = formatText("Use blocks of {}.", formatSize(*fixed.block));
    const uint64_t threads = launch.block.volume();
    if (threads == 0) return makeInvalidLaunchFinding("A block needs at least one thread.", fix, fixed);
    if (threads > limits.threadsPerBlock) {
        const std::string message =
            formatText("A block of {} is more than the {} that CUDA allows.", formatCount(threads, "thread"),
                       formatGroupedInteger(limits.threadsPerBlock));
        if (request.block || request.file) return makeInvalidLaunchFinding(message, fix, fixed);
        // The block size equals N here, so a smaller block would only leave elements unwritten.
        fixed = request;
        fixed.n = Dim3{limits.threadsPerBlock};
        return makeInvalidLaunchFinding(
            message,
            formatText("Use an N of at most {}, or a kernel that uses several blocks, such as add.",
                       formatGroupedInteger(limits.threadsPerBlock)),
            fixed);
    }
    if (const auto reason = describeExceededAxis(launch.block, limits.block)) {
        return makeInvalidLaunchFinding(formatText("The block is too large: {}.", *reason), fix, fixed);
    }
    return std::nullopt;
}

std::optional<Finding> checkGrid(const Request& request, const Launch& launch, const LaunchLimits& limits) {
    Request fixed = request;
    fixed.grid = GridChoice{};
    const std::string fix = "Use enough blocks to cover the elements.";
    if (launch.grid.volume() == 0)
        return makeInvalidLaunchFinding("The grid has zero blocks, which CUDA rejects.", fix, fixed);
    if (const auto reason = describeExceededAxis(launch.grid, limits.grid)) {
        return makeInvalidLaunchFinding(formatText("The grid is too large: {}.", *reason), fix, fixed);
    }
    return std::nullopt;
}

}  // namespace

Dim3 computeSquareShape(uint64_t elements) {
    const auto side = static_cast<uint64_t>(std::sqrt(static_cast<double>(elements)));
    return {side, side};
}

Dim3 toMatrixShape(const Dim3& n) {
    constexpr uint64_t kMaxSide = 4096;
    if (n.rank() != 1) return n;
    return n.x <= kMaxSide ? Dim3{n.x, n.x} : computeSquareShape(n.x);
}

Dim3 computeGridSize(uint64_t length, const Dim3& block) {
    return {divideRoundingUp(length, std::max<uint64_t>(block.x, 1))};
}

Launch planLaunch(const Request& request, const WorkloadInfo& workload) {
    const WorkloadDefaults& defaults = workload.defaults;
    Launch launch{.n = request.n.value_or(defaults.n),
                  .memory = request.memory.value_or(defaults.memory),
                  .order = request.order.value_or(defaults.order)};
    if (launch.n.rank() == 3) throw InputError("N is a count, or width x height: it has no third dimension.");
    if (isMatrix(workload) && request.inputs.empty()) launch.n = toMatrixShape(launch.n);
    requireWithinLimit("N", launch.elements(), kMaxElements);
    planSegments(launch, request, workload);
    launch.work = planWork(request, workload);
    launch.elementsPerThread = defaults.elementsPerThread;

    const auto computeShape = [&](uint64_t length) {
        const Dim3 block = request.block.value_or(defaults.block.value_or(Dim3{length}));
        const Dim3 covering =
            isMatrix(workload)
                ? Dim3{computeGridSize(launch.n.x, block).x, computeGridSize(launch.n.y, {block.y}).x}
                : computeGridSize(divideRoundingUp(length, launch.elementsPerThread), block);
        return std::pair{request.grid.value_or(defaults.grid).blocks.value_or(covering), block};
    };
    std::tie(launch.grid, launch.block) = computeShape(launch.segmentSize);
    std::tie(launch.lastGrid, launch.lastBlock) = computeShape(launch.segment(launch.segments - 1).length);
    return launch;
}

Finding makeInvalidLaunchFinding(std::string message, std::string fix, std::optional<Request> fixedRequest) {
    return {.kind = FindingKind::InvalidLaunch,
            .message = std::move(message),
            .fix = std::move(fix),
            .fixedRequest = std::move(fixedRequest)};
}

std::optional<Finding> checkLaunch(const Request& request, const Launch& launch, const LaunchLimits& limits) {
    if (auto finding = checkBlock(request, launch, limits)) return finding;
    if (auto finding = checkGrid(request, launch, limits)) return finding;
    if (launch.threads() > kMaxThreads) {
        throw InputError(formatText(
            "{} of {} exceed the limit of {} (2^32) in one run.", formatCount(launch.blocks(), "block"),
            formatCount(launch.block.volume(), "thread"), formatCount(kMaxThreads, "thread")));
    }
    return std::nullopt;
}

}  // namespace launchscope
