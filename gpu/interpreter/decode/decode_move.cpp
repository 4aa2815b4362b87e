// Moves between registers, and from the launch's parameters.

#include <cstring>

#include "interpreter/decode/decode.h"
#include "interpreter/decode/lane_ops.h"
#include "interpreter/state/block.h"

namespace launchscope::interpreter {
namespace {

/// A read past the parameters gives 0.
uint64_t readParameter(const Block& block, uint64_t offset, uint32_t bytes) {
    uint64_t word = 0;
    if (offset < block.parameters.size() && bytes <= block.parameters.size() - offset) {
        std::memcpy(&word, &block.parameters[offset], bytes);
    }
    return word;
}

/// The decoder has checked the offset.
template <class T>
LAUNCHSCOPE_VECTORIZED void broadcastParameter(const Op& op, Warp& warp, Mask mask) {
    T word;
    std::memcpy(&word, &warp.block->parameters[op.value], sizeof word);
    warp.assignLanes<T>(op.result, mask, [&](uint32_t) { return word; });
}

void gatherParameter(const Op& op, Warp& warp, Mask mask) {
    forEachLane(mask, [&](uint32_t lane) {
        const uint64_t offset = warp.readRegister(op.sources[0], lane) + op.value;
        warp.writeRegister(op.result, lane,
                           extendToWord(op.type, readParameter(*warp.block, offset, getTypeSize(op.type))));
    });
}

void decodeParameterLoad(Emitter& emitter) {
    const Type type = emitter.getInstruction().getType();
    const ptx::Operand& address = emitter.getOperand(1);
    emitter.acceptAnyModifier({"param", "param::entry", "v2", "v4"});
    emitter.requireSupported(address.kind == ptx::Operand::Kind::Address && getTypeSize(type) != 0);
    const ptx::Operand& base = address.parts[0];
    uint64_t offset = address.value;
    for (const ptx::Operand& element : emitter.getOperand(0).getElements()) {
        const Register destination = emitter.getResult(element, type);
        if (base.kind == ptx::Operand::Kind::Parameter && getTypeSize(type) >= 4) {
            const ptx::Parameter& parameter = emitter.getKernel().parameters[base.index];
            emitter.requireSupported(offset < parameter.bytes &&
                                     offset + getTypeSize(type) <= parameter.bytes);
            const Handler handler = destination.storage == Storage::Wide ? broadcastParameter<uint64_t>
                                                                         : broadcastParameter<uint32_t>;
            emitter.emitOp(handler, destination).value = parameter.offset + offset;
        } else {
            emitter.emitOp(gatherParameter, destination, {emitter.getSource(base, Type::U64)}).value = offset;
        }
        offset += getTypeSize(type);
    }
}

uint64_t packParts(const Op& op, const Words& inputs) {
    uint64_t packed = 0;
    for (uint64_t i = 0; i < 4 && i * op.value < 64; ++i) {
        packed |= (inputs[i] & makeLowLaneMask(op.value)) << i * op.value;
    }
    return packed;
}

/// `mov.b64 whole, {low, high}` and the reverse.
void decodePacking(Emitter& emitter, bool packs) {
    const Type type = emitter.getInstruction().getType();
    const std::vector<ptx::Operand>& parts = emitter.getOperand(packs ? 1 : 0).parts;
    emitter.requireSupported((parts.size() == 2 || parts.size() == 4) && getTypeSize(type) >= parts.size() &&
                             getTypeSize(type) <= 8);
    const uint64_t partBits = 8 * getTypeSize(type) / parts.size();
    if (packs) {
        std::array<Register, 4> inputs;
        for (size_t i = 0; i < parts.size(); ++i) inputs[i] = emitter.getSource(parts[i], Type::B32);
        emitter.emitOp(packParts, emitter.getResult(type), {inputs[0], inputs[1], inputs[2], inputs[3]})
            .value = partBits;
        return;
    }
    const Register packed = emitter.getSource(1, type);
    const ScalarHandler extractPart = [](const Op& op, const Words& inputs) { return inputs[0] >> op.value; };
    for (size_t i = 0; i < parts.size(); ++i) {
        emitter.emitOp(extractPart, emitter.getResult(parts[i], Type::B32), {packed}).value = i * partBits;
    }
}

/// An address outside every region counts as global.
void testSpace(const Op& op, Warp& warp, Mask mask) {
    forEachLane(mask, [&](uint32_t lane) {
        const Region* region = warp.block->memory.findEnclosingRegion(warp.readRegister(op.sources[0], lane));
        const MemorySpace space = region != nullptr ? region->space : MemorySpace::Global;
        warp.writeRegister(op.result, lane, space == static_cast<MemorySpace>(op.value));
    });
}

}  // namespace

bool decodeMove(Emitter& emitter) {
    const Type type = emitter.getInstruction().getType();
    const auto acceptSpace = [&] {
        return emitter.acceptAnyModifier({"global", "shared", "local", "const"});
    };
    if (emitter.getOpcode() == "ld" && emitter.getInstruction().getSpace() == ptx::Space::Param) {
        decodeParameterLoad(emitter);
    } else if (emitter.getOpcode() == "cvta") {
        // No two spaces share an address, so a generic address is the same number.
        emitter.acceptModifier("to");
        acceptSpace();
        emitter.emitCopy(emitter.getResult(type), emitter.getSource(1, type));
    } else if (emitter.getOpcode() == "isspacep") {
        const auto space = acceptSpace();
        emitter.emitOp(testSpace, emitter.getResult(Type::Pred), {emitter.getSource(1, Type::U64)}).value =
            space.value_or(0);
    } else if (emitter.getOpcode() != "mov") {
        return false;
    } else if (!emitter.getOperand(0).parts.empty() || !emitter.getOperand(1).parts.empty()) {
        decodePacking(emitter, emitter.getOperand(0).parts.empty());
    } else if (emitter.getOperand(1).kind == ptx::Operand::Kind::Special &&
               getStorage(type) == Storage::Narrow) {
        emitter.requireSupported(emitter.getOperand(1).value == 0);
        emitSpecialRegisterRead(emitter, emitter.getOperand(1).name, emitter.getResult(type));
    } else {
        emitter.emitCopy(emitter.getResult(type), emitter.getSource(1, type));
    }
    return true;
}

}  // namespace launchscope::interpreter
