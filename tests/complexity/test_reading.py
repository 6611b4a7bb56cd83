from fractions import Fraction

import pytest

from complexity import read_class

SIGNS = ((1, -1, 1), (-1, -1, 1))
BITS = ((1, 0, 1), (0, 0, 1), (0, 1, 0))


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, name="class.csv", **options):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return read_class(tmp_path / name, **options)

    return write_and_read


@pytest.mark.parametrize(
    "text",
    [
        "1,-1,1\n-1,-1,1\n",
        "+1, −1, 1.0\r\n\r\n-1 ,-1,1",
        "\ufeffy,n,y\nn,n,y\n",
        "'y','n','y'\n\"N\",\"No\",\"YES\"\n",
        "TRUE,false,True,\nFALSE,FALSE,TRUE,\n,,,\n",
    ],
)
def test_spellings_of_one_table(read, text):
    F = read(text)
    assert (F.rows, F.points, F.names) == (SIGNS, (0, 1, 2), None)


@pytest.mark.parametrize(
    ("text", "points", "names"),
    [
        ("a,b,c\ny,n,y\nn,n,y", ("a", "b", "c"), None),
        ("x,y,z\n1,-1,1\n-1,-1,1", ("x", "y", "z"), None),
        ("f,1,-1,1\ng,-1,-1,1", (0, 1, 2), ("f", "g")),
        ("who,a,b,c\nf,1,-1,1\ng,-1,-1,1", ("a", "b", "c"), ("f", "g")),
        (",a,b,c\n0,1,-1,1\n1,-1,-1,1", ("a", "b", "c"), ("0", "1")),
        (",1,2,3\nf,1,-1,1\ng,-1,-1,1", ("1", "2", "3"), ("f", "g")),
    ],
)
def test_headers_and_names(read, text, points, names):
    F = read(text)
    assert (F.rows, F.points, F.names) == (SIGNS, points, names)


def test_tabs_fractions_and_transposing(read):
    F = read("f\t0.1\t1/3\ng\t2e-1\t0\n", name="class.tsv", transpose=True)
    assert (F.rows, F.points) == (((Fraction(1, 10), Fraction(1, 5)), (Fraction(1, 3), 0)), ("f", "g"))


def test_dropping_and_filling(read):
    text = "a,b,party\ny,,left\nn,y,left\n?,n,right\n"
    assert read(text, drop="party", missing="drop").rows == ((-1, 1),)
    assert read(text, drop=["party"], missing="n").rows == ((1, -1), (-1, 1), (-1, -1))
    assert read(text, drop=["party", "a"], missing=0).rows == ((0,), (1,), (-1,))
    assert read("1,0,left\n0,0,left", drop=[2]).rows == ((1, 0), (0, 0))


@pytest.mark.parametrize(
    ("text", "option", "message"),
    [
        ("1,2,3\n1,0,1\n0,0,1\n0,1,0", {"header": True}, "line 1.*--header"),
        ("10,20,30\n1,0,1\n0,0,1\n0,1,0", {"header": True}, "line 1.*--header"),
        ("who,1,2,3\nf,1,0,1\ng,0,0,1\nh,0,1,0", {"header": True}, "line 1.*--header"),
        ("id,a,b,c\n1,1,0,1\n2,0,0,1\n3,0,1,0", {"names": True}, "first column.*--names"),
        ("id,a,b,c\n17,1,0,1\n4,0,0,1\n9,0,1,0", {"names": True}, "first column.*--names"),
        (",0,1,2\n0,1,0,1\n1,0,0,1\n2,0,1,0", {"header": True}, "--header"),
    ],
)
def test_doubt_is_an_error_that_an_option_settles(read, text, option, message):
    with pytest.raises(ValueError, match=message):
        read(text)
    assert read(text, **option).rows == BITS


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "is empty"),
        ("a,b\n", {}, "no rows"),
        ("1,0\n\n1\n", {}, "line 3: the rows are ragged"),
        ("a,b\ny,n\ny,\n", {}, 'line 3, column "b": the cell is empty.*--missing n'),
        ("a,b\n1,NaN\n", {}, 'line 2, column "b".*missing'),
        ("a,b\n1,left\n0,left", {}, 'line 2, column "b".*--drop "b"'),
        ("a,b\ny,n\n1,0", {}, "line 3.*mixes"),
        ("1,0,l\n1,0,1\n0,0,1", {}, "line 1.*--header"),
        ("a,b\n1,1/0", {}, "line 2"),
        ("a,b\n1,1e999999999", {}, "line 2"),
        ("a,a\n1,0", {}, "twice"),
        ("a,b\n1,0", {"drop": ["c"]}, "no column 'c'"),
        ("a,b\n1,", {"missing": "drop"}, "every row"),
        ("a,b\n1,0", {"missing": "skip"}, "missing must be"),
        (b"\xff\xfe\x00\xd8", {}, "class.csv"),
    ],
)
def test_bad_files(read, text, options, message):
    with pytest.raises(ValueError, match=message):
        read(text, **options)


def test_a_missing_file(tmp_path):
    with pytest.raises(ValueError, match=r"Cannot read .*nowhere.csv"):
        read_class(tmp_path / "nowhere.csv")
