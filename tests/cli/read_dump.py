"""Prints a dump as CSV, knowing only docs/dump-format.md, and checks its checksums and index."""

import ctypes
import io
import struct
import sys
from pathlib import Path

XXHASH = ctypes.CDLL("libxxhash.so.0")
XXHASH.XXH64.restype = ctypes.c_uint64
ZSTD = ctypes.CDLL("libzstd.so.1")
BINARY_KIND, NULL_MARK, BINARY_MARK = 9, 1, 5


def xxh64(data, seed):
    return XXHASH.XXH64(data, ctypes.c_size_t(len(data)), ctypes.c_uint64(seed))


def varint(stream):
    byte = stream.read(1)[0]
    return byte if byte < 0x80 else (byte & 0x7F) | varint(stream) << 7


def text(stream):
    return stream.read(varint(stream))


def record(data, offset, wanted):
    kind, count, size, body_sum, head_sum = struct.unpack_from("<IIQQQ", data, offset)
    body = data[offset + 32 : offset + 32 + size]
    assert chr(kind) == wanted
    assert (head_sum, body_sum) == (xxh64(data[offset : offset + 24], offset), xxh64(body, 0))
    return count, io.BytesIO(body)


def block_rows(data, offset, columns):
    rows, body = record(data, offset, "B")
    size = varint(body)
    frame, unpacked = body.read(), ctypes.create_string_buffer(size)
    assert ZSTD.ZSTD_decompress(unpacked, ctypes.c_size_t(size), frame, ctypes.c_size_t(len(frame))) == size
    contents = io.BytesIO(unpacked.raw)
    lengths = [(varint(contents), varint(contents)) for _ in range(columns)]
    marks = [contents.read(rows) for _ in lengths]
    sizes = [io.BytesIO(contents.read(length)) for length, _ in lengths]
    values = [io.BytesIO(contents.read(length)) for _, length in lengths]
    parts = list(zip(marks, sizes, values))
    return [[(mark[row], value.read(varint(size))) for mark, size, value in parts] for row in range(rows)]


def index_entries(data, offset, key_size):
    if offset == 0:
        return []
    count, body = record(data, offset, "I")
    earlier = index_entries(data, varint(body), key_size)
    return earlier + [
        (varint(body), varint(body), [(body.read(1)[0], text(body)) for _ in range(key_size)])
        for _ in range(count)
    ]


def field(kind, mark, value):
    if mark == NULL_MARK:
        return b""
    if kind == BINARY_KIND or mark == BINARY_MARK:
        return b"\\x" + value.hex().encode()
    plain = value and not any(byte in value for byte in b',"\r\n')
    return value if plain else b'"' + value.replace(b'"', b'""') + b'"'


def main():
    data = Path(sys.argv[1]).read_bytes()
    assert data[:12] == b"\x89RDUMP\r\n\x01\0\0\0"
    _, header = record(data, 12, "H")
    for read in (text, text, text, text, varint, varint):
        read(header)
    columns = [(text(header), varint(header), text(header), varint(header)) for _ in range(varint(header))]
    key = [varint(header) for _ in range(varint(header))] or range(len(columns))
    total, blocks, last_index = struct.unpack("<QQQ", record(data, len(data) - 56, "E")[1].read())
    entries = index_entries(data, last_index, len(key))
    assert (len(entries), sum(count for _, count, _ in entries)) == (blocks, total)

    out = sys.stdout.buffer
    out.write(b",".join(field(0, 0, column[0]) for column in columns) + b"\n")
    for offset, count, first_key in entries:
        rows = block_rows(data, offset, len(columns))
        assert (len(rows), [rows[0][i] for i in key]) == (count, first_key)
        for row in rows:
            out.write(b",".join(field(column[1], *cell) for column, cell in zip(columns, row)) + b"\n")


main()
