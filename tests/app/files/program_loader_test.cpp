#include "files/program_loader.h"

#include "app/cli/file_fixture.h"
#include "files/kernel_loader.h"
#include "files/submissions.h"

namespace launchscope {
namespace {

using ProgramFiles = FileFixture;
using testing::ElementsAre;

TEST_F(ProgramFiles, OnlyAGlobalDefinitionOfMainCounts) {
    for (const char* text :
         {"int main() {}", "auto main(int c, char** v) -> int {}", "int main() try {} catch (...) {}"})
        EXPECT_TRUE(definesMain({.text = text})) << text;
    for (const char* text :
         {"int main();", "// int main() {}", "#if 0\nint main() {}\n#endif", "void A::main() {}",
          "struct A { void main() {} };", "auto s = \"main() {\";", "main("})
        EXPECT_FALSE(definesMain({.text = text})) << text;
}

TEST_F(ProgramFiles, InputsComeFromArgumentsAndAllowedLiterals) {
    writeFile("lab/a.raw", "literal");
    writeFile("lab/data/m.txt", "macro");
    writeFile("lab/.secret", "hidden");
    const std::string outside = writeFile("other/a.raw", "argument");
    const std::string second = writeFile("other/b.raw", "second");
    std::filesystem::create_symlink(second, getPath("lab/link.raw"));
    const KernelFile source = loadKernelFile(writeFile("lab/lab.cu", R"(#define M "data/m.txt"
        const char* names[] = {"a.raw", ".secret", "../other/b.raw", "link.raw", "missing"};)"));
    const std::vector<std::string> arguments{"--in=" + outside + "," + second, "1,2", "", outside};
    ProgramOptions program;
    setProgramInputs(program, source, arguments);
    EXPECT_THAT(program.arguments, ElementsAre("--in=input2/a.raw,b.raw", "1,2", "", "input2/a.raw"));
    std::vector<std::string> files;
    files.reserve(program.inputFiles.size());
    for (const ProgramFilePtr& file : program.inputFiles) files.push_back(file->name + ":" + file->bytes);
    EXPECT_THAT(files,
                ElementsAre("data/m.txt:macro", "a.raw:literal", "input2/a.raw:argument", "b.raw:second"));

    const ProgramOptions previous = program;
    setProgramInputs(program, source, arguments);
    EXPECT_TRUE(program == previous);
    writeFile("lab/a.raw", "changed");
    setProgramInputs(program, source, arguments);
    EXPECT_FALSE(program == previous);
}

TEST_F(ProgramFiles, KeptFilesNeverReplaceAnInputOrLeaveTheDirectory) {
    const std::string input = writeFile("keep/in.txt", "input");
    const auto keep = [&](const char* name) {
        saveOutputFiles({.outputFiles = {std::make_shared<ProgramFile>(ProgramFile{name, "output"})}},
                        getPath("keep"), {input});
    };
    for (const char* name : {"in.txt", "../escape", ".git/config"})
        EXPECT_THROW(keep(name), InputError) << name;
    EXPECT_EQ(readFile("keep/in.txt"), "input");
    keep("images/out.pgm");
    EXPECT_EQ(readFile("keep/images/out.pgm"), "output");
}

TEST_F(ProgramFiles, ADirectoryHasOneSubmissionForEachMain) {
    const std::string first = writeFile("s/a.cu", "#include \"included.cu\"\nint main() {}");
    const std::string helper = writeFile("s/helper.cpp", "void help() {}");
    writeFile("s/included.cu", "void f() {}");
    std::vector<Submission> submissions = listSubmissions(getPath("s"), {}, {});
    ASSERT_EQ(submissions.size(), 1U);
    EXPECT_EQ(submissions[0].name, getPath("s"));
    EXPECT_THAT(submissions[0].sourcePaths, ElementsAre(first, helper));
    const std::string second = writeFile("s/b.cu", "int main() {}");
    submissions = listSubmissions(getPath("s"), {}, {});
    ASSERT_EQ(submissions.size(), 2U);
    EXPECT_THAT(submissions[1].sourcePaths, ElementsAre(second, helper));
}

}  // namespace
}  // namespace launchscope
