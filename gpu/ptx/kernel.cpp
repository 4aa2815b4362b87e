#include "ptx/kernel.h"

#include <algorithm>
#include <set>

#include "ptx/call_parameters.h"
#include "ptx/inliner.h"
#include "ptx/module.h"
#include "ptx/rewrite.h"
#include "ptx/sites.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope::ptx {
namespace {

using Kind = Operand::Kind;

/// Moves variable addresses and absolute addresses into registers, so that a back end handles only that form.
std::vector<Instruction> isolateAddresses(Kernel& kernel, Instruction instruction) {
    std::vector<Instruction> result;
    const auto isolate = [&](Operand& operand) {
        const Operand temporary = addRegister(kernel, Type::B64);
        result.push_back({"mov", {"u64"}, {temporary, operand}, std::nullopt, instruction.line});
        operand = temporary;
    };
    const bool plainMove = instruction.opcode == "mov" && instruction.operands.size() == 2 &&
                           instruction.operands[1].kind == Kind::Variable;
    for (Operand& root : instruction.operands) {
        forEachOperand(root, [&](Operand& operand) {
            if (operand.kind == Kind::Variable && !plainMove) isolate(operand);
            if (operand.kind == Kind::Address && operand.parts[0].kind == Kind::Immediate) {
                isolate(operand.parts[0]);
            }
        });
    }
    result.push_back(std::move(instruction));
    return result;
}

std::vector<std::string> findBuiltIns(const Kernel& kernel) {
    constexpr std::pair<std::string_view, std::string_view> kSourceNames[] = {
        {"%tid.", "threadIdx."}, {"%ntid.", "blockDim."}, {"%ctaid.", "blockIdx."}, {"%nctaid.", "gridDim."}};
    std::set<std::string> found;
    for (const Instruction& instruction : kernel.instructions) {
        for (const Operand& operand : instruction.operands) {
            for (const auto& [special, source] : kSourceNames) {
                if (operand.kind != Kind::Special || !operand.name.starts_with(special)) continue;
                found.insert(std::string(source) + operand.name.substr(special.size()));
            }
        }
    }
    return {found.begin(), found.end()};
}

}  // namespace

uint32_t Kernel::getParameterBytes() const {
    return parameters.empty() ? 0 : parameters.back().offset + parameters.back().bytes;
}

uint64_t Kernel::getStaticSharedBytes() const {
    uint64_t total = 0;
    for (const Variable& variable : variables) {
        if (variable.space != Space::Shared || variable.dynamic) continue;
        total = divideRoundingUp(total, variable.alignment) * variable.alignment + variable.bytes;
    }
    return total;
}

bool Kernel::branchesBackwards(size_t instruction) const {
    const Instruction& branch = instructions[instruction];
    return branch.opcode == "bra" && branch.operands[0].index <= instruction;
}

const AccessSite* Kernel::findSite(size_t instruction) const {
    const auto found = std::ranges::lower_bound(sites, instruction, {}, &AccessSite::instruction);
    return found != sites.end() && found->instruction == instruction ? &*found : nullptr;
}

Kernel loadKernel(std::string_view ptxText, std::string_view entryName) {
    const Module parsed = parseModule(ptxText);
    const Function* entry = parsed.findFunction(entryName);
    if (entry == nullptr || !entry->isEntry) {
        throw InputError(formatText("The PTX defines no kernel named {}.", entryName));
    }
    Kernel kernel = inlineCalls(parsed, *entry);
    kernel.text = ptxText;
    lowerCallParameters(kernel);
    rewriteInstructions(
        kernel, [&](Instruction instruction) { return isolateAddresses(kernel, std::move(instruction)); });
    findAccessSites(kernel);
    kernel.builtIns = findBuiltIns(kernel);
    for (const Instruction& instruction : kernel.instructions) {
        kernel.hasBarriers |= instruction.opcode == "bar" || instruction.opcode == "barrier";
        kernel.callsPrintf |= instruction.opcode == kPrintf;
    }
    return kernel;
}

}  // namespace launchscope::ptx
