"""The roles that a predicate can have."""

from dataclasses import dataclass

from streamproc.model.labels import FrameRoles


@dataclass(frozen=True)
class Inventory:
    """FrameNet has roles for each frame. PropBank has `shared` ones, for any predicate."""

    frames: dict[str, FrameRoles]
    shared: FrameRoles | None = None

    def __getitem__(self, frame: str) -> FrameRoles:
        return self.shared or self.frames[frame]
