"""Measuring the running program."""

import asyncio
import contextlib
import ctypes
import os
import pickle
import subprocess
import sys
import threading
import time
import types
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import command, printed_json

import sampler


def totals(run):
    return {each["name"]: each for each in run.summary["energy"]["windows"]}


def test_windows_nest_and_have_their_joules_as_they_end(host):
    with host.meter("train", carbon_intensity=360, pue=2) as meter:
        host.spend(1)
        for joules in (2, 3):
            with meter.window("epoch") as epoch:
                host.spend(joules)
                with sampler.window("step") as step:
                    host.spend(0.5)
                assert epoch.joules is None
            assert (epoch.joules, step.joules) == (joules + 0.5, 0.5)
            assert epoch.grams == pytest.approx(epoch.joules * 2e-4)
        assert meter.joules == 7
        host.spend(1)
    assert (epoch.components["cpu"], epoch.methods["cpu"]) == (3.5, "counter")
    assert (meter.joules, meter.run.name) == (8, "train")
    windows = meter.run.windows()
    assert list(windows["joules"]) == [2.5, 3.5, 0.5, 0.5]
    assert list(windows["grams"]) == pytest.approx(list(windows["joules"] * 2e-4))


def test_a_saved_run_is_like_any_other_and_replaces_none(host, tmp_path):
    for joules in (1, 2):
        meter = host.meter()
        meter.begin()
        host.spend(joules)
        time.sleep(0.25)
        meter.end()
        meter.save(tmp_path / "run.json.gz")
        meter.save(tmp_path / "run.json.gz")
    shown = printed_json("show", tmp_path / "run.json.gz")
    assert shown["energy"] == meter.run.summary["energy"]
    assert shown["run"]["complete"]
    assert "cpu_power" in set(meter.run.series()["name"])
    assert sorted(sampler.load(path).joules for path in tmp_path.glob("run.json*")) == [1, 2]


def test_it_samples_while_the_gil_is_held(host, unwarned):
    with host.meter(interval="10ms") as meter:
        # Unlike CDLL, PyDLL keeps the GIL through the call.
        ctypes.PyDLL(None).usleep(1_000_000)
    assert meter.run.summary["usage"]["samples"] > 10


def test_a_window_says_whether_it_was_long_enough(host):
    with host.meter() as meter, meter.window("long") as long:
        host.spend(1)
        time.sleep(0.05)
    assert long.resolved
    assert "1.00 J>" in repr(long)


def test_decorators_cover_all_of_the_work(host):
    meter = host.meter()

    @meter.window("plain")
    def plain(depth):
        host.spend(0.25)
        return plain(depth - 1) if depth else "done"

    @sampler.window("generator")
    def generator():
        for number in range(2):
            host.spend(1)
            yield number

    @sampler.window("coroutine")
    async def coroutine():
        await asyncio.sleep(0.01)
        host.spend(3)

    @meter
    def main():
        asyncio.run(coroutine())
        return plain(1), list(generator())

    assert main() == ("done", [0, 1])
    assert {name: each["joules"] for name, each in totals(meter.run).items()} == {
        "coroutine": 3,
        "plain": 0.5,
        "generator": 2,
    }


def test_meters_nest_and_both_get_a_window(host):
    with host.meter() as outer:
        host.spend(1)
        with host.meter() as inner, sampler.window("both"):
            host.spend(2)
    assert (outer.joules, inner.joules) == (3, 2)
    assert totals(outer.run)["both"]["joules"] == totals(inner.run)["both"]["joules"] == 2


def test_an_exception_passes_through_and_the_run_has_failed(host):
    with pytest.raises(ZeroDivisionError), host.meter() as meter, meter.window("epoch") as epoch:
        host.spend(1)
        raise ZeroDivisionError
    assert (epoch.joules, meter.joules, meter.run.summary["run"]["exit_status"]) == (1, 1, 1)
    assert "failed or was cut short" in meter.run.methods()


def test_a_sensors_fault_is_a_warning(host):
    with pytest.warns(sampler.SamplerWarning) as said, host.meter() as meter:
        with meter.window("before"):
            host.spend(1)
        host.counter.write_text("nonsense\n")
        with meter.window("after") as after:
            time.sleep(0.2)
    assert any("package-0" in str(each.message) for each in said)
    assert after.methods["cpu"] != "counter"
    assert meter.run.summary["run"]["complete"]


