// Warp collectives: shuffles, votes, matches and __syncwarp. The last source of each is its member mask.

#include "interpreter/decode/decode.h"
#include "interpreter/state/warp.h"

namespace launchscope::interpreter {
namespace {

enum class ShuffleMode { Up, Down, Butterfly, Index };

/// Returns nullopt if the source lane is outside the segment of `lane`.
std::optional<uint32_t> findShuffleSource(const Op& op, const Warp& warp, uint32_t lane) {
    const int self = static_cast<int>(lane);
    const int operand = static_cast<int>(warp.readRegister(op.sources[1], lane) & 31);
    const int control = static_cast<int>(warp.readRegister(op.sources[2], lane) & 0xffff);
    const int segment = control >> 8 & 31;
    const int bound = (self & segment) | (control & 31 & ~segment);
    const int sources[] = {self - operand, self + operand, self ^ operand,
                           (self & segment) | (operand & ~segment)};
    const int source = sources[op.value];
    const bool isInSegment =
        static_cast<ShuffleMode>(op.value) == ShuffleMode::Up ? source >= bound : source <= bound;
    return isInSegment ? std::optional<uint32_t>(source) : std::nullopt;
}

/// The value from a lane that has exited or does not exist is undefined. Here it is 0.
void shuffleLanes(const Op& op, Warp& warp, Mask mask) {
    const Lanes<uint32_t> values = warp.getLanes<uint32_t>(op.sources[0]);
    forEachLane(mask, [&](uint32_t lane) {
        const uint32_t source = findShuffleSource(op, warp, lane).value_or(lane);
        warp.writeRegister(op.result, lane, hasLane(warp.liveLanes, source) ? values[source] : 0);
    });
}

void testShuffleSources(const Op& op, Warp& warp, Mask mask) {
    forEachLane(mask, [&](uint32_t lane) {
        warp.writeRegister(op.result, lane, findShuffleSource(op, warp, lane) ? 1 : 0);
    });
}

Mask getMemberMask(const Op& op, const Warp& warp, Mask mask, uint32_t lane) {
    return warp.readRegister(op.sources.back(), lane) & mask;
}

/// `op.value` is the index of its mode in .all, .any, .uni, .ballot.
void voteLanes(const Op& op, Warp& warp, Mask mask) {
    const Mask votes = warp.getPredicate(op.sources[0]);
    forEachLane(mask, [&](uint32_t lane) {
        const Mask members = getMemberMask(op, warp, mask, lane);
        const Mask trueVotes = votes & members;
        const Mask results[] = {trueVotes == members, trueVotes != 0, trueVotes == members || trueVotes == 0,
                                trueVotes};
        warp.writeRegister(op.result, lane, results[op.value]);
    });
}

/// `op.value` is 1 for .all.
void matchLanes(const Op& op, Warp& warp, Mask mask) {
    Lanes<uint64_t> values;
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) values[lane] = warp.readRegister(op.sources[0], lane);
    forEachLane(mask, [&](uint32_t lane) {
        const Mask members = getMemberMask(op, warp, mask, lane);
        const Mask equal =
            members & makeLaneMask([&](uint32_t other) { return values[other] == values[lane]; });
        warp.writeRegister(op.result, lane, op.value == 0 || equal == members ? equal : 0);
    });
}

void readActiveLanes(const Op& op, Warp& warp, Mask mask) {
    warp.assignLanes<uint32_t>(op.result, mask, [&](uint32_t) { return mask; });
}

void emitCollective(Emitter& emitter, Handler handler, Register destination, std::array<Register, 3> sources,
                    uint64_t mode) {
    const Register members = emitter.getSource(emitter.getInstruction().operands.size() - 1, Type::B32);
    Op& op = emitter.emitOp(handler, destination, {sources[0], sources[1], sources[2], members});
    op.flow = handler != nullptr ? Flow::Collective : Flow::WarpBarrier;
    op.value = mode;
}

void decodeShuffle(Emitter& emitter) {
    const uint64_t mode = emitter.acceptAnyModifier({"up", "down", "bfly", "idx"}).value_or(0);
    const std::vector<ptx::Operand> results = emitter.getOperand(0).getElements();
    const std::array sources{emitter.getSource(1, Type::B32), emitter.getSource(2, Type::B32),
                             emitter.getSource(3, Type::B32)};
    if (results.size() == 2) {
        emitter
            .emitOp(testShuffleSources, emitter.getResult(results[1], Type::Pred),
                    {sources[0], sources[1], sources[2]})
            .value = mode;
    }
    emitCollective(emitter, shuffleLanes, emitter.getResult(results[0], Type::B32), sources, mode);
}

void decodeMatch(Emitter& emitter) {
    const std::vector<ptx::Operand> results = emitter.getOperand(0).getElements();
    const Register destination = emitter.getResult(results[0], Type::B32);
    emitCollective(emitter, matchLanes, destination,
                   {emitter.getSource(1, emitter.getInstruction().getType())},
                   emitter.acceptAnyModifier({"any", "all"}).value_or(0));
    const ScalarHandler identity = [](const Op&, const Words& inputs) { return inputs[0]; };
    if (results.size() == 2)
        emitter.emitOp(identity, emitter.getResult(results[1], Type::Pred), {destination});
}

}  // namespace

bool decodeCollective(Emitter& emitter) {
    const std::string& opcode = emitter.getOpcode();
    if (opcode == "activemask") {
        emitter.emitOp(readActiveLanes, emitter.getResult(Type::B32)).sideEffect = SideEffect::Other;
        return true;
    }
    if (opcode != "shfl" && opcode != "vote" && opcode != "match" && opcode != "bar") return false;
    emitter.requireSupported(emitter.acceptModifier("sync"));
    emitter.emitGuardBranch();
    if (opcode == "shfl") {
        decodeShuffle(emitter);
    } else if (opcode == "match") {
        decodeMatch(emitter);
    } else if (opcode == "vote") {
        emitCollective(emitter, voteLanes, emitter.getResult(emitter.getInstruction().getType()),
                       {emitter.getSource(1, Type::Pred)},
                       emitter.acceptAnyModifier({"all", "any", "uni", "ballot"}).value_or(0));
    } else {
        emitter.acceptModifier("warp");
        emitCollective(emitter, nullptr, {}, {}, 0);
    }
    return true;
}

}  // namespace launchscope::interpreter
