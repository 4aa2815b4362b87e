#pragma once

#include <bit>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "data/access_runs.h"
#include "data/block_timeline.h"
#include "data/stream_timeline.h"
#include "data/thread_set.h"
#include "serialization/packet.h"
#include "support/index_set.h"

// Long lists of numbers, stored column by column as the differences between neighbouring rows. The order of
// the columns is part of the format.

namespace launchscope::record {

inline auto getColumns(IndexRange& row) {
    return std::tie(row.begin, row.end);
}
inline auto getColumns(AccessRun& row) {
    return std::tie(row.first, row.length, row.start.lowest, row.start.highest, row.start.count,
                    row.lowestStep, row.highestStep);
}
inline auto getColumns(AccessRunList::Repeat& row) {
    return std::tie(row.firstRun, row.runs, row.firstShift, row.period, row.times);
}
inline auto getColumns(AccessRunList::Shift& row) {
    return std::tie(row.lowest, row.highest);
}
inline auto getColumns(ThreadSet::Run& row) {
    return std::tie(row.firstWord, row.words, row.bits);
}
inline auto getColumns(BlockRun& row) {
    return std::tie(row.begin, row.end, row.multiprocessor);
}
inline auto getColumns(Operation& row) {
    return std::tie(row.kind, row.stream, row.segment, row.buffer, row.bytes, row.host.begin, row.host.end,
                    row.device.begin, row.device.end);
}
inline auto getColumns(LineRun& row) {
    return std::tie(row.firstValue, row.firstLine, row.valuesInLine);
}
inline auto getColumns(double& row) {
    return std::tie(row);
}

template <class Row>
concept TableRow = requires(Row row) { getColumns(row); };

template <class Row>
constexpr size_t kColumnCount = std::tuple_size_v<decltype(getColumns(std::declval<Row&>()))>;

/// A cell's bit pattern.
template <class Cell>
using BitsOf = std::conditional_t<sizeof(Cell) == sizeof(uint32_t), uint32_t, uint64_t>;

inline void appendVarint(std::string& bytes, uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes.push_back(static_cast<char>(value | 0x80));
    bytes.push_back(static_cast<char>(value));
}

inline uint64_t takeVarint(std::string_view& bytes) {
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
        require(!bytes.empty() && shift < 64, "a table is truncated");
        const auto byte = static_cast<uint8_t>(bytes.front());
        bytes.remove_prefix(1);
        value |= uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80) return value;
    }
}

/// Calls `visit` for each column, with a function that returns a row's cell in that column.
template <TableRow Row, size_t Column = 0, class Visit>
void forEachColumn(const Visit& visit) {
    visit([](Row& row) -> auto& { return std::get<Column>(getColumns(row)); });
    if constexpr (Column + 1 < kColumnCount<Row>) forEachColumn<Row, Column + 1>(visit);
}

template <TableRow Row>
std::string writeTable(const std::vector<Row>& rows) {
    std::string bytes;
    appendVarint(bytes, rows.size());
    forEachColumn<Row>([&](auto getCell) {
        uint64_t last = 0;
        for (Row row : rows) {
            const uint64_t bits = std::bit_cast<BitsOf<decltype(getCell(row))>>(getCell(row));
            const uint64_t step = bits - std::exchange(last, bits);
            appendVarint(bytes, step << 1 ^ (0 - (step >> 63)));
        }
    });
    return bytes;
}

template <TableRow Row>
std::vector<Row> readTable(std::string_view bytes) {
    const uint64_t count = takeVarint(bytes);
    require(count <= bytes.size() / kColumnCount<Row>, "a table has fewer rows than its declared count");
    std::vector<Row> rows(count);
    forEachColumn<Row>([&](auto getCell) {
        uint64_t bits = 0;
        for (Row& row : rows) {
            using Cell = std::remove_reference_t<decltype(getCell(row))>;
            const uint64_t zigzag = takeVarint(bytes);
            bits += zigzag >> 1 ^ (0 - (zigzag & 1));
            getCell(row) = std::bit_cast<Cell>(static_cast<BitsOf<Cell>>(bits));
        }
    });
    return rows;
}

}  // namespace launchscope::record
