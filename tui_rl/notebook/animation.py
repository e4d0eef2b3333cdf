"""A run's values and policy as it learns, as a GIF."""

import os
from base64 import b64encode
from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from tui_rl.agents.agent import Agent
from tui_rl.arrays import Array
from tui_rl.errors import BadInput
from tui_rl.export.learning_curve import LearningCurve, learning_curve
from tui_rl.export.run_figure import run_panels
from tui_rl.export.style import background, palette_of
from tui_rl.export.value_figure import draw_values, drawn_numbers
from tui_rl.export.value_picture import ValuePicture, learned_picture
from tui_rl.files import output_path, user_path, writing
from tui_rl.paint.axis import extremes
from tui_rl.runs.training import Training
from tui_rl.world.model import World

_MOST_FRAMES = 24
_MOST_NUMBERS = 60  # more cannot be read while they change, and are slow to draw
_PIXELS_PER_INCH = 96
_FRAME_MILLISECONDS, _LAST_FRAME_MILLISECONDS = 350, 2500


@dataclass(frozen=True, eq=False)
class Animation:
    """A GIF that a notebook plays."""

    episodes: tuple[int, ...]  # after which its frames were taken
    gif: bytes = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        if user_path(path).suffix.lower() != ".gif":
            raise BadInput("an animation is saved as a GIF, so give a name that ends in .gif.")
        with writing(output_path(os.fspath(path), [".gif"])) as file:
            file.write(self.gif)

    def _repr_html_(self) -> str:
        source = f"data:image/gif;base64,{b64encode(self.gif).decode()}"
        return f'<img src="{source}" alt="The run as it learns" style="max-width: 100%">'


def animate(world: World, agent: Agent, seed: int, measured: Array) -> Animation:
    episodes = _frame_episodes(len(measured))
    training = Training(world, agent, seed, len(measured))
    pictures = []
    for episode in episodes:
        run = training.until(episode)
        stage = world.at(int(run.current.step))
        pictures.append(learned_picture(stage, agent, run.q, run.visits, episode))
    # A colour means the same value in every frame.
    value_range = extremes([drawn_numbers(picture) for picture in pictures])
    has_numbers = world.state_count <= _MOST_NUMBERS
    pictures = [
        replace(picture, value_range=value_range, has_numbers=has_numbers) for picture in pictures
    ]
    frames = _frames(pictures, episodes, learning_curve(world, agent, seed, measured))
    return Animation(tuple(episodes), _as_gif(frames))


def _frame_episodes(count: int) -> list[int]:
    """Frames are closer together at first, when the values change most."""
    if count <= _MOST_FRAMES:
        return list(range(1, count + 1))
    shares = np.linspace(0, 1, _MOST_FRAMES) ** 3
    skipped = (shares * (count - _MOST_FRAMES)).astype(int)  # episodes so far that have no frame
    return (np.arange(1, _MOST_FRAMES + 1) + skipped).tolist()


def _frames(
    pictures: list[ValuePicture], episodes: list[int], curve: LearningCurve
) -> list[Image.Image]:
    """The layout and the curve are drawn once, since that takes most of a picture's time."""
    figure, values_axes, curve_axes = run_panels(pictures[-1].world, curve)
    figure.set_dpi(_PIXELS_PER_INCH)
    figure.set_facecolor(background(curve_axes))
    canvas: Any = FigureCanvasAgg(figure)  # its methods have no annotations
    first_position = values_axes.get_position()
    draw_values(values_axes, max(pictures, key=lambda picture: len(picture.paths_text)))
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    final_position = values_axes.get_position(original=True)
    values_axes.set_visible(False)
    canvas.draw()
    backdrop = canvas.copy_from_bbox(figure.bbox)
    values_axes.set_visible(True)

    end = curve_axes.get_xlim()[1]
    future = curve_axes.axvspan(end, end, color=background(curve_axes), alpha=0.8, lw=0)
    now = curve_axes.axvline(end, color=palette_of(curve_axes).colours["dim"], lw=1)
    frames = []
    for episode, picture in zip(episodes, pictures, strict=True):
        values_axes.clear()
        values_axes.set_position(first_position)  # the sizes of its texts depend on this
        draw_values(values_axes, picture)
        values_axes.set_position(final_position)
        future.set_bounds(episode, 0, end - episode, 1)
        now.set_xdata([episode, episode])
        canvas.restore_region(backdrop)
        for artist in (values_axes, future, now):
            figure.draw_artist(artist)
        frames.append(Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB"))
    return frames


def _as_gif(frames: list[Image.Image]) -> bytes:
    """All frames share one palette, so that what does not change does not flicker."""
    samples = np.vstack([np.asarray(frames[index]) for index in (0, len(frames) // 2, -1)])
    palette = Image.fromarray(samples).quantize(255, Image.Quantize.MAXCOVERAGE)
    indexed = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    # The background would otherwise get the nearest colour, which tints the whole picture.
    colours = np.array(palette.getpalette(), np.uint8).reshape(-1, 3)
    colours[np.asarray(indexed[0])[0, 0]] = samples[0, 0]
    for frame in indexed:
        frame.putpalette(colours.tobytes())
    first, *rest = indexed
    durations = [_FRAME_MILLISECONDS] * len(rest) + [_LAST_FRAME_MILLISECONDS]
    file = BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()
