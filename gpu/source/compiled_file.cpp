#include "source/compiled_file.h"

#include <algorithm>

#include "compiler/compiler_subprocess.h"
#include "compiler/file_access.h"
#include "source/diagnostics.h"
#include "source/kernel_extractor.h"
#include "support/text.h"

namespace launchscope::source {
namespace {

/// Returns an expression for the kernel that is unambiguous even if it overloads a built-in such as max.
std::string makeKernelExpression(const std::string& instance) {
    if (instance.find('<') != std::string::npos) return instance;
    return formatText("static_cast<decltype(launchscope_::selectKernel({0}))>({0})", instance);
}

}  // namespace

CompiledFile::CompiledFile(const KernelFile& file, const std::stop_token& stop)
    : file_(file),
      sourceIndex_(file),
      choice_(sourceIndex_.chooseKernel(file.kernel)),
      source_(extractKernelSource(sourceIndex_.getUnit(), sourceIndex_.getDeclarations(),
                                  *choice_.declaration, choice_.instance)) {
    const std::string expression = makeKernelExpression(choice_.instance);
    source_.kernels = {expression};
    source_.options = {"--pre-include=" + std::string(kPreludeName), "--std=c++20"};
    std::ranges::copy(compile::getToolkitIncludeOptions(), std::back_inserter(source_.options));
    for (const std::string& define : file.defines) source_.options.push_back("-D" + define);
    for (const std::string_view name : kPlatformMacros) source_.options.push_back(formatText("-D{}=1", name));
    addTypeProbe(source_, expression);
    source_ = compile::disableFileAccess(std::move(source_));
    try {
        const auto ptx = compile::compileInSubprocess(source_, stop);
        warnings_ = listSourceWarnings(sourceIndex_.getUnit());
        for (const Diagnostic& warning : warnings_) notices_.push_back(formatDiagnostic(file.name, warning));
        std::ranges::copy(readDiagnostics(ptx.log, sourceIndex_), std::back_inserter(warnings_));
        kernel_ = std::make_shared<const ptx::Kernel>(ptx::loadKernel(ptx.text, ptx.entries.at(0)));
        kernelArguments_ = readSignature(sourceIndex_, *choice_.declaration, *kernel_);
    } catch (const compile::CompileError& error) {
        throw makeErrorFromLog(error.what(), sourceIndex_);
    } catch (const InputError& error) {
        throw SourceError(error.what(), {{.message = error.what()}}, sourceIndex_.getKernelNames());
    }
    initialised_.second = kernel_;
}

bool CompiledFile::matchesSource(const KernelFile& file) const {
    const auto key = [](const KernelFile& candidate) {
        return std::tie(candidate.text, candidate.headers, candidate.headerErrors, candidate.defines,
                        candidate.kernel);
    };
    return key(file) == key(file_);
}

std::shared_ptr<const ptx::Kernel> CompiledFile::getKernelWithConstants(const Constants& constants) {
    if (constants == initialised_.first) return initialised_.second;
    // The values go into the PTX text, so that the interpreter and every GPU pass use them.
    std::string text = kernel_->text;
    for (const auto& [name, bytes] : constants) {
        const size_t index = std::min(text.find(" " + name + "["), text.find(" " + name + ";"));
        const size_t type = text.rfind(" .", index);
        text.replace(
            type, text.find(';', index) - type,
            formatText(
                " .b8 {}[{}] = {{{}}}", name, bytes.size(),
                joinValues(std::span(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()), ", ")));
    }
    initialised_ = {constants, std::make_shared<const ptx::Kernel>(ptx::loadKernel(text, kernel_->entry))};
    return initialised_.second;
}

KernelResources CompiledFile::queryResources(int architecture, const std::stop_token& stop) {
    if (!resources_.contains(architecture))
        resources_[architecture] = compile::queryResourcesInSubprocess(source_, architecture, stop);
    return resources_[architecture];
}

}  // namespace launchscope::source
