"""Applies k8s/ to a real kube-apiserver, and runs its containers' commands as plain processes. No pod is run."""

import base64
import json
import re
import secrets
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml
from cloudcoil.models.prometheus_operator.v1 import PrometheusRule, ServiceMonitor

from support import (
    DEPLOY,
    DRAIN_SECONDS,
    ROOT,
    UMPIRE,
    Env,
    Json,
    attempt,
    call,
    check_redis,
    check_service,
    follow_manual,
    free_port,
    run,
    server,
    wait,
)

OVERLAY = "k8s/overlays/production"
APPLY = ("kubectl", "apply", "--validate=strict", "--warnings-as-errors", "-f", "-")
TRY = ("kubectl", "create", "--dry-run=server", "-f", "-")


@dataclass
class Manifests:
    namespace: str
    objects: list[Json]

    def all(self, *kinds: str) -> list[Json]:
        found = [each for each in self.objects if each["kind"] in kinds]
        assert found, f"There is no {kinds}"
        return found

    def one(self, kind: str, name: str) -> Json:
        [found] = [each for each in self.all(kind) if each["metadata"]["name"] == name]
        return found

    def pod(self, labels: Env) -> Json:
        """The spec of the one kind of pod that the labels select."""
        templates = [each["spec"]["template"] for each in self.all("Deployment", "StatefulSet")]
        [spec] = [each["spec"] for each in templates if labels.items() <= each["metadata"]["labels"].items()]
        return spec

    @property
    def umpire(self) -> Json:
        return self.one("Deployment", "umpire")["spec"]["template"]["spec"]

    @property
    def redis(self) -> Json:
        return self.one("StatefulSet", "umpire-redis")["spec"]["template"]["spec"]


def build(folder: Path) -> list[Json]:
    return list(yaml.safe_load_all(run("kustomize", "build", folder)))


def ports(pod: Json) -> dict[str, int]:
    return {port["name"]: port["containerPort"] for port in pod["containers"][0]["ports"]}


def pod_of(workload: Json) -> Json:
    """The Pod that a controller would make. Pod security refuses only Pods, and merely warns of their templates."""
    template = workload["spec"]["template"]
    claims = [claim["metadata"]["name"] for claim in workload["spec"].get("volumeClaimTemplates", [])]
    volumes = [{"name": name, "persistentVolumeClaim": {"claimName": name}} for name in claims]
    spec = template["spec"] | {"volumes": template["spec"].get("volumes", []) + volumes}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": template["metadata"] | {"name": "trial"}, "spec": spec}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Env]:
    """The environment in which kubectl reaches a new, empty cluster."""
    folder, token = tmp_path_factory.mktemp("cluster"), secrets.token_hex()
    store, port, peers = free_port(), free_port(), f"http://127.0.0.1:{free_port()}"
    store_url = f"http://127.0.0.1:{store}"
    (folder / "tokens").write_text(f"{token},admin,admin,system:masters\n")
    run("openssl", "genrsa", "-out", folder / "accounts.key", "2048")
    etcd = [
        "etcd",
        f"--listen-client-urls={store_url}",
        f"--advertise-client-urls={store_url}",
        f"--listen-peer-urls={peers}",
        f"--initial-advertise-peer-urls={peers}",
        f"--initial-cluster=default={peers}",
    ]
    apiserver = [
        "kube-apiserver",
        f"--etcd-servers={store_url}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        f"--secure-port={port}",
        "--cert-dir=.",
        "--token-auth-file=tokens",
        "--authorization-mode=RBAC",
        "--service-account-issuer=https://example.org",
        "--service-account-key-file=accounts.key",
        "--service-account-signing-key-file=accounts.key",
        "--service-cluster-ip-range=10.96.0.0/24",
        "--endpoint-reconciler-type=none",
    ]
    env = {"HOME": str(folder), "KUBECONFIG": str(folder / "kubeconfig")}
    with server(etcd, store, folder), server(apiserver, port, folder):
        address = (f"--server=https://127.0.0.1:{port}", f"--certificate-authority={folder}/apiserver.crt")
        run("kubectl", "config", "set-cluster", "trial", *address, env=env)
        run("kubectl", "config", "set-credentials", "admin", f"--token={token}", env=env)
        run("kubectl", "config", "set-context", "trial", "--cluster=trial", "--user=admin", env=env)
        run("kubectl", "config", "use-context", "trial", env=env)
        wait("the cluster", lambda: attempt("kubectl", "get", "--raw=/readyz", env=env).returncode == 0)
        (folder / "k8s").symlink_to(ROOT / "k8s")
        follow_manual("kubectl apply -k", folder, env)
        run("kubectl", "create", "namespace", "base", env=env)
        run("kubectl", "label", "namespace", "base", "pod-security.kubernetes.io/enforce=restricted", env=env)
        # No controller is running to make them.
        for namespace in ["base", "umpire"]:
            run("kubectl", "create", "serviceaccount", "default", "-n", namespace, env=env)
        yield env


