#include "source/argument_bindings.h"

#include <algorithm>

#include "data/data_conversion.h"
#include "data/launch_parse.h"
#include "support/format.h"

namespace launchscope::source {

ArgumentBindings::ArgumentBindings(const CompiledFile& compiled, const Request& userRequest)
    : file(compiled),
      request(userRequest),
      dimensionKinds(inferDimensionKinds(compiled.getArguments())),
      userChoices(dimensionKinds.size()) {
    const std::vector<KernelArgument>& kernelArguments = file.getArguments();
    for (const auto& [name, choice] : request.file->arguments) {
        const auto argumentIndex = std::ranges::find(kernelArguments, name, &KernelArgument::name);
        if (argumentIndex == kernelArguments.end()) {
            std::vector<std::string> names(kernelArguments.size());
            std::ranges::transform(kernelArguments, names.begin(), &KernelArgument::name);
            throw InputError(formatText("{} has no argument \"{}\". It takes ({}).",
                                        file.getKernelChoice().instance, name, joinValues(names, ", ")));
        }
        if (choice.fill && choice.fill->kind == FillKind::File && !choice.fill->numbers)
            throw InputError(formatText("Choose the file that fills {}.", name));
        userChoices[argumentIndex - kernelArguments.begin()] = choice;
    }
    const std::vector<DataFilePtr>& inputs = request.inputs;
    size_t usedInputCount = 0;
    for (size_t i = 0; i < kernelArguments.size() && usedInputCount < inputs.size(); ++i) {
        if (kernelArguments[i].pointer && (!isWritten(i) || findParameter(i)->read))
            userChoices[i].fill = {.kind = FillKind::File, .numbers = inputs[usedInputCount++]};
    }
    if (usedInputCount < inputs.size()) {
        throw InputError(
            formatText("{} has {}, so no buffer is left for {}.", file.getKernelChoice().instance,
                       formatCount(usedInputCount, "input buffer"), inputs[usedInputCount]->name));
    }
}

bool ArgumentBindings::readsBuiltIn(std::string_view builtIn) const {
    // Cooperative groups read all three axes to number a thread, which does not make the kernel 2D.
    const bool higherAxis = builtIn.ends_with(".y") || builtIn.ends_with(".z");
    const auto inText = [&](const TranslationUnit::File& sourceFile) {
        return sourceFile.text.find(builtIn) != std::string::npos;
    };
    if (higherAxis && std::ranges::none_of(file.getSourceIndex().getUnit().getFiles(), inText)) return false;
    return std::ranges::any_of(file.getKernel().builtIns,
                               [&](const std::string& name) { return name.starts_with(builtIn); });
}

bool ArgumentBindings::readsAxis(char axis) const {
    return readsBuiltIn(formatText("threadIdx.{}", axis)) || readsBuiltIn(formatText("blockIdx.{}", axis));
}

bool ArgumentBindings::hasDimension(DimensionKind dimensionKind) const {
    return std::ranges::count(dimensionKinds, dimensionKind) != 0;
}

const ptx::Parameter* ArgumentBindings::findParameter(size_t argumentIndex) const {
    return file.getArguments()[argumentIndex].constant != nullptr
               ? nullptr
               : &file.getKernel().parameters[file.getArguments()[argumentIndex].parameter];
}

bool ArgumentBindings::isWritten(size_t argumentIndex) const {
    return file.getArguments()[argumentIndex].pointer && findParameter(argumentIndex) != nullptr &&
           (findParameter(argumentIndex)->written || findParameter(argumentIndex)->atomic);
}

std::optional<Dim3> ArgumentBindings::getSpecifiedShape(size_t argumentIndex) const {
    const KernelArgument& kernelArgument = file.getArguments()[argumentIndex];
    const ArgumentChoice& choice = userChoices[argumentIndex];
    if (!kernelArgument.pointer) return std::nullopt;
    DataFilePtr dataFile =
        choice.fill && choice.fill->kind == FillKind::File ? choice.fill->numbers : nullptr;
    if (!dataFile && !choice.value.empty()) {
        try {
            return parseDim3(choice.value);
        } catch (const InputError& error) {
            throw InputError(formatText("The size of {}: {}", kernelArgument.name, error.what()));
        }
    }
    size_t firstOutput = 0;
    while (firstOutput < argumentIndex && !isWritten(firstOutput)) ++firstOutput;
    if (!dataFile && firstOutput == argumentIndex && isWritten(argumentIndex)) dataFile = request.expected;
    if (!dataFile) return std::nullopt;
    if (dataFile->channels != 0 && kernelArgument.componentCount != 1) {
        if (kernelArgument.componentCount == dataFile->channels) return getImageSize(*dataFile);
        throw InputError(formatText("{}, but an element of {} has {}.", describeSize(*dataFile),
                                    kernelArgument.name,
                                    formatCount(kernelArgument.componentCount, "value")));
    }
    return kernelArgument.componentCount == 1
               ? dataFile->shape
               : Dim3{divideRoundingUp(dataFile->values.size(), kernelArgument.componentCount)};
}

Tokens ArgumentBindings::getHostArgument(size_t argumentIndex) const {
    const HostLaunch* launch = file.getKernelChoice().launch;
    const KernelArgument& kernelArgument = file.getArguments()[argumentIndex];
    if (launch == nullptr || kernelArgument.constant != nullptr ||
        kernelArgument.parameter >= launch->arguments.size())
        return {};
    return !kernelArgument.field ? launch->arguments[kernelArgument.parameter] : Tokens{};
}

Tokens ArgumentBindings::getHostConfiguration(size_t position) const {
    const HostLaunch* launch = file.getKernelChoice().launch;
    return launch != nullptr && position < launch->configuration.size() ? launch->configuration[position]
                                                                        : Tokens{};
}

std::vector<std::pair<std::string_view, uint64_t>> ArgumentBindings::listConstants() const {
    std::vector<std::pair<std::string_view, uint64_t>> found;
    HostValues values = file.getSourceIndex().makeHostValues(nullptr);
    Names seen;
    for (const KernelArgument& argumentIndex : file.getArguments()) seen.insert(argumentIndex.name);
    for (const Token& token : file.getKernelChoice().declaration->body) {
        if (!token.isWord() || !seen.insert(token.text).second) continue;
        if (const auto value = values.evaluateNumber({&token, 1}); value && *value >= 1)
            found.emplace_back(token.text, *value);
    }
    return found;
}

}  // namespace launchscope::source
