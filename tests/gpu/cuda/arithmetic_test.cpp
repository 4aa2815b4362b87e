// The interpreter's arithmetic against the GPU's, on edge values and seeded bits.

#include <bit>
#include <cmath>
#include <format>
#include <random>

#include "gpu/cuda/on_gpu.h"
#include "gpu/interpreter/test_helpers.h"
#include "support/text.h"

namespace launchscope {
namespace {

constexpr size_t kOperandCount = 4096;

/// All pairs of edge values come first. Each 64-bit word is an edge as a double, or in its low half as a
/// float or an int.
KernelBuffer makeOperandBuffer(int position) {
    std::vector<uint64_t> edges{0,          1,          2,          31,    32,         33,        64,
                                0x7fffffff, 0x80000000, 0xffffffff, ~0ULL, 1ULL << 63, ~0ULL >> 1};
    for (const double edge :
         {0.5, 1.0, 1.5, 2.5, 1e-40, 1e-310, 3e9, 1e19, 3e38, 1e308, HUGE_VAL, std::nan("")}) {
        for (const double value : {edge, -edge})
            edges.insert(edges.end(), {std::bit_cast<uint64_t>(value),
                                       std::bit_cast<uint32_t>(static_cast<float>(value))});
    }
    std::mt19937_64 random(position);
    std::vector<uint64_t> words(2 * kOperandCount);
    for (size_t i = 0; i < words.size(); ++i) {
        const size_t edge = position == 0   ? i % edges.size()
                            : position == 1 ? i / edges.size()
                                            : random() % edges.size();
        const double ordinary = static_cast<double>(random() % 2'000'001) / 1e5 - 10;
        const uint64_t both = std::bit_cast<uint64_t>(ordinary) >> 32 << 32 |
                              std::bit_cast<uint32_t>(static_cast<float>(ordinary));
        words[i] = i < edges.size() * edges.size() ? edges[edge] : i % 2 == 0 ? random() : both;
    }
    return interpreter::makeBuffer(formatText("in{}", position), words);
}

/// The expression has the floats f, g, h, the doubles d, e, the ints a, b, c, and the 64-bit x, y.
KernelInvocation makeExpressionInvocation(const std::string& expression) {
    const std::string source = R"(typedef unsigned long long U;
__device__ U bits(float v) { return isnan(v) ? 1ULL << 40 : __float_as_uint(v); }
__device__ U bits(double v) { return isnan(v) ? 1ULL << 40 : __double_as_longlong(v); }
template <class T> __device__ U bits(T v) { return v; }
__global__ void k(U* out, const U* p, const U* q, const U* r) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    long long x = p[i], y = q[i]; int a = x, b = y, c = r[i];
    float f = __int_as_float(a), g = __int_as_float(b), h = __int_as_float(c);
    double d = __longlong_as_double(x), e = __longlong_as_double(y);
    out[i] = bits()" + expression +
                               ");\n}";
    KernelInvocation invocation =
        interpreter::makeInvocation(interpreter::compileKernel(source), {2 * kOperandCount / 128}, {128},
                                    {interpreter::makeZeroBuffer<uint64_t>("out", 2 * kOperandCount),
                                     makeOperandBuffer(0), makeOperandBuffer(1), makeOperandBuffer(2)});
    invocation.buffers[0].output = true;
    return invocation;
}

class ArithmeticOnGpu : public OnGpu {
protected:
    /// Results may differ by `ulps` in their bits, or as floats by `absolute`.
    void expectAgreement(const std::vector<std::string>& expressions, uint64_t ulps = 0, float absolute = 0) {
        cuda::CudaBackend gpu(getDevice());
        for (const std::string& expression : expressions) {
            const KernelInvocation invocation = makeExpressionInvocation(expression);
            const auto gpuValues = interpreter::getBufferValues<uint64_t>(gpu.execute(invocation, {}, {}));
            const auto interpreterValues =
                interpreter::getBufferValues<uint64_t>(interpreter::runKernel(invocation, {}));
            const auto getOperand = [&](size_t buffer, size_t i) {
                return invocation.buffers[buffer].initial.array->as<uint64_t>()[i];
            };
            const auto toFloat = [](uint64_t bits) {
                return std::bit_cast<float>(static_cast<uint32_t>(bits));
            };
            for (size_t i = 0; i < gpuValues.size(); ++i) {
                if (std::max(gpuValues[i], interpreterValues[i]) -
                            std::min(gpuValues[i], interpreterValues[i]) <=
                        ulps ||
                    std::abs(toFloat(gpuValues[i]) - toFloat(interpreterValues[i])) < absolute)
                    continue;
                ADD_FAILURE() << formatText(
                    "{} of {:#x}, {:#x}, {:#x} is {:#x} on the GPU and {:#x} in the interpreter", expression,
                    getOperand(1, i), getOperand(2, i), getOperand(3, i), gpuValues[i], interpreterValues[i]);
                break;
            }
        }
    }
};

TEST_F(ArithmeticOnGpu, IntegersAreBitEqual) {
    expectAgreement(
        {"a * b + c",
         "b ? a / b : 0",
         "b ? a % b : 0",
         "y ? x / y : 0",
         "y ? U(x) % U(y) : 0",
         "x * y",
         "__mulhi(a, b)",
         "__umul64hi(x, y)",
         "__mul64hi(x, y)",
         R"([&] { U r; asm("add.cc.u64 %0, %1, %2; addc.u64 %0, 0, 0;" : "=l"(r) : "l"(x), "l"(y)); return r; }())",
         "__fns(a, b & 31, c % 9)",
         "__mul24(a, b)",
         "a >> (b & 63)",
         "unsigned(a) << (b & 63)",
         "x >> (b & 127)",
         "min(a, b) + max(unsigned(a), unsigned(c)) + abs(a)",
         "__popcll(x) + __clz(a) * 100 + __ffs(b) * 10000",
         "__brev(a)",
         R"([&] { int r; asm("bmsk.clamp.b32 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); return r; }())",
         R"([&] { int r; asm("szext.wrap.s32 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); return r; }())",
         "__byte_perm(a, b, c)",
         "__funnelshift_l(a, b, c)",
         "__sad(a, b, c)",
         "short(a) * (signed char)b",
         "__hadd(a, b)",
         "__dp4a(a, b, c)",
         "__shfl_up_sync(~0u, a, b & 7, 16)",
         "__shfl_sync(~0u, x, b)",
         "__match_any_sync(~0u, a & 3)"});
}

