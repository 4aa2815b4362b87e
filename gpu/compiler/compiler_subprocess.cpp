#include "compiler/compiler_subprocess.h"

#include <mutex>

#include "compiler/file_access.h"
#include "support/subprocess.h"
#include "support/text.h"

namespace launchscope::compile {
namespace {

constexpr const char* kHelperArgument = "--compiler-helper";

// A request is an architecture (0 for PTX), the text, its file name, and then a tag and a value for each
// option, kernel and header. A reply begins with one of these.
constexpr const char* kCompiled = "compiled";
constexpr const char* kFailed = "failed";

StringList encodeRequest(const Source& source, int architecture) {
    StringList request{std::to_string(architecture), source.text, source.fileName};
    for (const std::string& option : source.options) request.insert(request.end(), {"o", option});
    for (const std::string& kernel : source.kernels) request.insert(request.end(), {"k", kernel});
    for (const auto& [name, text] : source.headers) request.insert(request.end(), {"h" + name, text});
    return request;
}

Source decodeSource(const StringList& request) {
    Source source{.text = request[1], .fileName = request[2]};
    for (size_t i = 3; i < request.size(); i += 2) {
        const std::string& tag = request[i];
        if (tag.starts_with('h')) {
            source.headers[tag.substr(1)] = request[i + 1];
        } else {
            (tag == "o" ? source.options : source.kernels).push_back(request[i + 1]);
        }
    }
    return source;
}

StringList handleCompileRequest(const StringList& request) try {
    if (const int architecture = std::stoi(request[0]); architecture != 0) {
        const KernelResources resources = queryKernelResources(decodeSource(request), architecture);
        return {kCompiled, std::to_string(resources.registers), std::to_string(resources.sharedBytes)};
    }
    Ptx ptx = compileToPtx(decodeSource(request));
    ptx.entries.insert(ptx.entries.begin(), {kCompiled, ptx.text, ptx.log});
    return ptx.entries;
} catch (const CompileError& error) {
    return {kFailed, error.what()};
}

struct CompilerHelper {
    std::mutex mutex;
    Subprocess process{kHelperArgument};
};

CompilerHelper& getCompilerHelper() {
    static CompilerHelper helper;
    return helper;
}

StringList sendCompileRequest(const StringList& request, const std::stop_token& stop,
                              std::chrono::milliseconds timeout) try {
    loadNvrtc();  // Only this process can report that it is missing.
    const std::scoped_lock lock(getCompilerHelper().mutex);
    const std::optional<StringList> reply = getCompilerHelper().process.sendRequest(request, stop, timeout);
    if (!reply) {
        throw InputError(
            "The compiler crashed, most likely for lack of host memory. Look for a huge array with an "
            "initialiser.");
    }
    if (reply->front() == kFailed) throw CompileError(reply->at(1));
    return *reply;
} catch (const SubprocessTimeout&) {
    throw InputError(
        formatText("Compiling took more than {:g} s and was stopped. Look for a huge unrolled loop, "
                   "macro or template.",
                   std::chrono::duration<double>(timeout).count()));
}

}  // namespace

void runIfCompilerHelper(int argc, char** argv) {
    if (argc != 2 || std::string_view(argv[1]) != kHelperArgument) return;
    try {
        confineProcessToToolkit();
    } catch (const std::exception&) {
        std::_Exit(1);
    }
    serveRequests(handleCompileRequest);
}

void startCompilerHelper() {
    const std::scoped_lock lock(getCompilerHelper().mutex);
    getCompilerHelper().process.ensureRunning();
}

Ptx compileInSubprocess(const Source& source, const std::stop_token& stop,
                        std::chrono::milliseconds timeout) {
    const StringList reply = sendCompileRequest(encodeRequest(source, 0), stop, timeout);
    return {.text = reply.at(1), .entries = {reply.begin() + 3, reply.end()}, .log = reply.at(2)};
}

KernelResources queryResourcesInSubprocess(const Source& source, int architecture,
                                           const std::stop_token& stop) {
    const StringList reply = sendCompileRequest(encodeRequest(source, architecture), stop, kCompileTimeout);
    return {.registers = std::stoi(reply.at(1)), .sharedBytes = std::stoi(reply.at(2))};
}

}  // namespace launchscope::compile
