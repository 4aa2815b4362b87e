#include "interpreter/decode/emitter.h"

#include <algorithm>

#include "interpreter/decode/decode.h"
#include "interpreter/decode/lane_ops.h"

namespace launchscope::interpreter {

using OperandKind = ptx::Operand::Kind;

Storage getStorage(Type type) {
    return type == Type::Pred ? Storage::Predicate : getTypeSize(type) == 8 ? Storage::Wide : Storage::Narrow;
}

Emitter::Emitter(const ptx::Kernel& kernel) : kernel_(kernel), registers_(kernel.registers.size()) {
    carry_ = allocate(Storage::Narrow);
    program_.accesses.resize(kernel.sites.size());
}

void Emitter::beginInstruction(uint32_t index) {
    current_ = index;
    firstOps_.push_back(program_.ops.size());
    temporariesUsed_ = {};
    acceptedModifiers_.assign(getInstruction().modifiers.size(), false);
    opTemplate_ = {
        .type = getInstruction().getType(), .sourceType = getInstruction().getType(1), .instruction = index};
    const std::optional<ptx::Operand>& guard = getInstruction().guard;
    if (!guard) return;
    Register predicate = getRegister(*guard);
    const auto isGuard = [&](const ptx::Operand& part) {
        return part.kind == OperandKind::Register && part.index == guard->index;
    };
    if (getInstruction().hasResult() && std::ranges::any_of(getOperand(0).getElements(), isGuard)) {
        predicate = emitToTemporary(executePredicateLogic<std::bit_or<>>, Storage::Predicate, {predicate});
    }
    opTemplate_.guard = predicate.offset;
    opTemplate_.guardFlip = guard->negated ? kAllLanes : 0;
}

void Emitter::endInstruction() {
    for (const DeferredCopy& deferred : deferredCopies_)
        emitCopy(deferred.destination, deferred.source, deferred.type);
    deferredCopies_.clear();
    for (size_t i = 0; i < acceptedModifiers_.size(); ++i) {
        const auto type = ptx::parseType(getInstruction().modifiers[i]);
        requireSupported(acceptedModifiers_[i] || (type && type != Type::B128));
    }
}

Program Emitter::finish() && {
    for (Op& op : program_.ops) {
        if (op.flow == Flow::Branch) op.value = firstOps_.at(op.value);
    }
    return std::move(program_);
}

const ptx::Operand& Emitter::getOperand(size_t index) const {
    requireSupported(index < getInstruction().operands.size());
    return getInstruction().operands[index];
}

void Emitter::requireSupported(bool condition) const {
    if (!condition) throw DecodeError{current_};
}

bool Emitter::acceptModifier(std::string_view modifier) {
    const std::vector<std::string>& modifiers = getInstruction().modifiers;
    const auto found = std::ranges::find(modifiers, modifier);
    if (found != modifiers.end()) acceptedModifiers_[found - modifiers.begin()] = true;
    return found != modifiers.end();
}

std::optional<size_t> Emitter::acceptAnyModifier(std::initializer_list<std::string_view> modifiers) {
    std::optional<size_t> found;
    for (size_t i = 0; i < modifiers.size(); ++i) {
        if (acceptModifier(modifiers.begin()[i])) found = i;
    }
    return found;
}

Register Emitter::allocate(Storage storage) {
    constexpr uint32_t kRowBytes = sizeof(Lanes<uint32_t>);
    const auto allocateRows = [&](uint32_t rowCount) {
        return std::exchange(program_.registerFileBytes, program_.registerFileBytes + rowCount * kRowBytes);
    };
    if (storage != Storage::Predicate) return {allocateRows(storage == Storage::Wide ? 2 : 1), storage};
    if (nextPredicate_ % kRowBytes == 0) nextPredicate_ = allocateRows(1);
    return {std::exchange(nextPredicate_, nextPredicate_ + sizeof(Mask)), storage};
}

Register Emitter::getRegister(const ptx::Operand& registerOperand) {
    requireSupported(registerOperand.kind == OperandKind::Register &&
                     kernel_.registers[registerOperand.index] != Type::B128);
    std::optional<Register>& allocated = registers_[registerOperand.index];
    if (!allocated) allocated = allocate(getStorage(kernel_.registers[registerOperand.index]));
    return *allocated;
}

Register Emitter::allocateTemporary(Storage storage) {
    std::vector<Register>& pool = temporaries_[static_cast<size_t>(storage)];
    size_t& usedCount = temporariesUsed_[static_cast<size_t>(storage)];
    if (usedCount == pool.size()) pool.push_back(allocate(storage));
    return pool[usedCount++];
}

Register Emitter::getConstant(uint64_t value, Storage storage, std::optional<uint32_t> variable) {
    const auto [entry, added] = constants_.try_emplace({value, storage, variable});
    if (added) {
        entry->second = allocate(storage);
        program_.constants.push_back({entry->second, value, variable});
    }
    return entry->second;
}

Register Emitter::getSource(const ptx::Operand& source, Type type) {
    const Storage storage = getStorage(type);
    if (source.kind == OperandKind::Immediate) {
        // The assembler converts a literal only between the two sizes of float.
        requireSupported(source.literal == Type::None
                             ? !isFloat(type)
                             : isFloat(type) || getTypeSize(type) == getTypeSize(source.literal));
        return getConstant(source.getBitsAs(type), storage);
    }
    if (source.kind == OperandKind::Variable) return getConstant(source.value, storage, source.index);
    if (source.kind == OperandKind::Parameter) {
        return getConstant(kernel_.parameters[source.index].offset + source.value, storage);
    }
    requireSupported(source.value == 0);  // Inline assembly may write `register + 4`.
    const Register reg = source.kind == OperandKind::Special
                             ? emitSpecialRegisterRead(*this, source.name, allocateTemporary(Storage::Narrow))
                             : getRegister(source);
    if (source.negated) {
        requireSupported(storage == Storage::Predicate && reg.storage == storage);
        return emitToTemporary(executePredicateLogic<std::bit_xor<>>, storage,
                               {reg, getConstant(1, storage)});
    }
    if (reg.storage == storage) return reg;
    const Register converted = allocateTemporary(storage);
    emitCopy(converted, reg);
    return converted;
}

Register Emitter::getExtendedSource(size_t index, Type type) {
    const Register reg = getSource(index, type);
    if (getTypeSize(type) >= 4) return reg;
    requireSupported(getTypeSize(type) != 0);
    const Handler signExtend =
        getTypeSize(type) == 1 ? castLanes<int32_t, int8_t> : castLanes<int32_t, int16_t>;
    const Handler zeroExtend =
        getTypeSize(type) == 1 ? castLanes<uint32_t, uint8_t> : castLanes<uint32_t, uint16_t>;
    return emitToTemporary(isSigned(type) ? signExtend : zeroExtend, Storage::Narrow, {reg});
}

Register Emitter::getResult(const ptx::Operand& destination, Type type) {
    if (destination.kind == OperandKind::Sink) return allocateTemporary(getStorage(type));
    const Register reg = getRegister(destination);
    if (reg.storage == getStorage(type)) return reg;
    deferredCopies_.push_back({reg, allocateTemporary(getStorage(type)), type});
    return deferredCopies_.back().source;
}

Op& Emitter::emitOp(Handler handler, Register destination, std::initializer_list<Register> sources) {
    Op& op = program_.ops.emplace_back(opTemplate_);
    op.run = handler;
    op.result = destination;
    std::ranges::copy(sources, op.sources.begin());
    return op;
}

Op& Emitter::emitOp(ScalarHandler scalar, Register destination, std::initializer_list<Register> sources) {
    Op& op = emitOp(executeScalarOp, destination, sources);
    op.scalar = scalar;
    return op;
}

Op& Emitter::emitOp(Flow flow, Handler handler) {
    Op& op = emitOp(handler);
    op.flow = flow;
    return op;
}

void Emitter::emitCopy(Register destination, Register source, Type type) {
    requireSupported((destination.storage == Storage::Predicate) == (source.storage == Storage::Predicate));
    Handler handler = executePredicateLogic<std::bit_or<>>;
    if (destination.storage == Storage::Narrow) {
        handler =
            source.storage == Storage::Wide ? castLanes<uint32_t, uint64_t> : castLanes<uint32_t, uint32_t>;
    } else if (source.storage == Storage::Wide) {
        handler = castLanes<uint64_t, uint64_t>;
    } else if (destination.storage == Storage::Wide) {
        handler = isSigned(type) ? castLanes<int64_t, int32_t> : castLanes<uint64_t, uint32_t>;
    }
    emitOp(handler, destination, {source});
}

void Emitter::emitGuardBranch() {
    if (!getInstruction().guard) return;
    Op& skip = emitOp(Flow::Branch);
    skip.guardFlip = ~skip.guardFlip;
    skip.value = current_ + 1;
    opTemplate_.guard = 0;
    opTemplate_.guardFlip = kAllLanes;
}

}  // namespace launchscope::interpreter
