#!/usr/bin/env bash
# Adds one violation at a time to a copy of the sources, and expects tools/check_layers.sh to name it.
# Usage, from the repository's root: check_layers_test.sh LAYERS.txt
set -euo pipefail

check=("$PWD/tools/check_layers.sh" "$1")
directory=$(mktemp -d)
trap 'rm -rf "$directory"' EXIT
cp -r gpu ui app "$directory"
cd "$directory"

# Usage: expect_violation FILE INCLUDE EXPECTED_MESSAGE
expect_violation() {
    echo "#include $2" >>"$1"
    if output=$("${check[@]}" 2>&1) || [[ $output != *"$3"* ]]; then
        echo "Including $2 in $1 must fail with \"$3\", but the check printed: $output" >&2
        exit 1
    fi
    sed -i '$d' "$1"
}

expect_violation gpu/data/launch.h '"engine/engine.h"' 'gpu/data may not include gpu/engine/engine.h'
expect_violation ui/scene/scene.h '<ptx/kernel.h>' 'ui/scene may not include gpu/ptx/kernel.h'
expect_violation gpu/cuda/cuda_backend.h '"interpreter/interpreter.h"' 'gpu/cuda may not include gpu/interpreter'
expect_violation gpu/data/launch.h '"../engine/engine.h"' 'must be named from its layer on'
expect_violation gpu/data/dim3.h '"data/launch.h"' 'loop'
expect_violation gpu/cuda/driver/driver.cpp '"cuda/timing/pipeline.h"' 'loop'
"${check[@]}"
