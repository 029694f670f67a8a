"""What a worker does with a batch of cases. It shares no file with the client."""

import io
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .. import _core
from .._arrays import Backend, Floats
from ..batch import Batch, can_batch
from ..definitions import Cloth
from ..scene import Scene
from .ledger import Recipe


class Outcome(NamedTuple):
    results: dict[str, bytes]
    """By key, the contents of a .npz file."""
    errors: dict[str, str]
    warnings: list[str]


def _sampled_frames(scene: Scene, every: int) -> list[int]:
    return [*range(0, scene.frames, every), scene.frames]


def _archive(scene: Scene, every: int, positions: Floats) -> bytes:
    triangles, first = [np.empty((0, 3), np.uint32)], 0
    for body in scene.bodies:
        if isinstance(body, Cloth):
            triangles.append(body.surface.triangles + first)
        first += body.elements
    file = io.BytesIO()
    frames = _sampled_frames(scene, every)
    np.savez(file, positions=positions, triangles=np.concatenate(triangles), frames=frames)
    return file.getvalue()


class Job:
    """Cases of one family, with the files that they name by their routes from `folder`."""

    def __init__(
        self,
        recipes: Sequence[Recipe],
        folder: str,
        files: Mapping[str, bytes],
        backend: Backend,
        threads: int,
    ) -> None:
        self.recipes, self.folder, self.files = recipes, folder, files
        self.backend, self.threads = backend, threads
        self.version = _core.version

    def run(self, scratch: str | None = None) -> Outcome:
        if self.version != _core.version:
            raise RuntimeError(f"a worker has Billow {_core.version}, not {self.version}")
        outcome = Outcome({}, {}, [])
        with tempfile.TemporaryDirectory(prefix="billow-", dir=scratch) as root:
            # As deep as the client's, so that routes which climb out of it stay within the root.
            folder = Path(root, *Path(self.folder).parts[1:])
            folder.mkdir(parents=True, exist_ok=True)
            for route, content in self.files.items():
                (folder / route).parent.mkdir(parents=True, exist_ok=True)
                (folder / route).write_bytes(content)
            self._attempt(self.recipes, folder, outcome)
            errors = {key: text.replace(root, "") for key, text in outcome.errors.items()}
        return outcome._replace(errors=errors)

    def _attempt(self, recipes: Sequence[Recipe], folder: Path, outcome: Outcome) -> None:
        """Halves a batch that fails, until the cases at fault are alone."""
        try:
            self._simulate(recipes, folder, outcome)
            return
        except Exception as error:
            if len(recipes) == 1:
                outcome.errors[recipes[0].key] = str(error) or type(error).__name__
                return
        middle = len(recipes) // 2
        self._attempt(recipes[:middle], folder, outcome)
        self._attempt(recipes[middle:], folder, outcome)

    def _simulate(self, recipes: Sequence[Recipe], folder: Path, outcome: Outcome) -> None:
        cache, every = _core.SceneCache(), recipes[0].every
        scenes = [Scene._wrap(cache.parse(r.text.encode(), "case", folder, [])) for r in recipes]
        if can_batch(scenes[0]):
            runs = self._run_batch(scenes, every, outcome.warnings)
        else:
            runs = self._run_alone(scenes[0], every, folder, outcome.warnings)
        for recipe, scene, positions in zip(recipes, scenes, runs, strict=True):
            outcome.results[recipe.key] = _archive(scene, every, positions)

    def _run_batch(self, scenes: Sequence[Scene], every: int, warnings: list[str]) -> Floats:
        batch = Batch._of_scenes(scenes, self.backend, self.threads)
        cloths = range(batch._batch.each())
        samples, reached = [], 0
        for frame in _sampled_frames(scenes[0], every):
            batch.step(frames=frame - reached)
            reached = frame
            samples.append(np.concatenate([batch.positions(cloth=i) for i in cloths], axis=1))
        if not np.all(np.isfinite(samples[-1])):
            raise ValueError("the cloth's positions are no longer finite")
        warnings += batch._warnings()
        return np.stack(samples, axis=1)

    def _run_alone(self, scene: Scene, every: int, folder: Path, warnings: list[str]) -> Floats:
        with tempfile.TemporaryDirectory(dir=folder) as place:
            path = Path(place, "positions.npy")
            warnings += _core.bake(
                scene._core, path, every, _core.PictureOptions(), False, self.backend, self.threads
            )
            positions: Floats = np.load(path)
        return positions[np.newaxis]
