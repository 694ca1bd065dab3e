"""Damages Godot files at random. Loading one must work or raise MapError, and nothing else."""

import re

import zstandard

import gamespace

WORDS = [
    *(b"[", b"]", b"(", b")", b"{", b"}", b'"', b"\\", b",", b"=", b"\n", b";", b"\0", b"\xff"),
    *(b"nan", b"inf", b"-1", b"0", b"1e39", b"1e-30", b"9" * 400, b"null", b"true", b'""', b"[]"),
    *(b"{}", b"[[1]]", b"Vector2(1, 2)", b'SubResource("0")', b'ExtResource("0")', b'".."'),
    *(b"Object(A)", b'"\\ud800"', b'"\\u0000"', b"PackedInt32Array()", b"Array[int]([])"),
]
WHOLES = [
    0,
    1,
    2,
    3,
    5,
    24,
    26,
    30,
    32,
    255,
    1 << 30,
    (1 << 31) - 1,
    1 << 31,
    0x7FC00000,
    (1 << 32) - 1,
]
_VALUE = re.compile(rb'(?<== ).+|-?\d+\.?\d*|"[^"\n]*"')


def damaged(data, random):
    is_text = not data.startswith(b"RS")
    for _ in range(random.choice([1, 1, 1, 2, 5])):
        start, how = random.randrange(len(data) + 1), random.random()
        end = start + random.choice([0, 1, 4, 40])
        if how < 0.05:
            new, end = b"", len(data)
        elif how < 0.15:
            new = data[(source := random.randrange(len(data) + 1)) : source + 60]
        elif is_text:
            new = random.choice(WORDS) if how < 0.7 else str(random.randrange(-3, 12)).encode()
            if how > 0.3 and (value := _VALUE.search(data, start)):
                start, end = value.span()
        else:
            new = random.choice(WHOLES).to_bytes(4, "little") if how < 0.7 else random.randbytes(1)
            end = start + len(new)
        data = data[:start] + new + data[end:]
    return data


def compressed(plain, total=None, block=4096):
    """An RSCC file of the bytes that follow a binary file's first four."""
    blocks = [zstandard.compress(plain[at : at + block]) for at in range(0, len(plain) + 1, block)]
    head = [2, block, total or len(plain), *map(len, blocks)]
    return b"RSCC" + b"".join(n.to_bytes(4, "little") for n in head) + b"".join(blocks) + b"RSCC"


def loads(path, data):
    path.write_bytes(data)
    try:
        return isinstance(gamespace.load(path).notes, list)
    except gamespace.MapError as error:
        assert str(error).startswith(str(path.parent))
        return False
