#pragma once

#include <map>
#include <optional>
#include <vector>

#include "data/dim3.h"
#include "execution/kernel_limits.h"
#include "source/expression.h"
#include "source/host_flow.h"

namespace launchscope::source {

/// A `kernel<T><<<grid, block, shared>>>(arguments)` in the host code.
struct HostLaunch {
    std::string_view kernel;
    std::vector<Tokens> templateArguments;
    std::vector<Tokens> configuration;
    std::vector<Tokens> arguments;
    Tokens before;  ///< Its function, up to the launch.
};

std::vector<HostLaunch> findLaunches(std::span<const Declaration> declarations);

/// Evaluates the host's expressions by reading back from a launch to the last assignment of each name. No
/// host code runs, so a value that depends on a branch, a loop or a call is unknown, and its result is empty.
class HostValues {
public:
    /// What the most recent result was derived from.
    struct Derivation {
        Names names;  ///< Variables and macros.
        bool usesAssumption = false;
        bool isGuess = false;  ///< It uses an assumption that is a guess, or the size of an unknown type.
    };

    HostValues(const TranslationUnit& unit, std::span<const Declaration> declarations, Tokens before);

    /// From now on `name` has this value at the launch, whatever the host code gives it.
    void assume(std::string_view name, double value, bool isGuess);

    std::optional<double> evaluateNumber(Tokens expression);
    std::optional<Dim3> evaluateDim3(Tokens expression);

    /// What cudaMalloc gave `pointer`, in elements.
    std::optional<uint64_t> findAllocationSize(Tokens pointer, uint64_t elementBytes);

    /// Returns the dynamic shared memory limit that cudaFuncSetAttribute sets for `kernel`, in bytes. It is
    /// empty without such a call, and kUnknownSharedLimit where the value is unknown.
    std::optional<uint64_t> findSharedMemoryOptIn(std::string_view kernel);

    const Derivation& getDerivation() const { return derivation_; }
    bool isLaunchInLoop() const;

private:
    struct Assumption {
        double value = 0;
        bool isGuess = false;
    };

    std::optional<Number> getValue(Tokens expression, size_t axis, Tokens before);
    std::optional<Number> evaluateAxis(Tokens list, size_t axis, Tokens before);
    std::optional<Number> lookUp(std::string_view name, size_t axis, Tokens before);
    std::optional<Number> lookUpGlobal(std::string_view name, size_t axis);
    std::optional<Number> evaluateAssignment(Tokens code, size_t index, size_t axis, Tokens before);
    void resetDerivation();
    void recordNames(Tokens expression);

    /// Returns the index of the last possible write to `name` among the tokens [first, end) of `code`.
    std::optional<size_t> findLastWrite(Tokens code, std::string_view name, size_t axis, size_t first,
                                        size_t end) const;

    /// Whether the write to `name` at token `write` always executes before token `use`, and no later
    /// iteration of a loop around `use` replaces its value.
    bool reachesUse(std::string_view name, size_t axis, size_t write, size_t use) const;

    const TranslationUnit& unit_;
    std::span<const Declaration> declarations_;
    Tokens before_;
    Tokens function_;  ///< Begins with `before_`.
    size_t bodyBegin_ = 0;
    std::vector<ControlRegion> regions_;
    Names conditionNames_;  ///< Their values decide whether the launch executes at all.
    Names unexpandedNames_;
    std::map<std::string_view, Assumption> assumed_;
    std::optional<Number> unknownSize_;
    Derivation derivation_;
    int steps_ = 0;
};

}  // namespace launchscope::source
