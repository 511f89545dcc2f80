# shellcheck shell=bash
# For scripts that need a server for a moment.

# serve PROGRAM [FLAG...] starts one on a free port, and sets `url`. It is stopped by `stop_serving`, or at the exit.
serve() {
    local line
    exec {server_output}< <(exec "$1" serve --port 0 "${@:2}")
    server_pid=$!
    trap stop_serving EXIT
    read -r -u "$server_output" line
    url=${line#listening on }
}

stop_serving() {
    trap - EXIT
    kill "$server_pid"
    wait "$server_pid"
}

# call PATH [CURL_ARGUMENT...]
call() {
    curl --silent --show-error --fail-with-body --noproxy '*' "$url$1" "${@:2}"
}
