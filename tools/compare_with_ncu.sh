#!/usr/bin/env bash
# Prints launchscope's counts of memory requests beside Nsight Compute's hardware counters, and fails where any differ.
# Branches are printed too, but may differ: launchscope counts those of the PTX, and the GPU runs what is left of them.
# Needs a GPU whose counters may be read. The arguments go to `launchscope run`, after each workload's name.
set -euo pipefail

program=${LAUNCHSCOPE:-$(dirname "$0")/../build/bin/launchscope}
workloads=(copy-strided transpose-naive transpose-tiled transpose-padded reduce-interleaved reduce-sequential
    reduce-shuffle branch-divergent branch-uniform)

# Each is a space, an operation, a key of launchscope's and the counter that it must equal.
counts=(
    "global load requests l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"
    "global load transactions l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"
    "global store requests l1tex__t_requests_pipe_lsu_mem_global_op_st.sum"
    "global store transactions l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"
    "shared load transactions l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum"
    "shared store transactions l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum"
)
branches=smsp__sass_branch_targets.sum
divergent=smsp__sass_branch_targets_threads_divergent.sum
efficiency=smsp__sass_average_branch_targets_threads_uniform.pct
metrics=$(printf '%s\n' "${counts[@]}" | cut -d' ' -f4 | paste -sd,),$branches,$divergent,$efficiency

# Prints what is counted, launchscope's figure by a jq filter, and a counter. Fails where they differ.
compare() {
    local ours theirs
    ours=$(jq "$2" <<<"$report")
    theirs=$(awk -v counter="$3" '$1 == counter { gsub(",", "", $NF); print $NF }' <<<"$counters")
    printf '%-20s %-26s %8s %8s\n' "$workload" "$1" "$ours" "$theirs"
    [[ $ours == "$theirs" ]]
}

status=0
for workload in "${workloads[@]}"; do
    report=$("$program" run "$workload" "$@" --backend cpu --no-timing --json)
    # The kernel's first launch is the trace, and its second is untouched.
    counters=$(ncu --kernel-name "$(jq -r .kernel <<<"$report")" --launch-skip 1 --launch-count 1 --kill yes \
        --metrics "$metrics" "$program" run "$workload" "$@" --backend gpu || true)
    for count in "${counts[@]}"; do
        read -r space op key counter <<<"$count"
        compare "$space $op $key" \
            "[.accesses[] | select(.space == \"$space\" and .op == \"$op\") | .$key] | add // 0" "$counter" || status=1
    done
    compare branches '[.branches[].branches] | add // 0' $branches || true
    compare 'divergent branches' '[.branches[].divergent] | add // 0' $divergent || true
    compare 'branch efficiency, %' '.branches | if . == [] then "none" else
        (1 - (map(.divergent) | add) / (map(.branches) | add)) * 10000 | round / 100 end' $efficiency || true
done
exit $status
