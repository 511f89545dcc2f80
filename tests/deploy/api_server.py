"""A real kube-apiserver on loopback. It checks and stores objects; nothing runs them."""

import json
import os
import secrets
import subprocess

from engine import run, wait_until


class ApiServer:
    def __init__(self, folder):
        token, key = secrets.token_hex(), folder / "accounts.key"
        (folder / "tokens.csv").write_text(f"{token},operator,operator,system:masters\n")
        run("openssl", "genrsa", "-out", key, "2048")
        commands = [
            [
                "etcd",
                f"--data-dir={folder}/etcd",
                "--listen-client-urls=http://127.0.0.1:2379",
                "--advertise-client-urls=http://127.0.0.1:2379",
                "--listen-peer-urls=http://127.0.0.1:2380",
            ],
            [
                "kube-apiserver",
                "--etcd-servers=http://127.0.0.1:2379",
                "--bind-address=127.0.0.1",
                "--advertise-address=10.77.0.1",
                "--service-cluster-ip-range=10.78.0.0/24",
                f"--cert-dir={folder}",
                f"--token-auth-file={folder}/tokens.csv",
                "--service-account-issuer=tests",
                f"--service-account-key-file={key}",
                f"--service-account-signing-key-file={key}",
                "--disable-admission-plugins=ServiceAccount",  # No controller makes the default accounts.
            ],
        ]
        with (folder / "log").open("w") as log:
            # etcd 3.4 asks for this on ARM64.
            environment = {**os.environ, "ETCD_UNSUPPORTED_ARCH": "arm64"}
            self.processes = [
                subprocess.Popen(command, stdout=log, stderr=log, env=environment) for command in commands
            ]

        cluster = {"server": "https://127.0.0.1:6443", "certificate-authority": f"{folder}/apiserver.crt"}
        config = {
            "clusters": [{"name": "tests", "cluster": cluster}],
            "users": [{"name": "tests", "user": {"token": token}}],
            "contexts": [{"name": "tests", "context": {"cluster": "tests", "user": "tests"}}],
            "current-context": "tests",
        }
        (folder / "kubeconfig").write_text(json.dumps(config))
        self.environment = {**os.environ, "KUBECONFIG": str(folder / "kubeconfig")}

        def is_ready():
            assert all(process.poll() is None for process in self.processes), (folder / "log").read_text()
            return self.attempt("kubectl", "get", "--raw", "/readyz").returncode == 0

        wait_until(is_ready, "the API server is ready")

    def attempt(self, *arguments, input=None, **variables):
        environment = {**self.environment, **variables}
        return subprocess.run(arguments, input=input, env=environment, capture_output=True, text=True)

    def kubectl(self, namespace, *arguments, **options):
        return run("kubectl", "--warnings-as-errors", "-n", namespace, *arguments, env=self.environment, **options)

    def get(self, namespace, *what):
        return json.loads(self.kubectl(namespace, "get", *what, "--output=json"))

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()
