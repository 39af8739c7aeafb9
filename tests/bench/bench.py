"""Measures what gpuguard costs, each figure beside its baseline in one run. scripts/bench starts it."""
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD, STACKS, FIXTURES = ROOT / "build", Path(os.environ["STACKS"]), ROOT / "tests/fixtures"
SHIM, GPUGUARD, SIM = BUILD / "libgpuguard.so", BUILD / "gpuguard", BUILD / "sim"
OLLAMA = STACKS / "ollama/lib/ollama/cuda_v13"
GGML = [STACKS / "llama/lib/libggml-cuda.so", OLLAMA / "libggml-cuda.so"]
misses = 0


def environment(*preloads, **more):
    return {
        "HOME": os.getcwd(), "PATH": os.environ["PATH"], "LD_LIBRARY_PATH": f"{SIM}:{STACKS}/gnu/lib:{OLLAMA}",
        "LD_PRELOAD": ":".join(map(str, preloads)), "GPUGUARD_SIM": "driver=580.82.09;gpu=sm_86", **more,
    }


def output(command, env=None):
    result = subprocess.run(list(map(str, command)), env=env, capture_output=True, text=True, check=False)
    assert result.returncode in (0, 1), result.stderr
    return result.stdout + result.stderr


def seconds(command, env=None):
    began = time.perf_counter()
    quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)]
    _, status = os.waitpid(os.posix_spawn(command[0], list(map(str, command)), env or {}, file_actions=quiet), 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1), command
    return time.perf_counter() - began


def side_by_side(runs, *cases):
    """The median of each (command, environment), run in turn after one warm-up."""
    times = [[seconds(*case) for case in cases] for _ in range(runs + 1)]
    return [statistics.median(column) for column in zip(*times[1:])]


def peak_mb(command):
    return int(output(["/usr/bin/time", "-f", "peak %M", *command]).rsplit("peak ", 1)[1]) / 1024


def row(case, measured, met=True, target=""):
    global misses
    misses += not met
    print(f"| {case} | {measured} | {target}{'' if met else ' (MISSED)'} |", flush=True)


def start_up():
    subprocess.run("cc -shared -xc /dev/null -o empty.so", shell=True, check=True)
    shutil.copy(SHIM, "shim_.so")
    def instructions(preload):
        log = output(["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null", "/bin/true"], {"PATH": os.environ["PATH"], "LD_PRELOAD": preload})
        return int(re.findall(r"Collected : (\d+)", log)[-1])
    def files(preload):
        return output(["strace", "-e", "%file", "-E", f"LD_PRELOAD={preload}", "/bin/true"]).count("\n")
    empty, shim = instructions("./empty.so"), instructions("./shim_.so")
    touched = files("./shim_.so") - files("./empty.so")
    row("starting `/bin/true`, instructions", f"{shim} against {empty} with an empty preload: {shim / empty:.3f} times; {touched} more files touched",
        shim <= 1.15 * empty and not touched, "1.15 times, no file")


def calls():
    def pair(*words):
        samples = [[float(output([BUILD / "tests/micro", *words], environment(*preload))) for preload in ([], [SHIM])] for _ in range(15)]
        return [min(column) for column in zip(*samples)]
    bare, shim = pair("dlsym")
    row("an unrelated `dlsym`", f"{shim:.1f} ns against {bare:.1f}: {shim / bare:.2f} times", shim <= 1.1 * bare, "1.1 times")
    bare, shim = pair("launch", FIXTURES / "cuda/cuda13.0-ptx75-zstd.fatbin")
    row("a simulated launch of a JIT-compiled kernel", f"{shim:.1f} ns against {bare:.1f}: {shim - bare:+.1f} ns", shim - bare <= 10, "10 ns added")


def real_driver_name():
    """A real libcuda has its version in its name, which spares the shim a question to NVML."""
    os.makedirs("driver", exist_ok=True)
    shutil.copy(SIM / "libcuda.so.1", "driver/libcuda.so.580.82.09")
    Path("driver/libcuda.so.1").unlink(missing_ok=True)
    os.symlink("libcuda.so.580.82.09", "driver/libcuda.so.1")
    return f"{os.getcwd()}/driver:{environment()['LD_LIBRARY_PATH']}"


