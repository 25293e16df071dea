"""Starts and stops etcd, kube-apiserver and kube-scheduler on loopback."""

from __future__ import annotations

import json
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .api import CLUSTER_SCOPED, Api, ApiError, Object, namespace_of

RELEASES = {"1.32": "1.32.3", "1.33": "1.33.4", "1.34": "1.34.3"}
DEFAULT_MINOR = "1.34"
VERSION = RELEASES[DEFAULT_MINOR]

# Admission reads these while it admits pods, so they are created first.
ADMISSION_KINDS = ("PriorityClass", "RuntimeClass", "LimitRange", "StorageClass")


def _prefix(version: str) -> Path:
    """KUBELAB_PREFIX holds one release, so it stands in for the default one only."""
    given = os.environ.get("KUBELAB_PREFIX") if version == VERSION else None
    return Path(given or Path.home() / ".cache" / f"kubelab-{version}")


def is_installed(version: str = VERSION) -> bool:
    return (_prefix(version) / "bin" / "kube-apiserver").exists()


def binaries(version: str = VERSION) -> Path:
    """The folder of the control plane's programs, installed from conda-forge on first use."""
    if not is_installed(version):
        packages = [f"kubernetes-server={version}", f"kubernetes-client={version}", "etcd"]
        subprocess.run(
            ["micromamba", "create", "-y", "-q", "-p", str(_prefix(version)), "-c", "conda-forge", *packages],
            check=True,
            stdout=subprocess.DEVNULL,
        )
    return _prefix(version) / "bin"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_for(what: str, ready: Callable[[], object], seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if ready():
                return
        except (OSError, ApiError):
            pass
        time.sleep(0.1)
    raise TimeoutError(f"{what} did not happen within {seconds:.0f} s")


class Cluster:
    """A control plane with no kubelets and no controllers. Use it in a `with` block."""

    def __init__(self, version: str = VERSION) -> None:
        self.version = version
        self.folder = Path(tempfile.mkdtemp(prefix="kubelab-"))
        self.kubeconfig = self.folder / "kubeconfig"
        self.ca_file = self.folder / "certs" / "apiserver.crt"
        self.token = secrets.token_hex(16)
        self.port = free_port()
        self.client_ca_file = self.folder / "client-ca.crt"
        self._processes: list[tuple[str, subprocess.Popen[bytes]]] = []

    def __enter__(self) -> Cluster:
        try:
            self._start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for _name, process in reversed(self._processes):
            process.kill()
            process.wait()
        shutil.rmtree(self.folder)

    def spawn(self, name: str, command: Sequence[str | Path]) -> subprocess.Popen[bytes]:
        """Runs a program until the cluster stops, its output in NAME.log."""
        with open(self.folder / f"{name}.log", "wb") as log:
            process = subprocess.Popen([str(word) for word in command], stdout=log, stderr=log)
        self._processes.append((name, process))
        return process

    def process(self, name: str) -> subprocess.Popen[bytes]:
        return dict(self._processes)[name]

    def restart(self, name: str) -> None:
        old = self.process(name)
        old.kill()
        old.wait()
        assert isinstance(old.args, list)
        self.spawn(name, old.args)
        wait_for("the API server's return", lambda: self.api.raw("GET", "/readyz"))

    def kubectl(self, *arguments: str | Path) -> str:
        command: list[str | Path] = [
            binaries(self.version) / "kubectl",
            f"--kubeconfig={self.kubeconfig}",
            f"--cache-dir={self.folder / 'cache'}",
        ]
        return subprocess.check_output([*command, *arguments], text=True)

    def start_controllers(self, *names: str) -> None:
        flags = ["--leader-elect=false", "--secure-port=0", "--kube-api-qps=1000", "--kube-api-burst=1000"]
        program = binaries(self.version) / "kube-controller-manager"
        self.spawn(
            program.name, [program, f"--kubeconfig={self.kubeconfig}", f"--controllers={','.join(names)}", *flags]
        )

    def _start(self) -> None:
        etcd, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        self.spawn(
            "etcd",
            [
                binaries(self.version) / "etcd",
                f"--data-dir={self.folder / 'etcd'}",
                "--unsafe-no-fsync",
                "--quota-backend-bytes=8000000000",
                f"--listen-client-urls={etcd}",
                f"--advertise-client-urls={etcd}",
                f"--listen-peer-urls={peer}",
                f"--initial-advertise-peer-urls={peer}",
                f"--initial-cluster=default={peer}",
            ],
        )
        signing_key, tokens = self.client_ca_file.with_suffix(".key"), self.folder / "tokens.csv"
        subprocess.run(["openssl", "genrsa", "-out", str(signing_key), "2048"], check=True, capture_output=True)
        authority = ["-key", str(signing_key), "-subj", "/CN=clients", "-out", str(self.client_ca_file)]
        subprocess.run(["openssl", "req", "-x509", *authority], check=True, capture_output=True)
        tokens.write_text(f"{self.token},admin,admin,system:masters\n")
        self.spawn(
            "kube-apiserver",
            [
                binaries(self.version) / "kube-apiserver",
                f"--etcd-servers={etcd}",
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                f"--secure-port={self.port}",
                f"--cert-dir={self.ca_file.parent}",
                "--endpoint-reconciler-type=none",
                "--service-cluster-ip-range=10.96.0.0/16",
                "--allow-privileged",
                f"--service-account-key-file={signing_key}",
                f"--service-account-signing-key-file={signing_key}",
                "--service-account-issuer=kubelab",
                f"--token-auth-file={tokens}",
                f"--client-ca-file={self.client_ca_file}",
                "--authorization-mode=RBAC",
                # These three wait on controllers or kubelets, and none run here.
                "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition,StorageObjectInUseProtection",
            ],
        )
        wait_for("the API server's start", lambda: Api(self.port, self.token, str(self.ca_file)).raw("GET", "/readyz"))
        self.api = Api(self.port, self.token, str(self.ca_file))
        wait_for("the default namespace", lambda: self.api.raw("GET", "/api/v1/namespaces/default"))
        server = {"server": f"https://127.0.0.1:{self.port}", "certificate-authority": str(self.ca_file)}
        self.kubeconfig.write_text(
            json.dumps(
                {
                    "apiVersion": "v1",
                    "kind": "Config",
                    "current-context": "lab",
                    "clusters": [{"name": "lab", "cluster": server}],
                    "users": [{"name": "admin", "user": {"token": self.token}}],
                    "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "admin"}}],
                }
            )
        )

    def create_namespaces(self, objects: Iterable[Object]) -> None:
        """Creates the declared namespaces and every other one that the objects live in."""
        labels: dict[str, Object] = {}
        for obj in objects:
            if obj["kind"] == "Namespace":
                labels[obj["metadata"]["name"]] = obj["metadata"].get("labels") or {}
            elif obj["kind"] not in CLUSTER_SCOPED:
                labels.setdefault(namespace_of(obj), {})
        present = {item["metadata"]["name"] for item in self.api.call("GET", "/api/v1/namespaces")["items"]}
        for name, own in labels.items():
            if name in present:
                self.api.call("PATCH", f"/api/v1/namespaces/{name}", {"metadata": {"labels": own}})
            else:
                self.api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": own}})

    def load(self, objects: Sequence[Object]) -> None:
        self.create_namespaces(objects)
        first = [obj for obj in objects if obj["kind"] in ADMISSION_KINDS]
        for obj in first:
            self.api.create(obj)
        if first:
            time.sleep(0.5)  # admission sees them through a watch of its own
        rest = (obj for obj in objects if obj["kind"] not in (*ADMISSION_KINDS, "Namespace"))
        with ThreadPoolExecutor(8) as pool:
            for _ in pool.map(self.api.create, rest):
                pass

    def start_scheduler(self, config: Object, *flags: str) -> subprocess.Popen[bytes]:
        """Starts kube-scheduler with its client rate limit lifted."""
        path = self.folder / "scheduler.json"
        path.write_text(
            json.dumps(
                {
                    **config,
                    "apiVersion": "kubescheduler.config.k8s.io/v1",
                    "kind": "KubeSchedulerConfiguration",
                    "leaderElection": {"leaderElect": False},
                    "clientConnection": {"kubeconfig": str(self.kubeconfig), "qps": 100000, "burst": 100000},
                }
            )
        )
        return self.spawn(
            "kube-scheduler",
            [
                binaries(self.version) / "kube-scheduler",
                f"--config={path}",
                "--bind-address=127.0.0.1",
                *(flags or ["--secure-port=0"]),
            ],
        )
