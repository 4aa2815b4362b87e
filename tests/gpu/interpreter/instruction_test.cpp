// Single instructions with edge values. The expected values are derived from the PTX manual.

#include <gmock/gmock.h>

#include "gpu/interpreter/test_helpers.h"
#include "support/text.h"

namespace launchscope::interpreter {
namespace {

/// Code that stores its result in one of h, r, d and p, which have 16, 32, 64 and 1 bits. It may use the
/// 32-bit a and b, the 64-bit x, the predicate q, and `cell`, which is eight bytes of global memory.
struct Example {
    std::string_view code;
    uint64_t expected;
};

std::shared_ptr<const ptx::Kernel> wrapInKernel(std::string_view code) {
    const std::string text = formatText(R"(.version 8.0 .target sm_75 .address_size 64
        .global .align 8 .b64 cell;
        .entry k(.param .u64 out) {{
            .reg .b16 h, g; .reg .b32 r, a, b; .reg .b64 d, x, y; .reg .pred p, q;
            mov.b16 h, 0; mov.b32 r, 0; mov.b64 d, 0; mov.pred p, 0;
            {};
            cvt.u64.u16 y, h; or.b64 d, d, y; cvt.u64.u32 y, r; or.b64 d, d, y; @p or.b64 d, d, 1;
            ld.param.u64 y, [out]; st.global.u64 [y], d;
        }})",
                                        code);
    return std::make_shared<ptx::Kernel>(ptx::loadKernel(text, "k"));
}

void expectResults(std::initializer_list<Example> examples) {
    for (const Example& example : examples) {
        const ExecutionResult result = runKernel(
            makeInvocation(wrapInKernel(example.code), {1}, {1}, {makeZeroBuffer<uint64_t>("out", 1)}), {});
        EXPECT_EQ(formatText("{:#x}", getBufferValues<uint64_t>(result)[0]),
                  formatText("{:#x}", example.expected))
            << example.code;
    }
}

TEST(InterpreterInstruction, Integers) {
    expectResults({
        {"add.s16 h, 0x7fff, 1", 0x8000},
        {"add.sat.s32 r, 0x7fffffff, 1", 0x7fffffff},
        {"sub.sat.s32 r, 0x80000000, 1", 0x80000000},
        {"neg.s64 d, 1", ~0ULL},
        {"abs.s16 h, -5", 5},
        {"mul.wide.s32 d, -2, 3", -6ULL},
        {"mul.wide.u32 d, -1, 2", 0x1fffffffe},
        {"mul.wide.s16 r, -2, 3", 0xfffffffa},
        {"mul.hi.s32 r, -2, 3", 0xffffffff},
        {"mul.hi.u64 d, -1, -1", -2ULL},
        {"mul.hi.s64 d, -2, 3", ~0ULL},
        {"mul.hi.s64 d, 0x8000000000000000, 0x8000000000000000", 1ULL << 62},
        {"mul.hi.s16 h, -2, 3", 0xffff},
        {"sad.u64 d, 1, -1, 0", -2ULL},
        {"add.cc.u64 x, -1, 1; addc.cc.u64 x, -1, 0; addc.u64 d, 0, 0", 1},
        {"sub.cc.u32 a, 0, 1; subc.cc.u32 a, 7, 7; subc.cc.u32 a, 7, 6; subc.u32 r, 5, 0", 5},
        {"mul24.lo.s32 r, 0x1ffffff, 2", 0xfffffffe},
        {"mad.wide.u32 d, 0x80000000, 4, 1", 0x200000001},
        {"mad.hi.u32 r, 0x80000000, 4, 1", 3},
        {"div.s32 r, -7, 2", 0xfffffffd},
        {"rem.s32 r, -7, 2", 0xffffffff},
        {"div.s32 r, 0x80000000, -1", 0x80000000},
        {"div.u64 d, 5, 0", ~0ULL},
        {"min.s16 h, -1, 1", 0xffff},
        {"min.u32 r, -1, 1", 1},
        {"sad.s32 r, -3, 4, 10", 17},
        {"mad.hi.sat.s32 r, 0x7fffffff, 0x7fffffff, 0x7fffffff", 0x7fffffff},
        {"mad24.hi.s32 r, 0x800000, 0x7fffff, 1", 0xc0000081},
        {"dp2a.hi.s32.u32 r, 0xffff0002, 0xff030000, 0", 0xffffff07},
        {"add.s32 r, 0, WARP_SZ-1", 31},
        {"dp4a.s32.u32 r, 0x01ff0203, 0x01ff0101, 300", 51},
        {"add.cc.u32 a, -1, 1; addc.u32 r, 5, 0", 6},
        {"sub.cc.u64 x, 0, 1; subc.u64 d, 5, 0", 4},
        {"mad.lo.cc.u32 a, -1, -1, -1; madc.hi.u32 r, -1, -1, 0", 0xffffffff},
    });
}

TEST(InterpreterInstruction, Bits) {
    expectResults({
        {"shl.b32 r, 1, 32", 0},
        {"shr.s32 r, -8, 40", 0xffffffff},
        {"shr.u64 d, -1, 64", 0},
        {"not.b16 g, 0; shr.u16 h, g, 4", 0x0fff},
        {"popc.b64 r, -1", 64},
        {"clz.b32 r, 0", 32},
        {"brev.b32 r, 3", 0xc0000000},
        {"bfind.s32 r, -9", 3},
        {"bfind.shiftamt.u32 r, 1", 31},
        {"bfe.s32 r, 0xf00, 8, 4", 0xffffffff},
        {"bfe.u32 r, 0xf0000000, 30, 8", 3},
        {"bfi.b64 d, 0xab, 0x1111, 32, 32", 0xab00001111},
        {"prmt.b32 r, 0x33221180, 0x77665544, 0x7481", 0x7744ff11},
        {"shf.l.wrap.b32 r, 0x80000000, 1, 33", 3},
        {"shf.r.clamp.b32 r, 5, 9, 33", 9},
        {"cnot.b32 r, 0", 1},
        {"bmsk.wrap.b32 r, 33, 2", 6},
        {"bmsk.clamp.b32 r, 28, 40", 0xf0000000},
        {"szext.clamp.s32 r, 0x1c, 4", 0xfffffffc},
        {"szext.wrap.u32 r, -1, 32", 0},
        {"fns.b32 r, 0x52, 2, 2", 6},
        {"fns.b32 r, 0x52, 3, -1", 1},
        {"fns.b32 r, 0x52, 3, 0", 0xffffffff},
        {"lop3.b32 r, 0xf0, 0xcc, 0xaa, 0x96", 0x96},
        {"mov.b32 a, 1; mov.b32 b, 2; mov.b64 d, {a, b}", 0x200000001},
        {"mov.b64 x, 0x200000001; mov.b64 {_, r}, x", 2},
    });
}

TEST(InterpreterInstruction, Floats) {
    expectResults({
        {"add.rp.f32 r, 1.0, 1e-20", 0x3f800001},
        {"sub.rz.f64 d, 1.0, 1e-200", 0x3fefffffffffffff},
        {"fma.rm.f32 r, 1.0, 1.0, -1e-20", 0x3f7fffff},
        {"fma.rn.f32 r, 0f3f800001, 0f3f800001, 0fbf800002", 0x28800000},
        {"div.rn.f32 r, 0.0, 0.0", 0x7fffffff},
        {"mul.f32 r, 0f00000001, 2.0", 2},
        {"mul.ftz.f32 r, 0f80000001, 2.0", 0x80000000},
        {"add.sat.f32 r, 1.0, 1.0", 0x3f800000},
        {"min.f32 r, 0f7fc00000, 1.0", 0x3f800000},
        {"min.f32 r, 0.0, 0f80000000", 0x80000000},
        {"max.f64 d, 0d8000000000000000, 0.0", 0},
        {"copysign.f32 r, -1.0, 2.0", 0xc0000000},
        {"sqrt.rn.f32 r, 2.0", 0x3fb504f3},
        {"ex2.approx.ftz.f32 r, -140.0", 0},
        {"rsqrt.approx.f32 r, 4.0", 0x3f000000},
        {"abs.f64 d, 0dfff8000000000001", 0xfff8000000000001},
        {"rcp.approx.ftz.f64 d, 1e308", 0},
        {"rcp.approx.ftz.f64 d, 3.0", 0x3fd5555500000000},
        {"rcp.approx.ftz.f64 d, 0d3ff00000ffffffff", 0x3ff0000000000000},
        {"rsqrt.approx.ftz.f64 d, 0dfff8000000000000", 0x7fffffff00000000},
        {"rsqrt.approx.ftz.f64 d, 0d0000000000000001", 0x7ff0000000000000},
        {"mov.b32 a, 0x4000bc00; add.sat.f16x2 r, a, a", 0x3c000000},
        {"mov.b32 a, 0x40003c00; fma.rn.f16x2 r, a, a, a", 0x46004000},
    });
}

TEST(InterpreterInstruction, Conversions) {
    expectResults({
        {"cvt.s64.s32 d, -1", ~0ULL},
        {"cvt.u64.s8 d, 0x80", -128ULL},
        {"cvt.s8.u32 r, 0x180", 0xffffff80},
        {"mov.b64 x, 0x1ffffffff; cvt.s64.s32 d, x", ~0ULL},
        {"cvt.sat.u8.s32 r, -5", 0},
        {"cvt.sat.s16.u32 h, -5", 0x7fff},
        {"cvt.rni.s32.f32 r, 2.5", 2},
        {"cvt.rmi.s32.f32 r, -0.5", 0xffffffff},
        {"cvt.rzi.u32.f32 r, -3.0", 0},
        {"cvt.rzi.u32.f32 r, 3e9", 3'000'000'000},
        {"cvt.rzi.s32.f32 r, 1e20", 0x7fffffff},
        {"cvt.rzi.s32.f32 r, 0f7fc00000", 0},
        {"cvt.rzi.s32.f64 r, 0d7ff8000000000000", 0x80000000},
        {"cvt.rzi.u64.f64 d, 1e19", 10'000'000'000'000'000'000ULL},
        {"cvt.rpi.f32.f32 r, -0.5", 0x80000000},
        {"cvt.rn.f32.u32 r, -1", 0x4f800000},
        {"cvt.rz.f32.u64 r, -1", 0x5f7fffff},
        {"cvt.rn.f32.s16 r, -1", 0xbf800000},
        {"cvt.rz.f32.f64 r, 1e300", 0x7f7fffff},
        {"cvt.sat.f32.f32 r, 0f7fc00000", 0},
        {"cvt.rn.f16.f32 h, 65520.0", 0x7c00},
        {"cvt.rz.f16.f32 h, 1e9", 0x7bff},
        {"cvt.rm.f16.f32 h, -1e-20", 0x8001},
        {"mov.b16 g, 1; cvt.f32.f16 r, g", 0x33800000},
    });
}

TEST(InterpreterInstruction, Comparisons) {
    expectResults({
        {"setp.lt.s16 p, -1, 1", 1},
        {"setp.hi.u64 p, -1, 1", 1},
        {"setp.ne.f32 p, 0f7fc00000, 1.0", 0},
        {"setp.neu.f32 p, 0f7fc00000, 1.0", 1},
        {"setp.geu.f64 p, 1.0, 2.0", 0},
        {"setp.nan.f32 p, 1.0, 0f7fc00000", 1},
        {"setp.eq.s32 q|p, 1, 2", 1},
        {"setp.eq.and.s32 p, 1, 1, !p", 1},
        {"@!p setp.eq.s32 p|q, 1, 1; selp.b32 r, 4, 8, q", 9},
        {"set.gt.f32.f32 r, 2.0, 1.0", 0x3f800000},
        {"mov.b16 g, 0xbc00; set.lt.u32.f16 r, g, h", 0xffffffff},
        {"testp.subnormal.f32 p, 0f00000001", 1},
    });
}

TEST(InterpreterInstruction, MemoryAndAtomics) {
    expectResults({
        {"st.global.u8 [cell+1], 0x80; ld.global.s8 d, [cell+1]", -128ULL},
        {"mov.b32 a, 7; st.global.v2.u32 [cell], {a, 9}; ld.u64 d, [cell]", 0x900000007},
        {"atom.global.dec.u32 a, [cell], 5; atom.global.inc.u32 r, [cell], 5; ld.u64 d, [cell]", 5},
        {"red.global.min.s32 [cell], -2; red.global.max.u32 [cell], 3; ld.u32 r, [cell]", 0xfffffffe},
        {"atom.cas.b64 x, [cell], 1, 8; atom.cas.b64 x, [cell], 0, 9; atom.exch.b64 d, [cell], 1", 9},
        {"atom.global.add.f32 a, [cell], 0f00000001; ld.u32 r, [cell]", 0},
        {"atom.global.add.f64 x, [cell], 1.0; ld.u64 d, [cell]", 0x3ff0000000000000},
        {".shared .b32 s; cvta.shared.u64 x, s; st.u32 [x], 1; red.add.f32 [x], 0f00000001; ld.u32 r, [x]",
         2},
        {".local .b32 l; cvta.local.u64 x, l; st.u32 [x], 1; red.add.u32 [x], 1; ld.u32 r, [x]", 1},
        {"mov.u64 x, cell; isspacep.global p, x", 1},
        {"mov.u64 x, 0; isspacep.global p, x", 1},
    });
}

TEST(InterpreterInstruction, AnUnknownModifierOrAMissingOperandIsUnsupported) {
    for (const char* code : {"max.relu.s32 r, a, b", "add.s32 r, a", "add.s32 p, a, b", "bar.sync 1, 64",
                             "ld.global.v2.u32 r, [cell]", "mov.u32 r, %smid"}) {
        EXPECT_TRUE(findUnsupportedInstruction(*wrapInKernel(code))) << code;
    }
}

TEST(InterpreterInstruction, AFormThatOnlyResemblesAKnownOneIsUnsupported) {
    for (const char* code :
         {"min.f32 r, a, b, r", "add.f32.f16 r, h, a", "ex2.approx.ftz.bf16 h, g", "fma.rn.bf16 h, g, g, g",
          "cvt.rn.bf16.u64 h, x", "add.f32 r, a, 1", "mov.b32 r, 1.0", "add.s32 r, a+4, 1",
          "mov.u32 r, %tid.x+1", "prmt.b32.f4e r, a, b, 1", "redux.sync.add.s32 r, a, 1"}) {
        EXPECT_TRUE(findUnsupportedInstruction(*wrapInKernel(code))) << code;
    }
}

}  // namespace
}  // namespace launchscope::interpreter