def test_windows_of_many_threads_all_end(host, unwarned):
    def work(name):
        for _ in range(50):
            with meter.window(name):
                pass

    with host.meter() as meter:
        threads = [threading.Thread(target=work, args=[f"thread {index}"]) for index in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    assert [each["calls"] for each in totals(meter.run).values()] == [50] * 4


def run_script(script, *wrapper, **options):
    done = subprocess.run([*wrapper, sys.executable, "-c", script], capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == 0, done.stderr
    return done


def test_forked_children_leave_the_meter_alone_and_their_work_counts(tmp_path):
    script = """
import os, sys, time, sampler
with sampler.Meter(sysfs=".", interval="10ms", cpu_watts=10) as meter:
    for _ in range(30):
        if os.fork() == 0:
            with meter.window("child") as window, sampler.window("child"):
                pass
            sys.exit(window.joules is not None)
        assert os.wait()[1] == 0
    read, write = os.pipe()
    with meter.window("worker") as window:
        if (worker := os.fork()) == 0:
            while time.process_time() < 0.5:
                pass
            os.write(write, b"done")
            time.sleep(100)
        os.read(read, 4)
    os.kill(worker, 9)
print(window.joules, *(each["name"] for each in meter.run.summary["energy"]["windows"]))
"""
    done = run_script(script, cwd=tmp_path)
    joules, *names = done.stdout.split()
    assert 4.7 < float(joules) < 6.5
    assert names == ["worker"]
    assert done.stderr.count("the CPU's energy is not measured") == 1


def test_without_a_meter_a_window_marks_the_recorded_job_or_nothing(host, tmp_path):
    with sampler.window("nothing") as window:
        pass
    assert window.joules is None
    with pytest.raises(sampler.Error, match="is not running"), host.meter().window("early"):
        pass

    (tmp_path / "train.py").write_text("import sampler\nwith sampler.window('load'): pass")
    command("record", "-o", tmp_path / "run.json", "--", sys.executable, "-u", tmp_path / "train.py")
    shown = printed_json("show", tmp_path / "run.json")
    assert shown["run"]["name"] == "train.py"
    assert [each["name"] for each in shown["energy"]["windows"]] == ["load"]


def test_the_work_that_torch_has_queued_falls_in_its_own_window(host, monkeypatch):
    queued = {0: [], 1: []}

    def synchronize(device=0):
        host.spend(sum(queued[device]))
        queued[device].clear()

    cuda = types.SimpleNamespace(
        is_initialized=lambda: True,
        synchronize=synchronize,
        device_count=lambda: 3,
        current_device=lambda: 0,
        memory_reserved=lambda device: int(device in queued),
    )
    monkeypatch.setitem(sys.modules, "torch", types.SimpleNamespace(cuda=cuda))
    with host.meter() as meter:
        queued[0].append(1)
        with meter.window("step") as step:
            queued[0].append(2)
            queued[1].append(0.5)
    assert (step.joules, meter.joules) == (2.5, 3.5)


def test_the_real_jax_is_waited_for_and_never_started():
    run_script("""
import jax, sampler
from jax._src import xla_bridge
with sampler.Meter() as meter:
    with meter.window("idle"):
        pass
    assert not xla_bridge.backends_are_initialized()
    square = jax.jit(lambda x: x @ x @ x @ x)
    ones = jax.numpy.ones((1500, 1500))
    square(ones).block_until_ready()
    with meter.window("work"):
        product = square(ones)
        assert not product.is_ready()
    assert product.is_ready()
""")


def test_the_paragraph_has_the_hardware_and_what_was_not_measured(host, tmp_path):
    procfs = tmp_path / "proc"
    procfs.mkdir()
    (procfs / "cpuinfo").write_text("processor\t: 0\nmodel name\t: Made-up   CPU 9000\n\n")
    with host.meter("train.py", procfs=procfs, carbon_intensity=400) as meter:
        host.spend(3.6)
    text = meter.run.methods()
    for words in ["train.py ran for", "CPU: Made-up CPU 9000", "1.00e-6 kWh (3.60 J), as measured", "read from RAPL"]:
        assert words in text
    assert "leaves out memory, any GPUs, disk" in text
    assert "comes to 0.000400 g" in text
    assert time.strftime("%Y-%m-", time.gmtime(os.path.getmtime(procfs))) in text


def test_a_checkpoint_is_incomplete(host, tmp_path, unwarned):
    with host.meter() as meter:
        host.spend(1)
        meter.save(tmp_path / "checkpoint.json")
    checkpoint = sampler.load(tmp_path / "checkpoint.json")
    assert (checkpoint.joules, checkpoint.summary["run"]["complete"]) == (1, False)
    with pytest.raises(sampler.Error, match="incomplete"):
        sampler.compare(meter, checkpoint, fail_over="5%")


def test_work_that_is_left_early_in_other_ways_has_failed_too(host):
    meter = host.meter()

    @meter
    def steps():
        host.spend(1)
        yield from range(10)

    next(steps())
    assert meter.run.summary["run"]["exit_status"] == 130

    with contextlib.suppress(ZeroDivisionError):
        meter.begin()
        try:
            host.spend(1)
            raise ZeroDivisionError
        finally:
            meter.end()
    assert meter.run.summary["run"]["exit_status"] == 1


def test_calls_that_overlap_on_threads_are_one_run_and_a_warning(host):
    meter, together = host.meter(), threading.Barrier(4)

    @meter
    def work():
        if together.wait() == 0:
            host.spend(4)
        together.wait()

    with pytest.warns(sampler.SamplerWarning, match="several threads"), ThreadPoolExecutor(4) as pool:
        for call in [pool.submit(work) for _ in range(4)]:
            call.result()
    assert meter.joules == 4
    with sampler.window("later") as later, pytest.raises(sampler.Error, match="open already"):
        later.__enter__()
    assert later.joules is None


def test_a_decorated_async_generator_still_gets_what_is_thrown():
    handled = []

    @contextlib.asynccontextmanager
    @sampler.window("transaction")
    async def transaction():
        try:
            yield
        except ValueError as error:
            handled.append(error)

    async def main():
        async with transaction():
            raise ValueError

    asyncio.run(main())
    assert len(handled) == 1


def test_a_run_can_be_pickled(host):
    with host.meter(carbon_intensity=400) as meter, meter.window("work"):
        host.spend(1)
    assert pickle.loads(pickle.dumps(meter.run)).summary["energy"] == meter.run.summary["energy"]
