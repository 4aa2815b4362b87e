#include "app/cli/file_fixture.h"
#include "files/data_file.h"

namespace launchscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class DataForms : public FileFixture {
protected:
    /// Returns the path of a kernel that multiplies elements of `type` by `factor`.
    std::string writeScaleKernel(const std::string& type, const std::string& factor) const {
        return writeFile("scale.cu", "__global__ void scale(const " + type +
                                         "* in, float* out, int n) {\n"
                                         "int i = threadIdx.x; if (i < n) out[i] = " +
                                         factor + " * in[i]; }");
    }

    CliResult compareCopy(const std::string& input, const std::string& expected) const {
        return runOnCpu(writeScaleKernel("float", "1") + " --input " + writeFile("in.txt", input) +
                        " --expect " + writeFile("expected.txt", expected));
    }
};

TEST_F(DataForms, IndexColumnIsNotData) {
    for (const char* text :
         {",x\n0,4.5\n1,6\n", "\"\",\"x\"\n\"1\",4.5\n\"2\",6\n", ",0\n0,4.5\n1,6\n",
          "\"\";\"x\"\n\"a\";4,5\n\"b\";6\n", "\tx\n7\t4.5\n9\t6\n", "Unnamed: 0,x\n0,4.5\n1,6\n",
          "\"x\"\n\"1\" 4.5\n\"2\" 6\n", ",Title\n,x\n,4.5\n,6\n", "\tTitle\n4.5\n6\n"})
        EXPECT_THAT(loadDataFile(writeFile("table.csv", text))->values, ElementsAre(4.5, 6)) << text;
    EXPECT_EQ(loadDataFile(writeFile("table.csv", ",x,y\n0,1,2\n1,3,4\n2,5,6\n"))->shape, (Dim3{2, 3}));
    expectRejected(runOnCpu("reduce --input " + writeFile("table.csv", ",x\n0.5,1\n")), "may be a value");
    expectRejected(runOnCpu("reduce --input " + writeFile("table.csv", "x,,y\n1,0,2\n")),
                   "column 2 has no name");
}

TEST_F(DataForms, OneUnitToleranceRequiresRoundedInputsAndALargeRange) {
    EXPECT_EQ(compareCopy("0 0 0", "0.01 0.01 0.01").status, 1);
    EXPECT_EQ(compareCopy("0.0 0.0 0.0", "0.001 0.001 0.001").status, 1);
    EXPECT_EQ(compareCopy("0 0 5", "0.01 0.01 5.00").status, 1);
    EXPECT_EQ(compareCopy("0.36 1.20 5.00", "0.37 1.20 5.00").status, 0);
}

TEST_F(DataForms, ReportSaysEqualsOnlyForAnExactMatch) {
    EXPECT_THAT(compareCopy("1.5 2.5", "1.5 2.5").out, HasSubstr("equals"));
    const CliResult rounded = compareCopy("1.504 2.5", "1.50 2.50");
    EXPECT_EQ(rounded.status, 0);
    EXPECT_THAT(rounded.out, testing::AllOf(HasSubstr("0.004"), testing::Not(HasSubstr("equals"))));
}

TEST_F(DataForms, TextFileFeedsABufferOfCharacters) {
    const std::string input = " --input " + writeFile("in.txt", "Hi\r\n\xE9");
    ASSERT_EQ(runOnCpu(writeScaleKernel("char", "1") + input + " --output " + getPath("out.raw")).status, 0);
    EXPECT_THAT(loadDataFile(getPath("out.raw"))->values, ElementsAre('H', 'i', '\r', '\n', -23));
    expectRejected(runOnCpu(writeScaleKernel("float", "1") + input), "is text");
    expectRejected(runOnCpu(writeScaleKernel("char", "1") + " --input " + writeFile("in.txt", "Year\n12")),
                   ".text");
    EXPECT_THAT(loadDataFile(writeFile("in.text", "12"))->values, ElementsAre('1', '2'));
}

TEST_F(DataForms, MultichannelImageIsRead) {
    const DataFilePtr image = loadDataFile(writeFile("volume.ppm", "S6\n# comment\n1 2 2\n255\n\n#AB"));
    EXPECT_EQ(image->channels, 2);
    EXPECT_EQ(image->shape, (Dim3{2, 2}));
    EXPECT_THAT(image->values, ElementsAre('\n', '#', 'A', 'B'));
    expectRejected(runOnCpu("blur --input " + writeFile("short.ppm", "S6\n2 2 4\n255\nabc")), "truncated");
}

TEST_F(DataForms, ImageIsClampedBeforeItIsComparedOrSaved) {
    const std::string run =
        writeScaleKernel("float", "2") + " --input " + writeFile("in.pgm", "P5 2 1 255\n\x20\xC0");
    const CliResult outcome =
        runOnCpu(run + " --expect " + writeFile("expected.pgm", "P5 2 1 255\n\x40\xFF") + " --output " +
                 getPath("out.pgm"));
    ASSERT_EQ(outcome.status, 0) << outcome.errors << outcome.out;
    EXPECT_THAT(loadDataFile(getPath("out.pgm"))->values, ElementsAre(0x40, 0xFF));
    EXPECT_EQ(runOnCpu(run + " --expect " + writeFile("wrong.pgm", "P5 2 1 255\n\x40\xF0")).status, 1);
}

}  // namespace
}  // namespace launchscope
