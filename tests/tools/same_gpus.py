"""Over random simulated machines, code and ways of choosing a GPU: a command that exits 0 without
the shim exits 0 with it, on the same GPUs, on its first and second start.

Usage: same_gpus.py BUILD FIXTURES SEED CASES, in a folder with ./chooser and code/*.so
"""
import collections
import glob
import os
import random
import shutil
import subprocess
import sys

build, fixtures, seed, cases = sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
TARGETS = [52, 61, 61, 70, 75, 80, 86, 86, 89, 90, 100, 120]
LIBRARIES = sorted(glob.glob("code/*.so"))
FILES = sorted(glob.glob(f"{fixtures}/*.fatbin"))
shutil.copy("chooser", "llama-bench")
rng = random.Random(seed)


def machine():
    gpus = [f"gpu=sm_{rng.choice(TARGETS)},name=G{i},bus={bus}" for i, bus in enumerate(rng.sample(range(1, 9), rng.randint(1, 4)))]
    env = {"GPUGUARD_SIM": ";".join([f"driver={rng.choice([535, 570, 580, 580])}", *gpus])}
    if rng.random() < 0.3:
        env["CUDA_VISIBLE_DEVICES"] = ",".join(map(str, rng.sample(range(len(gpus)), rng.randint(1, len(gpus)))))
    if rng.random() < 0.2:
        env["CUDA_DEVICE_ORDER"] = "PCI_BUS_ID"
    return env, len(gpus)


def command(count):
    number = rng.randrange(count)
    options = [["all"], ["-sm", "none"], ["-mg", str(number)], ["-dev", f"CUDA{number}"], ["-ts", ",".join(rng.choice("01") for _ in range(count))]]
    if rng.random() < 0.35:
        return ["./llama-bench", rng.choice(LIBRARIES), "mapped", *rng.choice(options)]
    work = rng.choice(["mapped", "mapped", "memory", rng.choice(FILES), rng.choice(LIBRARIES)])
    way = rng.choice([*options, ["last"], ["first-that-works"], ["forked-trials"], ["name", f"G{number}"]])
    return ["./chooser", rng.choice(LIBRARIES), work, *way]


def run(words, env, preloads):
    result = subprocess.run(words, env={**os.environ, **env, "LD_PRELOAD": ":".join(preloads)}, capture_output=True, text=True, timeout=60, check=False)
    return (result.returncode, result.stdout), result.stderr


seen = collections.Counter()
for case in range(cases):
    env, count = machine()
    words = command(count)
    kernel = [f"{build}/sim/libsimkernel.so"] if rng.random() < 0.7 else []
    bare, _ = run(words, env, kernel)
    (first, said), (second, _) = (run(words, env, [f"{build}/libgpuguard.so", *kernel]) for _ in range(2))
    if bare[0] == 0:
        assert bare == first == second, f"seed {seed}, case {case}: {env} {words}: {bare}, then {first} and {second}"
        seen["worked beside a GPU that the tables reject"] += bool(said)
    else:
        seen["cured at once"] += first[0] == 0
        seen["cured on the second start"] += first[0] != 0 and second[0] == 0
print(dict(seen))
assert len(seen) == 3 and min(seen.values()) >= cases // 100, "the cases do not reach the rule"
