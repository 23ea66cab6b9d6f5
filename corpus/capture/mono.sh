#!/bin/bash
# Captures the trampolines of Debian's Mono. docs/inputs.md describes what it leaves.
set -euo pipefail

usage() {
    cat <<USAGE
usage: $0 PORT FOLDER     FOLDER/core, perf.map and symbols; PORT is amd64, arm64, ppc64le or s390x
       $0 --aot FOLDER    FOLDER/mscorlib.dll.so, the --aot=full image for amd64
FOLDER/sysroot leads to the unpacked packages. They are kept beside FOLDER, in mono-packages.
USAGE
}

fail() {
    echo "${0##*/}: $1" >&2
    [ $# -lt 2 ] || tail -n 20 "$2" >&2
    exit 2
}

need() {
    command -v "$1" > /dev/null || fail "$1 is missing: install the package $2"
}

# apt-get for the port's architecture, with lists of its own and none of the system's hooks.
private_apt() {
    apt-get -q -c "$cache/apt.conf" -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" \
        -o Dir::State="$cache/state" -o Dir::State::status="$cache/state/status" -o Dir::Cache="$cache/state" \
        -o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none -o Acquire::Retries=3 "$@"
}

# The sysroot gets its name last, so an interrupted download is never taken for a whole one.
make_sysroot() {
    local root=$cache/unpacking package link
    echo "downloading Mono for $architecture into $cache" >&2
    rm -rf "$root" "$cache/state"
    mkdir -p "$root" "$cache/state/lists/partial" "$cache/state/packages"
    touch "$cache/state/status"
    printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke Post-Invoke-Success > "$cache/apt.conf"
    (
        cd "$cache/state/packages" && private_apt update &&
            private_apt download mono-runtime-{sgen,common,dbg} libmono-corlib4.5-dll libc6 libgcc-s1 libstdc++6 zlib1g
    ) > "$cache/apt.log" 2>&1 || fail "cannot download Mono for $architecture:" "$cache/apt.log"
    for package in "$cache"/state/packages/*.deb; do
        dpkg -x "$package" "$root"
    done
    while IFS= read -r -d '' link; do
        ln -sfnr "$root$(readlink "$link")" "$link"
    done < <(find "$root" -type l -lname '/*' -print0)
    rm -rf "$cache/state"
    mv "$root" "$cache/sysroot"
}

# Waits in the background, so that a signal to this script is acted on at once.
run_in_work() {
    local status=0
    (cd "$work" && exec timeout --kill-after=10 "$time_limit" "$@") > "$work/log" 2>&1 < /dev/null &
    child=$!
    wait "$child" 2> /dev/null || status=$?
    child=
    [ "$status" != 124 ] || fail "Mono did not finish in $time_limit seconds:" "$work/log"
    return "$status"
}

clean_up() {
    if [ -n "$child" ]; then
        kill "$child" 2> /dev/null || true
        wait "$child" || true
    fi
    [ ! -s "$work/pid" ] || rm -f "/tmp/perf-$(cat "$work/pid").map"
    rm -rf "$work"
}

capture_core() {
    # Mono names its map after its process id, which the shell notes before it becomes Mono.
    local command=(/bin/sh -c 'echo $$ > pid && exec "$@"' sh "${mono[@]}" --jitmap -O=-aot stubs.exe)
    need mcs mono-mcs
    mcs -optimize -out:"$work/stubs.exe" "$here/stubs.cs" > "$work/log" 2>&1 || fail "mcs failed:" "$work/log"
    export MONO_PATH=$sysroot/usr/lib/mono/4.5 MONO_CFG_DIR=$sysroot/etc MONO_DISABLE_SHARED_AREA=1
    if $native; then
        need gdb gdb
        run_in_work gdb -batch -nx -readnever -ex 'handle all nostop noprint pass' -ex run -ex 'gcore guest.core' \
            -ex kill --args "${command[@]}" || true
    else
        ulimit -c unlimited 2> /dev/null || fail "qemu writes no core under this hard limit (see ulimit -Hc)"
        run_in_work "${command[@]}" || true
    fi
    local cores=("$work"/*.core) map
    [ -s "${cores[0]}" ] || fail "Mono left no core:" "$work/log"
    map=/tmp/perf-$(cat "$work/pid").map
    grep -q 'Program:UseExceptions' "$map" || fail "Mono stopped early, or wrote no perf map:" "$work/log"
    cp "$map" "$folder/perf.map"
    cp "$sysroot/usr/lib/debug/usr/bin/mono-sgen" "$folder/symbols"
    mv "${cores[0]}" "$folder/core"
}

capture_image() {
    $native || fail "--aot needs an amd64 host, since Mono runs the host's assembler"
    need as binutils
    export MONO_PATH=$sysroot/usr/lib/mono/4.5 MONO_CFG_DIR=$sysroot/etc MONO_DISABLE_SHARED_AREA=1 TMPDIR=$work
    run_in_work "${mono[@]}" --aot=full,outfile=image.so "$MONO_PATH/mscorlib.dll" ||
        fail "Mono could not compile mscorlib:" "$work/log"
    mv "$work/image.so" "$folder/mscorlib.dll.so"
}

case ${1-} in -h | --help) usage && exit ;; esac
[ $# = 2 ] || { usage >&2 && exit 2; }
capture=capture_core
case $1 in
amd64 | x86_64 | x86-64) architecture=amd64 qemu=qemu-x86_64 ;;
arm64 | aarch64) architecture=arm64 qemu=qemu-aarch64 ;;
ppc64le | ppc64el) architecture=ppc64el qemu=qemu-ppc64le ;;
s390x) architecture=s390x qemu=qemu-s390x ;;
--aot) architecture=amd64 qemu=qemu-x86_64 capture=capture_image ;;
*) fail "unknown port '$1': it is one of amd64, arm64, ppc64le and s390x" ;;
esac

need apt-get apt
time_limit=900
here=$(dirname "$(realpath "$0")")
mkdir -p -- "$2"
folder=$(realpath -- "$2")
cache=$(dirname "$folder")/mono-packages/$architecture
sysroot=$cache/sysroot
mono=("$sysroot/usr/bin/mono-sgen")
native=true
if [ "$architecture" != "$(dpkg --print-architecture)" ]; then
    need "$qemu" qemu-user
    native=false
    mono=("$qemu" -L "$sysroot" "${mono[@]}")
fi

mkdir -p "$cache"
(
    flock 9
    [ -d "$sysroot" ] || make_sysroot
) 9> "$cache/lock"
ln -sfnr "$sysroot" "$folder/sysroot"

child=
work=$(mktemp -d "$folder/work.XXXXXX")
trap clean_up EXIT
"$capture"
