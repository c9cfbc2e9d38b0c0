"""The problems of tests/ode/problems.c as text."""

from collections import Counter
from itertools import combinations

from ..ode import pollu

# The constant, two species consumed and three produced. Species count from 1, and 0 is none.
Reactions = list[tuple[float, int, int, int, int, int]]

REACTIONS: dict[str, Reactions] = {
    "rober": [(0.04, 1, 0, 2, 0, 0), (3e7, 2, 2, 2, 3, 0), (1e4, 2, 3, 1, 3, 0)],
    "pollu": [(rate, *map(int, species)) for rate, *species in pollu._REACTIONS.tolist()],
}


def _mass_action(reactions: Reactions) -> str:
    lines, changes = [], {}
    for k, (rate, *species) in enumerate(reactions):
        factors = "".join(f"*y{i}" for i in species[:2] if i)
        lines.append(f"param k{k} = {rate!r}; r{k} = k{k}{factors}")
        net = Counter(species[2:])
        net.subtract(species[:2])
        for i, count in net.items():
            changes[i] = changes.get(i, "") + f"{count:+}*r{k}"
    return "\n".join(lines + [f"y{i}' = {changes[i]}" for i in sorted(changes) if i])


def _pleiades() -> str:
    """Star i has the mass i."""
    stars = range(1, 8)
    lines = [f"{x}{i}' = v{x}{i}" for x in "xy" for i in stars]
    for i, j in combinations(stars, 2):
        lines.append(f"dx{i}{j} = x{j} - x{i}; dy{i}{j} = y{j} - y{i}")
        lines.append(f"w{i}{j} = (dx{i}{j}^2 + dy{i}{j}^2)^-1.5")
        lines += [f"p{x}{i}{j} = w{i}{j}*d{x}{i}{j}" for x in "xy"]
    for x in "xy":
        for i in stars:
            pulls = (f"+{j}*p{x}{i}{j}" if i < j else f"-{j}*p{x}{j}{i}" for j in stars if j != i)
            lines.append(f"v{x}{i}' = {''.join(pulls)}")
    return "\n".join(lines)


TEXTS = {
    "rober": _mass_action(REACTIONS["rober"]),
    "pollu": _mass_action(REACTIONS["pollu"]),
    "vdpol": "x' = v; v' = 1e6*((1 - x^2)*v - x)",
    "hires": """
        binding = 280*y6*y8
        y1' = -1.71*y1 + 0.43*y2 + 8.32*y3 + 0.0007
        y2' = 1.71*y1 - 8.75*y2
        y3' = -10.03*y3 + 0.43*y4 + 0.035*y5
        y4' = 8.32*y2 + 1.71*y3 - 1.12*y4
        y5' = -1.745*y5 + 0.43*y6 + 0.43*y7
        y6' = -binding + 0.69*y4 + 1.71*y5 - 0.43*y6 + 0.69*y7
        y7' = binding - 1.81*y7
        y8' = -y7'
    """,
    "orego": """
        a' = 77.27*(b + a*(1 - 8.375e-6*a - b))
        b' = (c - (1 + a)*b)/77.27
        c' = 0.161*(a - c)
    """,
    "pleiades": _pleiades(),
}
