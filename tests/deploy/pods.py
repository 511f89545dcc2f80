"""Stands in for a kubelet and the cluster's DNS: runs a workload's pod as the API server has stored it."""

import base64
import os
import re
import socket

from engine import Container, Network
from images import IMAGES
from user import answer, connect


def selects(selector, workload):
    return selector.items() <= workload["spec"]["template"]["metadata"]["labels"].items()


class Pods:
    def __init__(self, api_server, namespace, folder):
        self.domain = f"{namespace}.svc.cluster.local"
        self.network = Network(folder, search=f"{self.domain} svc.cluster.local cluster.local")
        items = api_server.get(namespace, "deployments,statefulsets,services,secrets,configmaps")["items"]
        self.objects = {(item["kind"], item["metadata"]["name"]): item for item in items}

    def secret(self, name, key):
        return base64.b64decode(self.objects["Secret", name]["data"][key]).decode()

    def environment(self, variables, host):
        values = {}
        for variable in variables:
            match variable:
                case {"value": text}:
                    value = re.sub(r"\$\((\w+)\)", lambda name: values.get(name[1], name[0]), text)
                case {"valueFrom": {"secretKeyRef": reference}}:
                    value = self.secret(reference["name"], reference["key"])
                case {"valueFrom": {"fieldRef": {"fieldPath": "status.podIP"}}}:
                    value = host.address
                case _:
                    raise NotImplementedError(variable)
            values[variable["name"]] = value
        return values

    def volume(self, volume, group):
        folder, files = self.network.make_folder(0, group, 0o777 if "emptyDir" in volume else 0o2775), {}
        if source := volume.get("secret"):
            files = {item["path"]: self.secret(source["secretName"], item["key"]) for item in source["items"]}
        elif source := volume.get("configMap"):
            files = self.objects["ConfigMap", source["name"]]["data"]
        for name, text in files.items():
            (folder / name).write_text(text)
            os.chown(folder / name, 0, group)
            (folder / name).chmod(source["defaultMode"])
        return folder

    def start(self, kind, name):
        """Returns the pod's host when its probes pass. Only then do its Services name it."""
        workload = self.objects[kind, name]
        pod = workload["spec"]["template"]["spec"]
        (spec,), security = pod["containers"], pod["securityContext"]
        claims = [claim["metadata"] for claim in workload["spec"].get("volumeClaimTemplates", [])]
        volumes = {
            volume["name"]: self.volume(volume, security.get("fsGroup", 0)) for volume in pod["volumes"] + claims
        }
        host = self.network.add_host()
        host.start(
            Container(
                IMAGES[spec["image"]],
                spec.get("command"),
                spec.get("args"),
                f"{security['runAsUser']}:{security['runAsGroup']}",
                self.environment(spec.get("env", []), host),
                {mount["mountPath"]: volumes[mount["name"]] for mount in spec["volumeMounts"]},
            )
        )
        probes = [spec[key] for key in spec if key.endswith("Probe")]
        ports = {port["name"]: port["containerPort"] for port in spec["ports"]}
        host.wait_until(lambda: all(passes(probe, host, ports) for probe in probes), f"{name} is ready")
        host.names = [
            f"{service}.{self.domain}"
            for (kind, service), item in self.objects.items()
            if kind == "Service" and selects(item["spec"]["selector"], workload)
        ]
        self.network.publish_names()
        return host

    def withdraw(self, host):
        host.names = []
        self.network.publish_names()


def passes(probe, host, ports):
    if request := probe.get("httpGet"):
        return answer(connect(host, port=ports[request["port"]]), request["path"])
    if request := probe.get("tcpSocket"):
        with socket.socket() as connection:
            return connection.connect_ex((host.address, ports[request["port"]])) == 0
    return host.succeeds(*probe["exec"]["command"])
