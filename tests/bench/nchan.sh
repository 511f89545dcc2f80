# shellcheck shell=bash
# The same messages to 1,000 subscribers: Muster against nginx with Nchan. Delays count from the POST that causes one.
# shellcheck source=scripts/streaming.sh
source scripts/streaming.sh
: "${shrink:?}" "${scratch:?}"
install_packages nginx-light libnginx-mod-nchan procps

# A real message, and a port that was free a moment ago.
read -r port message < <(
    serve_trickle
    event=$(call /v1/worlds/w:step -d '{"events": {"types": ["pool"]}}' | jq -c '.events[0]')
    stop_serving
    echo "${url##*:} $event"
)

cat >"$scratch/nginx.conf" <<END
load_module /usr/lib/nginx/modules/ngx_nchan_module.so;
daemon off; pid pid; worker_processes 1; worker_rlimit_nofile 4096;
events { worker_connections 4000; }
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path cgi; uwsgi_temp_path cgi; scgi_temp_path cgi;
    server {
        listen 127.0.0.1:$port;
        nchan_channel_id w;
        location /events { nchan_subscriber eventsource; nchan_eventsource_event pool; }
        location /publish { nchan_publisher; }
    }
}
END

fan_out_nchan() {
    local master worker
    /usr/sbin/nginx -p "$scratch" -c nginx.conf -e stderr >&2 &
    master=$!
    # shellcheck disable=SC2064
    trap "kill $master; wait $master" EXIT
    curl --silent --noproxy '*' --retry 9 --retry-connrefused --output /dev/null "http://127.0.0.1:$port/publish"
    worker=$(pgrep --parent "$master" --full 'worker process')
    build/tests/bench/fan_out "$worker" "$port" "$1" "$2" /events /publish "$message"
}

cpu_ns() {
    ("fan_out_$1" $((1000 / shrink)) $((shrink > 1 ? 10 : 40))) | tee -a "$scratch/$1.json" | jq -e .cpuNs
}

compare "at most 1" "Muster, CPU ns a message" "cpu_ns muster" "Nchan, CPU ns a message" "cpu_ns nchan"
for server in muster nchan; do
    for share in p50 p99; do
        report "${server^}, delay at $share, ms" "$(jq ".${share}Ms" "$scratch/$server.json" | median)"
    done
done
