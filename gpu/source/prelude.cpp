#include "source/prelude.h"

#include <algorithm>
#include <cctype>

#include "compiler/file_access.h"
#include "support/text.h"

namespace launchscope::source {
namespace {

using Entry = std::pair<std::string_view, std::string_view>;

constexpr Entry kTypedefs[] = {{"int8_t", "signed char"},
                               {"uint8_t uchar u_char", "unsigned char"},
                               {"int16_t", "short"},
                               {"uint16_t ushort", "unsigned short"},
                               {"int32_t", "int"},
                               {"uint32_t uint u_int u_int32_t", "unsigned"},
                               {"int64_t intptr_t ssize_t", "long long"},
                               {"uint64_t uintptr_t", "unsigned long long"},
                               {"ulong", "unsigned long"}};

constexpr Entry kMacros[] = {{"NULL", "0"},
                             {"CHAR_BIT", "8"},
                             {"CHAR_MAX INT8_MAX", "127"},
                             {"UCHAR_MAX UINT8_MAX", "255"},
                             {"SHRT_MAX INT16_MAX", "32767"},
                             {"USHRT_MAX UINT16_MAX", "65535"},
                             {"INT_MAX INT32_MAX RAND_MAX", "2147483647"},
                             {"INT_MIN INT32_MIN", "(-2147483647 - 1)"},
                             {"UINT_MAX UINT32_MAX", "4294967295U"},
                             {"LONG_MAX LLONG_MAX INT64_MAX", "9223372036854775807L"},
                             {"LONG_MIN LLONG_MIN INT64_MIN", "(-9223372036854775807L - 1)"},
                             {"ULONG_MAX ULLONG_MAX UINT64_MAX SIZE_MAX", "18446744073709551615UL"},
                             {"FLT_MAX MAXFLOAT", "0x1.fffffep127f"},
                             {"FLT_MIN", "0x1p-126f"},
                             {"FLT_EPSILON", "0x1p-23f"},
                             {"DBL_MAX", "0x1.fffffffffffffp1023"},
                             {"DBL_MIN", "0x1p-1022"},
                             {"DBL_EPSILON", "0x1p-52"},
                             {"INFINITY HUGE_VALF HUGE_VAL", "__int_as_float(0x7f800000)"},
                             {"NAN", "__int_as_float(0x7fc00000)"},
                             {"M_PI", "3.14159265358979323846"},
                             {"M_PI_2", "1.57079632679489661923"},
                             {"M_PI_4", "0.78539816339744830962"},
                             {"M_E", "2.7182818284590452354"},
                             {"M_SQRT2", "1.41421356237309504880"},
                             {"M_SQRT1_2", "0.70710678118654752440"},
                             {"M_LN2", "0.69314718055994530942"},
                             {"M_2_SQRTPI", "1.12837916709551257390"}};

constexpr std::string_view kAlsoInStd =
    "size_t ptrdiff_t printf abs fabs sqrt exp log log2 log10 pow sin cos tan tanh atan atan2 floor ceil "
    "round "
    "fma fmin fmax fmod erf isnan isinf min max";

/// A header name's prefix, and the prefixes of the names that the header defines.
constexpr Entry kToolkitHeaders[] = {
    {"cuda_fp16.h", "half __half __float2half __h"},
    {"cuda_bf16.h", "__nv_bfloat nv_bfloat"},
    {"cooperative_groups",
     "cooperative_groups this_thread_block this_grid thread_block thread_group coalesced_"},
    {"curand_kernel.h", "curand"},
    {"mma.h", "wmma fragment half __half"},
    {"cuComplex.h", "cuC cuFloatComplex cuDoubleComplex"},
    {"math_constants.h", "CUDART_"},
    {"cuda_pipeline", "__pipeline"},
    {"cub/", "cub Block Warp"},
    {"cuda/", "cuda"}};

/// Headers of C, POSIX, Windows and CUDA that configure nothing in a kernel.
constexpr std::string_view kHostHeaders =
    "assert.h complex.h conio.h ctype.h errno.h fcntl.h float.h getopt.h inttypes.h limits.h malloc.h math.h "
    "memory.h omp.h pthread.h signal.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h "
    "strings.h time.h unistd.h windows.h cuda.h cuda_runtime.h cuda_runtime_api.h device_launch_parameters.h";

/// Returns "block_reduce" for "BlockReduce".
std::string toSnakeCase(std::string_view name) {
    std::string text;
    for (const unsigned char letter : name) {
        if (std::isupper(letter) != 0 && !text.empty()) text += '_';
        text += static_cast<char>(std::tolower(letter));
    }
    return text;
}

}  // namespace

std::string makeCubHeader(const Names& used) {
    std::string text = "#include <cub/thread/thread_operators.cuh>\n#include <cub/util_ptx.cuh>\n";
    for (const std::string_view name : used) {
        const std::string stem = toSnakeCase(name);
        const std::string header = formatText("cub/{}/{}.cuh", stem.substr(0, stem.find('_')), stem);
        if ((name.starts_with("Block") || name.starts_with("Warp") || name.starts_with("Thread")) &&
            compile::isToolkitHeader(header))
            text += formatText("#include <{}>\n", header);
    }
    return text;
}

bool isStandardHeader(const std::string& name) {
    std::error_code ignored;
    return compile::isSafeHeaderName(name) &&
           (name.find('.') == std::string::npos || name.starts_with("sys/") || name.starts_with("bits/") ||
            isOneOf(name, kHostHeaders) || compile::isToolkitHeader(name) ||
            std::filesystem::is_regular_file("/usr/include/" + name, ignored));
}

std::string generatePrelude(const Names& usedNames) {
    std::string text = "namespace std {}\n";
    for (const std::string_view name : usedNames) {
        bool inStd = usedNames.contains("std") &&
                     (isOneOf(name, kAlsoInStd) ||
                      (name.ends_with('f') && isOneOf(name.substr(0, name.size() - 1), kAlsoInStd)));
        for (const auto& [names, type] : kTypedefs) {
            if (!isOneOf(name, names)) continue;
            text += formatText("typedef {} {};\n", type, name);
            inStd = true;
        }
        for (const auto& [names, value] : kMacros) {
            if (isOneOf(name, names))
                text += formatText("#ifndef {0}\n#define {0} {1}\n#endif\n", name, value);
        }
        if (inStd) text += formatText("namespace std {{ using ::{}; }}\n", name);
    }
    return text;
}

bool needsToolkitHeader(std::string_view header, const Names& used) {
    for (const auto& [start, beginnings] : kToolkitHeaders) {
        if (!header.starts_with(start) || header.find("..") != std::string_view::npos) continue;
        return std::ranges::any_of(tokenize(beginnings), [&](const Token& beginning) {
            const auto next = used.lower_bound(beginning.text);
            return next != used.end() && next->starts_with(beginning.text);
        });
    }
    return false;
}

}  // namespace launchscope::source
