"""A minimal Kubernetes API client: create, patch, delete, watch."""

from __future__ import annotations

import http.client
import json
import ssl
import threading
import time
from collections.abc import Iterator
from typing import Any

Object = dict[str, Any]

CLUSTER_SCOPED = {
    "Namespace",
    "Node",
    "PersistentVolume",
    "PriorityClass",
    "RuntimeClass",
    "StorageClass",
    "CSINode",
    "CSIDriver",
    "DeviceClass",
    "ResourceSlice",
    "ClusterRole",
    "ClusterRoleBinding",
    "CustomResourceDefinition",
    "VolumeAttachment",
}


class ApiError(Exception):
    def __init__(self, status: int, text: str) -> None:
        super().__init__(f"HTTP {status}: {text}")
        self.status = status


def namespace_of(obj: Object) -> str:
    return str(obj["metadata"].get("namespace") or "default")


def key_of(obj: Object) -> str:
    return f"{namespace_of(obj)}/{obj['metadata']['name']}"


def collection_path(obj: Object) -> str:
    kind, version = obj["kind"], obj["apiVersion"]
    lower = kind.lower()
    plural = lower + "es" if lower.endswith("s") else lower[:-1] + "ies" if lower.endswith("y") else lower + "s"
    root = "/api/v1" if version == "v1" else f"/apis/{version}"
    return f"{root}/{plural}" if kind in CLUSTER_SCOPED else f"{root}/namespaces/{namespace_of(obj)}/{plural}"


def object_path(obj: Object) -> str:
    return f"{collection_path(obj)}/{obj['metadata']['name']}"


class Api:
    """Talks to one API server on loopback; each thread keeps its own connection."""

    def __init__(self, port: int, token: str, ca_file: str) -> None:
        self._port = port
        self._authorization = {"Authorization": f"Bearer {token}"}
        self._tls = ssl.create_default_context(cafile=ca_file)
        self._local = threading.local()

    def _connect(self) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection("127.0.0.1", self._port, context=self._tls, timeout=600)

    def raw(self, method: str, path: str, body: Object | None = None) -> bytes:
        recent = time.monotonic() < getattr(self._local, "reusable_until", 0)
        connection = self._local.connection if recent else self._connect()
        self._local.reusable_until = 0
        media = "application/merge-patch+json" if method == "PATCH" else "application/json"
        payload = None if body is None else json.dumps(body).encode()
        connection.request(method, path, payload, {**self._authorization, "Content-Type": media})
        reply = connection.getresponse()
        data = reply.read()
        # The server closes a connection that has been idle for 90 s.
        self._local.connection, self._local.reusable_until = connection, time.monotonic() + 30
        if reply.status >= 400:
            raise ApiError(reply.status, f"{method} {path}: {data.decode()[:600]}")
        return data

    def call(self, method: str, path: str, body: Object | None = None) -> Object:
        result: Object = json.loads(self.raw(method, path, body))
        return result

    def create(self, obj: Object) -> Object:
        """Creates the object as a dump shows it: with its status, and terminating if it was."""
        server_owned = ("resourceVersion", "uid", "creationTimestamp", "deletionTimestamp", "managedFields")
        metadata = {k: v for k, v in obj["metadata"].items() if k not in server_owned}
        created = self.call("POST", collection_path(obj), {**obj, "metadata": metadata})
        if obj.get("status") and obj["kind"] != "Node":
            created = self.call("PATCH", object_path(created) + "/status", {"status": obj["status"]})
        if obj["metadata"].get("deletionTimestamp"):
            self.delete(created, grace_seconds=86400)
        return created

    def delete(self, obj: Object, grace_seconds: int = 0) -> None:
        self.raw("DELETE", f"{object_path(obj)}?gracePeriodSeconds={grace_seconds}")

    def watch(self, path: str) -> Iterator[Object]:
        """Starts watching now; the returned iterator yields every later event."""
        version = self.call("GET", f"{path}?limit=1")["metadata"]["resourceVersion"]
        connection = self._connect()
        query = f"watch=1&resourceVersion={version}&timeoutSeconds=86400"
        connection.request("GET", f"{path}?{query}", headers=self._authorization)
        return (json.loads(line) for line in connection.getresponse())
