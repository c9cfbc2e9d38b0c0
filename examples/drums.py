"""Strike two drums, and listen. Writes tom.wav, tabla.wav and their spectra in drums.png.

A plain drumhead's overtones are not multiples of one pitch. Loading its centre, as a tabla's black
patch does, brings them near 1 : 2 : 3 : 4, so the second drum sounds a note.
"""

import wave

import matplotlib.pyplot as plt
import numpy as np

import physsim as ps

RATE = 44100
SECONDS = 2


def play(drum: ps.Membrane, radius: float) -> np.ndarray:
    """Hit the head with a soft beater, and return its velocity at one point."""
    steps = drum.match_sample_rate(RATE)
    times = drum.dt * np.arange(SECONDS * RATE * steps)
    push = np.where(times < 1e-3, np.sin(np.pi * times / 1e-3) ** 2, 0)  # newtons, for 1 ms
    beater = drum.add_force((0.55 * radius, 0), radius=0.1 * radius)
    pickup = drum.add_probe((0.45 * radius, 0.2 * radius))
    heights = drum.record(pickup, len(times), inputs={beater: push})
    return np.diff(heights[steps - 1 :: steps], prepend=0) * RATE


def write_wav(path: str, sound: np.ndarray) -> None:
    with wave.open(path, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((30000 * sound / np.abs(sound).max()).astype(np.int16).tobytes())


def patched(x: float, y: float) -> float:
    """Kilograms per square metre: ten times as much within 0.4 of the radius."""
    return 0.25 * (1 + 8.7 * (1 - np.tanh((np.hypot(x, y) / 0.07 - 0.4) / 0.05)) / 2)


tom = ps.Membrane(ps.Shape.circle(0.17), 0.005, tension=1100, density=0.3, drag=2, dtype="float32")
tabla = ps.Membrane(ps.Shape.circle(0.07), 0.002, tension=2200, density=patched, drag=6)

figure, panels = plt.subplots(2, figsize=(8, 5), sharex=True, layout="constrained")
for ax, name, drum, radius in zip(
    panels, ["tom", "tabla"], [tom, tabla], [0.17, 0.07], strict=True
):
    sound = play(drum, radius)
    write_wav(f"{name}.wav", sound)
    pitches = drum.modes(10).frequency
    print(f"{name}: {pitches[0]:.1f} Hz, overtones at", np.round(pitches[1:] / pitches[0], 2))

    spectrum = np.abs(np.fft.rfft(sound))
    decibels = 20 * np.log10(spectrum / spectrum.max() + 1e-9)
    ax.vlines(pitches, -60, 5, color="tab:orange", linewidth=0.8, label="the ten lowest modes")
    ax.plot(np.fft.rfftfreq(len(sound), 1 / RATE), decibels, linewidth=1, label="the sound")
    ax.set(title=name, xlim=(0, 1200), ylim=(-60, 5), ylabel="dB")
panels[0].legend(loc="upper right")
panels[1].set_xlabel("frequency (Hz)")
figure.savefig("drums.png", dpi=110)
