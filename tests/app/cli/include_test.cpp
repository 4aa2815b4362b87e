#include "app/cli/file_fixture.h"
#include "engine/engine.h"
#include "files/kernel_loader.h"
#include "files/recording_file.h"

namespace launchscope {
namespace {

using testing::HasSubstr;
using testing::Not;

class Includes : public FileFixture {
protected:
    std::string writeSource(const std::string& directives) const {
        return writeFile("project/src/lab.cu", directives + "\n" + makeKernel("VALUE"));
    }

    /// Returns the error of a source that arrives without its origin, as from a recording or a remote client.
    static std::string getCompileError(const KernelFile& file) try {
        Engine().run({.file = file, .backend = BackendChoice::Cpu, .timing = false});
        return "";
    } catch (const InputError& error) {
        return error.what();
    }
};

TEST_F(Includes, HeaderOutsideTheProjectNeedsAnIncludeDirectory) {
    const std::string header = writeFile("outside/value.h", "#define VALUE 7\n");
    std::filesystem::create_directories(getPath("project/src"));
    std::filesystem::create_symlink(header, getPath("project/src/link.h"));
    for (const std::string& directives : std::vector<std::string>{
             "#include \"" + header + "\"", "#include \"../../outside/value.h\"", "#include \"link.h\"",
             "#define QUOTE(x) #x\n#define PATH(x) QUOTE(../../outside/x.h)\n#include PATH(value)"}) {
        expectRejected(runOnCpu(writeSource(directives)), "-I " + getPath("outside"));
        EXPECT_EQ(getFirstOutput(writeSource(directives) + " -I" + getPath("outside")), 7);
    }
    EXPECT_EQ(getFirstOutput(writeSource("#include <value.h>") + " -I " + getPath("outside")), 7);
    expectRejected(runOnCpu(writeSource("") + " -I " + getPath("absent")), "is not a directory");
}

TEST_F(Includes, RepositoryIsReadableExceptForHiddenFiles) {
    writeFile("project/.git/value.h", "#define VALUE 1\n");
    writeFile("project/src/.value.h", "#define VALUE 2\n");
    writeFile("project/common/value.h", "#define VALUE 3\n");
    EXPECT_EQ(getFirstOutput(writeSource("#include \"../common/value.h\"")), 3);
    expectRejected(runOnCpu(writeSource("#include \"../.git/value.h\"")), "hidden");
    expectRejected(runOnCpu(writeSource("#include \".value.h\"")), "hidden");

    const QByteArray home = qgetenv("HOME");
    qputenv("HOME", getPath("project").c_str());
    const KernelFile file = loadKernelFile(writeSource("#include \"../common/value.h\""));
    qputenv("HOME", home);
    EXPECT_THAT(file.headers, testing::IsEmpty());
    EXPECT_EQ(file.headerErrors.size(), 1);
}

TEST_F(Includes, RecordingStoresOnlyIncludedHeaders) {
    const std::string outside = writeFile("outside.h", "outside");
    writeFile("project/src/inactive.h", "inactive");
    writeFile("project/src/probed.h", "probed");
    writeFile("project/src/value.h", "#define VALUE 4\n");
    const std::string source = writeSource("#if 0\n#include \"" + outside + R"("
#endif
/*
#include "inactive.h"
*/
#define AT_LEAST(x) (LEVEL >= x)
#if AT_LEAST(2) && (LEVEL & (2 | 4)) && __has_include("probed.h") && !__has_include("absent.h")
#include "value.h"
#else
#include "inactive.h"
#endif)");
    EXPECT_EQ(getFirstOutput(source + " -D LEVEL=2 --save " + getPath("run.lscope")), 4);
    const KernelFile file = loadRecording(getPath("run.lscope")).result.request.file.value();
    EXPECT_EQ(file.headers,
              (std::map<std::string, std::string>{{"probed.h", ""}, {"value.h", "#define VALUE 4\n"}}));
    EXPECT_EQ(file.origin.path, "");
    EXPECT_EQ(getCompileError(file), "");
}

TEST_F(Includes, HeadersAreResolvedFromTheirIncluder) {
    writeFile("project/src/common.h", "#pragma once\nconst int kOne = 1;\n");
    writeFile("project/src/size.h", "#define OUTER 20\n");
    writeFile("project/src/lib/size.h", "#define INNER 300\n");
    writeFile("project/src/lib/lib.h", "#include \"size.h\"\n#include \"../common.h\"\n");
    writeFile("project/src/vector", "a program, not a header");
    EXPECT_EQ(getFirstOutput(writeSource("#include <vector>\n#include \"common.h\"\n#include \"size.h\"\n"
                                         "#include \"lib/lib.h\"\n#define VALUE kOne + OUTER + INNER")),
              321);
}

TEST_F(Includes, CompilerOpensNoFileThatASourceNames) {
    const std::string path = writeFile("dummy.h", "#error dummy_contents\n");
    const std::string quoted = '"' + path + '"';
    const std::filesystem::path previousDirectory = std::filesystem::current_path();
    std::filesystem::current_path(getPath(""));
    // Only the compiler defines __CUDACC_VER_MINOR__, so only it takes this branch.
    const auto hide = [](const std::string& text) {
        return "#ifdef __CUDACC_VER_MINOR__\n" + text + "\n#endif";
    };
    for (const std::string& directives :
         {"#include " + quoted, hide("#include " + quoted), hide("#include \"dummy.h\""),
          hide("#include <../../../../../../../.." + path + ">"), hide("%:include " + quoted),
          hide("#/**/inc\\\nlude " + quoted), hide("#include_next " + quoted), hide("#embed " + quoted),
          hide("#define NAME " + quoted + "\n#include NAME"),
          hide("#if __has_include(" + quoted + ")\n#error dummy_contents\n#endif"),
          "#line 1 " + quoted + "\n#error other"}) {
        EXPECT_THAT(getCompileError({.text = directives + "\n" + makeKernel("1")}),
                    Not(HasSubstr("dummy_contents")))
            << directives;
    }
    std::filesystem::current_path(previousDirectory);
    EXPECT_THAT(getCompileError({.text = hide("#include " + quoted) + "\n" + makeKernel("1")}),
                HasSubstr("-I"));
    EXPECT_THAT(getCompileError({.text = "template <int n> " + makeKernel("n"),
                                 .kernel = "store<1>\n#include " + quoted + "\n"}),
                Not(HasSubstr("dummy_contents")));
    EXPECT_THAT(getCompileError({.text = "#include \"" + getPath("stored.h") + "\"\n" + makeKernel("1"),
                                 .headers = {{getPath("stored.h"), hide("#include \"dummy.h\"")}}}),
                Not(HasSubstr("dummy_contents")));
}

TEST_F(Includes, ReportNamesAMissingHeader) {
    const CliResult outcome =
        runOnCpu("--json " + writeSource("#include <stdio.h>\n#include \"options.h\"\n#define VALUE 1"));
    EXPECT_THAT(outcome.out, HasSubstr("lab.cu:2: warning: The header options.h is missing"));
    EXPECT_THAT(outcome.out, Not(HasSubstr("stdio.h")));
    expectRejected(runOnCpu(writeSource("#include \"options.h\"")), "options.h is missing");
}

}  // namespace
}  // namespace launchscope
