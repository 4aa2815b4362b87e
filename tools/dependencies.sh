# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154  # ./dev sets `root` and reads the lists, `cuda_root` and `gcc_13`.
# What launchscope needs on Debian 12, and how ./dev gets it.

build_packages=(
    libc6-dev ninja-build qt6-base-dev libqt6svg6 qt6-qpa-plugins libqcustomplot-dev libgl-dev
    fonts-dejavu-core fonts-inter bubblewrap g++ binutils
    libtbb-dev libzstd-dev libcli11-dev nlohmann-json3-dev libgtest-dev libgmock-dev libbenchmark-dev
)
lint_packages=(clang-format-22 clang-tidy-22 shellcheck jq)
package_packages=(dpkg-dev file desktop-file-utils)
bench_packages=(oclgrind)

cuda_requirement='cuda-toolkit[nvrtc,cudart,crt,cccl,cupti,nvcc,nvvm]==13.5.1'

say() {
    echo "dev: $*" >&2
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        say "this system has no apt-get, so these must be installed already: $*"
        return
    fi
    local package missing=() elevate=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || {
            say "sudo is missing. Ask an administrator to run: apt-get install ${missing[*]}"
            exit 2
        }
        elevate=(sudo)
    fi
    say "installing with ${elevate[*]:+sudo }apt-get: ${missing[*]}"
    "${elevate[@]}" apt-get update -qq >&2
    "${elevate[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Debian 12 has neither version. CMake itself checks the versions of those that are found.
require_toolchain() {
    local program
    for program in "${CXX:-c++}" cmake; do
        command -v "$program" >/dev/null || {
            say "$program was not found. launchscope needs GCC 16 and CMake 4.4: see docs/install.md."
            exit 2
        }
    done
}

# Sets gcc_13 to an installed g++-13, or else to conda-forge's in .gcc13/.
find_or_fetch_gcc_13() {
    gcc_13=$(command -v g++-13) && return
    gcc_13=$root/.gcc13/bin/g++
    if [[ ! -x $gcc_13 ]]; then
        command -v micromamba >/dev/null || {
            say "this check needs g++-13, or micromamba to fetch it from conda-forge."
            exit 2
        }
        say "fetching GCC 13 from conda-forge into .gcc13/"
        micromamba create --yes --quiet --prefix "$root/.gcc13" --channel conda-forge gxx=13 >&2
    fi
    # conda-forge's compiler has a C library of its own, which is older than Debian's libraries need.
    export CXXFLAGS="--sysroot=/ -B/usr/lib/x86_64-linux-gnu -idirafter /usr/include/x86_64-linux-gnu"
    export LDFLAGS="-Wl,-rpath-link,/usr/lib/x86_64-linux-gnu"
}

is_cuda_13() {
    local include_directory
    [[ -x $1/bin/nvcc && -x $1/nvvm/bin/cicc ]] || return 1
    for include_directory in "$1"/{,targets/x86_64-linux/}include; do
        [[ -f $include_directory/nvrtc.h ]] && grep -qs '^#define CUDA_VERSION 13' "$include_directory/cuda.h" && return
    done
    return 1
}

# Sets cuda_root to an installed CUDA 13 Toolkit that has nvcc, or else to NVIDIA's packages in .cuda/.
find_or_fetch_cuda() {
    local nvcc fetched=$root/.cuda/nvidia/cu13
    nvcc=$(realpath "$(command -v nvcc || echo /nvcc)")
    for cuda_root in "${CUDAToolkit_ROOT:-}" "${CUDA_PATH:-}" "$fetched" "${nvcc%/bin/nvcc}" "${CONDA_PREFIX:-}" /usr/local/cuda; do
        if is_cuda_13 "$cuda_root"; then return; fi
    done
    python3 -m pip --version >/dev/null 2>&1 || install_packages python3-pip
    say "no CUDA 13 Toolkit with nvcc found; fetching NVIDIA's packages from PyPI into .cuda/: $cuda_requirement"
    # Moved into place once whole, so that an interrupted download is not taken for a toolkit.
    rm -rf "$root/.cuda" "$root/.cuda.partial"
    python3 -m pip install --quiet --disable-pip-version-check --root-user-action=ignore --only-binary=:all: \
        --target "$root/.cuda.partial" "$cuda_requirement" >&2
    mv "$root/.cuda.partial" "$root/.cuda"
    cuda_root=$fetched
}