def llama():
    subprocess.run([sys.executable, ROOT / "tests/tools/tiny_model.py", "model.gguf"], check=True)
    command = [STACKS / "llama/bin/llama-bench", *"-m model.gguf -p 8 -n 2 -r 1 -t 1".split()]
    runtime = [SIM / "libcudart.so.12", SIM / "libcublas.so.12"]
    more = {"GPUGUARD_SIM": "driver=580.82.09;init_ms=300;gpu=sm_86", "LD_LIBRARY_PATH": real_driver_name()}
    first = seconds(command, environment(SHIM, *runtime, **more))
    bare, shim = side_by_side(21, (command, environment(*runtime, **more)), (command, environment(SHIM, *runtime, **more)))
    row("healthy `llama-bench`, simulated 300 ms `cuInit`", f"{shim * 1e3:.1f} ms against {bare * 1e3:.1f}: {shim / bare:.3f} times", shim <= 1.03 * bare, "1.03 times")
    row("the same, the first time in a boot", f"{first * 1e3:.0f} ms")


def memory():
    libraries = [OLLAMA / "libcublasLt.so.13", GGML[1], shutil.copy(GGML[1], "./libggml-again.so")]
    size = sum(os.path.getsize(path) for path in libraries) / 1e9
    command = [BUILD / "tests/host", *(f"open={path}" for path in libraries), "init", "shell=grep ^Rss: /proc/$PPID/smaps_rollup"]
    runtime = [SIM / "libcudart.so.13", SIM / "libcublas.so.13"]
    path = real_driver_name()
    def resident(*preloads):
        return statistics.median(int(re.search(r"Rss:\s*(\d+)", output(command, environment(*preloads, LD_LIBRARY_PATH=path)))[1]) for _ in range(15))
    added = (resident(SHIM, *runtime) - resident(*runtime)) / 1024
    row(f"added resident memory, {size:.1f} GB of GPU code mapped", f"{added:.2f} MB", added <= 1, "1 MB")
    os.unlink(libraries[-1])


def inspect():
    ratios = []
    for library in GGML:
        theirs = [STACKS / "cuobjdump/bin/cuobjdump", "-lelf", "-lptx", library]
        ours = [GPUGUARD, "inspect", library]
        slow = side_by_side(5, (theirs,))[0]
        fast = side_by_side(51, (ours,))[0]
        ratios.append(slow / fast)
        peak = peak_mb(ours)
        row(f"`inspect`, {os.path.getsize(library) / 1e6:.0f} MB ggml library",
            f"{fast * 1e3:.1f} ms, {peak:.1f} MB against cuobjdump's {slow * 1e3:.0f} ms, {peak_mb(theirs):.0f} MB", peak < 20, "20 MB")
    mean = math.prod(ratios) ** (1 / len(ratios))
    row("`inspect` against cuobjdump, geometric mean", f"{mean:.0f} times faster", mean >= 200, "200 times")


def large_inputs():
    samples = "".join(json.loads(line)["log"] for line in open(FIXTURES / "logs.jsonl", encoding="utf-8"))
    requests = "".join(f'Jan 02 03:04:05 box ollama[7]: [GIN] 2026/01/02 - 03:04:05 | 200 | {n}ms | 127.0.0.1 | POST "/api/chat"\n' for n in range(200))
    trace = (FIXTURES / "format-1/trace.jsonl").read_text().splitlines(keepends=True)
    loads = [line for line in trace if "cuModuleLoadData" in line and '"jit"' not in line]
    def stamped(lines, number):
        return re.sub(r'"(t|us)":\d+', lambda field: f'"{field[1]}":{int(field[0].split(":")[1]) + number}', "".join(lines))
    kinds = {
        "a server's log": ("", lambda number: samples + requests),
        "a log of nothing but failures": ("", lambda number: samples),
        "one process's trace": ("".join(trace), lambda number: stamped(loads, number)),
        "the traces of many processes": ("", lambda number: stamped(trace, number)),
    }
    for name, (head, block) in kinds.items():
        for size in (10, 100):
            with open(f"input{size}", "w", encoding="utf-8") as file:
                file.write(head)
                for number in range(size * 10**6):
                    if file.write(block(number)) and number % 50 == 0 and file.tell() >= size * 10**6:
                        break
        assert "could not be read" not in output([GPUGUARD, "diagnose", "input10"])
        small, large = side_by_side(5, *(([GPUGUARD, "diagnose", f"input{size}"],) for size in (10, 100)))
        growth = large / small * 10 * os.path.getsize("input10") / os.path.getsize("input100")
        peak = peak_mb([GPUGUARD, "diagnose", "input100"])
        row(f"`diagnose`, 100 MB: {name}", f"{large:.2f} s, {peak:.0f} MB, {growth:.1f} times a tenth of it", large < 3 and peak < 100 and growth <= 12, "3 s, 100 MB, 12 times")


CASES = {case.__name__: case for case in (start_up, calls, llama, memory, inspect, large_inputs)}
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    print("| Case | Measured | Target |\n|---|---|---|")
    for name in sys.argv[1:] or CASES:
        CASES[name]()
sys.exit(misses > 0)
