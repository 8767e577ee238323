"""Find the variable by which an SPSS file weights its cases, which pyreadstat does not report."""

import re
import struct
from collections.abc import Mapping
from pathlib import Path

_HEADER_BYTES = 176
# After the signature come the date, the product, the number of variables, the precision and then any weight.
_PORTABLE_WEIGHT = re.compile(rb"SPSSPORT.*?4[0-9A-T]+/(?:5[0-9A-T]+/)?(?:7|6([0-9A-T]+)/(.{64}))")


def system_weight(path: Path, types: Mapping[str, str]) -> int | None:
    """The weight's column in a .sav or .zsav file. `types` has each variable's type, in order.

    The header counts slots of 8 bytes, of which a text takes several. A weight is a number, so it is found by how many
    numbers come before it. The layout is that of "System File Format" in the PSPP Developers Guide.
    """
    with path.open("rb") as stream:
        header = stream.read(_HEADER_BYTES)
        order = "<" if struct.unpack_from("<i", header, 64)[0] in (2, 3) else ">"
        widths = []
        for _ in range(struct.unpack_from(f"{order}i", header, 76)[0]):
            record, width, has_label, codes = struct.unpack_from(f"{order}4i", stream.read(32))
            if record != 2:
                return None
            label = struct.unpack(f"{order}i", stream.read(4))[0] if has_label else 0
            stream.read(-(-label // 4) * 4 + 8 * abs(codes))
            widths.append(width)
    numbers = [index for index, kind in enumerate(types.values()) if kind != "string"]
    return numbers[widths.count(0) - 1] if widths and widths[-1] == 0 else None


def portable_weight(path: Path, names: list[str]) -> int | None:
    """The weight's column in a .por file, which gives its name after its length in base 30."""
    with path.open("rb") as stream:
        start = b"".join(line.ljust(80) for line in stream.read(4096).splitlines())
    found = _PORTABLE_WEIGHT.search(start)
    name = found[2][: int(found[1], 30)].decode("latin-1") if found and found[1] else None
    return names.index(name) if name in names else None
