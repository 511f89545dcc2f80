# shellcheck shell=bash disable=SC2034
# What the checks of the Python client share. They test it as a package that is installed outside the checkout.

export PYTHONDONTWRITEBYTECODE=1

# Only these need Gymnasium, PyTorch or Stable-Baselines3, which Debian lacks.
client=api/clients/python/src/muster
learning_modules=("$client"/{env.py,adapters/{gymnasium,pettingzoo,sb3}.py} examples/bots/train.py)
learning_tests=(tests/python/test_{env,adapters}.py)
learning_packages=(python=3.11 gymnasium=1.2 pytorch-cpu stable-baselines3 httpx pytest mypy)

# Sets `venv` to a virtual environment that has the client and Debian's packages. It is removed at the exit.
install_client() {
    install_packages jq mypy python3-build python3-httpx python3-numpy python3-pip python3-pytest python3-setuptools \
        python3-venv python3-wheel
    venv=$(mktemp -d)
    trap 'rm -rf "$venv"' EXIT
    /usr/bin/python3 -m venv --without-pip --system-site-packages "$venv"
    cp -r api/clients/python "$venv/source"
    "$venv/bin/python" -m build --no-isolation --outdir "$venv" "$venv/source" >"$venv/log" 2>&1 || fail "$(<"$venv/log")"
    "$venv/bin/python" -m pip install --quiet --no-index --no-deps --root-user-action ignore "$venv"/*.whl
}

check_types() {
    "$venv/bin/python" -m mypy --strict --cache-dir build/mypy "$@"
}

run_pytest() {
    build_program
    MUSTER=$PWD/build/muster "$venv/bin/python" -m pytest --quiet -p no:cacheprovider "$@"
}
