#!/usr/bin/env python3
"""Migrating ten million of Determined's readings: Sampler against a real PostgreSQL.

usage: determined.py BINARY

The 488 MB input takes about a minute to make, and is then kept in ~/.cache/sampler/bench.
"""
import contextlib
import glob
import json
import os
import pwd
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
TARGET_RATIO, TARGET_MB = 10, 200

# The work that Determined's migration does: readings into objects for each GPU, then into rows for each agent.
MIGRATION = r"""
with kept as (
  select (labels->>'trialId')::int trial, labels->>'agentId' agent, labels->>'gpuUuid' gpu, labels->>'name' metric, value, at
  from trial_profiler_metrics, unnest("values", ts) with ordinality reading(value, at, position)
  where labels->>'metricType' = 'PROFILER_METRIC_TYPE_SYSTEM' and position % 10 = 1
), objects as (
  select trial, agent, gpu, date_trunc('second', at) tick, max(at) latest,
    case when metric = 'free_memory' then 'memory' when metric ^@ 'net_' then 'network' when metric ^@ 'cpu_' then 'cpu'
         when metric ^@ 'disk_' then 'disk' when metric ^@ 'gpu_' then 'gpu' end kind,
    jsonb_object_agg(case metric when 'free_memory' then 'memory_free' else metric end, value) figures
  from kept group by trial, kind, tick, agent, gpu
)
insert into system_metrics (trial_id, metric_group, end_time, trial_run_id, metrics)
select trial, kind, max(latest), coalesce(run_id, 1),
  case when kind = 'gpu' then jsonb_build_object(agent, jsonb_object_agg(coalesce(gpu, ''), figures))
       else jsonb_object_agg(agent, figures) end
from objects left join trials on id = trial group by trial, run_id, kind, tick, agent
"""
KEYS = """select trial_id, to_char(end_time at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'), metric_group,
  jsonb_object_keys(metrics), trial_run_id from system_metrics"""


def generated(form):
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sampler" / "bench"
    path = folder / f"determined-{form}.csv"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        with open(partial, "wb") as out:
            command = [sys.executable, HERE / "gen_determined.py", "7", "10000000", form, "--case", "bench"]
            subprocess.run(command, stdout=out, check=True)
        partial.rename(path)
    return path


@contextlib.contextmanager
def postgres():
    """A private server with default settings. Yields a function that runs statements and returns what they print."""
    initdb = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default=None)
    if not initdb:
        sys.exit("PostgreSQL's initdb was not found")
    programs = Path(initdb).resolve().parent
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        owner = {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            owner = {"user": nobody.pw_uid, "group": nobody.pw_gid}
        env = {"PATH": os.environ["PATH"], "PGHOST": folder, "PGDATA": f"{folder}/data", "PGUSER": "postgres"}

        def admin(program, *arguments):
            subprocess.run([programs / program, *arguments], cwd=folder, env=env, stdout=subprocess.DEVNULL, check=True, **owner)

        def sql(*statements):
            command = [programs / "psql", "-XAtq", "-v", "ON_ERROR_STOP=1", *(f"--command={each}" for each in statements)]
            return subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True, check=True).stdout

        admin("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        admin("pg_ctl", "start", "-l", "log", "-o", f"-c listen_addresses= -k {folder}")
        try:
            yield sql
        finally:
            admin("pg_ctl", "stop", "-m", "immediate")


def measured(command):
    """Wall seconds and peak megabytes."""
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    binary, metrics, trials = sys.argv[1], generated("csv"), generated("trials")
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "system_metrics.jsonl"
        runs = sorted(measured([binary, "export", metrics, trials, "--to", "determined", "-o", output]) for _ in range(3))
        show_seconds, show_mb = measured([binary, "show", metrics])
        with open(output) as lines:
            ours = sorted(
                f"{row['trial_id']}|{row['end_time']}|{row['metric_group']}|{next(iter(row['metrics']))}|{row['trial_run_id']}"
                for row in map(json.loads, lines)
            )
    with postgres() as sql:
        sql((HERE.parent / "fixtures/determined/schema.sql").read_text())
        start = time.perf_counter()
        sql(rf"\copy trial_profiler_metrics from '{metrics}' csv header", rf"\copy trials from '{trials}' csv header", "analyze")
        loaded = time.perf_counter()
        sql(MIGRATION)
        migrated = time.perf_counter()
        # The input has ties, so only the rows' keys and times are defined.
        if sorted(sql(KEYS).splitlines()) != ours:
            sys.exit("Sampler's rows differ from PostgreSQL's")

    seconds, megabytes = runs[1][0], max(peak for _, peak in runs)
    ratio = (migrated - start) / seconds
    print(f"{metrics.stat().st_size / 1e6:.0f} MB in, the same {len(ours):,} rows out of both")
    print(f"PostgreSQL                  {migrated - start:5.1f} s ({loaded - start:.1f} s to load, {migrated - loaded:.1f} s to migrate)")
    print(f"export --to determined      {seconds:5.2f} s, {ratio:.1f} times faster (target: at least {TARGET_RATIO})")
    print(f"  its peak memory           {megabytes:5.0f} MB (target: under {TARGET_MB})")
    print(f"show, over every reading    {show_seconds:5.2f} s, {show_mb:.0f} MB")
    sys.exit(0 if ratio >= TARGET_RATIO and megabytes < TARGET_MB else "a target was missed")


if __name__ == "__main__":
    main()