@pytest.fixture(scope="module")
def monitored(tmp_path_factory: pytest.TempPathFactory) -> Manifests:
    folder = tmp_path_factory.mktemp("monitored")
    shutil.copytree(ROOT / "k8s", folder / "k8s")
    file = folder / OVERLAY / "kustomization.yaml"
    file.write_text(file.read_text().replace("# components:", "components:"))
    return Manifests("umpire", build(file.parent))


@pytest.fixture(scope="module", params=["base", "production", "monitored"])
def manifests(request: pytest.FixtureRequest, monitored: Manifests) -> Manifests:
    if request.param == "base":
        return Manifests("base", build(ROOT / "k8s/base"))
    return monitored if request.param == "monitored" else Manifests("umpire", build(ROOT / OVERLAY))


def test_the_server_accepts_every_object_and_pod(cluster: Env, manifests: Manifests) -> None:
    built_in = [each for each in manifests.objects if each["kind"] != "ServiceMonitor"]
    run(*APPLY, "-n", manifests.namespace, stdin=yaml.safe_dump_all(built_in), env=cluster)
    for workload in manifests.all("Deployment", "StatefulSet"):
        run(*TRY, "-n", manifests.namespace, stdin=json.dumps(pod_of(workload)), env=cluster)


def test_the_server_refuses_a_pod_that_only_the_baseline_level_allows(cluster: Env, manifests: Manifests) -> None:
    pod = json.dumps(pod_of(manifests.one("Deployment", "umpire")))
    as_root = pod.replace('"runAsNonRoot": true', '"runAsNonRoot": false')
    refusal = attempt(*TRY, "-n", manifests.namespace, stdin=as_root, env=cluster)
    assert refusal.returncode != 0 and 'violates PodSecurity "restricted' in refusal.stderr


def test_the_server_refuses_a_misspelt_field(cluster: Env, monitored: Manifests) -> None:
    misspelt = json.dumps(monitored.one("Deployment", "umpire")).replace("preStop", "beforeStop")
    refusal = attempt(*APPLY, stdin=misspelt, env=cluster)
    assert refusal.returncode != 0 and "unknown field" in refusal.stderr


def test_selectors_and_ports_agree(manifests: Manifests) -> None:
    for service in manifests.all("Service"):
        assert service["spec"].get("type", "ClusterIP") == "ClusterIP"
        pod = manifests.pod(service["spec"]["selector"])
        assert {port["targetPort"] for port in service["spec"]["ports"]} <= ports(pod).keys()
    [budget] = manifests.all("PodDisruptionBudget")
    [spread] = manifests.umpire["topologySpreadConstraints"]
    for selector in [budget["spec"]["selector"], spread["labelSelector"]]:
        assert manifests.pod(selector["matchLabels"]) is manifests.umpire
    [autoscaler] = manifests.all("HorizontalPodAutoscaler")
    target = autoscaler["spec"]["scaleTargetRef"]
    assert "replicas" not in manifests.one(target["kind"], target["name"])["spec"]
    assert autoscaler["spec"]["minReplicas"] > budget["spec"]["maxUnavailable"]


