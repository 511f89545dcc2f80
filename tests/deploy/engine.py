"""Stands in for a container engine: a read-only root, a user, mounts, an address and names for each program."""

import itertools
import json
import os
import shutil
import signal
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

from images import Image

NAME_SERVER = "127.0.0.11"
host_numbers = itertools.count(2)


def run(*arguments, **options):
    result = subprocess.run([str(argument) for argument in arguments], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def wait_until(condition, what):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain until {what}"
        time.sleep(0.1)
    return result


def make_bridge():
    assert os.getpid() == 1, "run these tests with tests/checks/deploy, which gives them a network of their own"
    run("mount", "-t", "tmpfs", "tmpfs", "/run")
    run("ip", "link", "set", "lo", "up")
    run("ip", "link", "add", "bridge0", "up", "type", "bridge")
    run("ip", "address", "add", "10.77.0.1/24", "dev", "bridge0")


@dataclass
class Container:
    image: Image
    entrypoint: list[str] | None = None
    command: list[str] | None = None
    user: str | None = None
    environment: dict[str, str] = field(default_factory=dict)
    mounts: dict[str, Path] = field(default_factory=dict)

    def arguments(self):
        if self.entrypoint:
            return self.entrypoint + (self.command or [])
        return self.image.entrypoint + (self.command or self.image.command)

    def ids(self):
        return [int(number) for number in (self.user or self.image.user).split(":")]


class Host:
    """A place on the network that runs one container."""

    def __init__(self, network, names):
        number = next(host_numbers)
        self.network, self.names, self.address = network, names, f"10.77.0.{number}"
        self.link, self.process = f"host{number}", None
        self.log = network.folder / f"{self.link}.log"
        run("ip", "netns", "add", self.link)
        run(
            "ip",
            "link",
            "add",
            self.link,
            "up",
            "master",
            "bridge0",
            "type",
            "veth",
            "peer",
            "eth0",
            "netns",
            self.link,
        )
        setup = f"link set lo up\nlink set eth0 up\naddress add {self.address}/24 dev eth0\n"
        run("ip", "-netns", self.link, "-batch", "-", input=setup)
        self.enter = [shutil.which("nsenter"), f"--net=/run/netns/{self.link}"]
        self.pid_file = network.folder / f"{self.link}.pid"
        answers = ["--no-resolv", "--no-hosts", f"--addn-hosts={network.names_file}", "--address=/#/"]
        listens = [f"--listen-address={NAME_SERVER}", "--bind-interfaces", f"--pid-file={self.pid_file}"]
        run(*self.enter, "dnsmasq", "--conf-file=/dev/null", "--user=root", *answers, *listens)

    def signal_name_server(self, number):
        os.kill(int(self.pid_file.read_text()), number)

    def spawn(self, arguments, sandbox_options=(), **options):
        image, (user, group) = self.container.image, self.container.ids()
        sandbox = [shutil.which("bwrap"), *sandbox_options, *image.files, "--proc", "/proc", "--dev", "/dev"]
        for target, source in sorted({**self.network.system_files, **self.container.mounts}.items()):
            for parent in reversed(Path(target).parents):
                sandbox += ["--dir", str(parent)]  # Or bwrap would make it for root alone.
            sandbox += ["--bind", str(source), target]
        sandbox += ["--perms", "1777", "--tmpfs", "/dev/shm", "--remount-ro", "/", "--chdir", image.folder]
        become = ["setpriv", f"--reuid={user}", f"--regid={group}", "--clear-groups", "--inh-caps=-all"]
        environment = {**image.environment, **self.container.environment}
        return subprocess.Popen([*self.enter, *sandbox, *become, *arguments], env=environment, **options)

    def start(self, container):
        self.container = container
        reader, writer = os.pipe()
        with self.log.open("a") as log, open(reader) as info:
            os.fchown(log.fileno(), *container.ids())  # nginx opens it again, as /dev/stdout.
            as_first_process = ["--unshare-pid", "--as-pid-1", "--info-fd", str(writer)]
            self.process = self.spawn(
                container.arguments(), as_first_process, stdout=log, stderr=log, pass_fds=[writer]
            )
            os.close(writer)
            self.pid = json.load(info)["child-pid"]

    def succeeds(self, *arguments):
        return self.spawn(arguments, stdout=subprocess.DEVNULL).wait() == 0

    def wait_until(self, condition, what):
        def holds():
            assert self.process.poll() is None, self.log.read_text()
            return condition()

        return wait_until(holds, what)

    def stop(self, number=signal.SIGTERM):
        os.kill(self.pid, number)
        return self.process.wait(120)

    def vanish(self):
        """As a machine that loses its power: nobody is told, and no connection is refused."""
        run("ip", "link", "set", self.link, "down")
        self.stop(signal.SIGKILL)


class Network:
    def __init__(self, folder, search=""):
        self.folder, self.hosts, self.names_file = folder, [], folder / "names"
        self.names_file.touch()
        texts = {
            "resolv.conf": (f"search {search}\n" if search else "") + f"nameserver {NAME_SERVER}\n",
            "passwd": "postgres:x:999:999::/:/bin/sh\n",  # initdb wants a name.
        }
        for name, text in texts.items():
            (folder / name).write_text(text)
        self.system_files = {f"/etc/{name}": folder / name for name in texts}

    def add_host(self, *names):
        self.hosts.append(Host(self, names))
        self.publish_names()
        return self.hosts[-1]

    def publish_names(self):
        self.names_file.write_text("".join(f"{host.address} {name}\n" for host in self.hosts for name in host.names))
        for host in self.hosts:
            host.signal_name_server(signal.SIGHUP)

    def make_folder(self, user, group, mode):
        folder = self.folder / f"volume{len(list(self.folder.glob('volume*')))}"
        folder.mkdir()
        os.chown(folder, user, group)
        folder.chmod(mode)
        return folder

    def close(self):
        for host in self.hosts:
            host.signal_name_server(signal.SIGKILL)
            if host.process:
                if host.process.poll() is None:
                    host.stop(signal.SIGKILL)
                print(f"== {host.address} {host.names}\n{host.log.read_text()[-3000:]}")
