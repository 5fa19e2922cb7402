import pytest

from companion.errors import FileError
from companion.text import as_text

WESTERN = "José García", "Jürgen Weiß", "Chloé Lefèvre"


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *((e, WESTERN) for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")),
        ("cp1252", WESTERN),
        ("cp1250", ("Łukasz Żółć", "Jiří Dvořák", "Kovács Győző")),
        ("cp1251", ("Иван Петров", "Ольга Смирнова")),
        ("cp1253", ("Γιώργος Παπαδόπουλος", "Ελένη Νικολάου")),
        ("cp1254", ("Ayşe Yılmaz", "Çağrı Doğan")),  # noqa: RUF001
        ("cp1255", ("דוד כהן", "שרה לוי")),
        ("cp1256", ("محمد حسن", "ليلى كريم")),
        ("shift_jis", ("山田 太郎", "さとう 花子")),
    ],
)
@pytest.mark.parametrize("ending", ["", "\x1a", "\0" * 40])
def test_a_list_reads_the_same_however_it_was_saved(encoding, names, ending):
    text = "Name,Rating\n" + "".join(f"{name},1500\n" for name in names)
    assert as_text((text.replace("\n", "\r\n") + ending).encode(encoding), 1000, "it") == text


def test_an_accent_far_into_a_long_file_is_read():
    text = "Ann Lee,1500\n" * 30_000 + "José García,1500\n"
    assert as_text(text.encode(), 10**6, "it") == text


def test_what_is_not_text_is_refused():
    with pytest.raises(FileError, match="it is not a text file"):
        as_text(bytes(range(256)) * 3, 1000, "it")
