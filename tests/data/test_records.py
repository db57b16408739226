import gzip
import os
import pickle
from pathlib import Path

import numpy as np
import PIL.ExifTags
import PIL.Image
import pytest

from labelled_samples import drawn, random_example, structure, ties_features, write_labelled, write_records
from labelled_samples import own_cache as own_cache
from tablegraph.cli import main
from tablegraph_data.errors import InputError
from tablegraph_data.labels import read_labels
from tablegraph_data.loaded import Loaded
from tablegraph_data.records.features import Features
from tablegraph_data.records.framing import frame, record_offsets
from tablegraph_data.records.shards import SHARD_VERSION, VERSION_KEY, write_shards
from tablegraph_data.records.ties_grid import MATRIX_KEYS, recover_table
from tablegraph_data.sources import open_source
from tablegraph_data.table import Cell, Word

pytestmark = pytest.mark.usefixtures("own_cache")
VERSION_1 = Path(__file__).parent.parent / "fixtures" / "version1"


def shards_of(folder, count, **options):
    return write_shards((Loaded(random_example(seed)) for seed in range(count)), folder, **options)


def test_convert_loses_nothing(tmp_path):
    for seed in range(4):
        example = random_example(seed)
        example.table.cells[0].header, example.table.cells[0].confidence = True, 0.25
        example.table.words[0].confidence = 0.5
        write_labelled(
            tmp_path / "in", str(seed), example, lambda table: table["words"][1].update(box=[-1, 9, 9, 20 + 1 / 3])
        )
    assert main(["convert", str(tmp_path / "in"), "-o", str(tmp_path / "out")]) == 0
    for before, after in zip(open_source(tmp_path / "in"), open_source(tmp_path / "out"), strict=True):
        assert (after.table, after.repaired_boxes) == (before.table, 1)
        assert np.array_equal(after.image, before.image)
    assert str(tmp_path).encode() not in next((tmp_path / "out").iterdir()).read_bytes()


@pytest.mark.parametrize("ending", [".jpg", ".webp", ".png"])
def test_a_shard_keeps_a_plain_file_as_it_is_but_never_where_a_photo_was_taken(tmp_path, ending):
    example, exif = random_example(0), PIL.Image.Exif()
    exif[PIL.ExifTags.IFD.GPSInfo] = {PIL.ExifTags.GPS.GPSMapDatum: "at home"}
    for name, options in {"exif": {"exif": exif}, "plain": {}, "xmp": {"xmp": b"<place>at home</place>"}}.items():
        write_labelled(tmp_path, name, example).with_suffix(".png").unlink()
        PIL.Image.fromarray(example.image).save(tmp_path / f"{name}{ending}", **options)
    source = open_source(tmp_path)
    (shard,) = write_shards(map(source.load, range(3)), tmp_path / "out")
    assert b"at home" in (tmp_path / f"exif{ending}").read_bytes()
    assert b"at home" not in shard.read_bytes()
    assert (tmp_path / f"plain{ending}").read_bytes() in shard.read_bytes()
    for before, after in zip(source, open_source(shard), strict=True):
        assert np.array_equal(after.image, before.image)


def test_convert_reports_what_it_skips_and_never_overwrites(tmp_path, capsys):
    for seed in range(3):
        write_labelled(tmp_path / "in", str(seed), random_example(seed))
    (tmp_path / "in" / "1.json").write_text("{")
    command = ["convert", str(tmp_path / "in"), "-o", str(tmp_path / "out")]
    assert main(command) == 1
    assert "1.json" in capsys.readouterr().err
    assert main(command) == 2
    assert len(open_source(tmp_path / "out")) == 2


def test_an_interrupted_conversion_leaves_nothing(tmp_path):
    def examples():
        yield from (Loaded(random_example(seed)) for seed in range(3))
        assert not list(tmp_path.glob("*.tfrecord"))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_shards(examples(), tmp_path, shard_bytes=1)
    assert list(tmp_path.iterdir()) == []


def test_a_missing_shard_and_a_cut_between_records_are_noticed(tmp_path):
    shards = shards_of(tmp_path / "many", 3, shard_bytes=1)
    shards[1].unlink()
    assert shards[1].name in str(open_source(tmp_path / "many").left_out[0])
    (shard,) = shards_of(tmp_path / "one", 3)
    shard.write_bytes(shard.read_bytes()[: list(record_offsets(shard))[2]])
    with pytest.raises(InputError, match="(?s)record 2.*cut short"):
        open_source(shard)[2]