def test_only_umpire_reaches_redis_and_metrics_are_not_open(manifests: Manifests) -> None:
    own = manifests.one("NetworkPolicy", "umpire")["spec"]
    store = manifests.one("NetworkPolicy", "umpire-redis")["spec"]
    assert manifests.pod(own["podSelector"]["matchLabels"]) is manifests.umpire
    assert manifests.pod(store["podSelector"]["matchLabels"]) is manifests.redis
    assert own["policyTypes"] == store["policyTypes"] == ["Ingress", "Egress"]
    assert [rule["ports"] for rule in own["ingress"]] == [[{"port": ports(manifests.umpire)["http"]}]]
    redis_port = [{"port": ports(manifests.redis)["redis"]}]
    assert store["ingress"] == [{"from": [{"podSelector": own["podSelector"]}], "ports": redis_port}]
    assert {"to": [{"podSelector": store["podSelector"]}], "ports": redis_port} in own["egress"]
    if "UMPIRE_TRUSTED_PROXIES" in manifests.all("ConfigMap")[0]["data"]:
        assert own["ingress"][0]["from"]


def test_a_pod_outlives_its_requests(manifests: Manifests) -> None:
    pause = manifests.umpire["containers"][0]["lifecycle"]["preStop"]["sleep"]["seconds"]
    assert 5 <= pause < manifests.umpire["terminationGracePeriodSeconds"] - DRAIN_SECONDS
    assert manifests.one("Deployment", "umpire")["spec"]["strategy"]["rollingUpdate"]["maxUnavailable"] == 0


def test_the_ingress_has_every_public_route_and_no_other(manifests: Manifests) -> None:
    ingress = manifests.one("Ingress", "umpire")["spec"]
    [rule] = ingress["rules"]
    assert ingress["tls"][0]["hosts"] == [rule["host"]]
    routes = {*json.loads(run(UMPIRE, "openapi"))["paths"], "/", "/openapi.json", "/docs", "/docs/"}
    routes |= {"/discord/interactions", *(f"/playground/{file.name}" for file in (ROOT / "playground").iterdir())}
    reached: set[str] = set()
    for entry in rule["http"]["paths"]:
        pattern = re.escape(entry["path"].rstrip("/")) + "(/.*)?"
        exact = entry["pathType"] == "Exact"
        matched = routes & {entry["path"]} if exact else {route for route in routes if re.fullmatch(pattern, route)}
        assert matched, entry
        reached |= matched
        backend = entry["backend"]["service"]
        service = manifests.one("Service", backend["name"])["spec"]
        assert manifests.pod(service["selector"]) is manifests.umpire
        assert [port["targetPort"] for port in service["ports"] if port["name"] == backend["port"]["name"]] == ["http"]
    assert routes - reached == {"/metrics", "/health/live", "/health/ready"}


def expand(text: str, env: Env) -> str:
    return re.sub(r"\$\((\w+)\)", lambda found: env[found[1]], text)


def as_kubelet(pod: Json, manifests: Manifests, cluster: Env, root: Path) -> dict[str, str]:
    """Writes the pod's Secrets under root, and gives its variables, from the Secrets that the manual made."""

    def secret(name: str) -> dict[str, str]:
        data = json.loads(run("kubectl", "get", "secret", name, "-n", "umpire", "-o", "json", env=cluster))["data"]
        return {key: base64.b64decode(value).decode() for key, value in data.items()}

    [container] = pod["containers"]
    env: dict[str, str] = {}
    for source in container.get("envFrom", []):
        env |= manifests.one("ConfigMap", source["configMapRef"]["name"])["data"]
    for entry in container["env"]:
        held = entry.get("valueFrom", {}).get("secretKeyRef")
        env[entry["name"]] = secret(held["name"])[held["key"]] if held else expand(entry["value"], env)
    mounts = {mount["name"]: Path(f"{root}{mount['mountPath']}") for mount in container["volumeMounts"]}
    for folder in mounts.values():
        folder.mkdir()
    for volume in pod.get("volumes", []):
        for name, text in secret(volume["secret"]["secretName"]).items():
            (mounts[volume["name"]] / name).write_text(text)
    return {name: f"{root}{value}" if name.endswith("_FILE") else value for name, value in env.items()}


