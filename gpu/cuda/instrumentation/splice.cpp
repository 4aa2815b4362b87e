#include "cuda/instrumentation/splice.h"

#include <sstream>

#include "compiler/embedded_kernel.h"
#include "support/text.h"

namespace launchscope::cuda {

std::string getDeviceFunctions(std::string_view name) {
    const std::string_view module = getEmbeddedKernel(name).ptx;
    const size_t body = module.find('\n', module.find(".address_size"));
    std::istringstream lines(std::string(module.substr(body, module.find("\t.file") - body)));
    std::string text;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("\t.loc\t") || line.starts_with(".global")) continue;
        // A function that is not visible is assembled only where it is inlined or called.
        text += (line.starts_with(".visible .func") ? line.substr(line.find(".func")) : line) + "\n";
    }
    return text;
}

std::string inlineCall(std::string_view functions, std::string_view function, std::string_view result,
                       const std::vector<std::string>& arguments) {
    const std::string parameter = formatText("[{}_param_", function);
    const size_t begin = functions.find("\n{\n", functions.find(parameter.substr(1))) + 1;
    std::istringstream lines(std::string(functions.substr(begin, functions.find("\n}", begin) - begin)));
    std::string text;
    for (std::string line; std::getline(lines, line);) {
        // Parameter loads and result stores look like "\tld.param.u32 \t%r6, [lsAccess_param_2];".
        const auto getBitWidth = [&] { return line.substr(line.find(' ') - 2, 2); };
        if (const size_t parameterStart = line.find(parameter); parameterStart != std::string::npos) {
            const size_t registerStart = line.find('%');
            line = formatText("mov.b{} {}{};", getBitWidth(),
                              line.substr(registerStart, parameterStart - registerStart),
                              arguments.at(std::stoul(line.substr(parameterStart + parameter.size()))));
        } else if (line.find("[func_retval0") != std::string::npos) {
            line = formatText("mov.b{} {}{}", getBitWidth(), result, line.substr(line.find(',')));
        } else if (line == "\tret;") {
            line = "bra $returned;";
        }
        text += line + "\n";
    }
    return text + "$returned:\n}\n";
}

}  // namespace launchscope::cuda
