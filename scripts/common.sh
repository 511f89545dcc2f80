# shellcheck shell=bash
# What the scripts share: where the project is, and installing what they need.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(gcc libc6-dev cmake ninja-build pkgconf libjansson-dev libmicrohttpd-dev libcurl4-openssl-dev
    libsqlite3-dev libpq-dev libzstd-dev libxxhash-dev libsodium-dev libpng-dev zlib1g-dev curl)

fail() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    else
        command -v sudo >/dev/null || fail "there is no sudo; as root, run: $*"
        sudo "$@"
    fi
}

# Installs those of the Debian packages that are missing, and those that every build needs.
install_packages() {
    local wanted=("${build_packages[@]}" "$@") missing=() package
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian, so nothing is installed. You need the like of: ${wanted[*]}" >&2
        return
    fi
    for package in "${wanted[@]}"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || command -v sudo >/dev/null || fail "there is no sudo; as root, run: apt-get install ${missing[*]}"
    echo "Installing ${missing[*]}" >&2
    # One unreachable source fails the update, although the packages may come from another. Steps that run side by side
    # take turns, since apt itself waits for only one of its locks.
    as_root flock --close /etc/apt apt-get update -qq >&2 || echo "The package lists may be out of date." >&2
    as_root flock --close /etc/apt env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
        -o DPkg::Lock::Timeout=120 "${missing[@]}" >&2
}

# install_conda_packages FOLDER [--no-deps] PACKAGE... puts those of conda-forge there. Only extra steps may call it.
install_conda_packages() {
    local folder=$1 wanted=("${@:2}")
    [[ $(cat "$folder/installed" 2>/dev/null) != "${wanted[*]}" ]] || return 0
    command -v micromamba >/dev/null ||
        fail "this step needs micromamba; put bin/micromamba of conda-forge's package of that name on the PATH"
    rm -rf "$folder"
    micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "${wanted[@]}"
    echo "${wanted[*]}" >"$folder/installed"
}

# Debian 12's sanitizers cannot place their shadow memory under the wide address randomisation of newer kernels.
without_randomisation() {
    if setarch -R true 2>/dev/null; then setarch -R "$@"; else "$@"; fi
}

# configure PRESET [CMAKE_ARGUMENT...]
configure() {
    cmake -S "$root" --log-level=WARNING --preset "$@" >/dev/null
}

# Brings build/muster up to date.
build_program() {
    configure release
    cmake --build "$root/build" --target muster -- --quiet
}
