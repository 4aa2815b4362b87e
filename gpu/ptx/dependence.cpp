#include "ptx/dependence.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

namespace launchscope {
namespace {

using ptx::Instruction;
using ptx::Operand;

template <class Visit>
void forEachRegister(const Operand& operand, Visit visit) {
    ptx::forEachOperand(operand, [&](const Operand& part) {
        if (part.kind == Operand::Kind::Register) visit(part.index);
    });
}

/// Returns, for each register, whether it derives from the result of an instruction that `isSource` accepts.
std::vector<bool> findDependentRegisters(const ptx::Kernel& kernel,
                                         const std::function<bool(const Instruction&)>& isSource) {
    std::vector<std::vector<uint32_t>> users(kernel.registers.size());
    std::vector<uint32_t> pending;
    for (const Instruction& instruction : kernel.instructions) {
        if (!instruction.hasResult()) continue;
        forEachRegister(instruction.operands[0], [&](uint32_t result) {
            if (isSource(instruction)) pending.push_back(result);
            const auto addUser = [&](uint32_t source) { users[source].push_back(result); };
            for (size_t i = 1; i < instruction.operands.size(); ++i)
                forEachRegister(instruction.operands[i], addUser);
            if (instruction.guard) forEachRegister(*instruction.guard, addUser);
        });
    }
    std::vector<bool> isDependent(kernel.registers.size());
    while (!pending.empty()) {
        const uint32_t index = pending.back();
        pending.pop_back();
        if (isDependent[index]) continue;
        isDependent[index] = true;
        pending.insert(pending.end(), users[index].begin(), users[index].end());
    }
    return isDependent;
}

bool usesAny(const Operand& operand, const std::vector<bool>& registers) {
    bool isUsed = false;
    forEachRegister(operand, [&](uint32_t index) { isUsed |= registers[index]; });
    return isUsed;
}

bool isGuardedBy(const Instruction& instruction, const std::vector<bool>& registers) {
    return instruction.guard && usesAny(*instruction.guard, registers);
}

/// Returns the value of an immediate, or of a register whose only definition moves an immediate.
std::optional<uint32_t> findConstantValue(const ptx::Kernel& kernel, const Operand& operand) {
    if (operand.kind == Operand::Kind::Immediate) return static_cast<uint32_t>(operand.value);
    if (operand.kind != Operand::Kind::Register) return std::nullopt;
    std::vector<const Instruction*> definitions;
    for (const Instruction& instruction : kernel.instructions) {
        if (!instruction.hasResult()) continue;
        forEachRegister(instruction.operands[0], [&](uint32_t result) {
            if (result == operand.index) definitions.push_back(&instruction);
        });
    }
    if (definitions.size() != 1 || definitions[0]->opcode != "mov" ||
        definitions[0]->operands.back().kind != Operand::Kind::Immediate)
        return std::nullopt;
    return static_cast<uint32_t>(definitions[0]->operands.back().value);
}

bool isBarrier(const Instruction& instruction) {
    return instruction.opcode == "bar" || instruction.opcode == "barrier";
}

bool isWarpPrimitive(const Instruction& instruction) {
    const std::string& opcode = instruction.opcode;
    return !instruction.operands.empty() &&
           (opcode == "shfl" || opcode == "vote" || opcode == "match" || opcode == "redux" ||
            (isBarrier(instruction) && instruction.hasModifier("warp")));
}

}  // namespace

std::set<int> findDataDependentLines(const ptx::Kernel& kernel) {
    const std::vector<bool> isLoaded = findDependentRegisters(kernel, [](const Instruction& instruction) {
        return instruction.getAddress() != nullptr && instruction.getSpace() != ptx::Space::Param;
    });
    // Control dependence starts at the first data-dependent branch, or at the head of a loop around it.
    size_t firstControlled = kernel.instructions.size();
    for (size_t i = 0; i < kernel.instructions.size(); ++i) {
        if (isGuardedBy(kernel.instructions[i], isLoaded)) firstControlled = std::min(firstControlled, i);
        if (i >= firstControlled && kernel.branchesBackwards(i))
            firstControlled = std::min<size_t>(firstControlled, kernel.instructions[i].operands[0].index);
    }
    std::set<int> lines;
    for (const ptx::AccessSite& site : kernel.sites) {
        if (site.instruction >= firstControlled ||
            usesAny(*kernel.instructions[site.instruction].getAddress(), isLoaded))
            lines.insert(site.line);
    }
    return lines;
}

bool hasLoopBoundedBy(const ptx::Kernel& kernel, const std::set<size_t>& parameters) {
    const std::vector<bool> isBound = findDependentRegisters(kernel, [&](const Instruction& instruction) {
        const Operand* address = instruction.getAddress();
        return address != nullptr && address->parts[0].kind == Operand::Kind::Parameter &&
               parameters.contains(address->parts[0].index);
    });
    for (size_t end = 0; end < kernel.instructions.size(); ++end) {
        if (!kernel.branchesBackwards(end)) continue;
        for (size_t i = kernel.instructions[end].operands[0].index; i <= end; ++i) {
            const Instruction& branch = kernel.instructions[i];
            const bool isExit = branch.opcode == "bra" && (i == end || branch.operands[0].index > end);
            if (isExit && isGuardedBy(branch, isBound)) return true;
        }
    }
    return false;
}

bool mayDeadlockWarp(const ptx::Kernel& kernel) {
    const auto first = std::ranges::find_if(kernel.instructions, isWarpPrimitive);
    if (first == kernel.instructions.end()) return false;
    const std::optional<uint32_t> memberMask = findConstantValue(kernel, first->operands.back());
    return !memberMask || std::ranges::any_of(kernel.instructions, [&](const Instruction& instruction) {
        if (!isWarpPrimitive(instruction)) return isBarrier(instruction);
        return instruction.getFullOpcode() != first->getFullOpcode() ||
               findConstantValue(kernel, instruction.operands.back()) != memberMask;
    });
}

}  // namespace launchscope
