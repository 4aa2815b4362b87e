#pragma once

#include <QTemporaryDir>
#include <filesystem>
#include <fstream>

#include <gmock/gmock.h>

#include "app/cli/command_line.h"
#include "files/text_file.h"

namespace launchscope {

/// Runs the command line on files in a temporary directory.
class FileFixture : public testing::Test {
protected:
    std::string getPath(const std::string& name) const {
        return directory_.path().toStdString() + "/" + name;
    }

    std::string writeFile(const std::string& name, const std::string& bytes) const {
        std::filesystem::create_directories(std::filesystem::path(getPath(name)).parent_path());
        std::ofstream(getPath(name), std::ios::binary) << bytes;
        return getPath(name);
    }

    std::string readFile(const std::string& name) const { return readFileBytes(getPath(name), 1 << 24); }

    static CliResult runOnCpu(const std::string& arguments) {
        return runCli("run --backend cpu --no-timing " + arguments);
    }

    /// Returns a kernel, on one line, that stores `expression`.
    static std::string makeKernel(const std::string& expression) {
        return "__global__ void store(int* out) { out[threadIdx.x] = " + expression + "; }\n";
    }

    /// Returns the first element of the output, or -1 after recording a failure.
    static int getFirstOutput(const std::string& arguments) {
        const CliResult outcome = runOnCpu("--json --index 0 --n 32 --block 32 " + arguments);
        EXPECT_EQ(outcome.status, 0) << outcome.errors;
        return outcome.status == 0 ? outcome.parseJson()["indices"][0]["value"].get<int>() : -1;
    }

    static void expectRejected(const CliResult& outcome, const std::string& message) {
        EXPECT_EQ(outcome.status, 2) << outcome.errors;
        EXPECT_THAT(outcome.errors, testing::HasSubstr(message));
    }

private:
    QTemporaryDir directory_;
};

}  // namespace launchscope
