"""The Compose files, as docker-compose reads them."""

import json
import os
import re
import stat
import subprocess
from pathlib import Path

import pytest
import yaml
from engine import Container, run
from images import CONFIG, IMAGES
from user import answer, assert_serves_dashboard, connect, fight, query, wait_until_kept, wait_until_scraped


def make_container(service, project, network):
    assert service["read_only"]
    container = Container(
        IMAGES[service["image"]],
        service["entrypoint"],
        service["command"],
        service.get("user"),
        service.get("environment", {}),
    )
    for secret in service.get("secrets", []):
        container.mounts[secret["target"]] = Path(project["secrets"][secret["source"]]["file"])
    for volume in service.get("volumes", []):
        is_bound = volume["type"] == "bind"
        source = Path(volume["source"]) if is_bound else network.make_folder(*container.ids(), 0o700)
        container.mounts[volume["target"]] = source
    for tmpfs in service.get("tmpfs", []):
        target, mode = tmpfs.split(":mode=")
        container.mounts[target] = network.make_folder(0, 0, int(mode, 8))
    return container


def bring_up(path, network):
    project = json.loads(run("docker-compose", "--file", path, "config", "--format", "json"))
    hosts = {name: network.add_host(name) for name in project["services"]}

    def start(name):
        service, host = project["services"][name], hosts[name]
        if host.process:
            return
        for other in service.get("depends_on", {}):
            start(other)
        host.start(make_container(service, project, network))
        if check := service.get("healthcheck", {}).get("test") or (
            service["image"] == "muster" and CONFIG["Healthcheck"]["Test"]
        ):
            host.wait_until(lambda: host.succeeds(*check[1:]), f"{name} is healthy")

    for name in sorted(hosts, key=lambda name: name != "prometheus"):  # Its first scrape is long in coming.
        start(name)
    return hosts


def assert_alerts_name_real_metrics(prometheus):
    (group,) = connect(prometheus, port=9090).get("/api/v1/rules").json()["data"]["groups"]
    expressions = " ".join(rule["query"] for rule in group["rules"])
    selectors = set(re.findall(r"\b(?:muster|process)_\w+(?:\{.*?\})?", expressions))
    assert len(selectors) > 10
    for selector in selectors:
        # A status code has no series until it has been sent.
        assert query(prometheus, selector.replace('"5.."', '"2.."')), f"the server has no {selector}"


def test_one_server_with_prometheus(checkout, network):
    hosts = bring_up(checkout / "docker/compose.yaml", network)
    client = connect(hosts["muster"], (checkout / "docker/secrets/token").read_text())
    assert client.get("/v1/worlds/demo").json()["running"]
    world = fight(client, "kept")
    wait_until_scraped(hosts["prometheus"], {"muster:8080"})
    assert_alerts_name_real_metrics(hosts["prometheus"])
    assert hosts["muster"].stop() == 0
    hosts["muster"].start(hosts["muster"].container)
    wait_until_kept(client, world)


def test_cluster_outlives_a_replica(checkout, network):
    hosts = bring_up(checkout / "docker/cluster.yaml", network)
    gateway = hosts["gateway"]
    assert gateway.succeeds(*gateway.container.entrypoint, "-t")
    client = connect(gateway, (checkout / "docker/secrets/token").read_text())
    gateway.wait_until(lambda: answer(client, "/readyz"), "the gateway has found a replica")
    assert_serves_dashboard(client)
    worlds = [fight(client, f"battle-{number}") for number in range(4)]
    wait_until_scraped(hosts["prometheus"], {"muster-1:8080", "muster-2:8080"})
    hosts["muster-1"].vanish()
    for world in worlds:
        wait_until_kept(client, world)


def test_secrets_are_random_private_and_kept(checkout):
    folder = checkout / "docker/secrets"
    before = {file: file.read_text() for file in folder.iterdir()}
    assert len(set(before.values())) == 4
    assert min(len(secret) for secret in before.values()) >= 48
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    run(checkout / "scripts/deploy", "secrets")
    assert {file: file.read_text() for file in folder.iterdir()} == before


@pytest.mark.parametrize(("arguments", "file"), [([], "compose.yaml"), (["cluster"], "cluster.yaml")])
def test_script_gives_compose_flags_that_it_knows(checkout, tmp_path, arguments, file):
    docker = tmp_path / "docker"  # With no engine, Compose can only parse them.
    docker.write_text(f'#!/bin/sh\nshift\necho "$*" >>{tmp_path}/calls\nexec docker-compose "$@" --help\n')
    docker.chmod(0o755)
    run(checkout / "scripts/deploy", "compose", *arguments, env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert (tmp_path / "calls").read_text().endswith(f"--file {checkout}/docker/{file} up --wait\n")


def test_script_explains_itself(checkout):
    result = subprocess.run([checkout / "scripts/deploy", "compose", "clustre"], capture_output=True, text=True)
    assert result.returncode == 2
    assert "scripts/deploy compose cluster" in result.stderr


def test_promtool_accepts_the_configs_and_each_alert_has_a_case(checkout):
    folder = checkout / "deploy/prometheus"
    run("promtool", "check", "config", "--syntax-only", folder / "prometheus.yml", folder / "kubernetes.yml")
    run("promtool", "check", "rules", folder / "alerts.yml")
    run("promtool", "test", "rules", folder / "alerts.test.yml")
    for rule in yaml.safe_load((folder / "alerts.yml").read_text())["groups"][0]["rules"]:
        assert f'alertname="{rule["alert"]}"' in (folder / "alerts.test.yml").read_text()
