#include "interpreter/decode/decode.h"

namespace launchscope::interpreter {

Program decodeKernel(const ptx::Kernel& kernel) {
    Emitter emitter(kernel);
    for (uint32_t i = 0; i < kernel.instructions.size(); ++i) {
        emitter.beginInstruction(i);
        emitter.requireSupported(decodeControl(emitter) || decodeMove(emitter) || decodeAccess(emitter) ||
                                 decodeComparison(emitter) || decodeConversion(emitter) ||
                                 decodeCollective(emitter) || decodeFloat(emitter) || decodeBits(emitter) ||
                                 decodeInteger(emitter));
        emitter.endInstruction();
    }
    return std::move(emitter).finish();
}

}  // namespace launchscope::interpreter
