#include "ptx/call.h"

#include "ptx/rewrite.h"
#include "ptx/symbols.h"
#include "support/text.h"

namespace launchscope::ptx {

Call parseCall(const Instruction& instruction) {
    Call call{.line = instruction.line};
    for (const Operand& operand : instruction.operands) {
        if (operand.kind == Operand::Kind::List) {
            (call.callee.empty() ? call.results : call.arguments) = operand.parts;
        } else if (call.callee.empty() && !operand.name.starts_with('%')) {
            call.callee = operand.name;
        } else {
            throwUnsupported(call.line,
                             "calls a function pointer or a virtual function, which is not supported");
        }
    }
    return call;
}

void appendSystemCall(Kernel& kernel, const Call& call) {
    const bool isPrintf = call.callee == "vprintf" && call.arguments.size() == 2 && call.results.size() <= 1;
    if (!isPrintf && (call.callee != "__assertfail" || call.arguments.size() != 5 || !call.results.empty())) {
        throwUnsupported(call.line,
                         formatText("calls {}, which is not defined in the source and cannot be traced",
                                    demangleName(call.callee)));
    }
    const auto makeAddress = [](const Operand& variable) {
        return Operand{.kind = Operand::Kind::Address, .parts = {variable}};
    };
    std::vector<Instruction>& code = kernel.instructions;
    Instruction pseudo{.opcode = std::string(isPrintf ? kPrintf : kAssertFail), .line = call.line};
    if (isPrintf) pseudo.operands.push_back(addRegister(kernel, Type::B32));
    for (size_t i = 0; i < call.arguments.size(); ++i) {
        const Type type = i == 2 ? Type::B32 : Type::B64;
        pseudo.operands.push_back(addRegister(kernel, type));
        code.push_back({"ld",
                        {"param", std::string(getTypeName(type))},
                        {pseudo.operands.back(), makeAddress(call.arguments[i])},
                        {},
                        call.line});
    }
    code.push_back(pseudo);
    for (const Operand& result : call.results)
        code.push_back({"st", {"param", "b32"}, {makeAddress(result), pseudo.operands[0]}, {}, call.line});
}

}  // namespace launchscope::ptx
