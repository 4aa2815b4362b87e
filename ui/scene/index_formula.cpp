#include "scene/index_formula.h"

#include <algorithm>
#include <vector>

#include "scene/selection.h"
#include "support/format.h"

namespace launchscope::ui {
namespace {

struct Term {
    std::string symbols;
    std::string numbers;
    uint64_t value = 0;
    bool isSum = false;
};

Term makeTerm(const std::string& symbol, uint64_t value) {
    return {symbol, formatGroupedInteger(value), value};
}

Term operator+(const Term& a, const Term& b) {
    return {a.symbols + " + " + b.symbols, a.numbers + " + " + b.numbers, a.value + b.value, true};
}

Term operator*(const Term& a, const Term& b) {
    const auto formatFactor = [](const Term& term, const std::string& text) {
        return term.isSum ? "(" + text + ")" : text;
    };
    return {formatFactor(a, a.symbols) + " × " + formatFactor(b, b.symbols),
            formatFactor(a, a.numbers) + " × " + formatFactor(b, b.numbers), a.value * b.value};
}

/// Returns a thread's global position along `axis`, using only built-in variables that the kernel reads.
std::optional<Term> makeAxisTerm(const KernelInfo& kernel, const ThreadCoordinates& coordinates,
                                 const std::string& axis, uint64_t Dim3::* member) {
    const Term thread = makeTerm("threadIdx." + axis, coordinates.threadIdx.*member);
    const Term block = makeTerm("blockIdx." + axis, coordinates.blockIdx.*member);
    const Term size = makeTerm("blockDim." + axis, coordinates.segment.block.*member);
    const auto isRead = [&](const Term& term) { return kernel.builtins.contains(term.symbols); };
    if (isRead(thread) && isRead(block) && isRead(size)) return block * size + thread;
    if (isRead(thread) != isRead(block)) return isRead(thread) ? thread : block;
    // A tiled kernel has the block's size as a constant.
    if (isRead(thread))
        return block * makeTerm(axis == "x"   ? "block width"
                                : axis == "y" ? "block height"
                                              : "block depth",
                                size.value) +
               thread;
    return std::nullopt;
}

std::vector<Term> listCandidateFormulas(const LaunchResult& result, const Dim3& shape,
                                        const ThreadCoordinates& coordinates, uint32_t iteration) {
    const KernelInfo& kernel = result.kernel;
    const auto x = makeAxisTerm(kernel, coordinates, "x", &Dim3::x);
    const auto y = makeAxisTerm(kernel, coordinates, "y", &Dim3::y);
    const auto z = makeAxisTerm(kernel, coordinates, "z", &Dim3::z);
    if (!x) return {};
    std::vector<Term> formulas;
    const Term width = makeTerm("width", shape.x);
    if (y && z) formulas.push_back((*z * makeTerm("height", shape.y) + *y) * width + *x);
    if (y) formulas.insert(formulas.end(), {*y * width + *x, *x * width + *y});

    const Term iterationTerm = makeTerm("iteration", iteration);
    const Term blockDim = makeTerm("blockDim.x", coordinates.segment.block.x);
    if (kernel.builtins.contains("gridDim.x") && kernel.builtins.contains("blockDim.x"))
        formulas.push_back(*x + iterationTerm * blockDim * makeTerm("gridDim.x", coordinates.segment.grid.x));
    formulas.push_back(*x);
    if (kernel.builtins.contains("blockDim.x")) formulas.push_back(*x + iterationTerm * blockDim);
    if (kernel.builtins.contains("blockIdx.x"))
        formulas.push_back(makeTerm("blockIdx.x", coordinates.blockIdx.x));
    return formulas;
}

/// Returns the formula for several consecutive elements per thread. The chunk length comes from the trace.
std::optional<Term> makeChunkedFormula(const LaunchResult& result, const ThreadCoordinates& coordinates,
                                       ThreadId thread, int64_t index) {
    const auto x = makeAxisTerm(result.kernel, coordinates, "x", &Dim3::x);
    if (!x || !result.trace || index < 0) return std::nullopt;
    const IndexSet owned = result.trace->buffers[result.trace->output].accesses.findElementsAccessedBy(
        {thread, uint64_t{thread} + 1});
    const auto ranges = owned.findOverlapping({uint64_t(index), uint64_t(index) + 1});
    if (ranges.empty() || ranges.front().size() < 2) return std::nullopt;
    return *x * makeTerm("elements per thread", ranges.front().size()) +
           makeTerm("k", index - ranges.front().begin);
}

std::optional<IndexFormula> matchFormula(const LaunchResult& result, const ThreadCoordinates& coordinates,
                                         Term formula, int64_t index) {
    if (result.launch.segments > 1)
        formula = makeTerm("segment start", coordinates.segment.firstElement) + formula;
    if (int64_t(formula.value) != index) return std::nullopt;
    const std::string total = formatGroupedInteger(index);
    return IndexFormula{formula.symbols, formula.numbers == total ? total : formula.numbers + " = " + total};
}

/// Returns all candidate formulas that evaluate to `index` for `owner`.
std::vector<IndexFormula> findMatchingFormulas(const LaunchResult& result, const Dim3& shape, OwnerKey owner,
                                               int64_t index) {
    const ThreadCoordinates coordinates = result.launch.locateThread(getOwnerThread(owner));
    std::vector<IndexFormula> matches;
    for (const Term& formula : listCandidateFormulas(result, shape, coordinates, getOwnerIteration(owner))) {
        if (auto found = matchFormula(result, coordinates, formula, index))
            matches.push_back(std::move(*found));
    }
    return matches;
}

}  // namespace

std::optional<IndexFormula> explainIndex(const LaunchResult& result, const Dim3& shape, OwnerKey owner,
                                         int64_t index) {
    if (const auto matches = findMatchingFormulas(result, shape, owner, index); !matches.empty())
        return matches.front();
    const ThreadCoordinates coordinates = result.launch.locateThread(getOwnerThread(owner));
    const auto chunked = makeChunkedFormula(result, coordinates, getOwnerThread(owner), index);
    return chunked ? matchFormula(result, coordinates, *chunked, index) : std::nullopt;
}

std::optional<IndexFormula> explainElement(const LaunchResult& result, const TracedBuffer& buffer,
                                           int64_t index) {
    constexpr uint64_t kSampleCount = 61;  // Prime, so that samples do not align with rows or blocks.
    const auto owner = findOwner(buffer, index);
    if (!owner) return std::nullopt;
    if (!result.request.file) return explainIndex(result, buffer.shape, *owner, index);
    std::vector<IndexFormula> matches = findMatchingFormulas(result, buffer.shape, *owner, index);
    for (uint64_t i = 0; i < 2 * kSampleCount && !matches.empty(); ++i) {
        // Half of the samples are next to `index`, because an undersized grid may have accessed nothing else.
        const int64_t sampleIndex = i < kSampleCount
                                        ? int64_t(buffer.accesses.elements * i / kSampleCount)
                                        : index + int64_t(i - kSampleCount) - int64_t(kSampleCount / 2);
        const auto sampleOwner = findOwner(buffer, sampleIndex);
        if (!sampleOwner) continue;
        const std::vector<IndexFormula> sampleMatches =
            findMatchingFormulas(result, buffer.shape, *sampleOwner, sampleIndex);
        std::erase_if(matches, [&](const IndexFormula& formula) {
            return std::ranges::count(sampleMatches, formula.symbols, &IndexFormula::symbols) == 0;
        });
    }
    return matches.empty() ? std::nullopt : std::optional(matches.front());
}

}  // namespace launchscope::ui
