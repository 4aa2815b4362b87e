#include "data/launch_format.h"

#include <array>
#include <span>

#include "support/format.h"

namespace launchscope {
namespace {

std::string formatCoordinates(const Dim3& value, int rank, std::string_view separator) {
    const std::array parts{value.x, value.y, value.z};
    return joinValues(std::span(parts).first(rank), separator);
}

std::string formatDim3Expression(const Dim3& size) {
    const std::string list = formatCoordinates(size, size.rank(), ", ");
    return size.rank() == 1 ? list : "dim3(" + list + ")";
}

}  // namespace

std::string formatSize(const Dim3& size) {
    return size.rank() == 1 ? formatGroupedInteger(size.x) : formatCoordinates(size, size.rank(), "x");
}

std::string formatPosition(const Dim3& position, const Dim3& within) {
    return within.rank() == 1 ? formatGroupedInteger(position.x)
                              : "(" + formatCoordinates(position, within.rank(), ", ") + ")";
}

std::string describeThread(const Launch& launch, ThreadId thread) {
    const ThreadCoordinates place = launch.locateThread(thread);
    std::string text =
        formatText("thread {} of block {}", formatPosition(place.threadIdx, place.segment.block),
                   formatPosition(place.blockIdx, place.segment.grid));
    if (launch.segments > 1) text += " in segment " + formatGroupedInteger(place.segment.index);
    return text;
}

std::string formatLaunchLine(std::string_view kernel, const Launch& launch) {
    return formatText("{}<<<{}, {}, {}, {}>>>", kernel, formatDim3Expression(launch.grid),
                      formatDim3Expression(launch.block), launch.sharedBytes,
                      launch.blocking() ? "0" : "stream");
}

}  // namespace launchscope
