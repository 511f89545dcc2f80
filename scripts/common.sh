# shellcheck shell=bash
# What the scripts share: where the project is, and installing what they need.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(gcc libc6-dev cmake ninja-build pkgconf libjansson-dev libmicrohttpd-dev libcurl4-openssl-dev
    libsqlite3-dev libpq-dev libzstd-dev libxxhash-dev libsodium-dev curl)

fail() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

# Installs those of the Debian packages that are missing, and those that every build needs.
install_packages() {
    local wanted=("${build_packages[@]}" "$@") missing=() as_root=() package
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian, so nothing is installed. You need the like of: ${wanted[*]}" >&2
        return
    fi
    for package in "${wanted[@]}"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "there is no sudo; as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    # One unreachable source fails the update, although the packages may come from another.
    "${as_root[@]}" apt-get update -qq >&2 || echo "The package lists may be out of date." >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
        -o DPkg::Lock::Timeout=120 "${missing[@]}" >&2
}

# configure PRESET [CMAKE_ARGUMENT...]
configure() {
    cmake -S "$root" --log-level=WARNING --preset "$@" >/dev/null
}
