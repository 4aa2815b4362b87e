#include "source/source_index.h"

#include <algorithm>

#include "data/run_limits.h"
#include "data/source_error.h"
#include "source/diagnostics.h"
#include "support/format.h"

namespace launchscope::source {
namespace {

constexpr size_t kMaxKernelCount = 256;

/// Throws InputError if the source exceeds kMaxSourceBytes.
TranslationUnit readWithinLimit(const KernelFile& file) {
    if (file.text.size() > kMaxSourceBytes)
        throw InputError(
            formatText("{} is larger than the limit of {}.", file.name, formatBytes(kMaxSourceBytes)));
    return TranslationUnit(file);
}

std::vector<Tokens> getTemplateParameters(const Declaration& kernel) {
    const Tokens tokens = kernel.tokens;
    const size_t end = findToken(tokens, ">");
    if (tokens[0] != "template" || end < 2 || end == tokens.size()) return {};
    return splitAtCommas(tokens.subspan(2, end - 2));
}

/// Returns the argument for a template parameter that the host code does not determine.
std::string_view getDefaultTemplateArgument(Tokens parameter, const Declaration& kernel) {
    if (containsToken(parameter, "typename") || containsToken(parameter, "class")) return "float";
    if (containsToken(parameter, "bool")) return "true";
    return containsToken(kernel.body, "y") ? "16" : "256";
}

}  // namespace

SourceIndex::SourceIndex(const KernelFile& file)
    : unit_(readWithinLimit(file)),
      declarations_(findDeclarations(unit_, unit_.getTokens())),
      launches_(findLaunches(declarations_)) {
    requireReadableHeaders(unit_);
    const auto add = [&](const Declaration& declaration, const HostLaunch* launch) {
        if (kernels_.size() == kMaxKernelCount) return;
        const std::string instance = formatInstanceName(declaration, launch);
        if (std::ranges::count(kernels_, instance, &KernelChoice::instance) == 0)
            kernels_.push_back({instance, &declaration, launch});
    };
    for (const Declaration& declaration : declarations_) {
        if (declaration.kind != Declaration::Kind::Kernel || !declaration.defined) continue;
        const size_t before = kernels_.size();
        for (const HostLaunch& launch : launches_) {
            if (launch.kernel == declaration.names[0]) add(declaration, &launch);
        }
        if (kernels_.size() == before) add(declaration, nullptr);
    }
}

std::string SourceIndex::formatInstanceName(const Declaration& kernel, const HostLaunch* launch) const {
    std::vector<std::string> arguments;
    const std::vector<Tokens> parameters = getTemplateParameters(kernel);
    for (const Tokens parameter : parameters) {
        const bool given = launch != nullptr && arguments.size() < launch->templateArguments.size();
        if (!given && containsToken(parameter, "=")) break;
        const Tokens written = given ? launch->templateArguments[arguments.size()] : Tokens{};
        const std::optional<double> value = makeHostValues(launch).evaluateNumber(written);
        // The name of a local type or of the caller's own template parameter means nothing at file level.
        const bool local =
            written.size() == 1 && written[0].isWord() && !findArithmeticType(written) &&
            (containsToken(launch->before.first(findToken(launch->before, "(")), written[0].text) ||
             getDefaultTemplateArgument(parameter, kernel) != "float");
        if (value && written[0].isWord() && findArithmeticType(parameter) &&
            !containsToken(parameter, "bool")) {
            arguments.push_back(formatText("{:.0f}", *value));
        } else {
            const bool enumerator = local && !findArithmeticType(parameter) &&
                                    getDefaultTemplateArgument(parameter, kernel) != "float";
            arguments.push_back(given && (value || enumerator || !local)
                                    ? joinTokens(written)
                                    : std::string(getDefaultTemplateArgument(parameter, kernel)));
        }
    }
    const std::string name = kernel.scope + std::string(kernel.names[0]);
    return parameters.empty() ? name : formatText("{}<{}>", name, joinValues(arguments, ", "));
}

std::vector<std::string> SourceIndex::getKernelNames() const {
    std::vector<std::string> names(kernels_.size());
    std::ranges::transform(kernels_, names.begin(), &KernelChoice::instance);
    return names;
}

KernelChoice SourceIndex::chooseKernel(const std::string& requestedName) const {
    if (requestedName.empty() && !kernels_.empty()) {
        return std::ranges::min(kernels_, {}, [](const KernelChoice& kernel) {
            return std::tuple(kernel.declaration->tokens[0].file != 0, kernel.launch == nullptr,
                              kernel.launch);
        });
    }
    if (const auto exact = std::ranges::find(kernels_, requestedName, &KernelChoice::instance);
        exact != kernels_.end())
        return *exact;
    const std::string name = requestedName.substr(0, requestedName.find('<'));
    for (KernelChoice kernel : kernels_) {
        if (kernel.declaration->names[0] != name &&
            kernel.declaration->scope + std::string(kernel.declaration->names[0]) != name)
            continue;
        if (name != requestedName)
            kernel.instance =
                kernel.instance.substr(0, kernel.instance.find('<')) + requestedName.substr(name.size());
        return kernel;
    }
    throwKernelNotFound(name);
}

void SourceIndex::throwKernelNotFound(std::string_view name) const {
    const std::string& file = unit_.getFiles()[0].name;
    Diagnostic diagnostic{.message =
                              formatText("{} defines no kernel: it has no __global__ function.", file)};
    if (!kernels_.empty())
        diagnostic.message = formatText("{} has no kernel \"{}\". Choose from {}.", file, name,
                                        joinValues(getKernelNames(), ", "));
    for (const Declaration& declaration : declarations_) {
        if (declaration.kind != Declaration::Kind::Kernel || (!name.empty() && declaration.names[0] != name))
            continue;
        diagnostic.line = unit_.getLine(declaration.tokens[0]);
        diagnostic.message =
            formatText("The kernel {} is only declared in {}, not defined. Open the file that has its body.",
                       declaration.names[0], file);
        break;
    }
    throw SourceError(diagnostic.message, {diagnostic}, getKernelNames());
}

HostValues SourceIndex::makeHostValues(const HostLaunch* launch) const {
    return {unit_, declarations_, launch != nullptr ? launch->before : Tokens{}};
}

}  // namespace launchscope::source
