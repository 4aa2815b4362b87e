#pragma once

#include <functional>
#include <source_location>
#include <tuple>
#include <utility>

#include "interpreter/state/warp.h"
#include "support/vectorized.h"

// Builds warp-wide handlers from per-lane functions.

namespace launchscope::interpreter {

template <auto Function, class Result, class... Sources, size_t... Index>
[[gnu::always_inline]] inline void applyToLanes(const Op& op, Warp& warp, Mask mask,
                                                Result (* /*signature*/)(Sources...),
                                                std::index_sequence<Index...> /*positions*/) {
    const std::tuple<const Lanes<Word<Sources>>&...> inputs{warp.getLanes<Sources>(op.sources[Index])...};
    const auto computeValue = [&](uint32_t lane) {
        return Function(fromWord<Sources>(std::get<Index>(inputs)[lane])...);
    };
    if constexpr (std::is_same_v<Result, bool>) {
        warp.setPredicate(op.result, makeLaneMask(computeValue) ^ static_cast<Mask>(op.value), mask);
    } else {
        warp.assignLanes<Result>(op.result, mask, computeValue);
    }
}

template <class Result, class... Sources>
constexpr auto makeSourceIndices(Result (* /*signature*/)(Sources...)) {
    return std::index_sequence_for<Sources...>{};
}

/// A vectorized handler beside its scalar form. Each instance of `executeVectorized` registers one, so that a
/// test can check the compiler's vector code for all of them.
struct VectorizedHandler {
    Handler vectorForm = nullptr;
    uint64_t (*scalarForm)(const Words& sources) = nullptr;
    Storage result = Storage::Narrow;
    std::vector<Storage> sources;
    const char* name = "";
};

/// Filled during static initialization.
std::vector<VectorizedHandler>& getVectorizedHandlers();

template <auto Function>
LAUNCHSCOPE_VECTORIZED void executeVectorized(const Op& op, Warp& warp, Mask mask);

template <class T>
constexpr Storage kStorage = std::is_same_v<T, bool> ? Storage::Predicate
                             : sizeof(T) == 8        ? Storage::Wide
                                                     : Storage::Narrow;

template <auto Function, class Result, class... Sources, size_t... Index>
[[gnu::cold]] bool registerHandler(Result (* /*signature*/)(Sources...),
                                   std::index_sequence<Index...> /*positions*/) {
    const auto scalarForm = [](const Words& sources) -> uint64_t {
        return toWord<Result>(Function(fromWord<Sources>(sources[Index])...));
    };
    getVectorizedHandlers().push_back({executeVectorized<Function>,
                                       scalarForm,
                                       kStorage<Result>,
                                       {kStorage<Sources>...},
                                       std::source_location::current().function_name()});
    return true;
}

template <auto Function>
inline const bool kIsRegistered = registerHandler<Function>(Function, makeSourceIndices(Function));

/// `Function` also receives the stale values of inactive lanes, so it must be safe for any input. If it
/// returns bool, the result is a predicate, inverted in the lanes of the mask `op.value`.
template <auto Function>
LAUNCHSCOPE_VECTORIZED void executeVectorized(const Op& op, Warp& warp, Mask mask) {
    static_cast<void>(kIsRegistered<Function>);
    applyToLanes<Function>(op, warp, mask, Function, makeSourceIndices(Function));
}

template <class To, class From>
To castLane(From value) {
    return static_cast<To>(value);
}

template <class To, class From>
constexpr Handler castLanes = executeVectorized<castLane<To, From>>;

template <class Logic>
void executePredicateLogic(const Op& op, Warp& warp, Mask mask) {
    warp.setPredicate(op.result, Logic{}(warp.getPredicate(op.sources[0]), warp.getPredicate(op.sources[1])),
                      mask);
}

/// Calls `op.scalar` for each lane of `mask`, in the op's rounding mode.
void executeScalarOp(const Op& op, Warp& warp, Mask mask);

/// Returns the low bits of `word`, sign-extended or zero-extended according to `type`.
uint64_t extendToWord(ptx::Type type, uint64_t word);

}  // namespace launchscope::interpreter
