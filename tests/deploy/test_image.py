"""The image with no settings, and the package that it was installed from."""

import re
import shlex
from pathlib import Path

from engine import Container, run
from images import CONFIG, IMAGES, ROOT, Image
from user import assert_serves_dashboard, connect, fight, wait_until_kept

HEALTH_CHECK = CONFIG["Healthcheck"]["Test"][1:]
UNIT = ROOT / "lib/systemd/system/muster.service"


def test_image_serves_as_its_user_and_keeps_its_volume(network):
    (volume,) = CONFIG["Volumes"]
    status = (ROOT / volume[1:]).stat()  # An engine gives a new volume the owner and mode of the image's folder.
    host = network.add_host()
    container = Container(
        IMAGES["muster"], mounts={volume: network.make_folder(status.st_uid, status.st_gid, status.st_mode)}
    )
    host.start(container)
    host.wait_until(lambda: host.succeeds(*HEALTH_CHECK), "it is healthy")
    assert "\nUid:\t10001\t10001" in Path(f"/proc/{host.pid}/status").read_text()
    assert not host.succeeds("touch", "/tmp/file")
    assert connect(host).get("/v1/worlds").status_code == 401

    client = connect(host, re.search(r"only this once: (\S+)", host.log.read_text())[1])
    assert_serves_dashboard(client)
    world = fight(client, "kept")
    assert host.stop() == 0
    assert not host.succeeds(*HEALTH_CHECK)
    host.start(container)
    wait_until_kept(client, world)


def test_package_has_docs_and_examples_and_names_its_libraries():
    (package,) = (ROOT / "usr/src").glob("muster_*.deb")
    files = run("dpkg-deb", "--contents", package)
    for name in ["doc/muster/docs/deploy.md", "muster/examples/siege.json", "muster/prometheus/alerts.yml"]:
        assert f"./usr/share/{name}\n" in files
    assert re.search(r"^-rw------- root/root .* ./etc/muster/muster.env$", files, re.MULTILINE)
    assert "/etc/muster/muster.env" in run("dpkg-query", f"--root={ROOT}", "-Wf", "${Conffiles}", "muster")
    for library in ["libmicrohttpd12", "libpq5", "libsqlite3-0"]:
        assert library in run("dpkg-deb", "--field", package, "Depends")
    assert (ROOT / "etc/systemd/system/multi-user.target.wants/muster.service").is_symlink()


def test_unit_is_valid_and_hardened(tmp_path):
    # This machine has the targets that the unit names, and the image has its program.
    unit = tmp_path / UNIT.name
    unit.write_text(UNIT.read_text().replace("ExecStart=", f"ExecStart={ROOT}"))
    run("systemd-analyze", "verify", "--recursive-errors=no", unit)
    run("systemd-analyze", "security", "--offline=yes", "--threshold=15", unit)


def settings(path):
    return dict(re.findall(r"^(\w+)=(.*)$", path.read_text(), re.MULTILINE))


def test_units_command_serves_the_demo_and_its_dashboard(network):
    unit = settings(UNIT)
    environment = dict([unit["Environment"].split("=")]) | settings(ROOT / unit["EnvironmentFile"][1:])
    command = shlex.split(re.sub(r"\$(\w+)", lambda name: environment[name[1]], unit["ExecStart"]))
    state = network.make_folder(61234, 61234, int(unit["StateDirectoryMode"], 8))
    host = network.add_host()
    host.enter, host.address = [], "127.0.0.1"  # It listens on loopback alone, so it must share ours.
    system = Image(IMAGES["muster"].files, {"PATH": "/usr/bin"}, user="61234:61234")
    host.start(
        Container(system, command, environment=environment, mounts={f"/var/lib/{unit['StateDirectory']}": state})
    )
    host.wait_until(lambda: host.succeeds("muster", "health"), "it is healthy")

    client = connect(host)
    assert_serves_dashboard(client)
    host.wait_until(lambda: client.get("/v1/worlds/demo").json()["tick"] > 0, "the demo runs")
    assert host.stop() == 0
    assert (state / "muster.db").exists()
