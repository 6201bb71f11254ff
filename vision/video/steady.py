"""Smoothing with a dead band. Smoothing alone still wanders across a threshold that it sits on."""

import numpy as np

from singleout.vision.region import Floats

RATE = 0.3  # the weight of each new reading
SIGMAS = 4.5  # the band's width, in the noise of one reading
SETTLING = 12  # frames without leaving the band, after which a value is held again
NOISE_MEMORY = 60  # frames
GUESS_WEIGHT = 2  # the first guess at the noise counts as this many readings


class Steady:
    """Readings that are `shown` unchanged until their running mean leaves a band.

    The band is `floor` plus a multiple of the noise, which starts as `guess` and is then learned,
    but at most `ceiling`. If `prompt`, a reading outside the band is motion, and counts at once.
    """

    def __init__(
        self, first: Floats, *, floor: Floats, guess: Floats, ceiling: Floats, prompt: bool
    ) -> None:
        self.shown = self._mean = self._anchor = self._last = first
        self._floor, self._noise, self._ceiling, self._prompt = floor, guess, ceiling, prompt
        self._step: Floats | None = None
        self._count = GUESS_WEIGHT
        self._until_held = 0

    @property
    def is_held(self) -> bool:
        return not self._until_held

    def update(self, reading: Floats, rate: float = RATE) -> Floats:
        band = np.minimum(self._floor + SIGMAS * self._noise, self._ceiling)
        step = reading - self._last
        if self._step is not None:
            # Steady motion has no second difference, and noise has one of about two sigmas.
            self._count = min(self._count + 1, NOISE_MEMORY)
            sigma = np.minimum(np.abs(step - self._step) / 2, band)
            self._noise = self._noise + (sigma - self._noise) / self._count
        self._last, self._step = reading, step
        leap = self._prompt and (np.abs(reading - self._mean) > band).any()
        self._mean = reading if leap else self._mean + rate * (reading - self._mean)
        if (np.abs(self._mean - self._anchor) > band).any():
            self._anchor, self._until_held = self._mean, SETTLING
        if self._until_held:
            self._until_held -= 1
            moving = self._prompt and self._until_held > SETTLING // 2
            self.shown = reading if moving else self._mean
            if not self._until_held:
                self._anchor = self.shown
        return self.shown
