// Comparisons and selections.

#include <algorithm>

#include "interpreter/decode/decode.h"
#include "interpreter/decode/floats.h"
#include "interpreter/decode/lane_ops.h"

namespace launchscope::interpreter {
namespace {

/// Each is false for a NaN.
enum class Relation { Equal, Less, LessOrEqual, NotEqual, Ordered };

struct Comparison {
    std::string_view name;
    Relation relation;
    bool swapped = false;
    bool negated = false;
};

constexpr Comparison kComparisons[] = {
    {"eq", Relation::Equal},
    {"ne", Relation::NotEqual},
    {"lt", Relation::Less},
    {"lo", Relation::Less},
    {"le", Relation::LessOrEqual},
    {"ls", Relation::LessOrEqual},
    {"gt", Relation::Less, true},
    {"hi", Relation::Less, true},
    {"ge", Relation::LessOrEqual, true},
    {"hs", Relation::LessOrEqual, true},
    {"equ", Relation::NotEqual, false, true},
    {"neu", Relation::Equal, false, true},
    {"ltu", Relation::LessOrEqual, true, true},
    {"leu", Relation::Less, true, true},
    {"gtu", Relation::LessOrEqual, false, true},
    {"geu", Relation::Less, false, true},
    {"num", Relation::Ordered},
    {"nan", Relation::Ordered, false, true},
};

// clang-format off
template <class T> bool isEqual(T a, T b) { return a == b; }
template <class T> bool isLess(T a, T b) { return a < b; }
template <class T> bool isLessOrEqual(T a, T b) { return a <= b; }
template <class T> bool isOrdered(T a, T b) { return !std::is_floating_point_v<T> || !std::isunordered(a, b); }
// GCC 16.2 vectorizes `(a < b) != (b < a)` so that it is true for a NaN.
template <class T> bool isNotEqual(T a, T b) { return isOrdered(a, b) && a != b; }
// clang-format on

template <class T>
Handler selectRelationHandler(Relation relation) {
    constexpr Handler kHandlers[] = {executeVectorized<isEqual<T>>, executeVectorized<isLess<T>>,
                                     executeVectorized<isLessOrEqual<T>>, executeVectorized<isNotEqual<T>>,
                                     executeVectorized<isOrdered<T>>};
    return kHandlers[static_cast<size_t>(relation)];
}

Handler selectRelationHandler(Relation relation, Type type) {
    const bool wide = getTypeSize(type) == 8;
    if (isFloat(type))
        return wide ? selectRelationHandler<double>(relation) : selectRelationHandler<float>(relation);
    if (isSigned(type))
        return wide ? selectRelationHandler<int64_t>(relation) : selectRelationHandler<int32_t>(relation);
    return wide ? selectRelationHandler<uint64_t>(relation) : selectRelationHandler<uint32_t>(relation);
}

Register getComparisonSource(Emitter& emitter, size_t index, Type type) {
    if (!isFloat(type)) return emitter.getExtendedSource(index, type);
    emitter.requireSupported(!isPacked(type));
    if (getTypeSize(type) != 2) return getFloatSource(emitter, index, type);
    const ScalarHandler widen = [](const Op& op, const Words& inputs) {
        return encodeFloatBits(
            Type::F32, decodeFloatBits(op.sourceType == Type::None ? op.type : op.sourceType, inputs[0]));
    };
    return emitter.emitToTemporary(widen, Storage::Narrow, {emitter.getSource(index, type)});
}

/// A second result receives the negated comparison.
void emitComparison(Emitter& emitter, Type type, const std::vector<Register>& results) {
    const auto* comparison = std::ranges::find_if(
        kComparisons, [&](const Comparison& known) { return emitter.acceptModifier(known.name); });
    emitter.requireSupported(comparison != std::end(kComparisons));
    Register a = getComparisonSource(emitter, 1, type);
    Register b = getComparisonSource(emitter, 2, type);
    if (comparison->swapped) std::swap(a, b);

    constexpr Handler kLogic[] = {executePredicateLogic<std::bit_and<>>, executePredicateLogic<std::bit_or<>>,
                                  executePredicateLogic<std::bit_xor<>>};
    const auto logic = emitter.acceptAnyModifier({"and", "or", "xor"});
    const Register other =
        logic ? emitter.emitToTemporary(kLogic[1], Storage::Predicate, {emitter.getSource(3, Type::Pred)})
              : Register{};
    bool negated = comparison->negated;
    for (const Register destination : results) {
        emitter.emitOp(selectRelationHandler(comparison->relation, type), destination, {a, b}).value =
            negated ? kAllLanes : 0;
        if (logic) emitter.emitOp(kLogic[*logic], destination, {destination, other});
        negated = !negated;
    }
}

template <class T>
LAUNCHSCOPE_VECTORIZED void selectLanes(const Op& op, Warp& warp, Mask mask) {
    const Lanes<T>& a = warp.getLanes<T>(op.sources[0]);
    const Lanes<T>& b = warp.getLanes<T>(op.sources[1]);
    const T selectMask = warp.getPredicate(op.sources[2]);
    warp.assignLanes<T>(op.result, mask, [&](uint32_t lane) {
        const T first = -T{(selectMask & kLaneBits<T>[lane]) != 0};
        return (a[lane] & first) | (b[lane] & ~first);
    });
}

/// `op.value` is the index of its class in decodeComparison's list.
uint64_t testClass(const Op& op, const Words& inputs) {
    const int kind = op.type == Type::F32 ? std::fpclassify(fromWord<float>(inputs[0]))
                                          : std::fpclassify(fromWord<double>(inputs[0]));
    const bool results[] = {
        kind != FP_INFINITE && kind != FP_NAN, kind == FP_INFINITE, kind != FP_NAN, kind == FP_NAN,
        kind == FP_NORMAL || kind == FP_ZERO,  kind == FP_SUBNORMAL};
    return results[op.value] ? 1 : 0;
}

}  // namespace

bool decodeComparison(Emitter& emitter) {
    const Type type = emitter.getInstruction().getType();
    if (emitter.getOpcode() == "setp") {
        std::vector<Register> results;
        for (const ptx::Operand& element : emitter.getOperand(0).getElements()) {
            results.push_back(emitter.getResult(element, Type::Pred));
        }
        emitComparison(emitter, type, results);
    } else if (emitter.getOpcode() == "set") {
        emitter.requireSupported(getStorage(type) == Storage::Narrow && !isPacked(type));
        const Register condition = emitter.allocateTemporary(Storage::Predicate);
        emitComparison(emitter, emitter.getInstruction().getType(1), {condition});
        const Register trueValue =
            emitter.getConstant(isFloat(type) ? encodeFloatBits(type, 1) : ~uint64_t{0}, Storage::Narrow);
        emitter.emitOp(selectLanes<uint32_t>, emitter.getResult(type), {trueValue, {}, condition});
    } else if (emitter.getOpcode() == "selp") {
        emitter.requireSupported(getTypeSize(type) != 0);
        emitter.emitOp(
            getTypeSize(type) == 8 ? selectLanes<uint64_t> : selectLanes<uint32_t>, emitter.getResult(type),
            {emitter.getSource(1, type), emitter.getSource(2, type), emitter.getSource(3, Type::Pred)});
    } else if (emitter.getOpcode() == "testp") {
        const auto kind =
            emitter.acceptAnyModifier({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
        emitter.emitOp(testClass, emitter.getResult(Type::Pred), {emitter.getSource(1, type)}).value =
            kind.value_or(0);
    } else {
        return false;
    }
    return true;
}

}  // namespace launchscope::interpreter
