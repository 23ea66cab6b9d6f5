#!/bin/sh
# The Debian packages that the project needs, by purpose.
# Usage: packages.sh list|missing|install PURPOSE...
set -eu

toolchains() {
    echo binutils-x86-64-linux-gnu
    for machine in s390x powerpc powerpc64 powerpc64le sparc64 aarch64 riscv64; do
        echo "binutils-$machine-linux-gnu gcc-$machine-linux-gnu"
    done
}

packages_for() {
    case $1 in
    build) echo gcc libc6-dev pkg-config libunicorn-dev libcapstone-dev libcjson-dev libelf-dev libdw-dev ;;
    run) echo qemu-user ;; # loongarch64 has no other engine
    test)
        packages_for run
        echo libcunit1-dev python3 python3-jsonschema libxml2-utils perl cmark-gfm llvm-14 llvm-19 lld-14 lld-19 gdb
        echo mono-runtime-sgen mono-mcs mono-runtime-dbg
        echo g++ libxbyak-dev libc6-dev-s390x-cross xxd bsdextrautils
        toolchains
        ;;
    lint) echo clang-format clang-tidy shellcheck flake8 ;;
    # One for each make target outside `make test`.
    fuzz) echo clang-14 libclang-rt-14-dev binutils-x86-64-linux-gnu ;;
    test-compilers) echo clang-19 lld-19 qemu-user && toolchains ;;
    test-engines | test-newer) packages_for test ;;
    test-alarms) echo python3 clang-14 clang-19 lld-19 qemu-user && toolchains ;;
    test-browser) echo python3 qemu-user chromium binutils-aarch64-linux-gnu ;;
    test-real)
        echo python3 gdb mono-mcs qemu-user libc6-arm64-cross libc6-s390x-cross libc6-ppc64el-cross
        for machine in s390x powerpc64le aarch64 x86-64; do
            echo "binutils-$machine-linux-gnu"
        done
        ;;
    test-threads) echo libcunit1-dev valgrind ;;
    test-hotspot) echo python3 openjdk-17-jdk-headless binutils-x86-64-linux-gnu ;;
    test-install) echo python3 qemu-user git groff-base libcunit1-dev g++ libxbyak-dev ;;
    test-noise | test-mutants) echo python3 qemu-user ;;
    bench) echo g++ libasmjit-dev python3 python3-unicorn qemu-user ;;
    *)
        echo "packages.sh: there is no purpose '$1'" >&2
        exit 2
        ;;
    esac
}

missing_packages() {
    for package in $wanted; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || printf '%s ' "$package"
    done
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt-get, so nothing is installed. Debian's names for what is needed: $wanted"
        return
    fi
    missing=$(missing_packages)
    [ -n "$missing" ] || return 0
    as_root=
    [ "$(id -u)" -eq 0 ] || as_root=sudo
    echo "Installing with ${as_root:+sudo }apt-get: $missing"
    $as_root apt-get -qq update
    # shellcheck disable=SC2086 # a list of words
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends $missing
}

action=${1-}
[ $# -eq 0 ] || shift
wanted=$(for purpose; do packages_for "$purpose"; done)
wanted=$(echo "$wanted" | xargs)
case $action in
list) echo "$wanted" ;;
missing) missing_packages ;;
install) install_packages ;;
*)
    echo "usage: packages.sh list|missing|install PURPOSE..." >&2
    exit 2
    ;;
esac
