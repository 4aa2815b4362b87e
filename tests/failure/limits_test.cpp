// The real program under a limit on its address space.

#include <filesystem>
#include <fstream>

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/text.h"

namespace launchscope {
namespace {

using testing::HasSubstr;

constexpr const char* kScatterKernel = R"(__global__ void scatter(int* out, unsigned n) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned mixed = i * 2654435761u;
    out[(mixed ^ mixed >> 15) * 2246822519u % n] = i;
})";

class UnderMemoryCap : public testing::Test {
protected:
    void SetUp() override {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
        GTEST_SKIP() << "A sanitizer needs terabytes of address space.";
#endif
        std::filesystem::create_directories(directory);
    }
    void TearDown() override { std::filesystem::remove_all(directory); }

    /// Writes `text`, and extends the file sparsely to `bytes` if that is not 0.
    void writeFile(const char* name, const std::string& text, uint64_t bytes = 0) const {
        std::ofstream(directory / name) << text;
        if (bytes != 0) std::filesystem::resize_file(directory / name, bytes);
    }

    /// Returns the exit status and standard error. The GPU is hidden, so that the result is the same on every
    /// machine.
    std::pair<int, std::string> runProgram(const std::string& arguments,
                                           const std::string& limits = "") const {
        const std::string command = formatText(
            "cd '{}' && ulimit -v 1048576 && {} CUDA_VISIBLE_DEVICES= exec '{}' {} 2>errors >report",
            directory.string(), limits, LAUNCHSCOPE_PROGRAM, arguments);
        // NOLINTNEXTLINE(bugprone-command-processor): the shell sets the limit.
        const int status = std::system(command.c_str());
        std::ifstream errors(directory / "errors");
        return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, {std::istreambuf_iterator(errors), {}}};
    }

    void expectRejected(std::initializer_list<std::pair<const char*, const char*>> cases) const {
        for (const auto& [arguments, expectedMessage] : cases)
            EXPECT_THAT(runProgram(arguments), testing::Pair(2, HasSubstr(expectedMessage))) << arguments;
    }

    std::filesystem::path directory = testing::TempDir() + formatText("launchscope-limits-{}", getpid());
};

TEST_F(UnderMemoryCap, LaunchesOverALimitAreRejected) {
    expectRejected({{"run add --n 2^31", "the limit is 2,147,483,647"},
                    {"run matmul --n 65536x65536", "the limit is 2,147,483,647"},
                    {"run add --block 1024 --grid 4194305", "(2^32) in one run"},
                    {"run add --streams 129", "the limit is 128"},
                    {"run add --n 65537 --segment 1", "the limit is 65,536"},
                    {"run add --work 100001", "the limit is 100,000"},
                    {"run add --export index=map.png --size 10001x100", "10,000"}});
}

TEST_F(UnderMemoryCap, LaunchesOverTheMemoryCapAreRejected) {
    writeFile("scatter.cu", kScatterKernel);
    writeFile("table.cu", "__device__ char table[1ULL << 32]; __global__ void fill(int i) { table[i] = 1; }");
    expectRejected({{"run table.cu", "needs 4 GiB of host memory"},
                    {"run add --n 2147483647 --block 256", "host memory"},
                    {"run matmul --n 46340x46340", "host memory"},
                    {"run scatter.cu --n 2^30", "host memory"}});
}

TEST_F(UnderMemoryCap, AnIrregularTraceOverTheMemoryCapIsAborted) {
    writeFile("scatter.cu", kScatterKernel);
    EXPECT_THAT(runProgram("run scatter.cu --n 2^23 --backend cpu", "ulimit -v 400000 &&"),
                testing::Pair(2, HasSubstr("not enough host memory for this launch and its trace")));
}

TEST_F(UnderMemoryCap, ASourceThatExhaustsCompilerMemoryIsRejected) {
    writeFile("table.cu",
              "__device__ char table[1 << 30] = {1}; __global__ void fill(int i) { table[i] = 1; }");
    EXPECT_THAT(runProgram("run table.cu"),
                testing::Pair(2, testing::MatchesRegex("[^\n]*for lack of host memory[^\n]*\n")));
}

TEST_F(UnderMemoryCap, FilesOverALimitAreRejected) {
    writeFile("long.cu", kScatterKernel, (1 << 20) + 1);
    writeFile("long.lesson", "", (1 << 20) + 1);
    writeFile("long.json", "", (1 << 20) + 1);
    writeFile("long.csv", "1\n", (1 << 30) + 1);
    writeFile("full.csv", "1\n", 1 << 30);
    writeFile("many.raw", "67108865\n1\n");
    writeFile("wide.pgm", "P5 8000 8000 255\n");
    writeFile("long.lscope", "", uint64_t{1} << 31);
    writeFile("full.lscope", "", 1'050'000'000);
    expectRejected({{"run long.cu", "limit of 1 MiB"},
                    {"lesson long.lesson", "limit of 1 MiB"},
                    {"run add --profile long.json", "limit of 1 MiB"},
                    {"run add --input long.csv", "limit of 1 GiB"},
                    {"run add --input full.csv", "not enough host memory to read full.csv"},
                    {"run add --input many.raw", "the limit is 67,108,864"},
                    {"run blur --input wide.pgm", "the limit is 22,369,621"},
                    {"show long.lscope", "host memory"},
                    {"show full.lscope", "host memory"}});
}

TEST_F(UnderMemoryCap, PrintfCallsOverTheLimitAreOnlyCounted) {
    writeFile("print.cu", R"(__global__ void print(int n) { printf("%1000d\n", n); })");
    EXPECT_THAT(runProgram("run print.cu --grid 8192 --block 256 --backend cpu"), testing::Pair(0, ""));
}

TEST_F(UnderMemoryCap, RunsSingleThreadedIfThreadsCannotStart) {
    const std::string hugeStacks = "ulimit -s 2097152 &&";
    writeFile("fill.cu", "__global__ void fill(int* out) { out[threadIdx.x] = 1; }");
    EXPECT_THAT(runProgram("run add --n 1e6 --backend cpu --export index=map.png", hugeStacks),
                testing::Pair(0, ""));
    EXPECT_THAT(runProgram("run fill.cu", hugeStacks), testing::Pair(0, ""));
}

}  // namespace
}  // namespace launchscope