TEST_F(ArithmeticOnGpu, FloatsAreBitEqual) {
    expectAgreement(
        {"f + g",
         "f * g",
         "f * g + h",
         "f / g",
         "1 / f",
         "sqrtf(f)",
         "fminf(f, g)",
         "fmaxf(f, g)",
         "fabsf(f) - g",
         "copysignf(f, g)",
         "__saturatef(f)",
         "floorf(f)",
         "ceilf(f)",
         "rintf(f)",
         "roundf(f)",
         "(f < g) + 2 * !(f >= g) + 4 * (f != g)",
         "__fadd_rd(f, g)",
         "__fmul_ru(f, g)",
         "__fmaf_rz(f, g, h)",
         "d + e",
         "d * e + d",
         "d / e",
         "sqrt(d)",
         "fmin(d, e)",
         "floor(d)",
         "__dadd_ru(d, e)",
         "fmodf(f, g)",
         "logf(f)",
         "sinf(f)",
         "cosf(f)",
         "int(f)",
         "unsigned(f)",
         "(long long)f",
         "U(d)",
         "int(d)",
         "__float2int_rn(f)",
         "float(a)",
         "float(U(x))",
         "double(x)",
         "float(d)",
         "double(f)",
         "__double2float_rd(d)",
         "__int2float_rz(a)",
         "(unsigned char)f",
         R"([&] { double r; asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(r) : "d"(d)); return isinf(r); }())",
         R"([&] { int r; asm("add.sat.f16x2 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); return r; }())"});
}

/// `code` stores its 64-bit result in %0. %1 to %3 are a, b and c, and %4 is d.
std::string wrapInlinePtx(std::string_view code) {
    return formatText(R"([&] {{ U r; asm volatile("{{ .reg .b32 w; .reg .pred p; {}; }}" : "=l"(r)
        : "r"(a), "r"(b), "r"(c), "d"(d)); return r; }}())",
                      code);
}