def test_shards_are_twenty_times_smaller_than_ties_records(tmp_path):
    example = random_example(0, rows=12, columns=8)
    ties = write_records(tmp_path / "a.tfrecord", [ties_features(example, 900, 30, canvas=(768, 1366))])
    source = open_source(ties)
    (shard,) = write_shards([source.load(0)], tmp_path / "out")
    assert ties.stat().st_size > 20 * shard.stat().st_size
    assert structure(open_source(shard)[0].table) == structure(example.table)
    assert np.array_equal(open_source(shard)[0].image, source[0].image)


def test_version_1_files_still_open_and_newer_ones_are_refused(tmp_path):
    (table,) = read_labels(VERSION_1 / "labelled" / "sales.json")
    assert table.cells[0] == Cell(0, 0, 1, 2, "Net sales", True, (6, 6, 146, 26))
    assert table.words[-1] == Word("€12", (79, 31, 92, 41), 2)
    labelled, stored = open_source(VERSION_1 / "labelled")[0], open_source(VERSION_1 / "shards")[0]
    assert labelled.table == stored.table == table
    assert np.array_equal(labelled.image, stored.image)
    with pytest.raises(InputError, match="Upgrade tablegraph"):
        open_source(write_records(tmp_path / "new.tfrecord", [{VERSION_KEY: SHARD_VERSION + 1}]))[0]


def test_tensorflow_reads_our_shards_and_we_read_its_records(tmp_path):
    tf = pytest.importorskip("tensorflow")
    example = random_example(0)
    (shard,) = shards_of(tmp_path, 2)
    records = list(tf.data.TFRecordDataset(str(shard)))
    parsed = tf.io.parse_single_example(records[0], {"image": tf.io.FixedLenFeature([], tf.string)})
    assert len(records) == 2
    assert np.array_equal(tf.io.decode_png(parsed["image"])[..., 0], example.image)

    message = tf.train.Example()
    for key, values in ties_features(example).items():
        feature = message.features.feature[key]
        (feature.float_list if values.dtype.kind == "f" else feature.int64_list).value.extend(values.ravel().tolist())
    for compression in ("", "GZIP"):
        with tf.io.TFRecordWriter(path := str(tmp_path / f"theirs{compression}"), compression) as writer:
            writer.write(message.SerializeToString())
        assert structure(open_source(path)[0].table) == structure(example.table)


@pytest.mark.parametrize("gzipped", [False, True])
def test_ties_records_of_any_limits_need_no_setting(tmp_path, gzipped):
    """Each of these differences makes TIES fail with `Can't parse serialized Example`."""
    example = random_example(3)
    limits = [(len(example.table.words), 3, 3), (50, 30, 4), (200, 12, 3)]
    write_records(tmp_path / "mixed.tfrecord", [ties_features(example, *limit) for limit in limits], gzipped)
    (tmp_path / "train.txt").write_text("mixed.tfrecord\n")
    source = pickle.loads(pickle.dumps(open_source(tmp_path / "train.txt")))
    assert [structure(found.table) for found in source] == [structure(example.table)] * 3
    assert np.array_equal(source[2].image, example.image)


def test_a_rewritten_gzip_file_is_not_served_from_the_cache(tmp_path):
    for seed in (1, 2):
        path = write_records(tmp_path / "a.tfrecord", [ties_features(random_example(seed))], gzipped=True)
        os.utime(path, (seed, seed))  # as if some time had passed
        assert structure(open_source(path)[0].table) == structure(random_example(seed).table)


def with_value(index, value):
    def change(values):
        values[index] = value
        return values

    return change


