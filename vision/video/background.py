"""Slow looks at live video, taken on another thread so that the frames keep coming."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from singleout.vision.measurements import Measurements
from singleout.vision.region import Image
from singleout.vision.video.change import Thumbnail
from singleout.vision.video.follower import Follower

# No more frames than this wait for a look, which bounds memory. Older ones are passed over.
MOST_WAITING = 120


class BackgroundFollower:
    """A copy of the follower takes the look, catches up with the frames, and then takes over."""

    def __init__(self, follower: Follower, is_live: Callable[[], bool]) -> None:
        self._follower, self._is_live = follower, is_live
        self._looking: Future[Follower] | None = None
        self._waiting: deque[tuple[Image, Thumbnail]] = deque(maxlen=MOST_WAITING)

    def see(self, image: Image, thumb: Thumbnail, *, is_urgent: bool = False) -> Measurements:
        """An urgent look is taken however recent the last one was."""
        if self._looking and self._looking.done():
            self._follower, self._looking = _caught_up(self._looking.result(), self._waiting), None
        follower = self._follower
        if self._looking and follower.fits(image):
            self._waiting.append((image.copy(), thumb))
            follower.follow(image, thumb)
            return follower.objects()
        self._looking, self._waiting = None, deque(maxlen=MOST_WAITING)
        may_wait = follower.fits(image)
        look = follower.follow(image, thumb, is_urgent=is_urgent)
        if look and may_wait and self._is_live():
            twin, frame, waiting = follower.copy(), image.copy(), self._waiting
            pool = ThreadPoolExecutor(1)
            self._looking = pool.submit(lambda: _caught_up(twin.look(frame, thumb, look), waiting))
            pool.shutdown(wait=False)
        elif look:
            follower.look(image, thumb, look)
        return follower.objects()


def _caught_up(follower: Follower, waiting: deque[tuple[Image, Thumbnail]]) -> Follower:
    while waiting:
        follower.follow(*waiting.popleft())
    return follower
