#include "source/launch_guess.h"

#include <algorithm>
#include <bit>

#include "data/launch_format.h"
#include "execution/launch_plan.h"
#include "source/contents.h"
#include "support/format.h"

namespace launchscope::source {
namespace {

constexpr uint64_t kMaxThreadsPerBlock = LaunchLimits{}.threadsPerBlock;

bool fitsWithin(const Dim3& size, const Dim3& limit) {
    return size.volume() != 0 && size.x <= limit.x && size.y <= limit.y && size.z <= limit.z;
}

/// The side of the first shared array that the kernel declares with a size.
std::optional<uint64_t> findSharedArraySide(const ArgumentBindings& bindings) {
    const Tokens body = bindings.file.getKernelChoice().declaration->body;
    const Tokens rest = body.subspan(findToken(body, "__shared__"));
    const Tokens declaration = rest.first(findToken(rest, ";"));
    const auto side = bindings.file.getSourceIndex().makeHostValues(nullptr).evaluateNumber(
        getBracketContents(declaration, findToken(declaration, "[")));
    return side && *side >= 1 ? std::optional(std::bit_floor(static_cast<uint64_t>(*side))) : std::nullopt;
}

/// The constant in `blockIdx.x * TILE + threadIdx.x`.
std::optional<uint64_t> findBlockStride(const ArgumentBindings& bindings) {
    const Tokens body = bindings.file.getKernelChoice().declaration->body;
    for (Tokens rest = body.subspan(findToken(body, "blockIdx")); rest.size() > 6; rest = rest.subspan(1)) {
        if (rest[0] != "blockIdx" || rest[3] != "*" || rest[5] != "+" || rest[6] != "threadIdx") continue;
        const auto step =
            bindings.file.getSourceIndex().makeHostValues(nullptr).evaluateNumber(rest.subspan(4, 1));
        if (step && *step >= 1) return static_cast<uint64_t>(*step);
    }
    return std::nullopt;
}

Dim3 getDefaultBlock(const ArgumentBindings& bindings, const Sizes& sizes) {
    if (bindings.file.getKernel().requiredBlock) return *bindings.file.getKernel().requiredBlock;
    if (!bindings.readsBuiltIn("threadIdx")) return {1};
    const int rank = bindings.readsBuiltIn("threadIdx.z") ? 3 : bindings.readsBuiltIn("threadIdx.y") ? 2 : 1;
    const auto makeCube = [&](uint64_t side) { return Dim3{side, rank > 1 ? side : 1, rank > 2 ? side : 1}; };
    const uint64_t maxThreadCount = std::min(
        kMaxThreadsPerBlock, bindings.file.getKernel().maxBlock.value_or(Dim3{kMaxThreadsPerBlock}).volume());
    if (const auto step = findBlockStride(bindings); step && makeCube(*step).volume() <= maxThreadCount)
        return makeCube(*step);
    for (const auto& [name, value] : bindings.listConstants()) {
        if (nameContainsAny(name, "block tile thread tpb") && value >= 4 &&
            makeCube(value).volume() <= maxThreadCount)
            return makeCube(value);
    }
    if (const auto side = findSharedArraySide(bindings);
        side && *side >= 8 && makeCube(*side).volume() <= maxThreadCount)
        return makeCube(*side);
    if (!bindings.readsBuiltIn("blockIdx") && rank < 3 && sizes.n.volume() <= maxThreadCount)
        return rank == 1 ? Dim3{sizes.n.volume()} : sizes.n;
    return makeCube(rank == 1 ? std::min<uint64_t>(256, maxThreadCount) : rank == 2 ? 16 : 8);
}

Dim3 computeCoveringGrid(const ArgumentBindings& bindings, const Sizes& sizes, const Dim3& block) {
    if (!bindings.readsAxis('y')) return computeGridSize(sizes.n.volume(), block);
    return {computeGridSize(sizes.n.x, block).x,
            bindings.readsBuiltIn("blockIdx.y") ? computeGridSize(sizes.n.y, {block.y}).x : 1,
            bindings.readsBuiltIn("blockIdx.z") ? computeGridSize(sizes.depth, {block.z}).x : 1};
}

/// Returns the host variables and macros that the size arguments and the allocations are computed from.
Names findSizeNames(const ArgumentBindings& bindings) {
    HostValues host = bindings.makeHostValues();
    Names names;
    const bool isSized = std::ranges::any_of(bindings.dimensionKinds, [](DimensionKind dimensionKind) {
        return dimensionKind != DimensionKind::Other;
    });
    for (size_t i = 0; i < bindings.dimensionKinds.size(); ++i) {
        const KernelArgument& kernelArgument = bindings.file.getArguments()[i];
        if (bindings.dimensionKinds[i] != DimensionKind::Other) {
            host.evaluateNumber(bindings.getHostArgument(i));
        } else if (kernelArgument.pointer && !isSized) {
            host.findAllocationSize(bindings.getHostArgument(i), kernelArgument.getElementBytes());
        } else {
            continue;
        }
        names.insert(host.getDerivation().names.begin(), host.getDerivation().names.end());
    }
    return names;
}

/// Returns the file's grid for this run's sizes, or nothing where it is unknown or cannot follow them.
std::optional<Dim3> findHostGrid(const ArgumentBindings& bindings, const Sizes& sizes, HostValues& host,
                                 const Dim3& block, bool isHostBlock) {
    const std::optional<Dim3> grid = host.evaluateDim3(bindings.getHostConfiguration(0));
    const HostValues::Derivation& derivation = host.getDerivation();
    if (!grid || (derivation.isGuess && !fitsWithin(*grid, LaunchLimits{}.grid))) return std::nullopt;
    // A grid-stride loop takes any grid, and a kernel that ignores its block has no better one.
    if (bindings.readsBuiltIn("gridDim") || !bindings.readsBuiltIn("blockIdx")) return grid;
    if (!isHostBlock) return std::nullopt;
    if (!sizes.resized || derivation.usesAssumption) return grid;
    if (sizes.unreducedN && grid->volume() > computeCoveringGrid(bindings, sizes, block).volume())
        return std::nullopt;
    // A grid that shares a variable with the sizes is no constant: it belongs to the file's N only.
    const Names sizeNames = findSizeNames(bindings);
    const auto isSizeName = [&](std::string_view name) { return sizeNames.contains(name); };
    return std::ranges::any_of(derivation.names, isSizeName) ? std::nullopt : grid;
}

/// Returns the file's block, unless it is unknown, or invalid only because of a guess.
std::optional<Dim3> findHostBlock(const ArgumentBindings& bindings, HostValues& host) {
    const std::optional<Dim3> block = host.evaluateDim3(bindings.getHostConfiguration(1));
    const uint64_t maxThreads =
        bindings.file.getKernel().maxBlock.value_or(Dim3{kMaxThreadsPerBlock}).volume();
    const bool isValid = block && fitsWithin(*block, LaunchLimits{}.block) && block->volume() <= maxThreads;
    return isValid || !host.getDerivation().isGuess ? block : std::nullopt;
}

uint64_t chooseSharedBytes(const ArgumentBindings& bindings, HostValues& host, const Dim3& block,
                           bool isHostBlock, InferredArguments& inferred) {
    if (bindings.request.file->sharedBytes) return *bindings.request.file->sharedBytes;
    if (bindings.file.getKernelChoice().launch != nullptr && bindings.getHostConfiguration(2).empty())
        return 0;
    std::optional<Dim3> bytes =
        isHostBlock ? host.evaluateDim3(bindings.getHostConfiguration(2)) : std::nullopt;
    if (bytes && !host.getDerivation().isGuess) return bytes->x;
    if (std::ranges::none_of(bindings.file.getKernel().variables, &ptx::Variable::dynamic)) return 0;
    if (!bytes ||
        bytes->x + bindings.file.getKernel().getStaticSharedBytes() > LaunchLimits{}.sharedBytesPerBlock)
        bytes = Dim3{2 * sizeof(double) * std::min(block.volume(), kMaxThreadsPerBlock)};
    inferred.shared = formatText("The dynamic shared memory, {}, is a guess.", formatCount(bytes->x, "byte"));
    return bytes->x;
}

}  // namespace

uint64_t getSizeArgument(const ArgumentBindings& bindings, const Sizes& sizes, size_t kernelArgument) {
    const bool side = bindings.dimensionKinds[kernelArgument] == DimensionKind::Length && sizes.matrix &&
                      !bindings.hasDimension(DimensionKind::Width);
    return sizes.getValue(side ? DimensionKind::Width : bindings.dimensionKinds[kernelArgument]);
}

HostValues makeResizedHostValues(const ArgumentBindings& bindings, const Sizes& sizes) {
    HostValues host = bindings.makeHostValues();
    HostValues original = host;
    std::set<DimensionKind> seen;
    for (size_t i = 0; i < bindings.dimensionKinds.size(); ++i) {
        const Tokens argument = bindings.getHostArgument(i);
        const DimensionKind dimensionKind = bindings.dimensionKinds[i];
        const bool follows = dimensionKind != DimensionKind::Other &&
                             (seen.insert(dimensionKind).second || dimensionKind != DimensionKind::Length);
        if (argument.size() != 1 || !argument[0].isWord() || bindings.file.getArguments()[i].pointer)
            continue;
        if (!bindings.userChoices[i].value.empty()) {
            host.assume(argument[0].text,
                        parseScalar(bindings.file.getArguments()[i], bindings.userChoices[i].value), false);
        } else if (follows && (sizes.resized || !original.evaluateNumber(argument))) {
            host.assume(argument[0].text, static_cast<double>(getSizeArgument(bindings, sizes, i)),
                        !sizes.given && !original.evaluateNumber(argument));
        }
    }
    return host;
}

Launch guessLaunch(const ArgumentBindings& bindings, const Sizes& sizes, InferredArguments& inferred) {
    Request request = bindings.request;
    HostValues host = makeResizedHostValues(bindings, sizes);
    const std::optional<Dim3> hostBlock = findHostBlock(bindings, host);
    const Dim3 block = request.block.value_or(hostBlock.value_or(getDefaultBlock(bindings, sizes)));
    if (!request.block && (!hostBlock || host.getDerivation().isGuess))
        inferred.block = formatText("The block size, {}, is a guess.", formatSize(block));
    bool isGridGuess = false;
    if (!request.grid) {
        request.grid = {findHostGrid(bindings, sizes, host, block, hostBlock == block)};
        isGridGuess = !request.grid->blocks || host.getDerivation().isGuess;
        const bool isOneBlock =
            !bindings.readsBuiltIn("blockIdx") && (!request.block || bindings.readsBuiltIn("blockDim"));
        if (!request.grid->blocks && isOneBlock) request.grid->blocks = Dim3{1};
    }
    const bool segmented = request.streams.value_or(1) > 1 || request.segment;
    if (!request.grid->blocks && !segmented)
        request.grid->blocks = computeCoveringGrid(bindings, sizes, block);
    if (segmented && !bindings.request.grid) request.grid = GridChoice{};
    request.n = sizes.n;
    request.block = block;
    Launch launch = planLaunch(request, {.name = bindings.file.getKernelChoice().instance});
    if (isGridGuess) inferred.grid = formatText("The grid, {}, is a guess.", formatSize(launch.grid));
    launch.sharedBytes = chooseSharedBytes(bindings, host, block, hostBlock == block, inferred);
    return launch;
}

}  // namespace launchscope::source