def test_the_containers_settings_work(cluster: Env, manifests: Manifests, tmp_path: Path) -> None:
    [store], [umpire] = manifests.redis["containers"], manifests.umpire["containers"]
    store_env = as_kubelet(manifests.redis, manifests, cluster, tmp_path)
    env = as_kubelet(manifests.umpire, manifests, cluster, tmp_path)
    store_port, local = free_port(), {name: free_port() for name in ports(manifests.umpire)}
    for variable, name in [("UMPIRE_LISTEN", "http"), ("UMPIRE_METRICS_LISTEN", "metrics")]:
        assert env[variable] == f"0.0.0.0:{ports(manifests.umpire)[name]}"
        env[variable] = f"127.0.0.1:{local[name]}"
    credentials, address = env["UMPIRE_REDIS_URL"].split("@")
    host, port = address.split(":")
    service = manifests.one("Service", host)["spec"]
    assert manifests.pod(service["selector"]) is manifests.redis and service["ports"][0]["port"] == int(port)
    env["UMPIRE_REDIS_URL"] = f"{credentials}@127.0.0.1:{store_port}"
    args = [f"{tmp_path}{arg}" if arg.startswith("/") else expand(arg, store_env) for arg in store["args"]]
    redis = [*store["command"], *args, "--bind", "127.0.0.1", "--port", str(store_port)]
    limit = store["resources"]["limits"]["memory"]
    limit_bytes = int(limit[:-2]) << {"Mi": 20, "Gi": 30}[limit[-2:]]

    with server(redis, store_port, tmp_path), server([UMPIRE], local["http"], tmp_path, env):
        check_redis(store_port, store_env["REDISCLI_AUTH"], limit_bytes, store["readinessProbe"]["exec"]["command"])
        check_service(local["http"], local["metrics"])
        for probe in [umpire["readinessProbe"]["httpGet"], umpire["livenessProbe"]["httpGet"]]:
            assert call(local[probe["port"]], probe["path"])[0] == 200
    assert list(Path(f"{tmp_path}{store['volumeMounts'][0]['mountPath']}").glob("appendonly*")), "Not on the volume"


def fits(model: type[ServiceMonitor] | type[PrometheusRule], resource: Json) -> bool:
    """The models drop the fields that they do not know."""
    return bool(model.model_validate(resource).model_dump(by_alias=True, exclude_unset=True) == resource)


def test_the_service_monitor_fits_the_operators_schema_and_finds_the_metrics(monitored: Manifests) -> None:
    monitor = monitored.one("ServiceMonitor", "umpire")
    assert fits(ServiceMonitor, monitor)
    assert not fits(ServiceMonitor, json.loads(json.dumps(monitor).replace("interval", "period")))
    wanted = monitor["spec"]["selector"]["matchLabels"].items()
    [service] = [each for each in monitored.all("Service") if wanted <= each["metadata"].get("labels", {}).items()]
    assert service["metadata"]["labels"][monitor["spec"]["jobLabel"]] == "umpire"
    [endpoint], [port] = monitor["spec"]["endpoints"], service["spec"]["ports"]
    assert (port["name"], port["targetPort"]) == (endpoint["port"], "metrics")
    policy = monitored.one("NetworkPolicy", "umpire-metrics")["spec"]
    assert monitored.pod(policy["podSelector"]["matchLabels"]) is monitored.umpire
    [rule] = policy["ingress"]
    assert rule["from"] and rule["ports"] == [{"port": ports(monitored.umpire)["metrics"]}]


def test_the_manual_wraps_the_alerts_for_the_operator(tmp_path: Path) -> None:
    (tmp_path / "deploy").symlink_to(DEPLOY)
    follow_manual("PrometheusRule", tmp_path, until="kubectl")
    rules = yaml.safe_load((tmp_path / "rules.yaml").read_text())
    assert fits(PrometheusRule, rules)
    assert rules["spec"] == yaml.safe_load((DEPLOY / "alerts.yml").read_text())
