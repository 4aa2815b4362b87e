#include "app/cli/file_fixture.h"

namespace launchscope {
namespace {

using SourceForms = FileFixture;

TEST_F(SourceForms, NotebookMagicIsIgnoredAndLinesKeepTheirNumbers) {
    const CliResult outcome =
        runOnCpu("--json " + writeFile("lab.cu", "\n%%cuda --name lab\n" + makeKernel("1")));
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_EQ(outcome.parseJson()["accesses"][0]["line"], 3);
}

TEST_F(SourceForms, UnicodeSpacesAndShiftJisCommentsRunWithAWarning) {
    const std::string spaces =
        writeFile("spaces.cu", "#define\u00A0ONE 1\n" + makeKernel("ONE\u3000+\u00A0sizeof(\"\u00A0\")"));
    EXPECT_EQ(getFirstOutput(spaces), 4);
    EXPECT_THAT(runOnCpu(spaces).errors, testing::HasSubstr("non-breaking space"));
    const std::string shiftJis = writeFile("comment.cu", makeKernel("1 // \x95\x5C\n + 2\n"));
    EXPECT_EQ(getFirstOutput(shiftJis), 3);
    EXPECT_THAT(runOnCpu(shiftJis).errors, testing::HasSubstr("Shift JIS"));
}

TEST_F(SourceForms, ValidDeclarationsCompile) {
    for (const std::string& text : std::vector<std::string>{
             makeKernel("8") +
                 "void host() {\n#ifdef __CUDACC_VER_MINOR__\nfirst();\n#else\nsecond();\n#endif\n}",
             "typedef int (*Pointer)(int a, int b);\ntypedef int Function(int);\n" +
                 makeKernel("sizeof(Pointer) * sizeof(Function*) / 8"),
             "__global__ void min(int* out) { out[threadIdx.x] = 8; }",
             "#if !defined(__linux__) || !defined(__unix__)\n#error platform\n#endif\n" + makeKernel("8"),
             std::string("#include <cub/cub.cuh>\nusing namespace cub;\n__global__ void sum(int* out) {\n"
                         "__shared__ WarpReduce<int>::TempStorage storage;\n"
                         "out[threadIdx.x] = WarpReduce<int>(storage).Sum(1) / 4; }")})
        EXPECT_EQ(getFirstOutput(writeFile("lab.cu", text)), 8) << text;
}

}  // namespace
}  // namespace launchscope
