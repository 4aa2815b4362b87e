#include "workloads/course.h"

#include <bit>

#include "data/run_limits.h"
#include "support/text.h"
#include "workloads/course_references.h"
#include "workloads/references.h"

namespace launchscope {
namespace {

constexpr WorkloadDefaults kVectorDefaults{.n = {1000}, .block = Dim3{256}};
constexpr WorkloadDefaults kImageDefaults{.n = {76, 62}, .block = Dim3{16, 16}};

constexpr BlockRule kSquareBlock{[](const Dim3& block) { return block.x == block.y && block.z == 1; },
                                 "a square block"};
constexpr BlockRule kTileBlock{[](const Dim3& block) { return block == Dim3{16, 16}; },
                               "a block the size of its tiles"};
constexpr BlockRule k1dBlock{[](const Dim3& block) { return block.rank() == 1; }, "a 1D block"};
constexpr BlockRule kPowerOfTwoBlock{
    [](const Dim3& block) { return block.rank() == 1 && std::has_single_bit(block.x); },
    "a 1D block that is a power of two"};
constexpr BlockRule kWholeWarpsBlock{
    [](const Dim3& block) { return block.rank() == 1 && block.x % kWarpSize == 0; },
    "a 1D block of whole warps"};

struct Variant {
    const char* name = "";
    std::string_view kernel;
    const char* summary = "";
    BlockRule block;
    std::optional<KnownBug> knownBug;
    std::optional<Reference> reference;  ///< Overrides the topic's reference.
};

/// Kernels that take the same arguments.
struct Topic {
    const char* name = "";
    WorkloadDefaults defaults;
    std::vector<BufferSpec> buffers;
    std::vector<Argument> scalars;
    Reference reference;
    std::vector<Variant> variants;  ///< The first has the topic's name.
    bool elementWise = false;
    const char* inputOperator = "";
    std::vector<ArgumentInfo> constants;
};

ArgumentInfo makeNamedConstant(const char* type, const char* name, double value) {
    return {.name = name, .type = type, .value = toString(value), .guessed = false};
}

Topic makeSaxpyTopic() {
    return {"saxpy",
            kVectorDefaults,
            {{"x", ElementType::Float, fillRandomFloats},
             {"y", ElementType::Float, fillRandomFloats},
             {"out", ElementType::Float}},
            {LengthArgument{}, makeValueArgument(course::kSaxpyFactor)},
            {course::saxpy},
            {{"saxpy", "saxpy", "2x + y, one element for each thread"},
             {"saxpy-broken", "saxpyBroken", "A mistake to find: what do the last threads do?"}},
            true,
            "",
            {makeNamedConstant("float", "a", course::kSaxpyFactor)}};
}

Topic makeCopyTopic() {
    const auto getStridedShape = [](const Dim3& n) { return Dim3{n.x * course::kCopyStride, n.y}; };
    return {"copy-strided",
            {.n = {1024}, .block = Dim3{256}},
            {{"in", ElementType::Float, fillRandomFloats, getStridedShape}, {"out", ElementType::Float}},
            {LengthArgument{}, makeValueArgument(course::kCopyStride)},
            {course::copyStrided},
            {{"copy-strided", "copyStrided", "Copies every eighth float: loads that do not coalesce"},
             {"copy-strided-broken", "copyStridedBroken", "A mistake to find: where does each block begin?"}},
            false,
            "",
            {makeNamedConstant("unsigned", "stride", course::kCopyStride)}};
}

Topic makeMatrixAddTopic() {
    return {"matrix-add",
            kImageDefaults,
            {{"a", ElementType::Float, fillRandomFloats},
             {"b", ElementType::Float, fillRandomFloats},
             {"out", ElementType::Float}},
            {},
            {addFloats},
            {{"matrix-add", "matrixAdd", "The sum of two matrices, with a 2D grid of 2D blocks"},
             {"matrix-add-broken", "matrixAddBroken", "A mistake to find: is x the row or the column?"}},
            false,
            "+"};
}

Topic makeGrayscaleTopic() {
    const auto getRgbShape = [](const Dim3& n) { return Dim3{3 * n.x, n.y}; };
    const KnownBug linearBoundsCheck{FindingKind::Race,
                                     "The bounds check tests only the linear index, so a thread past the "
                                     "right edge writes to the next row.",
                                     "Check each dimension: if (x < width && y < height)."};
    return {"grayscale",
            kImageDefaults,
            {{"rgb", ElementType::Uint8, fillRandomBytes, getRgbShape}, {"out", ElementType::Uint8}},
            {},
            {course::grayscale},
            {{"grayscale", "grayscale", "A colour image to grayscale, one pixel for each thread"},
             {"grayscale-broken",
              "grayscaleBroken",
              "A mistake to find: what happens at the right edge?",
              {},
              linearBoundsCheck}}};
}

Topic makeBlurTopic() {
    const KnownBug noEdges{FindingKind::OutOfBounds,
                           "A pixel at the edge reads neighbours that do not exist.",
                           "Skip each neighbour whose row or column is outside the image."};
    return {"blur",
            kImageDefaults,
            {{"in", ElementType::Uint8, fillRandomBytes}, {"out", ElementType::Uint8}},
            {},
            {course::blur},
            {{"blur", "blur", "The mean of the 3x3 patch around each pixel"},
             {"blur-broken",
              "blurBroken",
              "A mistake to find: does every pixel have eight neighbours?",
              {},
              noEdges}}};
}

Topic makeTransposeTopic() {
    const auto getTransposedShape = [](const Dim3& n) { return Dim3{n.y, n.x}; };
    const KnownBug noBarrier{FindingKind::Race, "The tile is read before all threads have filled it.",
                             "Put __syncthreads() between filling the tile and reading it."};
    return {"transpose",
            {.n = {96, 64}, .block = Dim3{32, 32}},
            {{"in", ElementType::Float, fillRandomFloats},
             {"out", ElementType::Float, nullptr, getTransposedShape}},
            {},
            {course::transpose},
            {{"transpose-naive", "transposeNaive", "Rows to columns, with stores that do not coalesce"},
             {"transpose-tiled", "transposeTiled",
              "A tile in shared memory: coalesced, but with bank conflicts", kSquareBlock},
             {"transpose-padded", "transposePadded",
              "A padding column in the tile removes the bank conflicts", kSquareBlock},
             {"transpose-broken", "transposeBroken", "A mistake to find: when is the tile ready?",
              kSquareBlock, noBarrier}}};
}

Topic makeMatmulTopic() {
    const KnownBug oneBarrier{
        FindingKind::Race,
        "The second barrier is missing, so the next tile is loaded while this one is still in use.",
        "Add __syncthreads() after the loop that uses the tiles."};
    return {"matmul",
            {.n = {64, 64}, .block = Dim3{16, 16}},
            {{"a", ElementType::Float, fillRandomDigits},
             {"b", ElementType::Float, fillRandomDigits},
             {"out", ElementType::Float}},
            {},
            {course::matmul, Split::Output, [](const Launch& launch) { return launch.n.x; }},
            {{"matmul-naive", "matmulNaive", "A matrix product, directly from global memory"},
             {"matmul-tiled", "matmulTiled", "Shared 16x16 tiles: 16 times fewer global loads", kTileBlock},
             {"matmul-broken", "matmulBroken", "A mistake to find: when may a tile be replaced?", kTileBlock,
              oneBarrier}}};
}

Topic makeReduceTopic() {
    const KnownBug noZeros{
        FindingKind::UninitializedRead,
        "The threads past the end store no zero, but their shared memory elements are still summed.",
        "Store a zero past the end: part[t] = i < n ? in[i] : 0."};
    return {"reduce",
            kVectorDefaults,
            {{"in", ElementType::Int32, fillRandomBelow100},
             {"out", ElementType::Int32, nullptr, [](const Dim3&) { return Dim3{1}; }}},
            {LengthArgument{}},
            {course::reduce, Split::Input},
            {{"reduce-interleaved", "reduceInterleaved",
              "A reduction with interleaved addressing, whose warps diverge", k1dBlock},
             {"reduce-sequential", "reduceSequential",
              "A reduction with sequential addressing, which avoids most divergence", kPowerOfTwoBlock},
             {"reduce-shuffle", "reduceShuffle", "A reduction with warp shuffles, with no shared memory",
              kWholeWarpsBlock},
             {"reduce-broken", "reduceBroken", "A mistake to find: what does the last block add up?",
              kPowerOfTwoBlock, noZeros}}};
}

Topic makeScanTopic() {
    const KnownBug inPlace{
        FindingKind::Race,
        "The step works in place, so a thread may read a sum that its neighbour has already changed.",
        "Read into a register, call __syncthreads(), and only then add."};
    return {"scan",
            {.n = {1000}, .block = Dim3{256}, .grid = {Dim3{1}}},
            {{"in", ElementType::Int32, fillRandomBelow100}, {"out", ElementType::Int32}},
            {LengthArgument{}},
            {course::scan, Split::Sequential},
            {{"scan", "scan", "A prefix sum in one block, with a stride that doubles", k1dBlock},
             {"scan-broken", "scanBroken", "A mistake to find: is the neighbour's sum old or new?", k1dBlock,
              inPlace}}};
}

Topic makeHistogramTopic() {
    const auto getBinsShape = [](const Dim3&) { return Dim3{course::kBinCount}; };
    const KnownBug notAtomic{FindingKind::Race,
                             "+= is a load and then a store, not an atomic, so counts are lost.",
                             "Use atomicAdd(&out[bin], 1)."};
    return {
        "histogram",
        kVectorDefaults,
        {{"in", ElementType::Uint8, fillRandomBytes}, {"out", ElementType::Uint32, nullptr, getBinsShape}},
        {LengthArgument{}},
        {course::histogram, Split::Input},
        {{"histogram-atomic", "histogramAtomic", "Bytes counted in 16 bins, with global atomics"},
         {"histogram-privatised", "histogramPrivatised", "Each block counts in shared bins of its own first",
          k1dBlock},
         {"histogram-broken",
          "histogramBroken",
          "A mistake to find: what if two threads share a bin?",
          {},
          notAtomic}}};
}

Topic makeBranchTopic() {
    const KnownBug splitBarrier{
        FindingKind::DivergentBarrier, "Each side of the branch has a barrier of its own.",
        "Move __syncthreads() out of the branch, so that all threads reach the same one."};
    return {"branch",
            kVectorDefaults,
            {{"a", ElementType::Int32, fillRandomBelow100},
             {"b", ElementType::Int32, fillRandomBelow100},
             {"out", ElementType::Int32}},
            {LengthArgument{}, makeValueArgument(course::kBranchIterationCount)},
            {course::branchByThread},
            {{"branch-divergent", "branchDivergent",
              "Even and odd threads take different branches, so every warp diverges"},
             {"branch-uniform",
              "branchUniform",
              "Even and odd warps take different branches, so none diverges",
              {},
              {},
              Reference{course::branchByWarp}},
             {"branch-broken",
              "branchBroken",
              "A mistake to find: do all threads reach the same barrier?",
              {},
              splitBarrier}},
            false,
            "",
            {makeNamedConstant("int", "rounds", course::kBranchIterationCount)}};
}

}  // namespace

std::vector<Workload> makeCourseWorkloads() {
    std::vector<Workload> workloads;
    for (const Topic& topic : {makeSaxpyTopic(), makeCopyTopic(), makeMatrixAddTopic(), makeGrayscaleTopic(),
                               makeBlurTopic(), makeTransposeTopic(), makeMatmulTopic(), makeReduceTopic(),
                               makeScanTopic(), makeHistogramTopic(), makeBranchTopic()}) {
        for (const Variant& variant : topic.variants) {
            const bool first = &variant == &topic.variants.front();
            const WorkloadInfo info{first ? topic.name : variant.name, variant.summary, topic.defaults,
                                    topic.elementWise};
            workloads.push_back({.info = info,
                                 .kernel = variant.kernel,
                                 .buffers = topic.buffers,
                                 .scalars = topic.scalars,
                                 .reference = variant.reference.value_or(topic.reference),
                                 .inputOperator = topic.inputOperator,
                                 .block = variant.block,
                                 .knownBug = variant.knownBug,
                                 .alias = first ? variant.name : ""});
            workloads.back().constants = topic.constants;
            workloads.back().isMatrixProduct = topic.reference.compute == course::matmul;
        }
    }
    return workloads;
}

}  // namespace launchscope
