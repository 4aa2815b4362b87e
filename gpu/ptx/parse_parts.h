#pragma once

#include "ptx/module.h"
#include "ptx/tokens.h"

namespace launchscope::ptx {

/// Parses a signed integer or float literal.
Operand parseImmediate(TokenReader& tokens);

/// Parses from after the opcode through the semicolon.
Instruction parseInstruction(TokenReader& tokens, std::string_view opcode);

/// Parses one parameter or result of a function.
Declaration parseParameter(TokenReader& tokens);

/// Parses from the state space through the semicolon.
void parseDeclarations(TokenReader& tokens, ByName<Declaration>& into);

}  // namespace launchscope::ptx
