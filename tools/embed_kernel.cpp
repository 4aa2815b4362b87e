// A build step: compiles one .cu file with NVRTC and writes it out as the initialiser of an EmbeddedKernel.
//
//   embed_kernel SOURCE.cu OUTPUT.inc [NVRTC OPTIONS]

#include <filesystem>
#include <fstream>
#include <iterator>

#include "compiler/nvrtc.h"
#include "support/text.h"

namespace launchscope {
namespace {

void embedKernel(const std::filesystem::path& input, const std::string& output,
                 std::vector<std::string> options) {
    std::ifstream file(input);
    const std::string name = input.stem();
    compile::Source source{.text = {std::istreambuf_iterator<char>(file), {}},
                           .fileName = input.filename(),
                           .options = std::move(options)};
    // A teaching kernel is named after its file. The program's own device code is looked up by its C names.
    if (source.text.find(formatText("__global__ void {}(", name)) != std::string::npos)
        source.kernels = {name};

    const compile::Ptx ptx = compile::compileToPtx(source);
    if (!ptx.log.empty()) throw compile::CompileError(ptx.log);
    std::string resources;
    for (const int architecture :
         source.kernels.empty() ? std::vector<int>{} : compile::getSupportedArchitectures()) {
        const KernelResources usage = compile::queryKernelResources(source, architecture);
        resources += formatText("{{{}, {{{}, {}}}}},", architecture, usage.registers, usage.sharedBytes);
    }
    std::ofstream(output) << formatText("{{\"{}\", R\"text({})text\", R\"text({})text\", \"{}\", {{{}}}}},\n",
                                        name, source.text, ptx.text,
                                        ptx.entries.empty() ? "" : ptx.entries[0], resources);
}

}  // namespace
}  // namespace launchscope

int main(int argc, char** argv) try {
    if (argc < 3) throw std::invalid_argument("Usage: embed_kernel SOURCE.cu OUTPUT.inc [NVRTC OPTIONS]");
    launchscope::embedKernel(argv[1], argv[2], {argv + 3, argv + argc});
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
