"""The options that describe a tracker file, which every command that reads one shares."""

import functools
from collections.abc import Callable
from typing import Any

import click

from irispad.gaze.options import GazeOptions, flag

_OPTIONS = {
    "eye": ("left|right", "Gaze: the eye. By default the left, or the right if the left has no sample."),
    "block": ("N", "Gaze: one block, counted from 1. By default all are pooled."),
    "rate": ("HZ", "Gaze: samples a second, for a file with no timestamps."),
    "screen_mm": ("WxH", "Gaze: the screen's size."),
    "screen_px": ("WxH", "Gaze: the screen's resolution."),
    "distance_mm": ("MM", "Gaze: from the eye to the screen."),
    "target": ("X,Y", "Gaze: the target, in degrees right of and above the screen's centre."),
    "columns": ("time=T,x=X,y=Y,valid=V", "Gaze: the columns of any table, by name or number."),
    "units": ("deg|px|norm", "Gaze: the unit of the positions."),
    "origin": ("centre|top-left|bottom-left", "Gaze: where position 0,0 is."),
    "y_axis": ("up|down", "Gaze: which way y grows. By default up in degrees, down in pixels."),
    "lost_flag": ("VALUE", "Gaze: the value that marks a lost sample."),
}


def with_gaze_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options to a command, and pass it those that were given as `gaze`."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: value for name in _OPTIONS if (value := arguments.pop(name)) is not None}
        GazeOptions.parse(given)
        command(**arguments, gaze=given)

    for name, (metavar, text) in reversed(_OPTIONS.items()):
        click.option(flag(name), name, metavar=metavar, help=text)(run)
    return run
