"""Replays a vector in cocotb, and prints the seconds that its loop alone takes.

    replay.py JOB.json

The job names the design, its pins, and the files of `hwsim export --bench`.
"""
import json
import os
import sys
import time

import cocotb
from cocotb.triggers import Timer
from cocotb_tools.runner import get_runner


def load(path):
    with open(path) as file:
        return json.load(file)


def rows(path):
    with open(path) as file:
        return [[int(value, 16) for value in line.split("_")[1:]] for line in file if line[0] == "1"]


def masks(pins, wanted):
    """The bits of each output that mean something."""
    values = {pin["name"]: value for pin, value in zip(pins, wanted)}
    return [
        sum(((1 << pin["bits"]) - 1) << (e * pin["bits"]) for e in range(pin["count"]) if "when" not in pin or values[pin["when"]] >> e & 1)
        for pin in pins
    ]


@cocotb.test()
async def replay(dut):
    job = load(os.environ["JOB"])
    inputs = [getattr(dut, pin["name"] + "_i") for pin in job["inputs"]]
    outputs = [getattr(dut, pin["name"] + "_o") for pin in job["outputs"]]
    cycles = [([1] + [0] * (len(inputs) - 1), [], [])]  # one of reset comes first
    for given, wanted in zip(rows(job["stem"] + ".inputs.hex"), rows(job["stem"] + ".expected.hex")):
        cycles.append((given, wanted, masks(job["outputs"], wanted)))
    clock, half = dut.clk_i, Timer(1, "step")
    start = time.perf_counter()
    for given, wanted, meant in cycles:
        clock.value = 0
        for port, value in zip(inputs, given):
            port.value = value
        await half
        for port, value, mask in zip(outputs, wanted, meant):
            assert (int(port.value) ^ value) & mask == 0, port
        clock.value = 1
        await half
    print("The replay took", time.perf_counter() - start)


if __name__ == "__main__":
    job, runner = load(sys.argv[1]), get_runner("verilator")
    top, build = job["unit"], job["stem"] + ".build"
    runner.build(sources=[f"rtl/{top}.sv"], hdl_toplevel=top, build_dir=build, build_args=["-y", os.path.abspath("rtl"), "-Wno-fatal"] + job["flags"])
    runner.test(test_module="replay", hdl_toplevel=top, build_dir=build, extra_env={"JOB": sys.argv[1]})
