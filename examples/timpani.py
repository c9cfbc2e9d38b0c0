"""A timpani, struck softly and hard. Writes timpani_soft.wav, timpani_hard.wav and timpani.png.

Felt stiffens as it is pressed, so a hard blow is brighter as well as louder. Viscosity then damps
the high partials first, and leaves the note.
"""

import wave

import matplotlib.pyplot as plt
import numpy as np

import physsim as ps

RATE = 48000
SECONDS = 1.5

drum = ps.Membrane(
    ps.Shape.circle(0.32), 0.004, tension=3990, density=0.262, dt=1 / RATE, dtype="float32"
)
drum.set_decay_times((150, 3), (5000, 0.3))  # hertz, and seconds to fall by 60 dB
mallet = drum.add_mallet((0.24, 0), mass=0.028, stiffness=1.6e9, exponent=2.54, radius=0.012)
pickup = drum.add_probe((0.2, 0.09))

figure, panels = plt.subplots(2, 2, figsize=(9, 5.2), width_ratios=(1, 2.6), layout="constrained")
for (left, right), name, speed in zip(panels, ["soft", "hard"], [0.3, 6], strict=True):
    drum.reset()
    mallet.throw(-speed)
    heights, forces = drum.record([pickup, mallet], int(SECONDS * RATE)).T
    sound = np.diff(heights, 2, prepend=[0, 0])  # air pressure follows the acceleration
    sound /= np.abs(sound).max()
    with wave.open(f"timpani_{name}.wav", "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((30000 * sound).astype(np.int16).tobytes())
    print(f"{name}: peak force {-forces.min():.1f} N, rebound at {mallet.velocity:.2f} m/s")

    left.plot(np.arange(720) / RATE * 1000, -forces[:720])
    left.set(title=f"{name}: {speed} m/s", xlabel="time (ms)", ylabel="force (N)")
    padded = np.concatenate([np.zeros(512), sound])
    frames = np.lib.stride_tricks.sliding_window_view(padded, 1024)[::128] * np.blackman(1024)
    spectra = np.abs(np.fft.rfft(frames)).T
    decibels = 20 * np.log10(spectra / spectra.max() + 1e-9)
    extent = 0, len(frames) * 128 / RATE, 0, RATE / 2000
    image = right.imshow(decibels, "magma", vmin=-70, aspect="auto", origin="lower", extent=extent)
    right.set(xlabel="time (s)", ylabel="frequency (kHz)", ylim=(0, 8))
figure.colorbar(image, ax=panels[:, 1], label="dB")
figure.savefig("timpani.png", dpi=100)
