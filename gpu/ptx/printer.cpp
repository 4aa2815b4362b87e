#include "ptx/printer.h"

#include <cstring>
#include <set>

#include "support/text.h"

namespace launchscope::ptx {
namespace {

constexpr std::string_view kPrintfDeclaration =
    ".extern .func (.param .b32 result) vprintf(.param .b64 format, .param .b64 arguments);\n";
constexpr std::string_view kAssertDeclaration =
    ".extern .func __assertfail(.param .b64 condition, .param .b64 file, .param .b32 line, "
    ".param .b64 function, .param .b64 size);\n";

std::string printOperands(const Kernel& kernel, std::span<const Operand> operands,
                          std::string_view separator = ", ") {
    std::vector<std::string> texts;
    for (const Operand& operand : operands) texts.push_back(print(kernel, operand));
    return joinValues(texts, separator);
}

std::string printOffset(int64_t offset) {
    return offset == 0 ? "" : formatText("+{}", offset);
}

std::string printCall(const Kernel& kernel, const Instruction& pseudo) {
    const bool isPrintf = pseudo.opcode == kPrintf;
    std::string text = "{ ";
    std::vector<std::string> arguments;
    for (size_t i = isPrintf ? 1 : 0; i < pseudo.operands.size(); ++i) {
        arguments.push_back(formatText("$call{}", i));
        text += formatText(".param .{0} {1}; st.param.{0} [{1}], {2}; ",
                           getTypeName(kernel.registers[pseudo.operands[i].index]), arguments.back(),
                           print(kernel, pseudo.operands[i]));
    }
    if (!isPrintf) return text + formatText("call __assertfail, ({}); }}", joinValues(arguments, ", "));
    return text +
           formatText(".param .b32 $call0; call ($call0), vprintf, ({}); ld.param.b32 {}, [$call0]; }}",
                      joinValues(arguments, ", "), print(kernel, pseudo.operands[0]));
}

std::string printVariable(const Kernel& kernel, const Variable& variable) {
    const size_t unit = variable.pointers.empty() ? 1 : sizeof(uint64_t);
    std::vector<std::string> values;
    for (size_t offset = 0; offset < variable.initial.size(); offset += unit) {
        uint64_t bits = 0;
        std::memcpy(&bits, &variable.initial[offset], unit);
        values.push_back(toString(bits));
    }
    for (const Variable::Pointer& pointer : variable.pointers) {
        const std::string& name = kernel.variables[pointer.variable].name;
        values[pointer.offset / unit] =
            (pointer.generic ? "generic(" + name + ")" : name) + printOffset(pointer.addend);
    }
    return formatText("{}.{} .align {} .{} {}[{}]{};\n", variable.dynamic ? ".extern " : "",
                      getSpaceName(variable.space), variable.alignment, unit == 1 ? "b8" : "u64",
                      variable.name,
                      variable.dynamic ? "" : toString(std::max<uint64_t>(variable.bytes / unit, 1)),
                      values.empty() ? "" : formatText(" = {{{}}}", joinValues(values, ", ")));
}

/// Appends variable `index` to `text`, after the variables that it points to.
void printModuleVariable(const Kernel& kernel, uint32_t index, std::set<uint32_t>& done, std::string& text) {
    const Variable& variable = kernel.variables[index];
    if (variable.space == Space::Local || !done.insert(index).second) return;
    for (const Variable::Pointer& pointer : variable.pointers)
        printModuleVariable(kernel, pointer.variable, done, text);
    text += printVariable(kernel, variable);
}

std::string printSignature(const Kernel& kernel, const PrintHooks& hooks) {
    std::vector<std::string> parameters;
    for (const Parameter& parameter : kernel.parameters) {
        const bool scalar =
            parameter.bytes == getTypeSize(parameter.type) && parameter.alignment == parameter.bytes;
        parameters.push_back(scalar ? formatText(".param .{} {}", getTypeName(parameter.type), parameter.name)
                                    : formatText(".param .align {} .b8 {}[{}]", parameter.alignment,
                                                 parameter.name, parameter.bytes));
    }
    parameters.insert(parameters.end(), hooks.extraParameters.begin(), hooks.extraParameters.end());
    std::string text = formatText(".visible .entry {}({})\n", kernel.entry, joinValues(parameters, ", "));
    const auto appendBound = [&](std::string_view directive, const std::optional<Dim3>& size) {
        if (size) text += formatText("{} {}, {}, {}\n", directive, size->x, size->y, size->z);
    };
    appendBound(".maxntid", kernel.maxBlock);
    appendBound(".reqntid", kernel.requiredBlock);
    return text;
}

std::string printBody(const Kernel& kernel, const PrintHooks& hooks, std::set<std::string_view>& externals) {
    std::string text;
    for (size_t i = 0; i < kernel.registers.size(); ++i)
        text += formatText(".reg .{} %v{};\n", getTypeName(kernel.registers[i]), i);
    for (const Variable& variable : kernel.variables) {
        if (variable.space == Space::Local) text += printVariable(kernel, variable);
    }
    text += hooks.entry + "\n";
    std::set<size_t> targets;
    for (const Instruction& instruction : kernel.instructions) {
        if (instruction.opcode == "bra") targets.insert(instruction.operands[0].index);
    }
    for (size_t i = 0; i < kernel.instructions.size(); ++i) {
        const Instruction& instruction = kernel.instructions[i];
        if (targets.contains(i)) text += formatText("$at{}:\n", i);
        const auto replacement = hooks.replace ? hooks.replace(i) : std::nullopt;
        text += (replacement ? *replacement : print(kernel, instruction)) + "\n";
        if (!replacement && instruction.opcode == kPrintf) externals.insert(kPrintfDeclaration);
        if (!replacement && instruction.opcode == kAssertFail) externals.insert(kAssertDeclaration);
    }
    return text;
}

}  // namespace

std::string print(const Kernel& kernel, const Operand& operand) {
    using enum Operand::Kind;
    const std::string sign = operand.negated ? "!" : "";
    switch (operand.kind) {
        case Register: return formatText("{}%v{}{}", sign, operand.index, printOffset(operand.value));
        case Immediate:
            if (operand.literal == Type::None) return toString(operand.value);
            return formatText("0{}{:0{}X}", operand.literal == Type::F32 ? 'f' : 'd',
                              static_cast<uint64_t>(operand.value), 2 * getTypeSize(operand.literal));
        case Special:
        case Name: return sign + operand.name;
        case Variable: return kernel.variables[operand.index].name + printOffset(operand.value);
        case Parameter: return kernel.parameters[operand.index].name + printOffset(operand.value);
        case Label: return formatText("$at{}", operand.index);
        case Vector: return "{" + printOperands(kernel, operand.parts) + "}";
        case Pair: return printOperands(kernel, operand.parts, "|");
        case List: return "(" + printOperands(kernel, operand.parts) + ")";
        case Address: return "[" + printOperands(kernel, operand.parts) + printOffset(operand.value) + "]";
        case Sink: break;
    }
    return "_";
}

std::string printGuard(const Kernel& kernel, const Instruction& instruction) {
    return instruction.guard ? "@" + print(kernel, *instruction.guard) + " " : "";
}

std::string print(const Kernel& kernel, const Instruction& instruction) {
    if (instruction.opcode == kPrintf || instruction.opcode == kAssertFail)
        return printCall(kernel, instruction);
    return formatText("{}{}{}{};", printGuard(kernel, instruction), instruction.getFullOpcode(),
                      instruction.operands.empty() ? "" : " ", printOperands(kernel, instruction.operands));
}

std::string print(const Kernel& kernel, const PrintHooks& hooks) {
    std::set<std::string_view> externals;
    const std::string body = printBody(kernel, hooks, externals);
    std::string text = formatText(".version {}\n.target {}\n.address_size 64\n{}", kernel.version,
                                  kernel.target, joinValues(externals, ""));
    std::set<uint32_t> done;
    for (uint32_t i = 0; i < kernel.variables.size(); ++i) printModuleVariable(kernel, i, done, text);
    return formatText("{}{}\n{}{{\n{}}}\n", text, hooks.prelude, printSignature(kernel, hooks), body);
}

}  // namespace launchscope::ptx
