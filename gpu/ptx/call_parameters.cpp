#include "ptx/call_parameters.h"

#include <algorithm>
#include <map>
#include <utility>

#include "ptx/rewrite.h"
#include "support/text.h"

namespace launchscope::ptx {
namespace {

/// The accesses at one offset of a variable.
struct Field {
    uint32_t maxAccessBytes = 0;
    uint32_t minStoreBytes = ~0U;
    std::optional<Operand> promotedRegister;
};

struct Usage {
    bool inMemory = false;
    std::map<uint64_t, Field> fields;
};

class ParameterLowering {
public:
    explicit ParameterLowering(Kernel& kernel) : kernel_(kernel), usages_(kernel.variables.size()) {}

    void run() {
        for (const Instruction& instruction : kernel_.instructions) recordUsage(instruction);
        for (Usage& usage : usages_) {
            uint64_t end = 0;
            for (const auto& [offset, field] : usage.fields) {
                usage.inMemory |= offset < end || field.minStoreBytes < field.maxAccessBytes;
                end = offset + field.maxAccessBytes;
            }
        }
        rewriteInstructions(
            kernel_, [&](Instruction instruction) { return lowerInstruction(std::move(instruction)); });
        removePromotedVariables();
    }

private:
    Usage* findUsage(const Instruction& instruction) {
        const Operand* address = instruction.getAddress();
        if ((instruction.opcode != "ld" && instruction.opcode != "st") || instruction.operands.size() != 2 ||
            address == nullptr || address->parts[0].kind != Operand::Kind::Variable) {
            return nullptr;
        }
        const uint32_t variable = address->parts[0].index;
        return kernel_.variables[variable].space == Space::Param ? &usages_[variable] : nullptr;
    }

    static std::vector<Operand> getValueOperands(const Instruction& access) {
        return access.operands[access.opcode == "ld" ? 0 : 1].getElements();
    }

    void recordUsage(const Instruction& instruction) {
        Usage* usage = findUsage(instruction);
        for (const Operand& root : instruction.operands) {
            if (usage != nullptr && &root == instruction.getAddress() && root.parts.size() == 1) continue;
            forEachOperand(root, [&](const Operand& operand) {
                if (operand.kind == Operand::Kind::Variable) usages_[operand.index].inMemory = true;
            });
        }
        if (usage == nullptr) return;
        const uint32_t bytes = getTypeSize(instruction.getType());
        usage->inMemory |= bytes == 0 || bytes > sizeof(uint64_t);
        uint64_t offset = instruction.getAddress()->value;
        for (const Operand& value : getValueOperands(instruction)) {
            Field& field = usage->fields[std::exchange(offset, offset + bytes)];
            field.maxAccessBytes = std::max(field.maxAccessBytes, bytes);
            if (instruction.opcode == "st") field.minStoreBytes = std::min(field.minStoreBytes, bytes);
            usage->inMemory |= value.kind == Operand::Kind::Address;
        }
    }

    /// Returns an instruction that copies the low bytes of `from` to `to`, with the width and extension of
    /// `access`.
    Instruction makeCopy(const Instruction& access, const Operand& to, const Operand& from) const {
        const auto getRegisterBytes = [&](const Operand& operand, uint32_t defaultBytes) {
            if (operand.kind != Operand::Kind::Register) return defaultBytes;
            return std::clamp(getTypeSize(kernel_.registers[operand.index]), 2U, 8U);
        };
        const auto getSizedTypeName = [](Type family, uint32_t bytes) {
            return std::string(getTypeName(getSizedType(family, bytes)));
        };
        const uint32_t bytes = getTypeSize(access.getType());
        const uint32_t toBytes = getRegisterBytes(to, bytes);
        Instruction result{
            "mov", {getSizedTypeName(Type::B8, toBytes)}, {to, from}, access.guard, access.line};
        if (from.kind == Operand::Kind::Immediate) {
            result.operands[1] = Operand::makeInteger(static_cast<int64_t>(from.getBitsAs(access.getType())));
        } else if (toBytes != bytes || getRegisterBytes(from, bytes) != bytes) {
            const Type family = isSigned(access.getType()) ? Type::S8 : Type::U8;
            result.opcode = "cvt";
            result.modifiers = {getSizedTypeName(family, toBytes), getSizedTypeName(family, bytes)};
        }
        return result;
    }

    std::vector<Instruction> lowerInstruction(Instruction instruction) {
        Usage* usage = findUsage(instruction);
        if (usage == nullptr) return {std::move(instruction)};
        if (usage->inMemory) {
            makeLocal(instruction);
            return {std::move(instruction)};
        }
        std::vector<Instruction> copies;
        uint64_t offset = instruction.getAddress()->value;
        for (const Operand& value : getValueOperands(instruction)) {
            Field& field = usage->fields[std::exchange(offset, offset + getTypeSize(instruction.getType()))];
            if (value.kind == Operand::Kind::Sink) continue;
            if (!field.promotedRegister)
                field.promotedRegister =
                    addRegister(kernel_, getSizedType(Type::B8, std::max(field.maxAccessBytes, 2U)));
            copies.push_back(instruction.opcode == "ld"
                                 ? makeCopy(instruction, value, *field.promotedRegister)
                                 : makeCopy(instruction, *field.promotedRegister, value));
        }
        return copies;
    }

    void removePromotedVariables() {
        std::vector<Variable> remaining;
        std::vector<uint32_t> newIndex;
        for (size_t i = 0; i < usages_.size(); ++i) {
            newIndex.push_back(remaining.size());
            const Variable& variable = kernel_.variables[i];
            if (variable.space != Space::Param) {
                remaining.push_back(variable);
            } else if (usages_[i].inMemory) {
                remaining.push_back({.name = formatText("$argument{}", i),
                                     .sourceName = "a function's argument",
                                     .space = Space::Local,
                                     .bytes = variable.bytes,
                                     .alignment = variable.alignment});
            }
        }
        for (Variable& variable : remaining) {
            for (Variable::Pointer& pointer : variable.pointers)
                pointer.variable = newIndex[pointer.variable];
        }
        kernel_.variables = std::move(remaining);
        renumberOperands(kernel_, Operand::Kind::Variable, newIndex);
    }

    Kernel& kernel_;
    std::vector<Usage> usages_;
};

}  // namespace

void lowerCallParameters(Kernel& kernel) {
    ParameterLowering(kernel).run();
}

}  // namespace launchscope::ptx
