"""The manifests and scripts/deploy against a real API server, and then the pods that they describe."""

import json

import pytest
from engine import Container
from images import IMAGES
from pods import Pods, selects
from user import answer, assert_serves_dashboard, connect, fight, wait_until_kept, wait_until_scraped


@pytest.fixture
def deploy(api_server, checkout):
    def attempt(kind, namespace, image="muster", **variables):
        script = checkout / "scripts/deploy"
        return api_server.attempt(script, "kubernetes", kind, image, NAMESPACE=namespace, **variables)

    return attempt


@pytest.fixture
def pods(request, api_server, deploy, tmp_path):
    result = deploy(request.param, namespace=request.param)
    assert (result.returncode, result.stderr) == (0, "")
    pods = Pods(api_server, request.param, tmp_path)
    yield pods
    pods.network.close()


def admit_pod(api_server, namespace, spec):
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "pod"}, "spec": spec}
    return api_server.attempt("kubectl", "-n", namespace, "create", "--dry-run=server", "-f-", input=json.dumps(pod))


@pytest.mark.parametrize("base", ["single", "cluster", "trial-database"])
def test_base_passes_the_dry_run_and_its_pods_are_restricted(api_server, checkout, base):
    namespace = f"dry-{base}"
    api_server.kubectl(namespace, "create", "namespace", namespace)
    api_server.kubectl(namespace, "label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted")
    dry_run = ["apply", "--dry-run=server", "--validate=strict", "--output=json"]
    objects = json.loads(api_server.kubectl(namespace, *dry_run, "-k", checkout / "deploy/kubernetes" / base))["items"]
    workloads = [item for item in objects if "template" in item.get("spec", {})]
    assert workloads

    for workload in workloads:
        pod = workload["spec"]["template"]["spec"]
        for claim in workload["spec"].get("volumeClaimTemplates", []):
            pod["volumes"].append({"name": claim["metadata"]["name"], "persistentVolumeClaim": {"claimName": "claim"}})
        assert not pod["enableServiceLinks"]
        for container in pod["containers"]:
            assert container["securityContext"]["readOnlyRootFilesystem"]
            assert container["resources"]["limits"].keys() == {"cpu", "memory"}
        admitted = admit_pod(api_server, namespace, pod)
        assert admitted.returncode == 0, admitted.stderr
        assert "violates PodSecurity" in admit_pod(api_server, namespace, {**pod, "securityContext": {}}).stderr

    for item in objects:
        if selector := item.get("spec", {}).get("selector"):
            assert sum(selects(selector.get("matchLabels", selector), workload) for workload in workloads) == 1


def test_script_keeps_secrets_and_changes_the_image(api_server, deploy):
    assert "set MUSTER_DATA" in deploy("cluster", "own").stderr
    url, password = "postgresql://game@database/worlds?sslmode=require", "a 'b' #=$c"
    assert deploy("cluster", "own", "team/muster:1", MUSTER_DATA=url, PGPASSWORD=password).returncode == 0
    secrets = api_server.get("own", "secrets")
    stored = api_server.kubectl("own", "get", "secret/muster-database", "-ogo-template={{.data.password|base64decode}}")
    assert stored == password

    assert deploy("cluster", "own", "team/muster:2").returncode == 0
    assert api_server.get("own", "secrets") == secrets
    pod = api_server.get("own", "deployment/muster")["spec"]["template"]["spec"]
    assert pod["containers"][0]["image"] == "team/muster:2"
    assert "violates PodSecurity" in admit_pod(api_server, "own", {**pod, "securityContext": {}}).stderr
    assert "the other kind" in deploy("single", "own").stderr


@pytest.mark.parametrize("pods", ["single"], indirect=True)
def test_single_node_is_scraped_and_keeps_its_volume(pods, checkout):
    host = pods.start("StatefulSet", "muster")
    mounts = {
        "/config": checkout / "deploy/prometheus",
        "/run/secrets/muster": host.container.mounts["/run/secrets/muster"],
        "/data": pods.network.make_folder(0, 0, 0o777),
    }
    prometheus = pods.network.add_host()
    command = ["--config.file=/config/kubernetes.yml", "--storage.tsdb.path=/data"]
    prometheus.start(Container(IMAGES["prom/prometheus:v3.5.0"], command=command, mounts=mounts))
    wait_until_scraped(prometheus, {f"{host.address}:8080"})

    client = connect(host, pods.secret("muster-tokens", "token"))
    world = fight(client, "kept")
    assert host.stop() == 0
    host.start(host.container)
    wait_until_kept(client, world)


@pytest.mark.parametrize("pods", ["trial"], indirect=True)
def test_cluster_outlives_a_machine_and_follows_new_pods(pods):
    gateway = pods.start("Deployment", "muster-gateway")  # It must bear being the first.
    client = connect(gateway, pods.secret("muster-tokens", "token"))
    assert client.get("/v1/worlds").status_code == 503
    pods.start("StatefulSet", "muster-postgres")
    first, second = pods.start("Deployment", "muster"), pods.start("Deployment", "muster")
    gateway.wait_until(lambda: answer(client, "/readyz"), "the gateway has found a replica")
    assert_serves_dashboard(client)
    worlds = [fight(client, f"battle-{number}") for number in range(4)]

    first.vanish()  # Its address stays in DNS, as it does until Kubernetes gives the machine up.
    for world in worlds:
        wait_until_kept(client, world)

    pods.withdraw(first)
    pods.start("Deployment", "muster")
    pods.withdraw(second)
    assert second.stop() == 0
    for world in worlds:
        wait_until_kept(client, world)
