"""Does the resource claim controller's part: makes claims from templates, and releases a victim's."""

from __future__ import annotations

import time
from collections.abc import Iterable

from .api import Api, ApiError, Object, namespace_of, object_path

VERSION = "resource.k8s.io/v1"
FINALIZER = "resource.kubernetes.io/delete-protection"
DEVICE_FIELDS = ("claim", "request", "driver", "pool", "device")
WATCH_DELAY = 0.2  # the scheduler sees claims through a watch of its own


def _get(api: Api, kind: str, pod: Object, name: str) -> Object | None:
    wanted = {"apiVersion": VERSION, "kind": kind, "metadata": {"namespace": namespace_of(pod), "name": name}}
    try:
        return api.call("GET", object_path(wanted))
    except ApiError as error:
        if error.status != 404:
            raise
        return None


def _claim_names(pod: Object) -> dict[str, str | None]:
    """The claim behind each entry of spec.resourceClaims; a template's is absent until it is made."""
    names = {
        entry["name"]: entry.get("resourceClaimName")
        for entry in pod.get("status", {}).get("resourceClaimStatuses", [])
    }
    return names | {
        entry["name"]: entry["resourceClaimName"]
        for entry in pod["spec"].get("resourceClaims", [])
        if "resourceClaimName" in entry
    }


def _claims(api: Api, pod: Object) -> dict[str, Object]:
    found = {entry: name and _get(api, "ResourceClaim", pod, name) for entry, name in _claim_names(pod).items()}
    return {entry: claim for entry, claim in found.items() if claim}


def _adopt(api: Api, claim: Object, pod: Object) -> None:
    """The input's references to a pod go by its name, since the API server gave it a new uid."""

    def renewed(references: list[Object]) -> list[Object]:
        return [
            {**each, "uid": pod["metadata"]["uid"]} if each["name"] == pod["metadata"]["name"] else each
            for each in references
        ]

    owners, users = claim["metadata"].get("ownerReferences", []), claim["status"].get("reservedFor", [])
    if renewed(owners) != owners:
        api.call("PATCH", object_path(claim), {"metadata": {"ownerReferences": renewed(owners)}})
    if renewed(users) != users:
        api.call("PATCH", object_path(claim) + "/status", {"status": {"reservedFor": renewed(users)}})
        time.sleep(WATCH_DELAY)


def provide(api: Api, pod: Object) -> str | None:
    """Gives a created pod its claims, named POD-ENTRY. Returns the name of the first one that it cannot have."""
    names, lacking, statuses = _claim_names(pod), [], []
    owner = {
        "apiVersion": "v1",
        "kind": "Pod",
        "name": pod["metadata"]["name"],
        "uid": pod["metadata"]["uid"],
        "controller": True,
    }
    for entry in pod["spec"].get("resourceClaims", []):
        template_name = entry.get("resourceClaimTemplateName")
        if entry["name"] not in names:
            if not (template := _get(api, "ResourceClaimTemplate", pod, template_name)):
                lacking.append(template_name)
                continue
            names[entry["name"]] = f"{owner['name']}-{entry['name']}"
            api.create(
                {
                    "apiVersion": VERSION,
                    "kind": "ResourceClaim",
                    "spec": template["spec"]["spec"],
                    "metadata": {
                        "name": names[entry["name"]],
                        "namespace": namespace_of(pod),
                        "ownerReferences": [owner],
                        "annotations": {"resource.kubernetes.io/pod-claim-name": entry["name"]},
                    },
                }
            )
        elif name := names[entry["name"]]:
            claim = _get(api, "ResourceClaim", pod, name)
            owners = [each["name"] for each in claim["metadata"].get("ownerReferences", [])] if claim else []
            if not claim or "deletionTimestamp" in claim["metadata"] or (template_name and owner["name"] not in owners):
                lacking.append(name)
            else:
                _adopt(api, claim, pod)
        if template_name:
            statuses.append({"name": entry["name"], "resourceClaimName": names[entry["name"]]})
    if statuses:
        api.call("PATCH", object_path(pod) + "/status", {"status": {"resourceClaimStatuses": statuses}})
    return next(iter(lacking), None)


def devices_of(api: Api, pod: Object) -> list[Object]:
    """Every device of a bound pod's claims, whichever pod they were allocated for."""
    rows = sorted(
        (entry, *(result[field] for field in DEVICE_FIELDS[1:]))
        for entry, claim in _claims(api, api.call("GET", object_path(pod))).items()
        for result in claim["status"]["allocation"].get("devices", {}).get("results", [])
    )
    return [dict(zip(DEVICE_FIELDS, row, strict=True)) for row in rows]


def release(api: Api, victims: Iterable[Object]) -> None:
    """Ends the victims' reservations. A claim that loses its last one gives its devices back."""
    for pod in victims:
        for claim in _claims(api, pod).values():
            users = claim["status"].get("reservedFor", [])
            others = [each for each in users if each["name"] != pod["metadata"]["name"]]
            if others != users:
                freed = not others and FINALIZER in claim["metadata"].get("finalizers", [])
                status = {"reservedFor": others, **({"allocation": None, "devices": None} if freed else {})}
                api.call("PATCH", object_path(claim) + "/status", {"status": status})
                time.sleep(WATCH_DELAY)