TEST_F(ArithmeticOnGpu, IntegerFormsOfInlineAssemblyAreBitEqual) {
    std::vector<std::string> expressions;
    for (const char* code :
         {"mad.hi.sat.s32 w, %1, %2, %3", "mad24.hi.s32 w, %1, %2, %3", "mul24.hi.u32 w, %1, %2",
          "dp2a.hi.s32.u32 w, %1, %2, %3", "bfind.shiftamt.s32 w, %1",
          "and.b32 w, %2, 255; bfe.s32 w, %1, w, 9", "and.b32 w, %3, 255; bfi.b32 w, %1, %2, w, 9",
          "prmt.b32 w, %1, %2, %3", "shf.r.clamp.b32 w, %1, %2, %3", "lop3.b32 w, %1, %2, %3, 0x1a",
          "shr.s32 w, %1, %2", "cvt.sat.s8.u32 w, %1", "add.s32 w, %1, WARP_SZ-1"})
        expressions.push_back(wrapInlinePtx(std::string(code) + "; cvt.u64.u32 %0, w"));
    expectAgreement(expressions);
}

TEST_F(ArithmeticOnGpu, NansAndSubnormalsFollowThePtxManual) {
    expectAgreement({wrapInlinePtx("mov.b64 %0, %4; or.b64 %0, %0, 0x8000000000000; abs.f64 %0, %0"),
                     wrapInlinePtx("rcp.approx.ftz.f64 %0, %4; and.b64 %0, %0, 0xffffffff"),
                     wrapInlinePtx("rsqrt.approx.ftz.f64 %0, %4; testp.number.f64 p, %4; @p mov.b64 %0, 0"),
                     R"([&] { __shared__ float s[128]; s[threadIdx.x] = f;
             asm volatile("red.add.f32 [%0], %1;" :: "l"(s + threadIdx.x), "f"(g) : "memory");
             return s[threadIdx.x]; }())"});
}

TEST_F(ArithmeticOnGpu, MatchingCollectivesSynchronizeAcrossBranches) {
    expectAgreement({"i & 16 ? __shfl_xor_sync(~0u, a, 16) : ~__shfl_xor_sync(~0u, b, 16)",
                     "i % 3 ? __ballot_sync(~0u, a & 1) : ~__ballot_sync(~0u, b & 1)"});
}

/// Each bound is twice the Programming Guide's, since both results may be in error.
TEST_F(ArithmeticOnGpu, ApproximationsAreWithinTheirDocumentedError) {
    expectAgreement({"expf(f)", "exp2f(f)", "rsqrtf(f)", "tanhf(f)", "atanf(f)", "erff(f)", "cbrtf(f)",
                     "__fdividef(f, g)"},
                    4);
    expectAgreement({"powf(f, g)", "tanf(f)", "atan2f(f, g)"}, 8);
    expectAgreement({"exp(d)", "log(d)", "sin(d)", "rsqrt(d)", "pow(d, e)"}, 4);
    expectAgreement(
        {"fabsf(f) < 3.14f ? __sinf(f) : 0.f", "fabsf(f) < 3.14f ? __cosf(f) : 0.f", "__log2f(f)"}, 4, 1e-6F);
}

/// A random expression over exact operations. Floats use intrinsics, which the assembler never fuses.
std::string generateExpression(std::mt19937& random, int depth) {
    constexpr std::array kLeaves{"a", "b", "c", "int(x >> 29)", "7", "-3", "i"};
    constexpr std::array kForms{"int(unsigned({0}) + {1})",
                                "int(unsigned({0}) * {1})",
                                "({0} ^ {1})",
                                "({0} >> ({1} & 31))",
                                "min({0}, {1})",
                                "({0} < {1} ? {2} : b)",
                                "int(unsigned({0}) / (unsigned({1}) | 1))",
                                "__mulhi({0}, {1})",
                                "int(short({0}))",
                                "int(__fmul_rn({0}, __fadd_rn({1}, 0.25f)))",
                                "int(__ddiv_rn({0}, {1} | 1))",
                                "({0} & 1 ? int(p[{1} & 1023]) : {2})"};
    if (depth == 0) return kLeaves.at(random() % kLeaves.size());
    const char* form = kForms.at(random() % kForms.size());
    std::array<std::string, 3> parts;
    for (std::string& part : parts) part = generateExpression(random, depth - 1);
    return std::vformat(form, std::make_format_args(parts[0], parts[1], parts[2]));
}

TEST_F(ArithmeticOnGpu, GeneratedKernelsAreBitEqual) {
    std::mt19937 random(3);
    std::vector<std::string> expressions(60);
    for (std::string& expression : expressions) expression = generateExpression(random, 4);
    expectAgreement(expressions);
}

}  // namespace
}  // namespace launchscope
