#include "source/file_cache.h"

#include <algorithm>

#include "compiler/compiler_subprocess.h"
#include "data/data_conversion.h"
#include "support/format.h"

namespace launchscope::source {

CompiledFile& FileCache::compileFile(const KernelFile& file, const std::stop_token& stop) {
    compile::startCompilerHelper();
    return files_.findOrEmplace([&](const CompiledFile& cached) { return cached.matchesSource(file); }, file,
                                stop);
}

std::optional<TypedArray> FileCache::fillBuffers(const FilePlan& plan, const DataFilePtr& expected,
                                                 KernelInvocation& invocation, const std::stop_token& stop) {
    std::erase_if(contents_,
                  [&](const auto& cached) { return std::ranges::count(plan.contents, cached.first) == 0; });
    for (size_t i = 0; i < invocation.buffers.size(); ++i) {
        const ContentsSpec& spec = plan.contents[i];
        auto cached =
            std::ranges::find_if(contents_, [&](const auto& candidate) { return candidate.first == spec; });
        if (cached == contents_.end())
            cached = contents_.emplace(cached, spec, makeBufferContents(spec, stop));
        invocation.buffers[i].initial = cached->second;
    }
    if (!expected) return std::nullopt;
    const auto output = std::ranges::find_if(invocation.buffers, &KernelBuffer::output);
    if (output == invocation.buffers.end())
        throw InputError(formatText("The kernel writes no buffer to compare with {}.", expected->name));
    if (expected->values.size() != output->shape.volume())
        requireShape(*expected, output->name, output->shape);
    return convertToTypedArray(*expected, output->initial.type, expected->values.size());
}

}  // namespace launchscope::source
