import subprocess
from pathlib import Path


def test_plunit_passes_without_a_warning():
    tests = Path(__file__).with_name("rules.plt")
    command = ["swipl", "--on-error=status", "--on-warning=status", "-g", "run_tests", "-t", "halt", str(tests)]
    run = subprocess.run(command, capture_output=True, text=True, timeout=100)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "tests passed" in run.stdout + run.stderr
