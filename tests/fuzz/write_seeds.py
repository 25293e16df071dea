"""Writes a first corpus for each fuzz target, from the recorded cases."""

import json
import sys
from pathlib import Path

import yaml

TESTS = Path(__file__).resolve().parents[1]


def main(corpus):
    examples = {}
    for path in [*sorted(TESTS.glob("cases/*/*/cluster.yaml")), TESTS / "live/workloads.yaml"]:
        for each in yaml.load_all(path.read_text(), yaml.CSafeLoader):
            spec = (each or {}).get("spec") or {}
            examples.setdefault(str([(each or {}).get("kind"), sorted(spec), sorted(spec.get("affinity") or {})]), each)
    objects = [json.loads(json.dumps(each, default=str)) for each in examples.values() if each]
    listed = {"apiVersion": "v1", "items": objects[:3], "kind": "List"}
    event = {"type": "ADDED", "object": {"metadata": {"name": "a", "resourceVersion": "1"}}}
    seeds = {
        "cel": [
            "cel.bind(g, device.attributes['d'], g.model.matches('^h') && g.v.major() == 1 || has(g.index))",
            "device.capacity['d'].memory.isLessThan(quantity('1Gi')) && device.attributes['d'].exists(k, k == 'v')",
        ],
        "quantity": ["100m", "1.5Gi", "1e3", "-.5E-2", "9223372036854775807"],
        "selector": ["a=b,c!=d", "e in (x,y),!f", "g notin (z),h>1", "k=v:NoExecute"],
        "splitter": [json.dumps(listed), yaml.dump(listed), yaml.dump_all(objects[:2]), "a: &x [1]\nb: {<<: *x}\n"],
        "watch": [f"{json.dumps(each)}\n" * 2 for each in (event, {"type": "ERROR", "object": {"code": 410}})],
        "decoder": [json.dumps(each) for each in objects],
    }
    for target, texts in seeds.items():
        (corpus / target).mkdir(parents=True, exist_ok=True)
        for index, text in enumerate(texts):
            (corpus / target / f"seed-{index}").write_text(text)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
