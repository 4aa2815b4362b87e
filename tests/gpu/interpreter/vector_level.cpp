// Lowers the x86-64 level that vectorized functions are selected for to LAUNCHSCOPE_X86_LEVEL, which is 1
// or 3.

#include <cstdint>
#include <cstdlib>

#include <gtest/gtest.h>

extern "C" {
// libgcc's record of the CPU's features from number 32 on, and glibc's pointer to argc.
extern uint32_t cpuFeatures[] asm("__cpu_features2");
extern void* initialStack asm("__libc_stack_end");

int detectCpuFeatures() asm("__real___cpu_indicator_init");
int detectLoweredCpuFeatures() asm("__wrap___cpu_indicator_init");

/// The resolvers of target_clones call this while the program is being relocated, so it cannot call the C
/// library.
[[gnu::no_sanitize("address", "thread", "undefined")]] int detectLoweredCpuFeatures() {
    constexpr char kPrefix[] = "LAUNCHSCOPE_X86_LEVEL=";
    constexpr int kLevel1Feature = 95;  // FEATURE_X86_64_BASELINE. The higher levels follow it.
    const int status = detectCpuFeatures();
    auto* const stack = static_cast<char**>(initialStack);
    for (char** variable = stack + reinterpret_cast<intptr_t>(stack[0]) + 2; *variable != nullptr;
         ++variable) {
        int length = 0;
        while (kPrefix[length] != 0 && (*variable)[length] == kPrefix[length]) ++length;
        if (kPrefix[length] != 0) continue;
        for (int level = (*variable)[length] - '0' + 1; level <= 4; ++level) {
            const int feature = kLevel1Feature + level - 1;
            cpuFeatures[feature / 32 - 1] &= ~(1U << feature % 32);
        }
    }
    return status;
}
}

namespace launchscope {
namespace {

#ifndef __clang__
TEST(VectorLevel, IsNoHigherThanRequested) {
    const char* requested = std::getenv("LAUNCHSCOPE_X86_LEVEL");
    if (requested == nullptr) GTEST_SKIP() << "LAUNCHSCOPE_X86_LEVEL is not set.";
    EXPECT_FALSE(__builtin_cpu_supports("x86-64-v4"));
    EXPECT_EQ(__builtin_cpu_supports("x86-64-v3") != 0, *requested == '3' && __builtin_cpu_supports("avx2"));
}
#endif

}  // namespace
}  // namespace launchscope
