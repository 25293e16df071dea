"""Small objects for tests of device claims."""

from lab import device_objects as make

CLASS = make.device_class("gpu", make.GPU_DRIVER)
FROM_TEMPLATE = {"resourceClaims": [{"name": "gpu", "resourceClaimTemplateName": "gpus"}]}


def gpus(host, count):
    devices = [{"name": f"gpu-{index}", "attributes": {"index": {"int": index}}} for index in range(count)]
    pool = {"name": host, "generation": 1, "resourceSliceCount": 1}
    return make.resource_slice(host, make.GPU_DRIVER, {"nodeName": host}, pool, devices)


def taken(answer):
    return [
        f"{device['pool']}/{device['device']}" for each in answer["placements"] for device in each.get("devices", [])
    ]