@pytest.mark.parametrize("gzipped", [False, True])
@pytest.mark.parametrize(
    ("key", "change", "message"),
    [
        ("adjacency_matrix_rows", lambda values: values[:7], "expected 2,500 values for 50 vertices, found 350"),
        ("vertex_features", lambda values: values[:40], "expected 250 values for 50 vertices, found 200"),
        ("vertex_text", lambda values: values.ravel()[:-1], "found 299"),
        ("vertex_text", lambda values: values.ravel()[:250], "padding"),
        ("vertex_text", with_value((0, 0), -5), "code points"),
        ("image", lambda values: values[1:], "for 112 x 292 pixels"),
        ("image", with_value((0, 0), np.nan), "0 to 255"),
        ("image", lambda values: b"PNG", "found bytes_list"),
        ("global_features", lambda values: values[:2], "3 or 4 values"),
        ("global_features", with_value(2, 0), "at least 1"),
        ("global_features", with_value(2, 5), "word count"),
        ("global_features", with_value(2, 51), "word count"),
        ("adjacency_matrix_cols", with_value((0, 1), 2), "only 0 and 1"),
        ("adjacency_matrix_cells", with_value((0, 9), 1), "symmetric"),
        ("adjacency_matrix_cols", None, "missing"),
    ],
)
def test_a_wrong_ties_feature_is_named_and_spoils_only_its_record(tmp_path, gzipped, key, change, message):
    good, bad = ties_features(random_example(0)), ties_features(random_example(0))
    values = bad.pop(key)
    if change:
        bad[key] = change(values)
    source = open_source(write_records(tmp_path / "a.tfrecord", [good, bad, good], gzipped))
    with pytest.raises(InputError, match=f"a.tfrecord, record 1: {key}: .*{message}"):
        source[1]
    assert source[2].table == source[0].table


@pytest.mark.parametrize("gzipped", [False, True])
def test_a_cut_file_keeps_its_whole_records(tmp_path, gzipped):
    path = write_records(tmp_path / "a.tfrecord", [ties_features(random_example(0))] * 3, gzipped)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 5 // 6])
    source = open_source(path)
    assert structure(source[1].table) == structure(random_example(0).table)
    with pytest.raises(InputError, match="(?s)record 2.*cut short"):
        source[2]


def test_another_programs_records_are_named_as_such(tmp_path):
    write_records(tmp_path / "a.tfrecord", [{"image/encoded": b"", "image/class/label": 3}])
    (tmp_path / "b.tfrecord").write_bytes(gzip.compress(frame(b"plain text")))
    source = open_source(tmp_path)
    for number, message in enumerate(["image/class/label", "tf.train.Example"]):
        with pytest.raises(InputError, match=f"(?s){message}.*Another program"):
            source[number]


def test_numbers_that_are_not_packed_read_the_same():
    values = b"\x0a\x02\x01\x00" + b"\x08\xac\x02"  # 1 and 0 in a packed run, then 300 alone

    def field(number, content):
        return bytes([number << 3 | 2, len(content)]) + content

    record = field(1, field(1, field(1, b"key") + field(2, field(3, values))))
    assert Features(record, "").numbers("key").tolist() == [1, 0, 300]


def matrices_of(example):
    count = len(example.table.words)
    features = ties_features(example, count)
    return [features[key] for key in MATRIX_KEYS]


@pytest.mark.parametrize("seed", range(60))
def test_the_grid_comes_back_from_shuffled_sheared_words(seed):
    chance = np.random.default_rng(seed)
    example = random_example(seed, *chance.integers(1, 10, 2).tolist())
    chance.shuffle(example.table.words)
    across, down = chance.uniform(-0.1, 0.1, 2)
    boxes = [np.add(word.box, [across * word.box[1], down * word.box[0]] * 2) for word in example.table.words]
    words = [Word(word.text, tuple(box)) for word, box in zip(example.table.words, boxes, strict=True)]
    assert structure(recover_table(words, matrices_of(example), "")) == structure(example.table)


def test_a_column_that_only_spanning_cells_cover_is_kept():
    example = drawn([Cell(0, 0, 1, 2, "a"), Cell(0, 2, text="b"), Cell(1, 0, text="c"), Cell(1, 1, 1, 2, "d")])
    words = [Word(word.text, word.box) for word in example.table.words]
    assert structure(recover_table(words, matrices_of(example), "")) == structure(example.table)


def test_relations_that_no_grid_gives_are_refused():
    alone = np.eye(4, dtype=int)
    ring = alone + np.roll(alone, 1, 0) + np.roll(alone, -1, 0)
    with pytest.raises(InputError, match="adjacency_matrix_rows: expected the lines of a grid"):
        recover_table([Word("a", (0, 0, 1, 1)) for _ in range(4)], [alone, ring, alone], "")
