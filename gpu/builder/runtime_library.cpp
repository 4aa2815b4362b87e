#include "builder/runtime_library.h"

#include <algorithm>
#include <set>
#include <sstream>

#include "builder/content_hash.h"
#include "builder/disk_cache.h"
#include "builder/embedded_files.h"
#include "builder/sandbox.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope::builder {
namespace {

constexpr const char* kRuntimeObjectName = "runtime.o";
constexpr const char* kIdentifierCharacters =
    "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

bool isCudaSymbol(std::string_view name) {
    if (name.find_first_not_of(kIdentifierCharacters) != std::string_view::npos) return false;
    if (name.size() > 2 && name.starts_with("cu") && name[2] >= 'A' && name[2] <= 'Z') return true;
    constexpr std::string_view kPrefixes[] = {"__cuda",   "cuda",  "cublas", "cufft", "curand", "cusparse",
                                              "cusolver", "cudnn", "nccl",   "nvrtc", "npp"};
    return std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

}  // namespace

std::string getRuntimeObject(const Toolchain& toolchain, bool isSandboxDisabled,
                             const std::stop_token& stop) {
    std::vector<std::string> command{
        toolchain.hostCompiler, "-std=c++17", "-O1", "-w", "-I.", "-r", "-nostdlib", "-o",
        kRuntimeObjectName};
    std::vector<std::string> keyParts{getToolchainFingerprint(toolchain.toolkit)};
    for (const EmbeddedFile& file : getEmbeddedFiles()) {
        if (file.path.starts_with("runtime/")) keyParts.emplace_back(file.text);
        if (file.path.ends_with(".cpp")) command.emplace_back(file.path);
    }
    keyParts.insert(keyParts.end(), command.begin(), command.end());
    const std::string key = hashParts(keyParts);
    const DiskCache cache;
    if (std::optional<std::string> object = cache.readFile(key, kRuntimeObjectName))
        return std::move(*object);

    // Other programs use the result, so this sandbox holds none of the user's files.
    const Sandbox sandbox(isSandboxDisabled, toolchain.toolDirectories);
    for (const EmbeddedFile& file : getEmbeddedFiles())
        writeFile(sandbox.getWorkingDirectory() / file.path, file.text);
    const ProgramOutcome outcome = sandbox.runTool(command, stop);
    std::optional<std::string> object = readRegularFile(sandbox.getWorkingDirectory() / kRuntimeObjectName);
    if (outcome.exitStatus != 0 || !object) {
        throw InputError(formatText("{} could not compile launchscope's CUDA runtime.\n{}",
                                    toolchain.hostCompiler.string(), outcome.standardError));
    }
    cache.storeEntry(key, {{kRuntimeObjectName, *object}});
    return std::move(*object);
}

std::vector<std::string> listWrapOptions() {
    constexpr std::string_view kPrefix = "__wrap_";
    std::vector<std::string> options;
    for (const EmbeddedFile& file : getEmbeddedFiles()) {
        if (!file.path.starts_with("runtime/")) continue;
        for (size_t offset = 0; (offset = file.text.find(kPrefix, offset)) != std::string_view::npos;) {
            offset += kPrefix.size();
            const size_t length = file.text.find_first_not_of(kIdentifierCharacters, offset) - offset;
            if (length != 0) options.push_back(formatText("-Wl,--wrap={}", file.text.substr(offset, length)));
        }
    }
    return options;
}

std::string generateForwardingStubs(const std::string& undefinedSymbols) {
    std::set<std::string> names;
    std::istringstream words(undefinedSymbols);
    for (std::string word; words >> word;) {
        if (isCudaSymbol(word)) names.insert(word);
    }
    std::string text = R"(using Word = unsigned long;
extern "C" Word launchscopeForwardCall(const char* name, const Word* arguments);
#define FORWARD(name)                                                                           \
    extern "C" __attribute__((weak)) Word name(Word a, Word b, Word c, Word d, Word e, Word f,  \
                                               Word g, Word h, Word i, Word j, Word k, Word l) { \
        const Word arguments[] = {a, b, c, d, e, f, g, h, i, j, k, l};                          \
        return launchscopeForwardCall(#name, arguments);                                        \
    }
)";
    for (const std::string& name : names) text += formatText("FORWARD({})\n", name);
    return text;
}

}  // namespace launchscope::builder
