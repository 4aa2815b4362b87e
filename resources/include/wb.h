// launchscope's implementation of the interface of libwb, the support library of many GPU courses.
#pragma once

// Course programs rely on wb.h to include these.
#include <cassert>
#include <cstdint>
#include <ctime>
#include <iostream>
#include <sstream>
#include <type_traits>

#include <cuda_runtime.h>
#include <math.h>

#include "launchscope_wb_arguments.h"
#include "launchscope_wb_image.h"

extern "C" __attribute__((weak)) void launchscopeReportSolution(int isCorrect, const char* message);

typedef bool wbBool;
typedef float wbReal_t;
#define wbTrue true
#define wbFalse false

namespace launchscope_wb {

inline void appendValues(std::ostream&) {}

template <class First, class... Rest>
void appendValues(std::ostream& stream, const First& first, const Rest&... rest) {
    stream << first;
    appendValues(stream, rest...);
}

template <class... Values>
std::string joinValues(const Values&... values) {
    std::ostringstream stream;
    appendValues(stream, values...);
    return stream.str();
}

struct Timer {
    std::string kind;
    std::string message;
    double startMs;
};

inline std::vector<Timer>& getRunningTimers() {
    static std::vector<Timer> timers;
    return timers;
}

inline double readClockMs() {
    timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

inline void startTimer(const char* kind, const std::string& message) {
    getRunningTimers().push_back({kind, message, readClockMs()});
}

// Stops the latest timer of `kind` with this message, or else the latest of `kind`.
inline void stopTimer(const char* kind, const std::string& message) {
    const double stopMs = readClockMs();
    std::vector<Timer>& timers = getRunningTimers();
    for (const bool mustMatchMessage : {true, false}) {
        for (size_t index = timers.size(); index-- > 0;) {
            if (timers[index].kind != kind || (mustMatchMessage && timers[index].message != message))
                continue;
            printf("[%s] %.3f ms: %s\n", kind, stopMs - timers[index].startMs, message.c_str());
            timers.erase(timers.begin() + index);
            return;
        }
    }
    fprintf(stderr, "wb.h: wbTime_stop(%s, \"%s\") has no wbTime_start.\n", kind, message.c_str());
}

inline bool reportSolution(bool isCorrect, const std::string& message) {
    puts(message.c_str());
    if (launchscopeReportSolution != nullptr) launchscopeReportSolution(isCorrect, message.c_str());
    return isCorrect;
}

inline bool reportUncheckedSolution() {
    puts("The solution was not checked, because no argument -e names the expected file.");
    return true;
}

// `getActual` and `getExpected` return the value at an index.
template <class GetActual, class GetExpected>
bool compareValues(const char* path, size_t count, GetActual getActual, GetExpected getExpected,
                   double absoluteTolerance, double relativeTolerance) {
    size_t mismatchCount = 0;
    size_t firstIndex = 0;
    for (size_t index = 0; index < count; ++index) {
        const double actual = getActual(index);
        const double expected = getExpected(index);
        const double tolerance =
            __builtin_isinf(expected) ? 0 : absoluteTolerance + relativeTolerance * fabs(expected);
        if (actual == expected || fabs(actual - expected) <= tolerance ||
            (__builtin_isnan(actual) && __builtin_isnan(expected)))
            continue;
        if (mismatchCount++ == 0) firstIndex = index;
    }
    if (mismatchCount == 0) return reportSolution(true, joinValues("The solution matches ", path, "."));
    return reportSolution(
        false, joinValues("The solution differs from ", path, " in ", mismatchCount, " of ", count,
                          " values. The value at index ", firstIndex, " is ", getActual(firstIndex), ", and ",
                          getExpected(firstIndex), " is expected."));
}

}  // namespace launchscope_wb

#define wbLog(level, ...) printf("[%s] %s\n", #level, launchscope_wb::joinValues(__VA_ARGS__).c_str())
#define wbTime_start(kind, ...) launchscope_wb::startTimer(#kind, launchscope_wb::joinValues(__VA_ARGS__))
#define wbTime_stop(kind, ...) launchscope_wb::stopTimer(#kind, launchscope_wb::joinValues(__VA_ARGS__))
#define wbAssert(condition) assert(condition)
#define wbNewArray(type, count) (static_cast<type*>(malloc(sizeof(type) * (count))))
#define wbDelete(pointer) free(pointer)

// Integers must be equal. Other values may differ by 0.1%, plus two units of the expected file's last decimal
// digit (at most 0.02), because course data is rounded.
template <class Element>
bool wbSolution(wbArg_t arguments, const Element* elements, int rowCount, int columnCount = 1,
                int depth = 1) {
    using namespace launchscope_wb;
    if (arguments.outputFile != nullptr)
        wbExport(arguments.outputFile, elements, rowCount, columnCount * depth);
    const char* path = wbArg_getExpectedOutputFile(arguments);
    if (path == nullptr) return reportUncheckedSolution();
    const Table expected = readTable(path);
    const size_t count = static_cast<size_t>(rowCount) * columnCount * depth;
    const bool areMatrices = depth == 1 && columnCount > 1 && expected.columnCount > 1;
    if (count != expected.values.size() || (areMatrices && columnCount != expected.columnCount)) {
        return reportSolution(
            false, joinValues("The solution has ", rowCount, " x ", columnCount * depth, " values, but ",
                              path, " has ", expected.rowCount, " x ", expected.columnCount, "."));
    }
    const bool isExact = std::is_integral<Element>::value;
    const double roundingTolerance =
        expected.decimalCount == 0 ? 1e-5 : fmax(1e-5, fmin(0.02, 2 * pow(10.0, -expected.decimalCount)));
    return compareValues(
        path, count, [&](size_t index) { return +elements[index]; },
        [&](size_t index) { return expected.values[index]; }, isExact ? 0 : roundingTolerance,
        isExact ? 0 : 1e-3);
}

// The elements are int if the value of -t begins with "integral", and otherwise float.
inline bool wbSolution(wbArg_t arguments, const void* elements, int rowCount, int columnCount = 1) {
    if (arguments.type != nullptr && strncmp(arguments.type, "integral", strlen("integral")) == 0)
        return wbSolution(arguments, static_cast<const int*>(elements), rowCount, columnCount);
    return wbSolution(arguments, static_cast<const float*>(elements), rowCount, columnCount);
}

// A value may differ by 2 of the file's 255 levels.
inline bool wbSolution(wbArg_t arguments, wbImage_t image) {
    using namespace launchscope_wb;
    if (arguments.outputFile != nullptr) wbExport(arguments.outputFile, image);
    const char* path = wbArg_getExpectedOutputFile(arguments);
    if (path == nullptr) return reportUncheckedSolution();
    wbImage_t expected = wbPPM_import(path);
    const bool isCorrect =
        image->width == expected->width && image->height == expected->height &&
                image->channels == expected->channels
            ? compareValues(
                  path, getValueCount(image),
                  [&](size_t index) { return clampIntensity(image->data[index]); },
                  [&](size_t index) { return expected->data[index]; }, 2.001 / UCHAR_MAX, 0)
            : reportSolution(
                  false, joinValues("The solution has ", image->width, " x ", image->height, " x ",
                                    image->channels, " values, but ", path, " has ", expected->width, " x ",
                                    expected->height, " x ", expected->channels, "."));
    wbImage_delete(expected);
    return isCorrect;
}
