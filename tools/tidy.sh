#!/usr/bin/env bash
# Runs clang-tidy over the translation units of the `lint` preset, and the device code, whose paths match the optional pattern.
set -euo pipefail
cd "$(dirname "$0")/.."

matching() {
    grep -E "${pattern}" || true
}

tidy_each() {
    xargs -r -d '\n' -P "$(nproc)" -I{} clang-tidy-22 --quiet --config-file=.clang-tidy {} "$@" 2>&1 |
        { grep -Ev ' warnings? generated' || true; }
}

pattern=${1:-.}
compiler=$(jq -r '.[0].command | split(" ")[0]' build-lint/compile_commands.json)
gcc_directory=$(dirname "$("$compiler" -print-libgcc-file-name)")
find gpu resources -name '*.cu' | matching |
    tidy_each -- -x cuda -std=c++17 --cuda-device-only -nocudainc -nocudalib -Igpu -include tools/cuda_builtins.h
# Google Benchmark's macros use __COUNTER__, which clang reports as an extension.
jq -r '.[].file' build-lint/compile_commands.json | grep -Ev 'mocs_compilation|qrc_|embedded_kernels|_pch' | matching |
    tidy_each -p build-lint --extra-arg=--gcc-install-dir="$gcc_directory" --extra-arg=-Wno-unknown-attributes \
        --extra-arg=-Wno-c2y-extensions
