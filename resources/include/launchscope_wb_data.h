// The part of wb.h that reads and writes vectors and matrices.
#pragma once

#include <cctype>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

namespace launchscope_wb {

[[noreturn]] inline void exitWithError(const std::string& message) {
    fflush(stdout);
    fprintf(stderr, "wb.h: %s\n", message.c_str());
    exit(EXIT_FAILURE);
}

inline FILE* openFile(const char* path, const char* mode) {
    if (path == nullptr) exitWithError("The file name is a null pointer.");
    FILE* file = fopen(path, mode);
    if (file == nullptr) exitWithError(std::string(path) + " cannot be opened: " + strerror(errno) + ".");
    return file;
}

inline std::string readFile(const char* path) {
    FILE* file = openFile(path, "rb");
    std::string bytes;
    char chunk[1 << 14];
    for (size_t count; (count = fread(chunk, 1, sizeof chunk, file)) != 0;) bytes.append(chunk, count);
    fclose(file);
    return bytes;
}

inline bool hasExtension(const char* path, const char* extension) {
    const char* dot = strrchr(path, '.');
    return dot != nullptr && strcmp(dot, extension) == 0;
}

struct Table {
    int rowCount = 0;
    int columnCount = 1;
    std::vector<double> values;
    int decimalCount = 0;  // The most digits that a value has after its decimal point.
};

// Appends the values of the line at `cursor`, and moves `cursor` to the next line.
inline void parseLine(const char* path, const char*& cursor, Table& table) {
    while (*(cursor += strspn(cursor, " \t\r,#()")) != '\n' && *cursor != '\0') {
        char* end = nullptr;
        table.values.push_back(strtod(cursor, &end));
        if (end == cursor) {
            const std::string word = std::string(cursor, strcspn(cursor, " \t\r\n,")).substr(0, 40);
            exitWithError(std::string(path) + " contains \"" + word + "\", which is not a number.");
        }
        if (const void* point = memchr(cursor, '.', end - cursor)) {
            const int decimalCount = static_cast<int>(end - static_cast<const char*>(point)) - 1;
            if (decimalCount > table.decimalCount) table.decimalCount = decimalCount;
        }
        cursor = end;
    }
    if (*cursor == '\n') ++cursor;
}

inline void parseHeader(const char* path, const char*& cursor, Table& table) {
    Table header;
    parseLine(path, cursor, header);
    if (header.values.size() == 1) header.values.push_back(1);
    bool isValid = header.values.size() == 2 && header.values[0] * header.values[1] <= INT_MAX;
    for (const double size : header.values)
        isValid = isValid && size >= 0 && size <= INT_MAX && size == static_cast<int>(size);
    if (!isValid) exitWithError(std::string(path) + " must begin with a line \"ROWS\" or \"ROWS COLUMNS\".");
    table.rowCount = static_cast<int>(header.values[0]);
    table.columnCount = static_cast<int>(header.values[1]);
}

inline Table readTable(const char* path) {
    const std::string text = readFile(path);
    const char* cursor = text.c_str();
    const bool hasHeader = !hasExtension(path, ".csv") && !hasExtension(path, ".tsv");
    Table table;
    if (hasHeader) parseHeader(path, cursor, table);
    while (*cursor != '\0') {
        const size_t previousCount = table.values.size();
        parseLine(path, cursor, table);
        if (hasHeader || table.values.size() == previousCount) continue;
        if (table.rowCount++ == 0) table.columnCount = static_cast<int>(table.values.size());
    }
    const size_t count = static_cast<size_t>(table.rowCount) * table.columnCount;
    if (table.values.size() != count) {
        const std::string message = std::string(path) + " has " + std::to_string(table.values.size()) +
                                    " values, but its shape needs " + std::to_string(count) + ".";
        if (table.values.size() < count) exitWithError(message);
        fprintf(stderr, "wb.h: %s The rest are ignored.\n", message.c_str());
        table.values.resize(count);
    }
    return table;
}

// The result comes from malloc and has no padding, so an overrun of it is detected.
template <class Element>
Element* copyValues(const std::vector<double>& values) {
    Element* elements = static_cast<Element*>(malloc(values.size() * sizeof(Element)));
    const double* source = values.data();
    for (size_t index = 0, count = values.size(); index < count; ++index)
        elements[index] = static_cast<Element>(source[index]);
    return elements;
}

}  // namespace launchscope_wb

// `type` is "Real" for float elements, or "Integer" for int elements. If `columnCount` is null, `rowCount`
// receives the number of elements.
inline void* wbImport(const char* path, int* rowCount, int* columnCount, const char* type = "Real") {
    const launchscope_wb::Table table = launchscope_wb::readTable(path);
    if (rowCount != nullptr) *rowCount = table.rowCount * (columnCount != nullptr ? 1 : table.columnCount);
    if (columnCount != nullptr) *columnCount = table.columnCount;
    if (strcmp(type, "Integer") == 0) return launchscope_wb::copyValues<int>(table.values);
    return launchscope_wb::copyValues<float>(table.values);
}

inline void* wbImport(const char* path, int* elementCount, const char* type = "Real") {
    return wbImport(path, elementCount, nullptr, type);
}

template <class Element>
void wbExport(const char* path, const Element* elements, int rowCount, int columnCount = 1) {
    FILE* file = launchscope_wb::openFile(path, "w");
    const char separator = launchscope_wb::hasExtension(path, ".csv")   ? ','
                           : launchscope_wb::hasExtension(path, ".tsv") ? '\t'
                                                                        : ' ';
    if (separator == ' ' && columnCount == 1) fprintf(file, "%d\n", rowCount);
    if (separator == ' ' && columnCount != 1) fprintf(file, "%d %d\n", rowCount, columnCount);
    for (long index = 0; index < static_cast<long>(rowCount) * columnCount; ++index) {
        fprintf(file, "%.10g%c", static_cast<double>(elements[index]),
                (index + 1) % columnCount == 0 ? '\n' : separator);
    }
    fclose(file);
}
