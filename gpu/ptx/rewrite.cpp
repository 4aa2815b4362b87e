#include "ptx/rewrite.h"

#include <algorithm>
#include <iterator>

namespace launchscope::ptx {

Operand addRegister(Kernel& kernel, Type type) {
    kernel.registers.push_back(type);
    return Operand::makeRegister(kernel.registers.size() - 1);
}

void makeLocal(Instruction& access) {
    for (std::string& modifier : access.modifiers) {
        if (parseSpace(modifier) == Space::Param) modifier = "local";
    }
}

void rewriteInstructions(Kernel& kernel, const std::function<std::vector<Instruction>(Instruction)>& expand) {
    std::vector<Instruction> result;
    std::vector<uint32_t> newIndex;
    for (Instruction& instruction : kernel.instructions) {
        newIndex.push_back(result.size());
        std::ranges::move(expand(std::move(instruction)), std::back_inserter(result));
    }
    kernel.instructions = std::move(result);
    renumberOperands(kernel, Operand::Kind::Label, newIndex);
}

void renumberOperands(Kernel& kernel, Operand::Kind kind, const std::vector<uint32_t>& newIndex) {
    for (Instruction& instruction : kernel.instructions) {
        for (Operand& root : instruction.operands) {
            forEachOperand(root, [&](Operand& operand) {
                if (operand.kind == kind) operand.index = newIndex[operand.index];
            });
        }
    }
}

}  // namespace launchscope::ptx
