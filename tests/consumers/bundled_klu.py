"""An installed manylinux wheel solves a sparse system with its own KLU, and has the notices."""

import re
from pathlib import Path

import numpy as np

import physsim as ps

SIZE = 300
site = Path(ps.__file__).resolve().parent.parent


def heat_on_a_ring(t: float, y: np.ndarray) -> np.ndarray:
    return SIZE**2 * (np.roll(y, 1) - 2 * y + np.roll(y, -1))


# A Fourier mode decays at the rate (2 n sin(pi / n))^2.
mode = np.cos(2 * np.pi * np.arange(SIZE) / SIZE)
pattern = sum(np.roll(np.eye(SIZE), shift, axis=1) for shift in (-1, 0, 1))
solution = ps.solve_ivp(
    heat_on_a_ring,
    (0, 0.05),
    mode,
    method="Radau",
    jac_sparsity=pattern,
    linear_solver="sparse",
    rtol=1e-8,
    atol=1e-10,
)
assert solution.nlu > 0
rate = (2 * SIZE * np.sin(np.pi / SIZE)) ** 2
np.testing.assert_allclose(solution.y[:, -1], np.exp(-0.05 * rate) * mode, atol=1e-7)

names = "klu|btf|amd|colamd|suitesparseconfig"
maps = Path("/proc/self/maps").read_text()
loaded = {Path(path) for path in re.findall(rf"/.*/lib(?:{names})\b.*", maps)}
bundled = set((site / "physsim.libs").iterdir())
assert any("klu" in path.name for path in loaded), "KLU is not loaded"
assert loaded == bundled, f"loaded {loaded}, but bundled {bundled}"

licenses = site / "physsim" / "licenses"
summary = (licenses / "README.txt").read_text()
for path in bundled:
    assert path.name.split("-")[0] in summary, f"no notice of {path.name}"
texts = [path.read_text(errors="replace") for path in licenses.rglob("*") if path.is_file()]
assert any("GNU LESSER GENERAL PUBLIC LICENSE" in text for text in texts)
assert "suitesparse" in next(site.glob("physsim-*/sboms/auditwheel.cdx.json")).read_text()
