#!/usr/bin/env bash
# Unpacks a package outside the checkout, and uses its program as someone without NVIDIA's software would.
# Usage: check_package.sh PACKAGE.deb CHECKOUT CUDA_ROOT   The programs must name neither directory.
set -euo pipefail

package=$(realpath "$1") checkout=$2 cuda_root=$3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
dpkg-deb --extract "$package" .

fail() {
    echo "check_package: $*" >&2
    exit 1
}

# The loader's cache may prefer the compiler's own libraries, which those who install the package do not have.
clean_environment=(env -i HOME="$scratch" LANG=C.UTF-8 LD_LIBRARY_PATH=/usr/lib/x86_64-linux-gnu)

installed() {
    "${clean_environment[@]}" usr/bin/launchscope "$@"
}

for program in usr/bin/*; do
    # Every build names the toolkit's standard directory, which may be $cuda_root. Nothing below it may be named.
    sed -E 's#/usr/local/cuda([^/-]|$)#\1#g' <(strings "$program") >texts
    ! grep -F -e "$checkout/" -e "$cuda_root/" texts >&2 || fail "$program names a directory of the build"
    ! readelf --dynamic "$program" | grep -E 'R(UN)?PATH|libcu|libnv' || fail "$program is tied to CUDA"

    "${clean_environment[@]}" /usr/bin/ldd -r "$program" >libraries 2>&1
    ! grep -E 'not found|undefined symbol' libraries >&2 || fail "$program does not load with Debian's libraries"
    ! grep '=>' libraries | grep -vE '=> (/usr)?/lib/x86_64-linux-gnu/' >&2 || fail "$program loads a library that is not Debian's"
done
apt-get install --simulate "$package" >report 2>&1 || fail "the package cannot be installed: $(cat report)"

desktop-file-validate usr/share/applications/launchscope.desktop
[[ -s usr/share/icons/hicolor/scalable/apps/launchscope.svg ]] || fail "the icon is missing"
[[ -s usr/share/mime/packages/launchscope.xml ]] || fail "the file types are missing"
[[ $(zcat usr/share/man/man1/launchscope.1.gz) == *".SS run"* ]] || fail "the manual page lacks the commands"

workloads=$(installed list | awk '/^[a-z]/ { print $1 }')
lessons=$(installed lesson | awk '{ print $1 }')
[[ -n $workloads && -n $lessons ]] || fail "the program lists no workloads or lessons"
for workload in $workloads; do
    status=0 expected_status=0
    [[ $workload != *-broken ]] || expected_status=1
    installed run "$workload" --backend cpu --no-timing >report || status=$?
    ((status == expected_status)) || fail "$workload ended with status $status"
done
for lesson in $lessons; do
    installed lesson "$lesson" >report || fail "the lesson $lesson failed"
done
installed run add-streams --backend cpu --export all=view.svg >report
[[ -s view-index.svg && -s view-window.svg ]] || fail "no views were exported"

# A toolkit in a standard place is found, and otherwise the program must say how to get one.
echo '__global__ void fill(int* out) { out[threadIdx.x] = 1; }' >own.cu
installed run own.cu --backend cpu --no-timing >report 2>&1 || grep -q 'pip install' report || fail "$(cat report)"
clean_environment+=(CUDA_PATH="$cuda_root")
installed run own.cu --backend cpu --grid 1 --block 32 --arg out=32 >report || fail "a correct kernel failed: $(cat report)"
status=0
installed run own.cu --backend cpu --grid 1 --block 32 --arg out=31 >report || status=$?
((status == 1)) || fail "an overrun ended with status $status"
echo '__global__ void fill(int* out) { out[threadIdx.x] = 1; }
int main() { int* out; cudaMalloc(&out, 128); fill<<<1, 32>>>(out); return cudaFree(out); }' >program.cu
installed run program.cu --backend cpu >report 2>&1 || fail "a correct program failed: $(cat report)"
echo "check_package: $(wc -w <<<"$workloads") workloads and $(wc -w <<<"$lessons") lessons ran from $(basename "$package")"
