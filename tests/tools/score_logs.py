"""Runs `gpuguard diagnose` on each labelled log, prints those that miss, and then the score.

A log passes with at least one finding from `any_of` (where that is empty, with no error) and none
from `never`. It is right first time when the first finding is one of `any_of`.
"""
import json
import subprocess
import sys

with open(sys.argv[1], encoding="utf-8") as file:
    cases = [json.loads(line) for line in file]
passed = first = 0
for case in cases:
    result = subprocess.run(["gpuguard", "diagnose", "--format", "json", "-"], input=case["log"].encode(), capture_output=True, check=False)
    findings = json.loads(result.stdout)["findings"]
    ids = [finding["id"] for finding in findings]
    healthy = all(finding["severity"] != "error" for finding in findings)
    good = (bool(set(ids) & set(case["any_of"])) if case["any_of"] else healthy) and not set(ids) & set(case["never"])
    passed += good
    first += good and (not case["any_of"] or ids[0] in case["any_of"])
    if not good:
        print(f"{case['id']}: got {ids}, wanted one of {case['any_of']} and none of {case['never']}")
print(f"{passed} of {len(cases)} pass, {first} with the first finding")
sys.exit(passed != len(cases))
