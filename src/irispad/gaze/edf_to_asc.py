"""A program that prints an EDF file's samples as ASC text. `irispad.gaze.edf` runs it.

It calls SR Research's library through eyelinkio's bindings: eyelinkio's own reader discards the timestamps,
the blocks and the resolution, and stops when the tracked eye changes.
"""

import ctypes
import os
import sys
from collections.abc import Iterator

# Item types, flags and marks of the EDF access API (edf_data.h).
_NO_MORE, _MESSAGE, _RECORDING, _SAMPLE = 0, 24, 30, 200
_HALF_MILLISECOND_LATER = 0x0002
_NO_DATA = 1e7
_EYES = {1: "LEFT", 2: "RIGHT", 3: "LEFT\tRIGHT"}
_CHECK_AND_MEND = 2


def asc_lines(path: str) -> Iterator[str]:
    from eyelinkio.edf import _edf2py as api

    status = ctypes.c_int(0)
    file = api.edf_open_file(os.fsencode(path), _CHECK_AND_MEND, 1, 1, ctypes.byref(status))
    if not file or status.value:
        sys.exit("the EDF library could not open it")
    eyes: list[int] = []
    x_sum = y_sum = count = 0.0
    yield "** TYPE: EDF_FILE\n"
    while (kind := api.edf_get_next_data(file)) != _NO_MORE:
        item = api.edf_get_float_data(file).contents
        if kind == _SAMPLE:
            sample = item.fs
            time = sample.time + (0.5 if sample.flags & _HALF_MILLISECOND_LATER else 0)
            yield (
                f"{time}"
                + "".join([f"\t{sample.gx[eye]:.2f}\t{sample.gy[eye]:.2f}\t0" for eye in eyes])
                + "\n"
            )
            if 0 < sample.rx < _NO_DATA and 0 < sample.ry < _NO_DATA:
                x_sum, y_sum, count = x_sum + sample.rx, y_sum + sample.ry, count + 1
        elif kind == _MESSAGE:
            message = item.fe.message.contents
            text = ctypes.string_at(ctypes.addressof(message) + api.LSTRING.c.offset, max(0, message.len))
            if b"_COORDS" in text:
                yield f"MSG\t0 {' '.join(text.decode('ascii', 'ignore').split())}\n"
        elif kind == _RECORDING and item.rec.state:
            eyes = [eye for eye in (0, 1) if item.rec.eye >> eye & 1]
            x_sum = y_sum = count = 0.0
            yield f"START\t0\nSAMPLES\tGAZE\t{_EYES[item.rec.eye]}\tRATE\t{item.rec.sample_rate}\n"
        elif kind == _RECORDING:
            yield f"END\t0\tRES\t{x_sum / count:.2f}\t{y_sum / count:.2f}\n" if count else "END\t0\n"
    api.edf_close_file(file)


if __name__ == "__main__":
    # The library prints notes of its own to standard output, so ours takes another descriptor.
    with os.fdopen(os.dup(1), "w", newline="\n") as output:
        os.dup2(2, 1)
        output.writelines(asc_lines(sys.argv[1]))
