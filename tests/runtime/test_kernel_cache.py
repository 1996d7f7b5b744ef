import shutil
import subprocess
import sys

from graphaspect.runtime import kernel

CALLER = """
from package.runtime.kernel import kernel
from package.other import STEP, scaled

@kernel()
def total(x):
    return scaled(x) + STEP
"""
OTHER = """
from package.runtime.kernel import kernel

STEP = {step}

@kernel()
def scaled(x):
    return {factor} * x
"""


def test_a_kernel_is_cached_until_a_constant_or_kernel_in_another_file_changes(tmp_path):
    package = tmp_path / "package"
    (package / "runtime").mkdir(parents=True)
    shutil.copy(kernel.__file__, package / "runtime")
    (package / "caller.py").write_text(CALLER)

    def result_and_cache_hits(step, factor):
        (package / "other.py").write_text(OTHER.format(step=step, factor=factor))
        script = "from package.caller import total; print(total(10), total.stats.cache_hits.total())"
        return subprocess.check_output([sys.executable, "-B", "-c", script], cwd=tmp_path, text=True).split()

    assert result_and_cache_hits(1, 2) == ["21", "0"]
    assert result_and_cache_hits(1, 2) == ["21", "1"]
    assert result_and_cache_hits(5, 2) == ["25", "0"]
    assert result_and_cache_hits(5, 3) == ["35", "0"]

    # An earlier release's cache may name modules that are gone.
    for index in package.rglob("*.nbi"):
        index.write_bytes(index.read_bytes().replace(b"numba.core.types", b"numba.core.moved"))
    assert result_and_cache_hits(5, 4) == ["45", "0"]
