#include "source/sizes.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "data/data_conversion.h"
#include "execution/launch_plan.h"
#include "ptx/dependence.h"
#include "source/contents.h"

namespace launchscope::source {
namespace {

using SizesByKind = std::map<DimensionKind, uint64_t>;

std::optional<Dim3> computeN(const SizesByKind& values, bool matrix) {
    const auto first = [&](std::initializer_list<DimensionKind> dimensionKinds) -> uint64_t {
        for (const DimensionKind dimensionKind : dimensionKinds) {
            if (values.contains(dimensionKind)) return values.at(dimensionKind);
        }
        return 0;
    };
    const uint64_t x = matrix ? first({DimensionKind::Width, DimensionKind::Length, DimensionKind::Height})
                              : first({DimensionKind::Length, DimensionKind::Width, DimensionKind::Height});
    if (x == 0) return std::nullopt;
    return Dim3{x, matrix ? first({DimensionKind::Height, DimensionKind::Width, DimensionKind::Length}) : 1};
}

template <class ValueOf>
SizesByKind collectSizes(const ArgumentBindings& bindings, ValueOf getValue) {
    SizesByKind values;
    for (size_t i = 0; i < bindings.dimensionKinds.size(); ++i) {
        const std::optional<double> value =
            bindings.dimensionKinds[i] == DimensionKind::Other ? std::nullopt : getValue(i);
        if (value && *value >= 1)
            values.emplace(bindings.dimensionKinds[i], static_cast<uint64_t>(std::min(*value, 0x1p62)));
    }
    return values;
}

/// From the shapes that the user gave the buffers.
std::optional<Dim3> inferNFromBuffers(const ArgumentBindings& bindings, bool matrix, SizesByKind& given) {
    for (const ArgumentChoice& choice : bindings.userChoices) {
        const DataFilePtr dataFile = choice.fill ? choice.fill->numbers : nullptr;
        if (matrix && dataFile && dataFile->channels != 0) return getImageSize(*dataFile);
    }
    std::vector<Dim3> shapes;
    for (const bool outputs : {false, true}) {
        for (size_t i = 0; i < bindings.dimensionKinds.size(); ++i) {
            const std::optional<Dim3> shape = bindings.getSpecifiedShape(i);
            if (shape && bindings.isWritten(i) == outputs && bindings.findParameter(i) != nullptr)
                shapes.push_back(*shape);
        }
    }
    if (shapes.empty()) return std::nullopt;
    if (bindings.hasDimension(DimensionKind::Inner) && shapes.size() > 1) {
        // A column vector is kept as a row.
        const uint64_t inner = shapes[1].y > 1 ? shapes[1].y : shapes[0].x;
        given.emplace(DimensionKind::Inner, inner);
        return Dim3{shapes[1].volume() / std::max<uint64_t>(inner, 1),
                    shapes[0].volume() / std::max<uint64_t>(inner, 1)};
    }
    const Dim3 largest = std::ranges::max(shapes, {}, &Dim3::volume);
    return matrix && largest.rank() == 1 ? computeSquareShape(largest.x) : largest;
}

/// For a kernel whose sizes the host code does not pass as constants.
std::optional<Dim3> inferNFromLaunch(const ArgumentBindings& bindings, bool matrix) {
    HostValues host = bindings.makeHostValues();
    const std::optional<Dim3> grid = host.evaluateDim3(bindings.getHostConfiguration(0));
    const std::optional<Dim3> block = host.evaluateDim3(bindings.getHostConfiguration(1));
    if (grid && block && !bindings.readsBuiltIn("gridDim") && grid->volume() != 0 && block->volume() != 0) {
        const Dim3 threads{multiplySaturating(grid->x, block->x), multiplySaturating(grid->y, block->y)};
        if (threads.volume() > 1) return matrix ? threads : Dim3{threads.volume()};
    }
    for (size_t i = 0; i < bindings.dimensionKinds.size(); ++i) {
        const auto count = host.findAllocationSize(bindings.getHostArgument(i),
                                                   bindings.file.getArguments()[i].getElementBytes());
        if (count) return matrix ? computeSquareShape(*count) : Dim3{*count};
    }
    return std::nullopt;
}

/// Limits on the host code's N, which keep a run on the interpreter to seconds and to about a gigabyte.
constexpr uint64_t kMaxTracedElements = uint64_t{1} << 25;
constexpr uint64_t kMaxTracedIterations = uint64_t{1} << 30;

/// Whether each thread may loop over a whole dimension, as in a matrix product or an all-pairs sum.
bool loopsOverSize(const ArgumentBindings& bindings) {
    std::set<size_t> sizeParameters;
    for (size_t i = 0; i < bindings.dimensionKinds.size(); ++i) {
        if (bindings.dimensionKinds[i] != DimensionKind::Other && bindings.findParameter(i) != nullptr)
            sizeParameters.insert(bindings.file.getArguments()[i].parameter);
    }
    // A grid-stride loop visits each element once.
    const bool isGridStride =
        bindings.readsBuiltIn("gridDim") && !bindings.hasDimension(DimensionKind::Inner);
    return !isGridStride && hasLoopBoundedBy(bindings.file.getKernel(), sizeParameters);
}

/// Halves the sizes until they are within the limits. Each keeps its remainder modulo a multiple of the block
/// size, so that a missing guard or a grid that is rounded down still shows.
void reduceToLimits(const ArgumentBindings& bindings, Sizes& sizes) {
    constexpr uint64_t kMaxBlockThreads = LaunchLimits{}.threadsPerBlock;
    const bool hasLoop = loopsOverSize(bindings);
    const bool isOneBlock = !bindings.readsBuiltIn("blockIdx");
    const auto exceedsLimits = [&] {
        const uint64_t elementCount = multiplySaturating(sizes.n.volume(), sizes.depth);
        const uint64_t threadCount = isOneBlock && !sizes.matrix ? 1 : elementCount;
        return std::max(elementCount, sizes.inner) > kMaxTracedElements ||
               (hasLoop && multiplySaturating(threadCount, sizes.inner) > kMaxTracedIterations);
    };
    Dim3 block =
        bindings.request.block
            .or_else([&] { return bindings.makeHostValues().evaluateDim3(bindings.getHostConfiguration(1)); })
            .value_or(Dim3{0});
    if (block.volume() == 0 || block.volume() > kMaxBlockThreads)
        block = {sizes.matrix ? 32 : kMaxBlockThreads};
    const uint64_t modulus = 4 * std::lcm(block.x, block.y);
    const Dim3 hostN = sizes.n;
    for (bool isReducible = true; isReducible && exceedsLimits();) {
        isReducible = false;
        for (uint64_t* size : {&sizes.n.x, &sizes.n.y, &sizes.inner, &sizes.depth}) {
            if (*size < 2 * modulus) continue;
            *size = *size / modulus / 2 * modulus + *size % modulus;
            isReducible = sizes.resized = true;
            sizes.unreducedN = hostN;
        }
    }
}

Dim3 getDefaultN(const ArgumentBindings& bindings, bool matrix, bool sized) {
    const Request& request = bindings.request;
    if (!sized && request.block && request.grid && request.grid->blocks &&
        request.grid->blocks->volume() != 0 && request.block->volume() != 0) {
        const Dim3& grid = *request.grid->blocks;
        return {multiplySaturating(grid.x, request.block->x),
                matrix ? multiplySaturating(grid.y, request.block->y) : 1};
    }
    const bool oneBlock = bindings.readsBuiltIn("threadIdx") && !bindings.readsBuiltIn("blockIdx");
    if (oneBlock && request.block && request.block->volume() != 0)
        return {request.block->x, matrix ? request.block->y : 1};
    if (matrix) return oneBlock ? Dim3{16, 16} : Dim3{64, 64};
    return {oneBlock ? 256U : sized ? 1000U : 1024U};
}

}  // namespace

uint64_t Sizes::getValue(DimensionKind dimensionKind) const {
    switch (dimensionKind) {
        case DimensionKind::Width: return matrix ? n.x : n.volume();
        case DimensionKind::Height: return matrix ? n.y : n.volume();
        case DimensionKind::Inner: return inner;
        case DimensionKind::Depth: return depth;
        default: return n.volume();
    }
}

Sizes chooseSizes(const ArgumentBindings& bindings) {
    SizesByKind fixed;
    for (const auto& [name, value] : bindings.listConstants()) fixed.emplace(inferDimensionKind(name), value);
    const bool sized = std::ranges::any_of(bindings.dimensionKinds, [](DimensionKind dimensionKind) {
        return dimensionKind != DimensionKind::Other;
    });
    Sizes sizes{.matrix = bindings.readsAxis('y') || (bindings.hasDimension(DimensionKind::Width) &&
                                                      bindings.hasDimension(DimensionKind::Height))};
    SizesByKind given = collectSizes(bindings, [&](size_t i) {
        const std::string& text = bindings.userChoices[i].value;
        return text.empty() ? std::nullopt
                            : std::optional(parseScalar(bindings.file.getArguments()[i], text));
    });
    std::optional<Dim3> n = bindings.request.n;
    if (n && sizes.matrix) n = toMatrixShape(*n);
    const std::optional<Dim3> bufferN = inferNFromBuffers(bindings, sizes.matrix, given);
    if (!n) n = computeN(given, sizes.matrix);
    if (!n) n = bufferN;
    HostValues host = bindings.makeHostValues();
    const SizesByKind hostSizes =
        sized ? collectSizes(bindings,
                             [&](size_t i) { return host.evaluateNumber(bindings.getHostArgument(i)); })
              : fixed;
    const bool isRequested = n.has_value();
    const auto matchesHost = [&](const auto& entry) { return std::ranges::count(hostSizes, entry) != 0; };
    sizes.resized =
        isRequested && (n != computeN(hostSizes, sizes.matrix) || !std::ranges::all_of(given, matchesHost));
    sizes.given = isRequested && (sized || !computeN(fixed, sizes.matrix));

    if (!sizes.resized) given.insert(hostSizes.begin(), hostSizes.end());
    if (!n) n = computeN(given, sizes.matrix);
    sizes.isKnown = n.has_value();
    if (!n && !bindings.request.grid) n = inferNFromLaunch(bindings, sizes.matrix);
    sizes.resized |= !n && sized;
    sizes.n = n.value_or(getDefaultN(bindings, sizes.matrix, sized));
    // A kernel that takes a single side works on squares.
    if (sizes.matrix && !bindings.hasDimension(DimensionKind::Height) &&
        (bindings.hasDimension(DimensionKind::Width) || bindings.hasDimension(DimensionKind::Length)))
        sizes.n.y = sizes.n.x;
    sizes.inner = given.contains(DimensionKind::Inner) ? given[DimensionKind::Inner] : sizes.n.x;
    sizes.depth = given.contains(DimensionKind::Depth)          ? given[DimensionKind::Depth]
                  : bindings.hasDimension(DimensionKind::Depth) ? 8
                                                                : 1;
    if (!isRequested && sized) reduceToLimits(bindings, sizes);
    return sizes;
}

}  // namespace launchscope::source
