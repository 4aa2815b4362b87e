#include "support/cgroup.h"

#include <fstream>

#include <gtest/gtest.h>
#include <unistd.h>

#include "support/text.h"

namespace launchscope {
namespace {

class Cgroup : public testing::Test {
protected:
    void TearDown() override { std::filesystem::remove_all(root); }

    void writeFile(const std::string& path, const char* text) const {
        std::filesystem::create_directories((root / path).parent_path());
        std::ofstream(root / path) << text;
    }

    std::optional<uint64_t> readLimit(const char* membership) const {
        writeFile("membership", membership);
        return readCgroupMemoryLimit(root / "membership", root);
    }

    const std::filesystem::path root = formatText("{}cgroup-{}", testing::TempDir(), getpid());
};

TEST_F(Cgroup, TheLowestLimitOfAllAncestorsApplies) {
    writeFile("slurm/memory.max", "9000\n");
    writeFile("slurm/job_7/memory.max", "4096\n");
    writeFile("slurm/job_7/step_0/memory.max", "8192\n");
    writeFile("slurm/job_7/step_0/task_0/memory.max", "max\n");
    EXPECT_EQ(readLimit("0::/slurm/job_7/step_0/task_0\n"), 4096);
    EXPECT_EQ(readLimit("0::/other\n"), std::nullopt);
}

TEST_F(Cgroup, Version1AndAContainersRootAreRead) {
    writeFile("memory/slurm/job_7/memory.limit_in_bytes", "2048\n");
    EXPECT_EQ(readLimit("5:cpu,cpuacct:/a\n4:memory:/slurm/job_7/step_0\n0::/\n"), 2048);
    writeFile("memory.max", "1024\n");
    EXPECT_EQ(readLimit("0::/\n"), 1024);
}

}  // namespace
}  // namespace launchscope
