// Branches, exits, block barriers, fences and system calls.

#include "execution/printf_format.h"
#include "interpreter/decode/decode.h"
#include "interpreter/state/block.h"
#include "interpreter/state/warp.h"

namespace launchscope::interpreter {
namespace {

void reportTrap(const Op& op, Warp& warp, Mask mask) {
    Block& block = *warp.block;
    const ptx::Instruction& instruction = block.invocation.kernel->instructions[op.instruction];
    const std::string detail =
        instruction.opcode == ptx::kAssertFail
            ? readString(warp, getFirstLane(mask), warp.readRegister(op.sources[0], getFirstLane(mask)))
            : instruction.reason;
    block.observers.notifyFault(op.instruction, {.kind = FindingKind::Trap,
                                                 .line = instruction.line,
                                                 .count = static_cast<uint64_t>(std::popcount(mask)),
                                                 .thread = warp.firstThread + getFirstLane(mask),
                                                 .detail = detail});
}

/// Without a format, printf returns -1.
void printLanes(const Op& op, Warp& warp, Mask mask) {
    forEachLane(mask, [&](uint32_t lane) {
        const uint64_t format = warp.readRegister(op.sources[0], lane);
        if (format == 0) return warp.writeRegister(op.result, lane, ~0U);
        auto& [lastFormat, argumentCount] = warp.block->lastPrintfFormat;
        if (std::exchange(lastFormat, format) != format)
            argumentCount = countPrintfArguments(readString(warp, lane, format));
        warp.block->observers.notify(&Observer::onPrintf, warp, lane, format,
                                     warp.readRegister(op.sources[1], lane));
        warp.writeRegister(op.result, lane, argumentCount);
    });
}

/// Supports only barriers in which all threads of the block participate. The op's first source is the
/// predicate to reduce, and the second is the barrier ID.
void decodeBlockBarrier(Emitter& emitter) {
    const bool aligned = emitter.acceptModifier("aligned") || emitter.getOpcode() == "bar";
    const auto reduction = emitter.acceptAnyModifier({"popc", "and", "or"});
    emitter.acceptModifier("cta");
    emitter.requireSupported(emitter.acceptModifier(reduction ? "red" : "sync") &&
                             emitter.getInstruction().operands.size() == (reduction ? 3 : 1));
    emitter.emitGuardBranch();
    const Register barrierId = emitter.getSource(reduction ? 1 : 0, Type::U32);
    Op& op = reduction ? emitter.emitOp(Handler{}, emitter.getResult(emitter.getInstruction().getType()),
                                        {emitter.getSource(2, Type::Pred), barrierId})
                       : emitter.emitOp(Handler{}, {}, {{}, barrierId});
    op.flow = Flow::BlockBarrier;
    op.value = reduction ? static_cast<uint64_t>(BarrierKind::Count) + *reduction
                         : static_cast<uint64_t>(aligned ? BarrierKind::Plain : BarrierKind::Unaligned);
}

}  // namespace

bool decodeControl(Emitter& emitter) {
    const std::string& opcode = emitter.getOpcode();
    if (opcode == "bra") {
        emitter.acceptModifier("uni");
        emitter.emitOp(Flow::Branch).value = emitter.getOperand(0).index;
    } else if (opcode == "ret" || opcode == "exit") {
        emitter.acceptModifier("uni");
        emitter.emitOp(Flow::Exit);
    } else if (opcode == "trap" || opcode == "brkpt") {
        emitter.emitOp(Flow::Exit, reportTrap);
    } else if (opcode == ptx::kAssertFail) {
        emitter.emitOp(reportTrap, {}, {emitter.getSource(0, Type::B64)}).flow = Flow::Exit;
    } else if (opcode == ptx::kPrintf) {
        emitter
            .emitOp(printLanes, emitter.getResult(Type::B32),
                    {emitter.getSource(1, Type::B64), emitter.getSource(2, Type::B64)})
            .sideEffect = SideEffect::Other;
    } else if ((opcode == "bar" || opcode == "barrier") && !emitter.getInstruction().hasModifier("warp")) {
        decodeBlockBarrier(emitter);
    } else if (opcode == "membar" || opcode == "fence") {
        emitter.acceptAnyModifier({"cta", "gl", "gpu", "sys", "sc", "acq_rel"});
        emitter.emitOp(+[](const Op&, Warp&, Mask) { std::atomic_thread_fence(std::memory_order_seq_cst); });
    } else {
        return opcode == "nanosleep";
    }
    return true;
}

}  // namespace launchscope::interpreter
